"""What one system says of a corpus's words."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from dcrfae.core.arrays import Ints
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK
from dcrfae.scoring.alignment import placed_heads
from dcrfae.scoring.labels import real_relations, real_tags


class Predicted(NamedTuple):
    """An entry for each word, punctuation included. None stands for a system that gives none."""

    heads: Ints
    relations: Sequence[str] | None = None
    tags: Sequence[str] | None = None  # universal
    corpus: Corpus | None = None  # its whole output, if that has just these words

    @classmethod
    def placed(cls, gold: Corpus, system: Corpus, words: Ints) -> Self:
        """Place the prediction on the gold words, by `matching_words`.

        Missing words are unknown.
        """

        def spread(labels: Sequence[str] | None) -> list[str] | None:
            if labels is None:
                return None
            by_word = dict(zip(words.tolist(), labels, strict=True))
            return [by_word.get(word, BLANK) for word in range(len(gold.forms))]

        relations, tags = real_relations(system.relations), real_tags(system.upos)
        whole = system if len(words) == len(gold.forms) else None
        return cls(placed_heads(gold, system, words), spread(relations), spread(tags), whole)

    def select(self, words: Ints) -> Self:
        relations, tags = (
            None if labels is None else [labels[word] for word in words.tolist()]
            for labels in (self.relations, self.tags)
        )
        whole = self.corpus if len(words) == len(self.heads) else None
        return type(self)(self.heads[words], relations, tags, whole)
