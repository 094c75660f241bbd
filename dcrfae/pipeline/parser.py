"""A trained parser, as a user holds it."""

from collections.abc import Sequence

import torch

from dcrfae.classes.classifier import PLAIN_TEXT, Classified
from dcrfae.core.errors import InputError
from dcrfae.core.files import PathLike
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.parse import Parse, relation
from dcrfae.corpus.punctuation import attach
from dcrfae.corpus.sentences import Sentence
from dcrfae.pipeline.pipeline import Pipeline, predict, warn_of_unseen
from dcrfae.trees import TreeDistribution

Strings = Sequence[str]


class Parser:
    """Comes from `dcrfae.fit` or `dcrfae.load`."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._classifier, self._model = pipeline.classifier, pipeline.model

    def parse(
        self, words: Strings, tags: Strings | None = None, feats: Strings | None = None
    ) -> list[int]:
        """The head of each word: 1-based, and 0 for the root.

        `tags` are those that the parser was trained on; one with classes of its own needs none.
        With `tags=fine` they are universal tags, and `feats` gives each word's FEATS, such as
        `"Case=Erg|Number=Sing"`.
        """
        corpus = self._corpus(words, tags, feats)
        return self.parse_corpus(corpus)[0] if len(corpus) else []

    def annotate(
        self, words: Strings, tags: Strings | None = None, feats: Strings | None = None
    ) -> Parse:
        """The tree of `parse`, with all else that the parser can say of it."""
        corpus, given = self._corpus(words, tags, feats), None if tags is None else list(tags)
        if not len(corpus):
            return Parse([], [], given, [])
        text, punctuation, _ = self._classify(corpus)
        parsed = self._model.parse(text)
        heads, marks = attach(parsed[0], corpus, punctuation).tolist(), punctuation.tolist()
        of_words = iter(self._model.confidence(text, parsed)[0].tolist())
        confidence = [None if is_mark else next(of_words) for is_mark in marks]
        return Parse(heads, list(map(relation, heads, marks)), given, confidence)

    @torch.no_grad()
    def distribution(
        self, words: Strings, tags: Strings | None = None, feats: Strings | None = None
    ) -> TreeDistribution:
        """Over the trees of the words that are not punctuation, as a batch of one sentence."""
        corpus = self._corpus(words, tags, feats)
        text = self._classify(corpus).text if len(corpus) else None
        if text is None or not len(text.classes):
            raise InputError("the sentence has no words but punctuation, and so no trees")
        return self._model.distribution(next(self._model.batches(text)))

    def parse_corpus(self, corpus: Corpus) -> list[list[int]]:
        """The heads of each sentence; far faster than one by one."""
        heads = predict(self._model, corpus, self._classify(corpus))[0].tolist()
        return [heads[span] for span in corpus.spans()]

    def save(self, path: PathLike) -> None:
        """Write the parser to one file."""
        self._pipeline.save(path)

    def _corpus(self, words: Strings, tags: Strings | None, feats: Strings | None) -> Corpus:
        if tags is None and self._classifier.reads_tags:
            scheme = self._classifier.scheme
            raise InputError(f"this parser reads {scheme} tags; pass tags=. {PLAIN_TEXT}")
        return Corpus.of([Sentence.of("the sentence", 1, words, tags, feats)])

    def _classify(self, corpus: Corpus) -> Classified:
        classified = self._classifier.classify(corpus)
        warn_of_unseen(classified.unseen, len(corpus.forms))
        return classified


def load(
    path: PathLike, *, device: str = "auto", trees: str = "auto", projective: bool | None = None
) -> Parser:
    """Open a saved parser, whatever the device that trained it.

    Its trees are projective if they were in training, unless `projective` says otherwise.
    """
    return Parser(Pipeline.load(path, str(device), trees, projective))
