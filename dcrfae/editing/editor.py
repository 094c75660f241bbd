"""Applies a user's edits to a treebank, and keeps a parser that learns from it."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.heads import given_heads
from dcrfae.corpus.sentences import BLANK
from dcrfae.editing import adding, boundaries, cells, drafting, state
from dcrfae.editing.learner import Learned, Learner, opened, saved
from dcrfae.editing.lessons import Teacher
from dcrfae.editing.memory import Memory
from dcrfae.editing.sentence import Editable
from dcrfae.editing.treebank import Block, Conflict, Treebank

Confidence = list[float | None]

_FIRST = 400  # words of the finished sentences that the first, quick parser learns from
_FIRST_RANKED = 3000  # words of the drafts that it chooses among
_CHANGED = (
    "This sentence has been changed elsewhere, so your edit was not made. Here is the new version."
)


@dataclass(frozen=True)
class Edit:
    kind: Literal[
        "set", "release", "split_word", "join_words", "make_multiword", "group_tokens",
        "split_sentence", "join_sentences", "note", "skip", "accept",
    ]  # fmt: skip
    word: int = 1
    column: str = ""
    value: str = ""
    force: bool = False  # whether the user's own cells that contradict it go back to the parser


class Change(NamedTuple):
    """It takes sentences back to what they were, or forward again."""

    keys: list[str]
    versions: list[str]  # the `given_version` that each must have
    texts: list[str]  # to put in their place


class Outcome(NamedTuple):
    key: str  # of the sentence to show
    confidence: Confidence | None = None
    undo: Change | None = None


class Editor:
    """Any thread may call it. Every change is on disk when its method returns."""

    def __init__(self, treebank: Treebank, teacher: Teacher, texts: list[Corpus]) -> None:
        """Add what is new in the `texts`, and start to learn."""
        self.treebank, self.teacher, self._lock = treebank, teacher, threading.RLock()
        new = adding.new_sentences(treebank, texts) if texts else []
        if not treebank.blocks and not new:
            raise InputError(f"{treebank.path} has no sentences yet; name your texts with input=")
        finished = [block.sentence for block in teacher.usable(treebank.blocks)]
        finished += filter(state.is_finished, new)
        others = [
            own
            for own in (*(b.sentence for b in treebank.blocks), *new)
            if not state.is_finished(own)
        ]
        step = -(-sum(len(own.rows) for own in finished) // _FIRST) or 1
        content = saved(teacher.parser(finished[::step], others))
        self.learned = Learned(opened(content), content, [])
        if new:
            adding.add(treebank, new, self.learned.parser, teacher.settings.max_words)
        self.added, self.memory = len(new), Memory(teacher.settings.text.language or "")
        self.memory.update(treebank.blocks)
        self._revision = treebank.revision
        self._take(
            self.learned._replace(
                versions=[] if step > 1 else [b.version for b in self.memory.finished]
            )
        )
        self.is_provisional = step > 1
        self.learner = Learner(teacher, Path(treebank.path).resolve(), self._take)
        self.learner.order = teacher.order(self.learned.parser, treebank.blocks, 0, _FIRST_RANKED)
        self.learner.ask()

    def close(self) -> None:
        self.learner.close()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Work on the file as it is now, and learn again if its finished sentences change."""
        with self._lock:
            self.treebank.refresh()
            self._follow()
            yield
            self._follow()

    def next_key(self, after: str | None = None) -> str:
        """Choose what is most worth correcting. What was started comes first, and skipped last."""
        treebank, ranks = self.treebank, {name: n for n, name in enumerate(self.learner.order)}
        if not treebank.blocks:
            raise InputError(f"{treebank.path} has no sentences.")
        start, count = treebank.places.get(after or "", -1) + 1, len(treebank.blocks)
        turns = {state.STARTED: 0, state.NEW: 1, state.SKIPPED: 2, state.FINISHED: 3}

        def rank(place: int) -> tuple[int, ...]:
            block = treebank.blocks[place]
            by_use = ranks.get(block.name, count) if block.state == state.NEW else 0
            return turns[block.state], by_use, (place - start) % count

        return treebank.keys[min(range(count), key=rank)]

    def show(self, key: str) -> Outcome:
        """Guess a draft afresh. One that no parser can fill, or that cannot be saved, stays."""
        block = self.treebank.find(key)
        if block.state == state.FINISHED:
            return Outcome(key)
        sentence = Editable.of(block.sentence)
        if self.is_provisional and block.sentence.draft:  # a better parser may have made it
            return Outcome(key)
        with suppress(InputError, OSError):
            sentence = drafting.split_again(sentence, self.learned.parser)
            confidence = self._fill(sentence)
            if sentence.rows() != block.sentence.rows:
                self.treebank.replace(self.treebank.places[key], 1, [sentence.to_conllu()])
            return Outcome(key, confidence)
        return Outcome(key)

    def edit(self, key: str, version: str, edit: Edit) -> Outcome:
        """`version` is that of the sentence which the user has seen."""
        treebank = self.treebank
        if treebank.find(key).version != version:
            raise Conflict(_CHANGED)
        place, count = treebank.places[key], 2 if edit.kind == "join_sentences" else 1
        old = treebank.blocks[place : place + count]
        if len(old) < count:
            raise InputError("This is the last sentence.")
        sentences = [Editable.of(block.sentence) for block in old]
        original = " ".join(block.text for block in old)
        spelled = "".join(own.text() for own in sentences).replace(" ", "")
        for own, block in zip(sentences, old, strict=True):
            if edit.kind not in ("note", "skip") and block.state != state.FINISHED:
                own.editing.first, own.editing.is_skipped = own.editing.first or own.hashes(), False
        before = sentences[0].text()
        sentences, confidence = self._applied(edit, sentences), None
        if "".join(own.text() for own in sentences).replace(" ", "") != spelled:
            sentences[0].set_comment("text_orig", sentences[0].comment("text_orig") or original)
        for own in reversed(sentences):
            if own.text() != before and own.comment("text"):
                own.set_comment("text", own.text())
            if edit.kind not in ("note", "skip", "accept") and any(w.open for w in own.words):
                confidence = self._fill(own)
                own.editing.first = own.editing.first or own.hashes()
            self._note_corrections(own)
        undo = self._replace(place, old, [own.to_conllu() for own in sentences])
        return Outcome(undo.keys[0], confidence, undo)

    def restore(self, change: Change) -> Outcome:
        """Undo or redo, unless the user's part of those sentences has been changed elsewhere."""
        if not change.keys or not change.texts:
            raise InputError("There is nothing to restore.")
        old = [self.treebank.find(key) for key in change.keys]
        place = self.treebank.places[change.keys[0]]
        is_in_a_row = self.treebank.blocks[place : place + len(old)] == old
        if not is_in_a_row or [block.given_version for block in old] != change.versions:
            raise Conflict(_CHANGED)
        undo = self._replace(place, old, change.texts)
        return Outcome(undo.keys[0], None, undo)

    def _applied(self, edit: Edit, sentences: list[Editable]) -> list[Editable]:
        sentence = sentences[0]
        if not 1 <= edit.word <= len(sentence.words):
            raise InputError(f"The sentence has no word {edit.word}.")
        if edit.kind in ("set", "release") and edit.column not in cells.COLUMNS:
            raise InputError(f"There is no column ‘{edit.column}’.")
        word = sentence.words[edit.word - 1]
        match edit.kind:
            case "set":
                cells.set_cell(sentence, word, edit.column, edit.value, edit.force)
            case "release":
                cells.release(word, edit.column)
            case "split_word":
                boundaries.split_word(sentence, word, edit.value)
            case "join_words":
                boundaries.join_words(sentence, word)
            case "make_multiword":
                boundaries.make_multiword(sentence, word, edit.value)
            case "group_tokens":
                boundaries.group_tokens(sentence, word)
            case "split_sentence":
                return boundaries.split_sentence(sentence, word, self.treebank.places)
            case "join_sentences":
                boundaries.join_sentences(*sentences)
            case "note":
                sentence.set_comment(state.NOTE, cells.cleaned(edit.value))
            case "skip":
                sentence.editing.is_skipped = True
            case "accept":
                self._accept(sentence)
        return [sentence]

    def _accept(self, sentence: Editable) -> None:
        if any(word.head is None or word["deprel"] == BLANK for word in sentence.words):
            raise InputError("Every word needs a head and a relation first.")
        given_heads(Corpus.of([sentence.sentence()]))
        for word in sentence.words:
            word.open.clear()

    def _fill(self, sentence: Editable) -> Confidence:
        if len(sentence.words) > (most := self.teacher.settings.max_words):
            raise InputError(f"A sentence may have at most max_words={most} words; split it first.")
        return drafting.fill(sentence, self.learned.parser, self.memory)

    def _replace(self, place: int, old: list[Block], texts: list[str]) -> Change:
        self.treebank.replace(place, len(old), texts)
        span = slice(place, place + len(texts))
        versions = [block.given_version for block in self.treebank.blocks[span]]
        before = [own.content.decode().replace("\r\n", "\n").rstrip("\n") + "\n\n" for own in old]
        return Change(self.treebank.keys[span], versions, before)

    def _note_corrections(self, sentence: Editable) -> None:
        """Once no guess is left, say how much of the first draft was right."""
        guessed = (w for w in sentence.words for n in w.open if n == "head" or w[n] != BLANK)
        if sentence.editing.first and not any(guessed) and not sentence.comment(state.CORRECTED):
            right = (Counter(sentence.editing.first) & Counter(sentence.hashes())).total()
            turns = (block.corrections.turn for block in self.memory.finished if block.corrections)
            own = state.Corrections(max(turns, default=0) + 1, right, len(sentence.words))
            sentence.set_comment(state.CORRECTED, str(own))

    def _follow(self) -> None:
        if self._revision != self.treebank.revision:
            before, self._revision = self.memory.finished, self.treebank.revision
            self.memory.update(self.treebank.blocks)
            if self.memory.finished != before:
                self.learner.ask()

    def _take(self, learned: Learned) -> None:
        drafting.warm_up(learned.parser)
        with self._lock:
            self.learned, self.is_provisional = learned, False
            self.memory.set_learned(learned.versions)
