"""`dcrfae parse`: a part of the input at a time, so that memory does not grow with its size."""

import gc
import logging
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from dcrfae import config
from dcrfae.commands.arguments import Call
from dcrfae.core.errors import warn_of_no_effect
from dcrfae.core.files import replacing
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.reading import expand, read_sentences
from dcrfae.corpus.sentences import UPOS, Sentence
from dcrfae.corpus.writing import Writer, set_misc, set_trees
from dcrfae.pipeline.annotating import Parsed, annotate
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
    writer = writer_for(settings.confidence, members.values())
    words, empty_nodes, unseen = 0, 0, Counter[str]()
    with (
        replacing(str(settings.output)) if to_file else nullcontext(sys.stdout.buffer) as output,
        tqdm(unit=" words", unit_scale=True, delay=2, disable=None if to_file else True) as bar,
    ):
        for part, corpus in _with_corpora(_parts(sentences)):
            parsed = annotate(members, corpus, settings.keep, settings.confidence)
            empty_nodes += fill_in(part, parsed)
            output.write(writer.text(part).encode())
            words, unseen = words + len(parsed.heads), unseen + parsed.unseen
            bar.update(len(parsed.heads))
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


def writer_for(confidence: bool, members: Iterable[Pipeline]) -> Writer:
    tags = ["UPOS"] if any(member.classifier.tagger for member in members) else []
    return Writer("ID", *tags, "HEAD", "DEPREL", *(["MISC"] if confidence else []))


def fill_in(sentences: Sequence[Sentence], parsed: Parsed) -> int:
    """Returns how many empty nodes had to go."""
    rows = [row for sentence in sentences for row in sentence.rows]
    for row, tag in zip(rows, parsed.tags or (), strict=False):
        row[UPOS] = tag
    has_value = ~np.isnan(parsed.confidence)
    for row, value in zip(compress(rows, has_value), parsed.confidence[has_value], strict=True):
        set_misc(row, "Confidence", f"{value:.4f}")
    return set_trees(sentences, parsed.heads.tolist(), parsed.relations)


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
