"""Writes a parser's results into the sentences that it was given."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from dcrfae.corpus import drafts
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.given import SetAside
from dcrfae.corpus.sentences import DEPREL, DEPS, HEAD, UPOS, Sentence
from dcrfae.corpus.writing import Writer, drop_confidence, drop_enhanced_graph, set_misc
from dcrfae.pipeline.annotating import annotate, labelling_member
from dcrfae.pipeline.pipeline import Pipeline, warn_of_unseen

log = logging.getLogger(__name__)


class Filler:
    """Parses one input, a part at a time, and gives each part as CoNLL-U."""

    def __init__(
        self,
        members: Mapping[str, Pipeline],
        keep: bool,
        confidence: bool,
        draft: bool,
        keeps_tags: bool | None = None,
    ) -> None:
        """`keeps_tags` is as in `annotate`."""
        self.keeps_tags = keeps_tags
        self.members, self.keep, self.confidence, self.draft = members, keep, confidence, draft
        pipelines = list(members.values())
        self.classifier = pipelines[labelling_member(pipelines)].classifier
        tags = ["UPOS"] if self.classifier.tagger else []
        self.writer = Writer("ID", *tags, "HEAD", "DEPREL", *(["MISC"] if confidence else []))
        self.set_aside, self.unseen = SetAside(), Counter[str]()
        self.words = self.lost_graphs = 0

    @property
    def replaced(self) -> list[int]:
        """The columns in which it replaces cells that the user has given."""
        replaces_tags = self.classifier.tagger and not (
            self.classifier.reads_tags or self.keeps_tags
        )
        return [] if self.keep else [HEAD, DEPREL, DEPS, *([UPOS] if replaces_tags else [])]

    def text(self, sentences: Sequence[Sentence], corpus: Corpus) -> str:
        """`corpus` is that of the sentences."""
        parsed = annotate(
            self.members, corpus, self.keep, self.confidence, self.set_aside, self.keeps_tags
        )
        columns = {HEAD: list(map(str, parsed.heads.tolist())), DEPREL: parsed.relations}
        columns |= {} if parsed.tags is None else {UPOS: parsed.tags}
        guessed = {column: flags.tolist() for column, flags in parsed.guessed.items()}
        with_words = (sentence for sentence in sentences if sentence.rows)
        for sentence, span in zip(with_words, corpus.spans(), strict=True):
            for column, cells in columns.items():
                for row, cell in zip(sentence.rows, cells[span], strict=True):
                    row[column] = cell
            self._renew_confidence(sentence, parsed.confidence[span])
            if not self.keep:
                self.lost_graphs += drop_enhanced_graph(sentence)
            if self.draft:
                words = {c: [n for n, g in enumerate(guessed[c][span]) if g] for c in guessed}
                drafts.mark(sentence, words)
            else:
                drafts.accept(sentence)
        self.words, self.unseen = self.words + len(parsed.heads), self.unseen + parsed.unseen
        return self.writer.text(sentences)

    def report(self) -> None:
        """Give the warnings about the whole input."""
        self.set_aside.report()
        warn_of_unseen(self.unseen, self.words)
        if self.lost_graphs:
            log.warning(
                "Warning: the output leaves out DEPS and empty nodes, since they belong to the old "
                f"trees (sentences that had them: {self.lost_graphs:,}); keep=true keeps them"
            )

    def _renew_confidence(self, sentence: Sentence, values: np.ndarray) -> None:
        drop_confidence(sentence)
        if self.confidence:
            for word in np.flatnonzero(~np.isnan(values)):
                set_misc(sentence.rows[word], "Confidence", f"{values[word]:.4f}")
