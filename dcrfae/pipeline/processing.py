"""The one way through a parser: hide what it replaces, run its steps, and restore the rest."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from dcrfae.core.arrays import Flags
from dcrfae.core.errors import InputError
from dcrfae.corpus import filling
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.given import TAG_COLUMNS, SetAside, given_trees, without_guesses
from dcrfae.corpus.relations import in_ud_case
from dcrfae.corpus.sentences import BLANK, Sentence
from dcrfae.corpus.universal_tags import has_untagged_word
from dcrfae.steps.base import Step
from dcrfae.steps.glosses.step import Glosses
from dcrfae.steps.own import OwnStep
from dcrfae.steps.parsing.step import CONFIDENCE, TreeStep, Voter
from dcrfae.word_classes.classifier import PLAIN_TEXT, Classified, warn_of_unseen

if TYPE_CHECKING:
    from dcrfae.pipeline.parser import Parser

log = logging.getLogger(__name__)

PART = 40_000  # words that go through a parser together


@dataclass
class Processing:
    """It takes one input through a parser, a part at a time, and gathers its warnings."""

    parser: "Parser"
    keep: bool = False  # whether every given cell stays, in the columns that the parser fills too
    confidence: bool = False
    draft: bool = True
    keeps_tags: bool | None = None  # None keeps the given tags of a part in which some are missing

    _set_aside: SetAside = field(default_factory=SetAside)
    _unseen: Counter[str] = field(default_factory=Counter)
    _tagged: set[str] = field(default_factory=set)  # the sources that have had a tag
    _words: int = 0
    _lost_graphs: int = 0

    @property
    def replaced(self) -> set[str]:
        """Return the columns in which it replaces cells that the user has given."""
        replaced = self._replaced(self.parser.steps, bool(self.keeps_tags))
        replaced -= {"xpos"} if _reads_own_pos(self.parser.steps) else set()
        return replaced | ({"deps"} if replaced else set())

    def __call__(self, corpus: Corpus) -> Corpus:
        """Return the corpus as it is to be written, with its confidences and its draft comments."""
        if not self.keep:
            corpus, lost = filling.without_enhanced_graphs(corpus)
            self._lost_graphs += lost
        corpus, guessed = self.filled(corpus)
        values = corpus.arrays[CONFIDENCE] if self.confidence else None
        corpus = filling.with_confidence(replace(corpus, arrays={}), values)
        return (
            filling.with_drafts(corpus, guessed) if self.draft else filling.without_drafts(corpus)
        )

    def filled(self, corpus: Corpus) -> tuple[Corpus, dict[str, Flags]]:
        """Fill in the parser's columns, and say for each of them which cells are guesses."""
        steps, trees = self.parser.steps, tree_step(self.parser.steps)
        given = self._given(self.parser, corpus, self._set_aside)
        own, classified = self._classified(self.parser, given)
        own = trees.filled(own, classified, self.confidence, self.voters(corpus, classified))
        for step in steps[steps.index(trees) + 1 :]:
            own = step(replace(own, forms=given.forms) if isinstance(step, OwnStep) else own)
        corpus, guessed = with_given(corpus, given, own, provided_by(steps))
        return replace(corpus, arrays=own.arrays), guessed

    def classified(
        self, corpus: Corpus, punctuation: Flags | None = None
    ) -> tuple[Corpus, Classified]:
        """Go as far as the step that finds trees, and return what that step is to decode."""
        given = self._given(self.parser, corpus, self._set_aside)
        return self._classified(self.parser, given, punctuation)

    def voters(self, corpus: Corpus, classified: Classified) -> list[Voter]:
        """Let each member of an ensemble classify the corpus. The parser's own is `classified`."""
        members, voters = self.parser.voters, []
        lead = next((name for name in members if members[name].steps is self.parser.steps), "")
        for name, member in members.items():
            own = classified
            if name != lead:
                own = self._classified(member, self._given(member, corpus, SetAside()))[1]
            if (differs := own.punctuation != classified.punctuation).any():
                word = int(differs.argmax())
                raise InputError(
                    f"{corpus.place(word)}: only one of {lead} and {name} takes "
                    f"'{corpus.forms[word]}' for punctuation, so they cannot vote together"
                )
            voters.append(Voter(tree_step(member.steps), own.text))
        return voters

    def report(self) -> None:
        """Give the warnings about the whole input."""
        self._set_aside.report()
        warn_of_unseen(self._unseen, self._words)
        if self._lost_graphs:
            log.warning(
                "Warning: the output leaves out DEPS and empty nodes, since they belong to the old "
                f"trees (sentences that had them: {self._lost_graphs:,}); keep=true keeps them"
            )

    def _replaced(self, steps: Sequence[Step], keeps_tags: bool) -> set[str]:
        replaced = {name for step in steps for name in step.replaces if not self.keep}
        return replaced - {"lemma", "upos", "xpos", "feats"} if keeps_tags else replaced

    def _given(self, parser: "Parser", corpus: Corpus, set_aside: SetAside) -> Corpus:
        """Blank all that the steps are to fill. A word's XPOS could stand in for its UPOS."""
        provided, keeps_tags = provided_by(parser.steps), self.keeps_tags
        if keeps_tags is None:
            keeps_tags = "upos" in provided and has_untagged_word(corpus)
        replaced = self._replaced(parser.steps, keeps_tags)
        guessed, replaced = (
            names | {"xpos"} if "upos" in names else names for names in (provided, replaced)
        )
        own_pos = None
        if "xpos" in replaced and _reads_own_pos(parser.steps):
            given = without_guesses(corpus, TAG_COLUMNS)
            own_pos = np.where(np.array(given.upos, object) == BLANK, given.xpos, BLANK).tolist()
        corpus = without_guesses(corpus, guessed - replaced)
        for name in replaced:
            corpus = corpus.with_cells(name, [BLANK] * len(corpus.forms))
        corpus = corpus.with_cells("xpos", own_pos) if own_pos else corpus
        if self.keep:
            corpus = given_trees(corpus, found=set_aside)
        # An ensemble has its first member's tokeniser, and perhaps another member's steps.
        trained = next((own for own in parser.voters.values() if own.steps is parser.steps), parser)
        if corpus.orthography.language or not trained.tokeniser.orthography.language:
            return corpus
        return corpus.written_in(trained.tokeniser.orthography)

    def _classified(
        self, parser: "Parser", corpus: Corpus, punctuation: Flags | None = None
    ) -> tuple[Corpus, Classified]:
        trees = tree_step(parser.steps)
        if self.keep and (trees.relations is None or trees.relations.rules):
            corpus = corpus.with_cells("deprel", in_ud_case(corpus.relations))
        for step in parser.steps[: parser.steps.index(trees)]:
            corpus = step(corpus)
        if needs_tags(parser.steps):
            self._require_tags(corpus)
        classified = trees.classify(corpus, punctuation)
        if parser is self.parser:
            self._words, self._unseen = (
                self._words + len(corpus.forms),
                self._unseen + classified.unseen,
            )
        return corpus, classified

    def _require_tags(self, corpus: Corpus) -> None:
        has_tag = np.ones(len(corpus.forms), bool)
        if BLANK in corpus.upos:
            has_tag = (np.array([corpus.upos, corpus.xpos], object) != BLANK).any(0)
        self._tagged.update(compress(corpus.sources, corpus.count(has_tag)))
        if untagged := next((name for name in corpus.sources if name not in self._tagged), None):
            raise InputError(f"{untagged} has no tags, and this parser reads them; {PLAIN_TEXT}")


def in_parts(sentences: Iterable[Sentence]) -> Iterator[Corpus]:
    part, words = list[Sentence](), 0
    for sentence in sentences:
        if words >= PART and sentence.rows:  # comments that end a file stay with its last sentence
            yield Corpus.of(part)
            part, words = [], 0
        part.append(sentence)
        words += len(sentence.rows)
    if words:
        yield Corpus.of(part)


def tree_step(steps: Sequence[Step]) -> TreeStep:
    """Every parser has just one step that finds trees."""
    (step,) = (step for step in steps if isinstance(step, TreeStep))
    return step


def provided_by(steps: Sequence[Step]) -> set[str]:
    return {name for step in steps for name in step.provides}


def needs_tags(steps: Sequence[Step]) -> bool:
    """Say whether the step that finds trees reads tags that no step before it gives."""
    trees = tree_step(steps)
    before = provided_by(steps[: steps.index(trees)])
    return "upos" in trees.requires and before.isdisjoint({"upos", "xpos"})


def _reads_own_pos(steps: Sequence[Step]) -> bool:
    return any(isinstance(step, Glosses) and step.reads_xpos for step in steps)


def with_given(
    corpus: Corpus, given: Corpus, filled: Corpus, columns: set[str]
) -> tuple[Corpus, dict[str, Flags]]:
    """Set these columns to their `given` cells, and the rest as `filled`. Also flag the rest."""
    guessed = {}
    for name in sorted(columns):
        theirs, ours = (np.array(own.column(name), object) for own in (given, filled))
        guessed[name] = (theirs == BLANK) & (ours != BLANK)
        corpus = corpus.with_cells(name, np.where(guessed[name], ours, theirs).tolist())
    return corpus, guessed
