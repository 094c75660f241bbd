"""A trained parser: a tokeniser and a list of steps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from math import isnan
from typing import Any, NamedTuple

import torch

from dcrfae import config
from dcrfae.core import registry
from dcrfae.core.errors import InputError, warn_of_no_effect
from dcrfae.core.files import PathLike
from dcrfae.core.tensors import as_arrays, as_tensors, prefixed, under
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.limits import check_lengths
from dcrfae.corpus.sentences import BLANK, Parse, Sentence
from dcrfae.corpus.universal_tags import has_untagged_word
from dcrfae.pipeline.processing import (
    PART,
    Processing,
    in_parts,
    needs_tags,
    provided_by,
    tree_step,
)
from dcrfae.saving import container
from dcrfae.steps.base import Runtime, Step
from dcrfae.steps.parsing.model import VALENCE
from dcrfae.steps.parsing.step import CONFIDENCE
from dcrfae.tokeniser.running_text import NO_STOP
from dcrfae.tokeniser.tokeniser import Tokeniser
from dcrfae.trees import TreeDistribution
from dcrfae.trees.devices import choose_device
from dcrfae.word_classes.classifier import PLAIN_TEXT

Strings = Sequence[str]

_TOKENISER = "tokeniser/"  # starts the names of its tensors


class Record(NamedTuple):
    """How a parser was trained. Parsing does not read it."""

    settings: dict[str, Any]
    annotated: Sequence[str]  # hashes by which its annotated sentences are recognised


@dataclass(frozen=True, eq=False, repr=False)
class Parser:
    """A parser comes from `dcrfae.fit` or `dcrfae.load`."""

    tokeniser: Tokeniser
    steps: list[Step]
    record: Record
    # The members of an ensemble by the names of their files. One of them has these steps.
    voters: Mapping[str, "Parser"] = field(default_factory=dict)

    def process(
        self,
        source: str | Corpus,
        *,
        keep: bool = False,
        confidence: bool = False,
        draft: bool = True,
        max_words: int = 1000,
    ) -> Corpus:
        """Parse running text or a corpus, as `dcrfae parse` does with the same keys.

        Running text that `dcrfae.read` has split is split again by the parser's own rules.
        """
        if isinstance(source, str):
            corpus = self.tokeniser(source)
        elif isinstance(source, Corpus):
            corpus = self.tokeniser.updated(**source.orthography.keys()).split_again(source)
        else:
            raise InputError("process takes a string, or a corpus from dcrfae.read")
        check_lengths(corpus, max_words, NO_STOP if isinstance(source, str) else None)
        processing = Processing(self, keep, confidence, draft)
        if len(corpus.forms) <= PART:
            processed = processing(corpus)
        else:  # the steps' arrays take far more room than the corpus
            processing.keeps_tags = "upos" in processing.replaced and has_untagged_word(corpus)
            parts = (processing(own.written_in(corpus.orthography)) for own in in_parts(corpus))
            processed = Corpus.of(chain.from_iterable(parts)).written_in(corpus.orthography)
        processing.report()
        return processed

    def parse(
        self, words: Strings, tags: Strings | None = None, feats: Strings | None = None
    ) -> list[int]:
        """Return the head of each word: 1-based, and 0 for the root.

        `tags` are those that the parser was trained on; one with classes of its own needs none.
        With `tags=fine` they are universal tags, and `feats` gives each word's FEATS, such as
        `"Case=Erg|Number=Sing"`.
        """
        corpus = self._corpus(words, tags, feats)
        return self.parse_corpus(corpus)[0] if len(corpus) else []

    def annotate(
        self, words: Strings, tags: Strings | None = None, feats: Strings | None = None
    ) -> Parse:
        """Return the tree of `parse`, with its relations, tags and confidence."""
        corpus, given = self._corpus(words, tags, feats), None if tags is None else list(tags)
        if not len(corpus):
            return Parse([], [], given, [])
        parse = self.annotate_corpus(corpus)[0]
        return parse if "upos" in provided_by(self.steps) else replace(parse, tags=given)

    def parse_corpus(self, corpus: Corpus) -> list[list[int]]:
        """Return the heads of each sentence, far faster than one by one."""
        processing = Processing(self)
        own, classified = processing.classified(corpus)
        voters = processing.voters(corpus, classified)
        heads = tree_step(self.steps).trees(own, classified, voters=voters)[0].tolist()
        processing.report()
        return [heads[span] for span in corpus.spans()]

    def annotate_corpus(self, corpus: Corpus, *, keep: bool = False) -> list[Parse]:
        """Call `annotate` on each sentence. `keep` keeps their heads, relations and tags."""
        processing = Processing(self, keep, confidence=True)
        filled = processing.filled(corpus)[0]
        processing.report()
        heads, tags = list(map(int, filled.heads)), filled.upos
        if "upos" not in provided_by(self.steps):
            tags = [x if u == BLANK else u for u, x in zip(filled.upos, filled.xpos, strict=True)]
        confidence = [None if isnan(x) else x for x in filled.arrays[CONFIDENCE].tolist()]
        return [
            Parse(
                heads[s],
                filled.relations[s],
                None if {*tags[s]} == {BLANK} else tags[s],
                confidence[s],
            )
            for s in corpus.spans()
        ]

    @torch.no_grad()
    def distribution(
        self, words: Strings, tags: Strings | None = None, feats: Strings | None = None
    ) -> TreeDistribution:
        """Return that over the trees of the words that are not punctuation, as a batch of one."""
        self._refuse_ensemble("a distribution")
        corpus, processing = self._corpus(words, tags, feats), Processing(self)
        text = processing.classified(corpus)[1].text if len(corpus) else None
        if text is None or not len(text.classes):
            raise InputError("the sentence has no words but punctuation, and so no trees")
        processing.report()
        model = tree_step(self.steps).model
        return model.distribution(next(model.batches(text)))

    def save(self, path: PathLike) -> None:
        """Write the parser to one file."""
        self._refuse_ensemble("a file")
        tokeniser, arrays = self.tokeniser.state()
        steps, tensors = [], prefixed(_TOKENISER, as_tensors(arrays))
        for number, step in enumerate(self.steps):
            fields, own = step.state()
            steps.append({"name": step.name, "fields": fields})
            tensors |= prefixed(f"{number}/", own)
        header = {"kind": "model", "tokeniser": tokeniser, "steps": steps}
        record = {"settings": self.record.settings, "annotated": list(self.record.annotated)}
        container.write(path, header | record, tensors)

    def __repr__(self) -> str:
        return f"<Parser that fills {', '.join(sorted(provided_by(self.steps)))}>"

    def _corpus(self, words: Strings, tags: Strings | None, feats: Strings | None) -> Corpus:
        if tags is None and needs_tags(self.steps):
            scheme = tree_step(self.steps).classifier.scheme
            raise InputError(f"this parser reads {scheme} tags; pass tags= or, {PLAIN_TEXT}")
        return Corpus.of([Sentence.of("the sentence", 1, words, tags, feats)])

    def _refuse_ensemble(self, what: str) -> None:
        if self.voters:
            raise InputError(f"only each member of an ensemble has {what}; load one of them")


def load(
    path: PathLike | Sequence[PathLike],
    *,
    device: str = "auto",
    trees: str = "auto",
    projective: bool | None = None,
    decode: str | None = None,
    encoder: PathLike | None = None,
    text: Mapping[str, str | None] | None = None,
) -> Parser:
    """Open a saved parser, whatever the device that trained it. Several make an ensemble.

    `projective`, `decode` and the keys of `text` are as in training unless they are given.
    `encoder` names its pretrained encoder, if that has moved since.
    """
    if decode is not None:
        config.one_of("decode", decode, *config.DECODES)
    runtime = Runtime(str(device), trees, projective, decode, str(encoder) if encoder else None)
    paths = path if isinstance(path, list | tuple) else [path]
    members = {str(own): _opened(own, runtime, text or {}) for own in paths}
    if len(members) == 1:
        return members.popitem()[1]
    if not members:
        raise InputError("load needs the file of a model")
    if decode == "best":
        warn_of_no_effect(["decode"], "an ensemble always decodes by minimum risk")
    lead = min(members.values(), key=lambda member: tree_step(member.steps).relations is None)
    return replace(lead, tokeniser=next(iter(members.values())).tokeniser, voters=members)


def _opened(path: Any, runtime: Runtime, text: Mapping[str, str | None]) -> Parser:
    header, tensors = container.read(path)
    if header["kind"] == "checkpoint":
        raise InputError(f"{path} is of an unfinished run; resume=true trains it to a model")
    choose_device(
        runtime.device, runtime.backend, VALENCE
    )  # a wrong device is no fault of the file
    try:
        tokeniser = Tokeniser.from_state(header["tokeniser"], as_arrays(under(_TOKENISER, tensors)))
        steps = [
            registry.saved_step(own["name"]).from_state(
                own["fields"], under(f"{n}/", tensors), runtime
            )
            for n, own in enumerate(header["steps"])
        ]
        tree_step(steps)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except (LookupError, TypeError, ValueError, RuntimeError) as error:
        raise container.damaged(path) from error
    if runtime.encoder and not any(own["fields"].get("encoder") for own in header["steps"]):
        warn_of_no_effect(["tags.encoder"], "the model needs no pretrained encoder")
    return Parser(tokeniser.updated(**text), steps, Record(header["settings"], header["annotated"]))
