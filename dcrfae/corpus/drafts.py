"""The `# draft` comment, which marks the cells of a sentence that a command has guessed.

    # draft = UPOS:1-4 HEAD:1,3-4 DEPREL:1-4; digests FORM:3fa2c1 UPOS:9bc0de tree:77aa01

It lists the guessed words of each column. Each digest is of a whole column as it was written, and
`tree` is of HEAD and DEPREL together. Users' files hold these, so the form must not change.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from hashlib import blake2b
from itertools import groupby

from dcrfae.corpus.sentences import NAMES, Draft, Notes, Sentence, refusal

Columns = Callable[[str], list[str]]  # gives the cells of a column by its name

TREE = ("head", "deprel")
_COLUMN = r"LEMMA|UPOS|XPOS|FEATS|HEAD|DEPREL|DEPS|MISC\.\w+"
_OPENING = re.compile(rf"#\s*draft\s*=\s*(?=(?:{_COLUMN}):)")
_WORDS = r"\d{1,6}(?:-\d{1,6})?"
_CONTENT = re.compile(
    rf"((?:(?:{_COLUMN}):{_WORDS}(?:,{_WORDS})*\s*)+);\s*digests"
    rf"((?:\s+(?:{_COLUMN}|FORM):[0-9a-f]{{6}})*\s+tree:[0-9a-f]{{6}})\s*"
)


def is_draft_comment(line: str) -> bool:
    """A comment such as `# draft = second` is the user's own, and means nothing to us."""
    return _OPENING.match(line) is not None


def read_draft(sentence: Sentence, comment: str, line: int) -> Draft | None:
    """Return the guesses that still stand, or None if editing the tree has accepted them."""
    if not _CONTENT.fullmatch(_OPENING.sub("", comment, count=1)):
        raise refusal(
            sentence.source,
            line,
            "the draft comment is damaged, so guesses cannot be told from annotation; delete it "
            "if the sentence is right, and else write _ in the wrong cells too",
        )
    return _standing(comment, sentence.column, slice(0, len(sentence.rows)))


def read_again(notes: list[Notes], spans: Iterable[slice], columns: Columns) -> list[Notes]:
    """Bring a corpus's drafts up to date after a change to its cells."""
    columns, found = cache(columns), []
    for own, span in zip(notes, spans, strict=True):
        if own.draft:
            comment = [line for _, line in own.extras if is_draft_comment(line)][-1]
            own = own._replace(draft=_standing(comment, columns, span))
        found.append(own)
    return found


def marked(notes: Notes, filled: Mapping[str, list[int]], columns: Columns, span: slice) -> Notes:
    """Write a sentence's comment anew, given the guessed words of each column that was `filled`."""
    before = notes.draft or Draft({}, False)
    guessed = {name: words for name, words in {**before.guessed, **filled}.items() if words}
    if not guessed:
        return accepted(notes)
    names = sorted(guessed, key=_rank)
    cells = [f"{_written(name)}:{_ranges(guessed[name])}" for name in names]
    # Words that the user has edited get no digest, and so go on counting as edited.
    digested = ["form"] * (not before.has_edited_words) + [n for n in names if n not in TREE]
    digests = [f"{_written(name)}:{_digest(columns(name)[span])}" for name in digested]
    digests.append(f"tree:{_digest(columns('head')[span] + columns('deprel')[span])}")
    extras = _without_comment(notes)
    place = sum(position == 0 and line[0] == "#" for position, line in extras)
    extras.insert(place, (0, f"# draft = {' '.join(cells)}; digests {' '.join(digests)}"))
    return notes.with_extras(extras)._replace(draft=Draft(guessed, before.has_edited_words))


def accepted(notes: Notes) -> Notes:
    """Make the whole sentence the user's."""
    if b"draft" not in notes.packed:
        return notes
    return notes.with_extras(_without_comment(notes))._replace(draft=None)


def _without_comment(notes: Notes) -> list[tuple[int, str]]:
    if b"draft" not in notes.packed:
        return notes.extras
    return [extra for extra in notes.extras if not is_draft_comment(extra[1])]


def _standing(comment: str, columns: Columns, span: slice) -> Draft | None:
    parts = _OPENING.sub("", comment, count=1).replace("digests", "", 1).split(";")
    listed, digests = (dict(part.split(":") for part in text.split()) for text in parts)
    if digests["tree"] != _digest(columns("head")[span] + columns("deprel")[span]):
        return None
    guessed = {}
    for written, ranges in listed.items():
        name = written[:4].lower() + written[4:] if "." in written else written.lower()
        if name in TREE or digests.get(written) == _digest(columns(name)[span]):
            guessed[name] = _words_in(ranges, span.stop - span.start)
    has_edited_words = digests.get("FORM") != _digest(columns("form")[span])
    return Draft(guessed, has_edited_words) if guessed else None


@cache
def _written(name: str) -> str:
    column, dot, attribute = name.partition(".")
    return column.upper() + dot + attribute


@cache
def _rank(name: str) -> tuple[int, str]:
    return NAMES.index(name.partition(".")[0]), name


def _digest(cells: list[str]) -> str:
    """An editor may compose or decompose accents as it saves, and that is no edit."""
    content = unicodedata.normalize("NFC", "\t".join(cells)).encode(errors="replace")
    return blake2b(content, digest_size=3).hexdigest()


def _ranges(words: list[int]) -> str:
    if words[-1] - words[0] == len(words) - 1:  # the usual case needs no search
        runs: Iterable[list[int]] = [words]
    else:
        groups = groupby(enumerate(words), lambda pair: pair[1] - pair[0])
        runs = ([word for _, word in group] for _, group in groups)
    return ",".join(f"{run[0] + 1}" + f"-{run[-1] + 1}" * (len(run) > 1) for run in runs)


def _words_in(ranges: str, length: int) -> list[int]:
    bounds = ([int(number) for number in part.split("-")] for part in ranges.split(","))
    return sorted({word for b in bounds for word in range(max(b[0] - 1, 0), min(b[-1], length))})
