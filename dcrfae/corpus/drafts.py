"""The `# draft` comment, which marks the cells of a sentence that a command has guessed.

    # draft = UPOS:1-4 HEAD:1,3-4 DEPREL:1-4; digests FORM:3fa2c1 UPOS:9bc0de tree:77aa01

It lists the guessed words of each column. Each digest is of a whole column as it was written, and
`tree` is of HEAD and DEPREL together. Users' files hold these, so the form must not change.
"""

import re
import unicodedata
from collections.abc import Iterable
from hashlib import blake2b
from itertools import groupby

from dcrfae.corpus.sentences import (
    COLUMNS,
    DEPREL,
    FORM,
    HEAD,
    Draft,
    Sentence,
    refusal,
)

_COLUMN = "UPOS|XPOS|HEAD|DEPREL"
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
    found = _CONTENT.fullmatch(_OPENING.sub("", comment, count=1))
    if not found:
        raise refusal(
            sentence.source,
            line,
            "the draft comment is damaged, so guesses cannot be told from annotation; delete it "
            "if the sentence is right, and else write _ in the wrong cells too",
        )
    listed, digests = (dict(part.split(":") for part in text.split()) for text in found.groups())
    if digests["tree"] != _digest(sentence, HEAD, DEPREL):
        return None
    guessed = {
        column: _words_in(listed[name], len(sentence.rows))
        for column, name in enumerate(COLUMNS)
        if name in listed
        and (column in (HEAD, DEPREL) or digests.get(name) == _digest(sentence, column))
    }
    has_edited_words = digests.get("FORM") != _digest(sentence, FORM)
    return Draft(guessed, has_edited_words) if guessed else None


def mark(sentence: Sentence, filled: dict[int, list[int]]) -> None:
    """Write the comment anew. `filled` has the guessed words of each column that was filled in."""
    before = sentence.draft or Draft({}, False)
    guessed = {column: words for column, words in (before.guessed | filled).items() if words}
    accept(sentence)
    if not guessed:
        return
    sentence.draft = Draft(guessed, before.has_edited_words)
    cells = [f"{COLUMNS[column]}:{_ranges(guessed[column])}" for column in sorted(guessed)]
    # Words that the user has edited get no digest, and so go on counting as edited.
    columns = [FORM] * (not before.has_edited_words) + sorted(guessed.keys() - {HEAD, DEPREL})
    digests = [f"{COLUMNS[column]}:{_digest(sentence, column)}" for column in columns]
    digests.append(f"tree:{_digest(sentence, HEAD, DEPREL)}")
    place = sum(position == 0 and line[0] == "#" for position, line in sentence.extras)
    sentence.extras.insert(place, (0, f"# draft = {' '.join(cells)}; digests {' '.join(digests)}"))


def accept(sentence: Sentence) -> None:
    """Make the whole sentence the user's."""
    sentence.draft = None
    sentence.extras = [extra for extra in sentence.extras if not is_draft_comment(extra[1])]


def _digest(sentence: Sentence, *columns: int) -> str:
    """An editor may compose or decompose accents as it saves, and that is no edit."""
    cells = "\t".join([row[column] for column in columns for row in sentence.rows])
    content = unicodedata.normalize("NFC", cells).encode(errors="replace")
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
