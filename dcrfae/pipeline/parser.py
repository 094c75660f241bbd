"""A trained parser, as a user holds it."""

from collections.abc import Sequence
from dataclasses import replace
from math import isnan

import torch

from dcrfae.classes.classifier import PLAIN_TEXT, Classified, has_untagged_word
from dcrfae.core.errors import InputError
from dcrfae.core.files import PathLike
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.parse import Parse
from dcrfae.corpus.sentences import BLANK, Sentence
from dcrfae.pipeline.annotating import annotate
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
        parse = self.annotate_corpus(corpus)[0]
        return parse if self._classifier.tagger else replace(parse, tags=given)

    def annotate_corpus(self, corpus: Corpus, *, keep: bool = False) -> list[Parse]:
        """`annotate` for each sentence. `keep` keeps their heads, relations and tags."""
        parsed = annotate({"": self._pipeline}, corpus, keep, confidence=True)
        warn_of_unseen(parsed.unseen, len(corpus.forms))
        heads = parsed.heads.tolist()
        confidence = [None if isnan(value) else value for value in parsed.confidence.tolist()]
        spans = list(corpus.spans())
        tags = [parsed.tags[span] for span in spans] if parsed.tags else map(_tags_of, corpus)
        return [
            Parse(heads[span], parsed.relations[span], own, confidence[span])
            for span, own in zip(spans, tags, strict=True)
        ]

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
        if tags is None and self._classifier.needs_tags:
            scheme = self._classifier.scheme
            raise InputError(f"this parser reads {scheme} tags; pass tags= or, {PLAIN_TEXT}")
        return Corpus.of([Sentence.of("the sentence", 1, words, tags, feats)])

    def _classify(self, corpus: Corpus) -> Classified:
        classified = self._classifier.classify(corpus, keeps_tags=has_untagged_word(corpus))
        warn_of_unseen(classified.unseen, len(corpus.forms))
        return classified


def _tags_of(sentence: Sentence) -> list[str] | None:
    return None if set(sentence.tags) == {BLANK} else sentence.tags


def load(
    path: PathLike,
    *,
    device: str = "auto",
    trees: str = "auto",
    projective: bool | None = None,
    encoder: PathLike | None = None,
) -> Parser:
    """Open a saved parser, whatever the device that trained it.

    Its trees are projective if they were in training, unless `projective` says otherwise.
    `encoder` names its pretrained encoder, if that has moved since training.
    """
    moved = None if encoder is None else str(encoder)
    return Parser(Pipeline.load(path, str(device), trees, projective, encoder=moved))
