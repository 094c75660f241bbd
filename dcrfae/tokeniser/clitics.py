"""Makes each clitic of a glossed word a word of its own, within a multiword token, as UD asks."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import (
    BLANK,
    FORM,
    HEAD,
    ID,
    LEMMA,
    MISC,
    UPOS,
    XPOS,
    Sentence,
    attribute_of,
    with_attribute,
)
from dcrfae.corpus.words import lowered

# Whether the user parts a morpheme from its host, by `_key`. What `=` marks is parted by default.
Clitics = dict[str, bool]

_BOUNDARY = re.compile(r"(?<=[^-=])([-=])(?=[^-=])")
_ALL = "="  # the key of the clitics that the annotation does not have


def clitics_in(annotated: Corpus) -> Clitics:
    """Learn from the glossed sentences which morphemes are words."""
    votes, glosses = Counter[str](), annotated.column("misc.MGloss")
    for span, notes in zip(annotated.spans(), annotated.notes, strict=True):
        if notes.draft and notes.draft.has_guessed_words:
            continue
        for gloss in glosses[span]:
            parts, marks = _parts(gloss)
            votes.subtract(map(_key, parts if marks else ()))
            votes[_ALL] -= marks.count("=")
        for before, count, _ in notes.multiword:
            words = glosses[span][before : before + count]
            votes.update(_key(own) for own in words if own != BLANK and not _parts(own)[1])
            votes[_ALL] += any("=" in own for own in words)
    return {key: count > 0 for key, count in votes.items() if count and _is_grammatical(key)}


def with_clitics_apart(sentence: Sentence, clitics: Clitics) -> Sentence:
    """A sentence that has any annotation or multiword token already stays as it is."""
    has_tokens = any(not line.startswith("#") for _, line in sentence.extras)
    if has_tokens or any({row[LEMMA], row[UPOS], row[HEAD]} != {BLANK} for row in sentence.rows):
        return sentence
    result = replace(sentence, rows=[], lines=[], extras=list(sentence.extras))
    for row, line in zip(sentence.rows, sentence.lines, strict=True):
        words, before = _words_of(row, clitics), len(result.rows)
        if len(words) > 1:
            cells = [f"{before + 1}-{before + len(words)}", row[FORM], *[BLANK] * 7, row[MISC]]
            result.extras.append((before, "\t".join(cells)))
        result.rows += [[str(before + n), *own[ID + 1 :]] for n, own in enumerate(words, 1)]
        result.lines += [line] * len(words)
    return result


def _words_of(row: list[str], clitics: Clitics) -> list[list[str]]:
    (morphs, marks), (glosses, _) = (_parts(attribute_of(row[MISC], n)) for n in ("MSeg", "MGloss"))
    if not marks or len(glosses) != len(morphs) or " " in row[FORM]:
        return [row]
    host = _host(glosses, marks)
    cuts = [
        place
        for place, mark in enumerate(marks, 1)
        if clitics.get(
            _key(glosses[place - (place <= host)]), mark == "=" and clitics.get(_ALL, True)
        )
    ]
    spans = list(pairwise([0, *cuts, len(morphs)]))
    forms = _forms(row[FORM], ["".join(morphs[a:b]).strip("=") for a, b in spans], spans, host)
    if not cuts or not all(forms):
        return [row]
    words = []
    for form, (first, end) in zip(forms, spans, strict=True):
        own, shape = [BLANK] * len(row), "{}=" if end <= host else "={}" if first > host else "{}"
        own[FORM], own[XPOS] = form, row[XPOS] if shape == "{}" else BLANK
        for name, parts in (("Gloss", glosses), ("MGloss", glosses), ("MSeg", morphs)):
            pairs = zip(["", *marks[first : end - 1]], parts[first:end], strict=True)
            value = shape.format("".join(mark + part for mark, part in pairs))
            own[MISC] = with_attribute(own[MISC], name, value)
        words.append(own)
    return words


def _host(glosses: list[str], marks: list[str]) -> int:
    """Find the stem: a morpheme that is glossed by a word, in the longest group of affixes."""
    groups = [marks[:place].count("=") for place in range(len(glosses))]
    return max(
        range(len(glosses)),
        key=lambda n: (not _is_grammatical(glosses[n]), groups.count(groups[n]), -n),
    )


def _forms(token: str, pieces: list[str], spans: list[tuple[int, int]], host: int) -> list[str]:
    """The host keeps the token's own spelling, if the clitics are spelled as their morphemes."""
    place = next(n for n, (first, end) in enumerate(spans) if first <= host < end)
    before, after = "".join(pieces[:place]), "".join(pieces[place + 1 :])
    small, inner = lowered(token), token[len(before) : len(token) - len(after)].strip("-=")
    if inner and small.startswith(lowered(before)) and small.endswith(lowered(after)):
        first = [token[: len(pieces[0])], *pieces[1:place]] if place else []
        return [*first, inner, *pieces[place + 1 :]]
    return pieces


def _parts(value: str) -> tuple[list[str], list[str]]:
    """Split a value into its morphemes and the boundaries between them."""
    parts = _BOUNDARY.split(value)
    return parts[::2], parts[1::2]


def _key(gloss: str) -> str:
    return gloss.strip("-= ") or gloss


def _is_grammatical(gloss: str) -> bool:
    return not re.search(r"[^\W\dA-Z_]{2}", gloss)
