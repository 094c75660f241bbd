"""A glossed sentence, whatever tool saved it, and its CoNLL-U."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import regex

from dcrfae.core.errors import warn_of_each
from dcrfae.corpus.limits import MOST_WORDS, too_long
from dcrfae.corpus.sentences import BLANK, MISC, XPOS, Origin, Sentence
from dcrfae.corpus.spacing import NO_SPACE
from dcrfae.corpus.universal_tags import only_marks

BOUNDARIES = "-="  # before an affix, and before a clitic

_MISSING = re.compile(r"[-=]?(?:\*{3}|\?{3}|_|<not sure>)?[-=]?", re.IGNORECASE)
_OPENING, _CLOSING = (
    regex.compile(r"[(\[¿¡„“«]"),
    regex.compile(r"[\p{Terminal_Punctuation})\]…”»]"),
)
_EDGE = r'\.{2,}|[\p{Terminal_Punctuation}"“”„«»()\[\]¿¡…]'
_FIRST, _LAST = regex.compile(_EDGE), regex.compile(rf"(?r){_EDGE}")
_RESERVED = re.compile(r"sent_id|text|draft|newdoc|newpar|global")


class Morph(NamedTuple):
    form: str  # an affix or a clitic may have one of BOUNDARIES on the side of its host
    gloss: str = ""
    pos: str = ""


@dataclass
class Word:
    form: str
    gloss: str = ""
    pos: str = ""
    morphs: list[Morph] = field(default_factory=list)
    times: tuple[int, int] | None = None  # in milliseconds


@dataclass
class Record:
    line: int
    id: str = ""
    document: str = ""  # the name of its text
    starts: str = ""  # newdoc or newpar, if it starts one
    text: str = ""  # as it was typed
    words: list[Word] = field(default_factory=list)
    speaker: str = ""
    times: tuple[int, int] | None = None
    comments: list[tuple[str, str]] = field(default_factory=list)  # translations, notes and more
    fault: str = ""  # why its words have no glosses


def sentences_of(
    records: Iterable[Record], source: str, name: str, letters: str, ids: set[str]
) -> Iterator[Sentence]:
    """`name` starts the ids that are made up, and `ids` are those taken so far.

    `letters` are the marks that belong to words.
    """
    origin, faults, opening = Origin(is_interlinear=True), [], list[str]()
    for number, record in enumerate(records, 1):
        if record.starts and (record.starts == "newdoc" or not opening):
            is_named = record.starts == "newdoc" and record.document
            opening = [
                f"# newdoc id = {_token(record.document)}" if is_named else f"# {record.starts}"
            ]
        if len(record.words) > MOST_WORDS:
            raise too_long(source, record.line, MOST_WORDS, "words", "split it")
        words = [own for word in record.words for own in _with_marks_apart(word, letters)]
        if not words:
            if record.fault:
                faults.append(f"{source}, line {record.line}: glosses with no text are left out")
            continue
        words = _with_marks_of(record.text, words, letters)
        sentence, forms = Sentence(source, origin=origin), [word.form for word in words]
        spaces = _spaces(forms, _line(record.text))
        for word, has_space in zip(words, spaces, strict=True):
            sentence.add(record.line, word.form)
            sentence.rows[-1][XPOS], sentence.rows[-1][MISC] = _pos(word), _misc(word, has_space)
        sent_id = _unique(_id(record, name, number), ids)
        text = "".join(form + " " * n for form, n in zip(forms, spaces, strict=True)).strip()
        if re.sub("[-= ]", "", _line(record.text)) not in ("", re.sub("[-= ]", "", text)):
            record.comments.insert(0, ("text_orig", record.text))
        comments = [*opening, f"# sent_id = {sent_id}", f"# text = {text}", *_comments(record)]
        sentence.extras, opening = [(0, line) for line in comments], []
        if record.fault:
            faults.append(
                f"{source}, line {record.line}: in record {sent_id}, {record.fault}, so only its "
                "words are kept"
            )
        yield sentence
    warn_of_each(faults)


def joined(parts: list[str], morphs: list[Morph]) -> str:
    """Join a part for each morph, with the boundaries that the morphs show."""
    edges = ["", *(morph.form for morph in morphs), ""]
    pairs = pairwise(edges)
    marks = ["=" if "=" in (left[-1:], right[:1]) else "-" for left, right in pairs]
    marks[0], marks[-1] = marks[0].strip("-"), marks[-1].strip("-")
    return marks[0] + "".join(part + mark for part, mark in zip(parts, marks[1:], strict=True))


def bare(form: str) -> str:
    return form.strip(BOUNDARIES) or form


def _with_marks_apart(word: Word, letters: str) -> list[Word]:
    """A colon that the morphemes have too marks length. Brackets within a word stay there."""
    form, before, after = _line(word.form), list[str](), list[str]()
    if word.morphs and word.morphs[-1].form.endswith(":"):
        letters += ":"
    if only_marks(form):
        return [Word(form)] if form else []
    inner = form.strip("".join(own for own in form if not own.isalnum()))
    letters += "()" * ("(" in inner or ")" in inner) + "[]" * ("[" in inner or "]" in inner)
    while (found := _FIRST.match(form)) and found[0] not in letters and form != found[0]:
        before, form = [*before, found[0]], form[found.end() :]
    while (found := _LAST.match(form)) and found[0] not in letters and form != found[0]:
        after, form = [found[0], *after], form[: found.start()]
    marks = "".join(before + after)
    morphs = [
        own._replace(form=own.form.strip(marks) or own.form, gloss=own.gloss.rstrip(marks))
        for own in word.morphs
    ]
    core = Word(form, word.gloss.rstrip(marks), word.pos, morphs, word.times)
    return [*map(Word, before), core, *map(Word, after)]


def _with_marks_of(text: str, words: list[Word], letters: str) -> list[Word]:
    """Add the punctuation that a sentence's text has, and its tier of words lacks."""
    typed = [own for form in text.split() for own in _with_marks_apart(Word(form), letters)]
    if [own.form for own in typed if not only_marks(own.form)] != [own.form for own in words]:
        return words
    rest = iter(words)
    return [own if only_marks(own.form) else next(rest) for own in typed]


def _spaces(forms: list[str], text: str) -> list[bool]:
    """Say which tokens have a blank after them. The text shows that, if it spells them."""
    if "".join(text.split()) == "".join("".join(forms).split()):
        ends, spaces = [0], {len(text.replace(" ", ""))}
        spaces |= {found.start() - n for n, found in enumerate(re.finditer(" ", text))}
        for form in forms:
            ends.append(ends[-1] + len(form.replace(" ", "")))
        return [end in spaces for end in ends[1:]]
    has_space, is_quoting = [True] * len(forms), False
    for place, form in enumerate(forms):
        is_quoting ^= only_marks(form) and form.count('"') % 2 == 1
        if place + 1 < len(forms) and (_OPENING.fullmatch(form) or (form == '"' and is_quoting)):
            has_space[place] = False
        elif place and only_marks(form) and (_CLOSING.match(form) or form[0] == '"'):
            has_space[place - 1] = False
    return has_space


def _misc(word: Word, has_space: bool) -> str:
    values, morphs = {"Gloss": _known(word.gloss)}, [m for m in word.morphs if _known(m.form)]
    if morphs:
        forms = [re.sub("[-=]", "\u2010", bare(_line(morph.form))) for morph in morphs]
        glosses = [re.sub("[-=]+", ".", bare(_known(morph.gloss))) for morph in morphs]
        values["MGloss"] = joined([g or BLANK for g in glosses], morphs) if any(glosses) else ""
        values["MSeg"] = joined(forms, morphs)
        values["Gloss"] = values["Gloss"] or values["MGloss"]
    if word.times:
        values = {"AlignBegin": str(word.times[0]), "AlignEnd": str(word.times[1])} | values
    parts = [f"{key}={value}".replace("|", r"\p") for key, value in values.items() if value]
    return "|".join(parts + [NO_SPACE] * (not has_space)) or BLANK


def _pos(word: Word) -> str:
    """A word that has no part of speech takes that of its stem."""
    stems = [m.pos for m in word.morphs if m.form == bare(m.form) and m.pos == bare(m.pos)]
    alone = [bare(morph.pos) for morph in word.morphs[:1] if len(word.morphs) == 1]
    return _token(next(filter(None, map(_known, [word.pos, *stems, *alone])), BLANK))


def _comments(record: Record) -> Iterator[str]:
    times = "{}, {}".format(*record.times) if record.times else ""
    for key, value in [("speaker_id", record.speaker), ("sent_timecode", times), *record.comments]:
        if value := _line(value):
            key = _token(key).replace("=", "_") or "note"
            is_free = key.startswith("text_") or not _RESERVED.match(key)
            yield f"# {key if is_free else f'own_{key}'} = {value}"


def _id(record: Record, name: str, number: int) -> str:
    """An id without a letter may recur in each text, so it gets the text's name."""
    own = record.id.strip()
    if not own or (record.document and not any(map(str.isalpha, own))):
        own = f"{record.document or name}{'-' * (not own.startswith('.'))}{own or number}"
    return _token(own).replace("/", "_")


def _unique(wanted: str, ids: set[str]) -> str:
    own = wanted if wanted not in ids else f"{wanted}-{len(ids) + 1}"
    ids.add(own)
    return own


def _known(value: str) -> str:
    """The tools have placeholders for what has not been analysed."""
    return "" if _MISSING.fullmatch(value := _line(value)) else value


def _line(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _token(text: str) -> str:
    return _line(text).replace(" ", "_")
