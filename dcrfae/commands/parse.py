"""`dcrfae parse`: a part of the input at a time, so that memory does not grow with its size."""

import gc
import logging
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any

from tqdm import tqdm

from dcrfae import config
from dcrfae.classes.classifier import Classified
from dcrfae.commands.arguments import Call
from dcrfae.core.arrays import Ints
from dcrfae.core.errors import InputError, warn_of_no_effect
from dcrfae.core.files import replacing
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.punctuation import attach
from dcrfae.corpus.reading import expand, read_sentences
from dcrfae.corpus.sentences import Sentence
from dcrfae.corpus.writing import Writer, set_misc, set_trees
from dcrfae.models.ensemble import vote
from dcrfae.pipeline.pipeline import Pipeline, warn_of_unseen

log = logging.getLogger(__name__)

_PART = 10_000  # words


def main(settings: config.Parse, call: Call) -> None:
    gc.freeze()  # or the collector walks through all of PyTorch's objects every few parts
    parse_files(settings)


def parse_files(settings: config.Parse) -> None:
    device, trees = settings.device, settings.trees
    members = {
        name: Pipeline.load(name, device, trees.name, trees.projective, settings.decode).with_text(
            settings.text
        )
        for name in _model_files(settings.model)
    }
    if settings.decode == "best" and len(members) > 1:
        warn_of_no_effect(["decode"], "an ensemble always decodes by minimum risk")
    first = next(iter(members.values()))
    sentences = read_sentences(
        settings.input,
        settings.format,
        settings.encoding,
        max_words=settings.max_words,
        orthography=first.classifier.orthography,
    )
    to_file = settings.output not in (None, "-")
    writer = Writer("ID", "HEAD", "DEPREL", *(["MISC"] if settings.confidence else []))
    words, empty_nodes, unseen = 0, 0, Counter[str]()
    with (
        replacing(str(settings.output)) if to_file else nullcontext(sys.stdout.buffer) as output,
        tqdm(unit=" words", unit_scale=True, delay=2, disable=None if to_file else True) as bar,
    ):
        for part, corpus in _with_corpora(_parts(sentences)):
            classified, parsed, probabilities = _parse(members, corpus, settings.confidence)
            heads = attach(parsed, corpus, classified.punctuation)
            if settings.confidence:
                rows = (row for sentence in part for row in sentence.rows)
                for row, value in zip(
                    compress(rows, ~classified.punctuation), probabilities, strict=True
                ):
                    set_misc(row, "Confidence", f"{value:.4f}")
            empty_nodes += set_trees(part, heads.tolist(), classified.punctuation.tolist())
            output.write(writer.text(part).encode())
            words, unseen = words + len(heads), unseen + classified.unseen
            bar.update(len(heads))
        output.flush()
    warn_of_unseen(unseen, words)
    if empty_nodes:
        log.warning(
            f"Warning: the output leaves out the input's empty nodes ({empty_nodes:,}), with the "
            "DEPS column that they belong to"
        )


def _model_files(given: Any) -> list[str]:
    """A single name goes on as it is, since `container` can say more of what is wrong with it."""
    return [given] if isinstance(given, str) and Path(given).exists() else expand(given)


def _parse(
    members: dict[str, Pipeline], corpus: Corpus, confidence: bool
) -> tuple[Classified, Ints, list[float]]:
    each = {name: (own.model, own.classifier.classify(corpus)) for name, own in members.items()}
    (first, (model, classified)), *others = each.items()
    if not others:
        heads = model.parse(classified.text)
        return (
            classified,
            heads[0],
            model.confidence(classified.text, heads)[0].tolist() if confidence else [],
        )
    for name, (_, other) in others:
        differs = other.punctuation != classified.punctuation
        if differs.any():
            word = int(differs.argmax())
            raise InputError(
                f"{corpus.place(word)}: only one of {first} and {name} takes "
                f"'{corpus.forms[word]}' for punctuation, so they cannot vote together"
            )
    heads, probabilities = vote([(model, own.text) for model, own in each.values()])
    return classified, heads, probabilities.tolist()


def _with_corpora(parts: Iterable[list[Sentence]]) -> Iterator[tuple[list[Sentence], Corpus]]:
    """A file that had tags in an earlier part does not count as untagged in a later one."""
    tagged: set[str] = set()
    for part in parts:
        corpus = Corpus.of(part)
        tagged |= set(corpus.sources) - set(corpus.untagged)
        untagged = tuple(source for source in corpus.untagged if source not in tagged)
        yield part, replace(corpus, untagged=untagged)


def _parts(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    part, words = [], 0
    for sentence in sentences:
        part.append(sentence)
        words += len(sentence.rows)
        if words >= _PART:
            yield part
            part, words = [], 0
    if part:
        yield part
