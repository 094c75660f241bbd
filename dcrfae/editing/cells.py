"""Edits of one cell. None of them can make a cycle or a second root."""

import re
import unicodedata

from dcrfae.core.errors import InputError
from dcrfae.corpus.sentences import BLANK, UNIVERSAL_TAGS
from dcrfae.editing.sentence import GLOSS, GUESSABLE, Editable, Word

COLUMNS = ("form", *GUESSABLE, "deps", "misc")

_FEATURE = re.compile(r"[^\s=|]+=[^\s=|]+")
_DEPENDENCY = re.compile(r"(\d+(?:\.\d+)?):([^\s|]+)")


class Clash(InputError):
    """An edit contradicts cells that the user has set. It can be forced, which opens those."""


def cleaned(value: str) -> str:
    """Make typed text fit in one cell or comment."""
    plain = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in value)
    return unicodedata.normalize("NFC", " ".join(plain.split()))


def set_cell(sentence: Editable, word: Word, column: str, typed: str, force: bool = False) -> None:
    """Make a cell the user's. An empty value means that the word has none."""
    value = cleaned(typed) or BLANK
    if column == "head":
        _set_head(sentence, word, value, force)
    elif column == "deps":
        _set_deps(sentence, word, value)
    elif column == "deprel" and value.lower() == "root":
        _set_head(sentence, word, "0", force)
    else:
        if column == "deprel" and word.head is sentence.root:
            if "head" not in word.open:
                cause = f"You have made ‘{word['form']}’ the root, so its relation is root."
                _release([word], cause, force)
            word.head = None
        if column == "misc" and word[GLOSS] != Word({"misc": value})[GLOSS]:
            word.open.discard(GLOSS)
        word[column] = _checked(column, value)
    word.open.discard(column)
    sentence.has_edited_words |= column == "form"


def release(word: Word, column: str) -> None:
    """Leave a cell to the parser again."""
    if column not in GUESSABLE:
        raise InputError(f"The parser does not fill {column.upper()}, so edit it.")
    word.open.add(column)
    if column in ("head", "deprel") and word["deprel"] == "root":
        word.open |= {"head", "deprel"}


def _checked(column: str, value: str) -> str:
    if value == BLANK and column in ("upos", "deprel"):
        raise InputError("Every word needs a tag and a relation.")
    if column == "upos" and value.upper() not in UNIVERSAL_TAGS:
        raise InputError(f"‘{value}’ is not one of the 17 universal tags. Your own go in XPOS.")
    if column in ("xpos", "deprel") and " " in value:
        raise InputError(f"{column.upper()} cannot have a blank in it.")
    if column == "feats" and value != BLANK:
        pairs = set(filter(None, re.split(r"[|\s]+", re.sub(r" ?= ?", "=", value))))
        if not all(map(_FEATURE.fullmatch, pairs)):
            raise InputError("Write features as Name=Value, such as Case=Nom|Number=Plur.")
        return "|".join(sorted(pairs, key=str.lower)) or BLANK
    return (
        value.upper()
        if column == "upos"
        else value.replace("|", r"\p")
        if column == GLOSS
        else value
    )


def _set_head(sentence: Editable, word: Word, value: str, force: bool) -> None:
    head = next((own for own, number in sentence.ids().items() if number == value), None)
    if head is None or "." in value:
        raise InputError(f"A head is 0 for the root, or a word from 1 to {len(sentence.words)}.")
    if head is word:
        raise InputError("A word cannot be its own head.")
    if head is sentence.root:
        others = [
            own for own in sentence.words if own is not word and _is_given_root(sentence, own)
        ]
        if others:
            cause = f"You have made ‘{others[0]['form']}’ the root, and a sentence has only one."
            _release(others, cause, force)
        word["deprel"] = "root"
        word.open.discard("deprel")
    else:
        path = [head]
        while (
            (above := path[-1].head) and "head" not in path[-1].open and above not in (word, *path)
        ):
            path.append(above)
        if path[-1].head is word and "head" not in path[-1].open:
            cause = f"You have put ‘{head['form']}’ under ‘{word['form']}’, so this makes a cycle."
            _release(path[-1:], cause, force)
        if word["deprel"] == "root":
            word.open.add("deprel")
        _keep_one_root(sentence, word)
    word.head = head
    word.open.discard("head")


def _keep_one_root(sentence: Editable, word: Word) -> None:
    """If every other word has a relation of the user's, none of them could be the root."""
    others = [own for own in sentence.words if own is not word and "head" in own.open]
    if word.head is sentence.root and not any("deprel" in own.open for own in others):
        for own in others:
            own.open.add("deprel")


def _is_given_root(sentence: Editable, word: Word) -> bool:
    by_head = word.head is sentence.root and "head" not in word.open
    return by_head or (word["deprel"] == "root" and "deprel" not in word.open)


def _release(words: list[Word], cause: str, force: bool) -> None:
    if not force:
        raise Clash(cause)
    for word in words:
        word.open |= {"head", "deprel"}


def _set_deps(sentence: Editable, word: Word, value: str) -> None:
    named = {number: own for own, number in sentence.ids().items()}
    found = [_DEPENDENCY.fullmatch(part) for part in value.split("|") if part != BLANK]
    if not all(own and own[1] in named for own in found):
        raise InputError("Write DEPS as a head and a relation, such as 2:nsubj|4:nsubj.")
    word.deps = [(named[own[1]], own[2]) for own in found if own]
