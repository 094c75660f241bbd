"""Parsing files a part at a time, so that memory does not grow with their size."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from dcrfae import config, parser
from dcrfae.corpus.punctuation import attach
from dcrfae.corpus.reading import expand, stream
from dcrfae.corpus.sentences import Corpus, Ints, Sentence
from dcrfae.corpus.writing import set_misc, to_conllu
from dcrfae.errors import InputError
from dcrfae.files import replacing
from dcrfae.models.base import Model
from dcrfae.models.ensemble import vote
from dcrfae.tags.tagger import Tagged, Tagger

_PART = 10_000  # words


def parse_files(settings: config.Parse) -> None:
    members = {
        name: parser.unpack(name, settings.device, settings.trees, settings.decode)[:2]
        for name in _model_files(settings.model)
    }
    sentences = stream(settings.input, settings.format, settings.encoding)
    to_file = settings.output not in (None, "-")
    words = unseen = 0
    with (
        replacing(str(settings.output)) if to_file else nullcontext(sys.stdout.buffer) as output,
        tqdm(unit=" words", unit_scale=True, delay=2, disable=None if to_file else True) as bar,
    ):
        for part in _parts(sentences):
            corpus = Corpus.of(part)
            parser.check_lengths(corpus, settings.max_words)
            tagged, parsed, probabilities = _parse(members, corpus, settings.confidence)
            heads = attach(parsed, corpus, tagged.punctuation)
            if settings.confidence:
                rows = (row for sentence in part for row in sentence.rows)
                for row, value in zip(
                    compress(rows, ~tagged.punctuation), probabilities, strict=True
                ):
                    set_misc(row, "Confidence", f"{value:.4f}")
            output.write(to_conllu(part, heads.tolist(), tagged.punctuation.tolist()).encode())
            words, unseen = words + len(heads), unseen + tagged.unseen
            bar.update(len(heads))
        output.flush()
    parser.warn_of_unseen(unseen, words)


def _model_files(given: Any) -> list[str]:
    """A single name goes on as it is, since `storage` can say more of what is wrong with it."""
    return [given] if isinstance(given, str) and Path(given).exists() else expand(given)


def _parse(
    members: dict[str, tuple[Tagger, Model]], corpus: Corpus, confidence: bool
) -> tuple[Tagged, Ints, list[float]]:
    each = {name: (model, tagger.tag(corpus)) for name, (tagger, model) in members.items()}
    (first, (model, tagged)), *others = each.items()
    if not others:
        heads = model.parse(tagged.text)
        return (
            tagged,
            heads[0],
            model.confidence(tagged.text, heads)[0].tolist() if confidence else [],
        )
    for name, (_, other) in others:
        for word in np.flatnonzero(other.punctuation != tagged.punctuation)[:1]:
            raise InputError(
                f"{corpus.place(word)}: only one of {first} and {name} takes "
                f"'{corpus.forms[word]}' for punctuation, so they cannot vote together"
            )
    heads, probabilities = vote([(model, own.text) for model, own in each.values()])
    return tagged, heads, probabilities.tolist()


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
