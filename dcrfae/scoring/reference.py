"""The gold file as `evaluate` scores against it: checked, and cut down to a length limit."""

import numpy as np

from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.heads import UNKNOWN, check_heads
from dcrfae.corpus.sentences import BLANK
from dcrfae.corpus.universal_tags import PUNCT, UniversalMap
from dcrfae.scoring.accuracy import Gold
from dcrfae.scoring.alignment import matching_words
from dcrfae.scoring.labels import real_relations, without_subtypes
from dcrfae.scoring.predicted import Predicted
from dcrfae.word_classes.schemes.gold import universal_or_written


class Reference:
    """`gold` and `tags` are those of the sentences with at most `max_length` scored words.

    `relations` are those of the scored words. `labelled` says which of these count in the LAS.
    """

    def __init__(
        self, corpus: Corpus, universal: UniversalMap, punctuation: bool, max_length: int | None
    ) -> None:
        if not len(corpus):
            raise InputError("the gold corpus has no sentences")
        check_heads(corpus)
        tags, source = universal.tags(corpus), corpus.sources[0]
        self.max_length = max_length
        self._corpus, self._marks = corpus, np.array(tags) == PUNCT
        self._scored = ~self._marks | punctuation
        self.gold = Gold(corpus, self._scored)
        if not len(self.gold.heads):
            raise InputError(f"{source} is all punctuation; score it with punctuation=true")
        if not self.gold.known.any():
            raise InputError(f"in {source}, only punctuation has heads; set punctuation=true")

        limit = np.inf if max_length is None else max_length
        self._sentences = np.flatnonzero(self.gold.sentences.lengths <= limit)
        self._words = corpus.word_indices(self._sentences)
        if len(self._sentences) < len(corpus):
            self.gold = Gold(corpus.select(self._sentences), self._scored[self._words])
            if not self.gold.known.any():
                raise InputError(f"max_length={max_length} leaves no word of {source} to score")
        self.tags = universal_or_written(self.gold.corpus, [tags[word] for word in self._words])
        self.relations = without_subtypes(self.gold.corpus.relations)[self.gold.scored]
        has_relations = real_relations(corpus.relations) is not None
        self.labelled = self.gold.known & (self.relations != BLANK) & has_relations

    def predicted_by(self, system: Corpus) -> Predicted:
        """Return what the system says of each word of `gold.corpus`."""
        words = matching_words(self._corpus, system, self._marks, self._sentences)
        if not np.isin(self._words[self.gold.scored], words).all():
            raise InputError(
                f"{system.sources[0]} has no punctuation, so punctuation=true cannot score it"
            )
        predicted = Predicted.placed(self._corpus, system, words).select(self._words)
        is_unanswered = (self.gold.prune(predicted.heads) == UNKNOWN) & self.gold.known
        if is_unanswered.any():
            word = self._words[self.gold.scored][is_unanswered.argmax()]
            place = system.place(int(np.searchsorted(words, word)))
            raise InputError(f"{place}: the word has no head, but has one in the gold file")
        return predicted
