"""What is learned from the treebank: a parser, an order of work, and the likely slips."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

import numpy as np

from dcrfae import config
from dcrfae.core.errors import InputError
from dcrfae.corpus.annotated import with_anything
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.filling import without_drafts
from dcrfae.corpus.given import TAG_COLUMNS, without_guesses
from dcrfae.corpus.heads import given_heads
from dcrfae.corpus.relations import base
from dcrfae.corpus.sentences import BLANK, Sentence
from dcrfae.editing.state import FINISHED, NEW, Editing
from dcrfae.editing.treebank import Block
from dcrfae.pipeline.parser import Parser
from dcrfae.pipeline.processing import Processing
from dcrfae.pipeline.suggest import by_use
from dcrfae.pipeline.training import prepare
from dcrfae.steps.parsing.step import CONFIDENCE

FOLDS = 4  # a sentence is checked by a parser that has learned from the other folds

_TEXT = 30_000  # words of the drafts that are learned from and ranked, so that a round stays short
_SURE = 0.75  # the confidence from which the parser's own arc is worth a second look


class Slip(NamedTuple):
    """The parser would give a word this head and this relation."""

    word: int
    head: int
    relation: str
    confidence: float


@dataclass(frozen=True)
class Teacher:
    """It holds the settings of training, and the further files that they name."""

    settings: config.Train
    files: dict[str, Corpus]  # any of `train`, `annotated` and `related`

    def parser(
        self,
        finished: Sequence[Sentence],
        others: Sequence[Sentence],
        check: Callable[[], None] = lambda: None,
    ) -> Parser:
        """Learn from the finished sentences, and from the text of the others.

        `check` is called now and then, and may cancel the training by raising.
        """
        settings, empty = self.settings, Corpus.of([])
        annotated = self.files.get("annotated", empty) + Corpus.of(finished)
        text = without_drafts(
            without_guesses(Corpus.of(map(_as_text, _sample(others), count())))
        ) + self.files.get("train", empty)
        if settings.tags.name == "auto":  # a word that the user has just split off has no tag
            has_tags = 2 * without_guesses(text, TAG_COLUMNS).upos.count(BLANK) < len(text.forms)
            tags = replace(settings.tags, name="predicted", keep=settings.tags.keep or has_tags)
            settings = replace(settings, tags=tags)
        if not len(annotated):  # the first text may have only long sentences
            most = max(settings.data.max_length, int(text.lengths.min(initial=settings.max_words)))
            settings = replace(settings, data=replace(settings.data, max_length=most))
        own = annotated if len(with_anything(annotated)) else None
        training = prepare(text, settings, annotated=own, related=self.files.get("related"))
        for _ in training.trees.reports(quiet=True):
            check()
        return training.finished()

    def usable(self, blocks: Sequence[Block]) -> list[Block]:
        """Select the finished sentences whose heads make a tree, and that are not too long."""
        finished = [block for block in blocks if block.state == FINISHED]
        finished = [own for own in finished if len(own.sentence.rows) <= self.settings.max_words]
        return finished if _are_trees(finished) else [own for own in finished if _are_trees([own])]

    def order(
        self, parser: Parser, blocks: Sequence[Block], turn: int, words: int = _TEXT
    ) -> list[str]:
        """List the names of some drafts, with those first that are most worth correcting."""
        most = self.settings.data.max_length * 2
        drafts = [own for own in blocks if own.state == NEW and len(own.sentence.rows) <= most]
        drafts = [drafts[n] for n in np.random.default_rng(turn).permutation(len(drafts))]
        sizes = np.cumsum([len(own.sentence.rows) for own in drafts])
        drafts = drafts[: int(np.searchsorted(sizes, words)) + 1]
        if not drafts:
            return []
        corpus = without_guesses(Corpus.of(own.sentence for own in drafts))
        return [drafts[n].name for n in by_use(parser, corpus)]


def fold_of(block: Block) -> int:
    return sum(block.text.encode(errors="replace")) % FOLDS


def slips_in(parser: Parser, blocks: Sequence[Block]) -> dict[str, list[Slip]]:
    """Find, by version, the arcs that a parser which has not seen them is sure are wrong."""
    corpus = Corpus.of(block.sentence for block in blocks)
    blanks = [BLANK] * len(corpus.forms)
    free = without_drafts(corpus).with_cells("head", blanks).with_cells("deprel", blanks)
    parsed = Processing(parser, keep=True, confidence=True).filled(free)[0]
    confidence, found = np.nan_to_num(parsed.arrays[CONFIDENCE]).tolist(), {}
    for block, span in zip(blocks, corpus.spans(), strict=True):
        ours = zip(parsed.heads[span], parsed.relations[span], confidence[span], strict=True)
        theirs = zip(corpus.heads[span], corpus.relations[span], strict=True)
        found[block.version] = [
            Slip(word, int(head), relation, round(sure, 2))
            for word, ((head, relation, sure), own) in enumerate(zip(ours, theirs, strict=True), 1)
            if sure >= _SURE and (head, base(relation)) != (own[0], base(own[1]))
            if head != own[0] or (relation, parsed.upos[span][word - 1]) in _PLAIN
        ]
    return found


# Where the head is right, a relation is doubted only if the tag all but decides it.
_PLAIN = {("det", "DET"), ("case", "ADP"), ("amod", "ADJ"), ("cc", "CCONJ"), ("mark", "SCONJ")}
_PLAIN |= {("nummod", "NUM"), ("advmod", "ADV"), ("aux", "AUX"), ("nsubj", "PRON")}


def _are_trees(blocks: Sequence[Block]) -> bool:
    try:
        given_heads(Corpus.of(block.sentence for block in blocks))
    except InputError:
        return False
    return True


def _as_text(sentence: Sentence, number: int) -> Sentence:
    """Let the new tokeniser split an untouched draft again, if an earlier one has split it."""
    editing, text = Editing.of(sentence), sentence.notes().text
    if not editing.is_tokenised or editing.first or not text:
        return sentence
    origin = sentence.origin._replace(split_as="lines")
    return replace(sentence, origin=origin, number=number, untokenised=f"{text}\n")


def _sample(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Keep runs of twenty sentences, evenly spread."""
    share = _TEXT / max(sum(len(own.rows) for own in sentences), 1)
    return [own for number, own in enumerate(sentences) if number // 20 * share % 1 < share]
