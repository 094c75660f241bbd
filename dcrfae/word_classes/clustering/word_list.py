"""The user's list of example words for each universal tag."""

import logging
import re
from collections.abc import Collection

from dcrfae.core.errors import InputError
from dcrfae.corpus.sentences import UNIVERSAL_TAGS, refusal
from dcrfae.corpus.words import folded
from dcrfae.formats.reading import lines_of

log = logging.getLogger(__name__)

_UNUSED = ("INTJ", "PUNCT", "SYM", "X")  # their examples have too little in common
_SHOWN = 10  # words that a warning names

_NOTE = re.compile(r"(?<!\w)#.*|#\s*\w.*")  # but the word C# may stand before a comma
_TAG = re.compile(r"""[\s"']*(\w+)["']?\s*[:\uff1a=,;]?(.*)""")
# Tabs, and the commas and semicolons of many scripts; but not the comma of 1,000.
_SEPARATOR = re.compile(r"(?<!\d),|,(?!\d)|[\t;|،؛、፣፤၊\u055d\uff0c\uff1b\uff64]")
_EDGES = ' "“”„«»[]\u200b\u200e\u200f'


def read_word_list(path: str, encoding: str, language: str = "") -> dict[str, str]:
    """Lines such as `NOUN: time, people`. A word has the tag under which it stands earliest."""
    examples: dict[str, list[str]] = {}
    for number, line in lines_of(path, encoding):
        line = _NOTE.sub("", line)
        if not _SEPARATOR.sub("", line).strip().strip(_EDGES):
            continue
        found = _TAG.match(line)
        if not found or found[1].upper() not in UNIVERSAL_TAGS:
            tag = found[1] if found else line.split()[0]
            cause = f"'{tag[:40]}' is no universal tag; write 'NOUN: time, people'"
            raise refusal(path, number, cause)
        examples.setdefault(found[1].upper(), []).extend(folded(_entries(found[2]), language))
    ranked = [
        (rank, tag, word)
        for tag, words in examples.items()
        for rank, word in enumerate(words)
        if tag not in _UNUSED
    ]
    if not ranked:
        raise InputError(f"{path} lists no words; write lines like 'NOUN: time, people'")
    listed = {word: tag for _, tag, word in sorted(ranked, reverse=True)}
    if unused := sorted(examples.keys() & _UNUSED):
        log.info(f"{path}: the words of {', '.join(unused)} are not used")
    if empty := sorted(examples.keys() - {*listed.values(), *_UNUSED}):
        log.warning(f"Warning: {path} has no word of its own for {', '.join(empty)}")
    return listed


def _entries(text: str) -> list[str]:
    """Blanks separate entries only on a line that has no other separator."""
    text = text.strip()
    parts = _SEPARATOR.split(text) if _SEPARATOR.search(text) else text.split()
    entries = (" ".join(part.split()).strip(_EDGES) for part in parts)
    return [re.sub(r"^'(.+)'$", r"\1", entry) for entry in entries if entry]


def report(
    path: str, listed: dict[str, str], vocabulary: Collection[str], is_exhaustive: bool = True
) -> None:
    """Say how many of the listed words the text has, and name those that it lacks.

    If the list `is_exhaustive`, words get only the tags that it shows.
    """
    missing = sorted(word for word in listed if word not in vocabulary)
    if len(missing) == len(listed):
        raise InputError(f"no word of tags.words occurs in the training text; {_named(missing)}")
    found = f"{len(listed) - len(missing):,} of the {len(listed):,} words of {path} in the text"
    if missing:
        log.warning(f"Warning: found {found}; {_named(missing)}")
    else:
        log.info(f"Found {found}")
    present = {tag for word, tag in listed.items() if word in vocabulary}
    if is_exhaustive and (absent := sorted(set(listed.values()) - present)):
        log.warning(
            f"Warning: the text has no listed word of {', '.join(absent)}, so no word is tagged so"
        )


def _named(missing: list[str]) -> str:
    more = f" and {len(missing) - _SHOWN:,} more" if len(missing) > _SHOWN else ""
    return "it lacks " + ", ".join(f"'{word}'" for word in missing[:_SHOWN]) + more
