"""What the editor keeps in a sentence's comments. Users' files hold these, so their form is fixed.

    # editing = tokenised skipped blank=feats:3,lemma:1 first=3fa2.9bc0.77aa
    # corrected = 37: 12 of 15 words were right

The first goes once the sentence is accepted. `tokenised` says that the tokeniser found the words,
`blank` lists the cells that the user has emptied, and `first` has a hash of each word of the draft
before its first edit. The second says in which turn the sentence was accepted.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from dcrfae.corpus.drafts import TREE, is_draft_comment
from dcrfae.corpus.placeholders import without_placeholders
from dcrfae.corpus.sentences import BLANK, HEAD, NAMES, Sentence, with_attribute

NEW, STARTED, SKIPPED, FINISHED = STATES = "draft", "started", "skipped", "finished"
EDITING, CORRECTED, NOTE = "editing", "corrected", "note"  # the keys of the comments

_PAIR = re.compile(r"#\s*([^=]*?)\s*=\s*(.*?)\s*")
_BLANK = re.compile(r"([\w.]+):(\d{1,6})")
_CORRECTED = re.compile(r"(\d{1,9}): (\d{1,6}) of (\d{1,6}) words were right")


class Corrections(NamedTuple):
    turn: int
    right: int  # words of the first draft
    words: int

    def __str__(self) -> str:
        return f"{self.turn}: {self.right} of {self.words} words were right"


@dataclass
class Editing:
    is_tokenised: bool = False
    is_skipped: bool = False
    blanks: list[tuple[str, int]] = field(default_factory=list)  # each a column and a word, from 1
    first: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, sentence: Sentence) -> Self:
        parts = dict(part.partition("=")[::2] for part in comment(sentence, EDITING).split())
        blanks = [(name, int(word)) for name, word in _BLANK.findall(parts.get("blank", ""))]
        first = parts["first"].split(".") if "first" in parts else []
        return cls("tokenised" in parts, "skipped" in parts, blanks, first)

    def __str__(self) -> str:
        parts = ["tokenised"] * self.is_tokenised + ["skipped"] * self.is_skipped
        blanks = ",".join(f"{name}:{word}" for name, word in self.blanks)
        parts += [f"blank={blanks}"] * bool(blanks) + [f"first={'.'.join(self.first)}"] * bool(
            self.first
        )
        return " ".join(parts)


def pair_of(line: str) -> tuple[str, str]:
    """Split a comment such as `# text = Hello` into its key and its value."""
    found = _PAIR.fullmatch(line)
    return (found[1], found[2]) if found else ("", "")


def comment(sentence: Sentence, key: str) -> str:
    pairs = (pair_of(line) for _, line in sentence.extras if key in line)
    return next((value for own, value in pairs if own == key), "")


def corrections_in(sentence: Sentence) -> Corrections | None:
    found = _CORRECTED.fullmatch(comment(sentence, CORRECTED))
    return Corrections(*map(int, found.groups())) if found else None


def tree_of(sentence: Sentence) -> tuple[list[str], list[str]]:
    """Return the heads and relations, less the placeholders that another tool has written."""
    heads, relations = [row[HEAD] for row in sentence.rows], sentence.relations
    if sentence.draft or comment(sentence, CORRECTED) or comment(sentence, EDITING):
        return heads, relations
    judged = without_placeholders(heads, relations, is_gold=True)
    return judged.heads, judged.relations


def is_finished(sentence: Sentence) -> bool:
    """It has a whole tree of the user's, and no word of the editor that it is still in work.

    Another command may have guessed its lemmas or its features since.
    """
    guessed = sentence.draft.guessed if sentence.draft else {}
    is_whole = all(BLANK not in own for own in tree_of(sentence))
    is_in_work = bool(guessed) and bool(comment(sentence, EDITING))
    return is_whole and guessed.keys().isdisjoint(TREE) and not is_in_work


def state_of(sentence: Sentence) -> str:
    if is_finished(sentence):
        return FINISHED
    editing = Editing.of(sentence)
    return SKIPPED if editing.is_skipped else STARTED if editing.first else NEW


def given_part(sentence: Sentence) -> tuple[list[list[str]], list[tuple[int, str]]]:
    """Return the rows with no guess in them, and the other lines but for the draft comment."""
    rows = [row.copy() for row in sentence.rows]
    for name, words in sentence.draft.guessed.items() if sentence.draft else ():
        column, _, attribute = name.partition(".")
        for row in (rows[word] for word in words):
            cell = row[place := NAMES.index(column)]
            row[place] = with_attribute(cell, attribute, BLANK) if attribute else BLANK
    return rows, [extra for extra in sentence.extras if not is_draft_comment(extra[1])]
