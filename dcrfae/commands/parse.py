"""`dcrfae parse`: a part of the input at a time, so that memory does not grow with its size."""

import gc
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from dcrfae import config
from dcrfae.classes.classifier import has_untagged_word
from dcrfae.commands.arguments import Call
from dcrfae.commands.filling import Filler
from dcrfae.commands.outputs import ConlluOutput
from dcrfae.core.errors import warn_of_no_effect
from dcrfae.core.progress import Progress
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.formats import UNTAGGED
from dcrfae.corpus.reading import can_reread, expand, format_of, read_sentences
from dcrfae.corpus.sentences import Sentence
from dcrfae.pipeline.pipeline import Pipeline

_PART = 10_000  # words


def main(settings: config.Parse, call: Call) -> None:
    gc.freeze()  # or the collector walks through all of PyTorch's objects every few parts
    parse_files(settings)


def parse_files(settings: config.Parse) -> None:
    trees = settings.trees
    options = settings.device, trees.name, trees.projective, settings.decode, settings.tags.encoder
    members = {
        name: Pipeline.load(name, *options).with_text(settings.text)
        for name in _model_files(settings.model)
    }
    if settings.decode == "best" and len(members) > 1:
        warn_of_no_effect(["decode"], "an ensemble always decodes by minimum risk")
    read = partial(
        read_sentences,
        settings.input,
        settings.format,
        settings.encoding,
        max_words=settings.max_words,
        orthography=next(iter(members.values())).classifier.orthography,
    )
    keeps_tags = None  # each part then decides for itself
    if any(own.classifier.scheme == "predicted" for own in members.values()) and _can_scan(
        settings
    ):
        keeps_tags = any(has_untagged_word(Corpus.of(part)) for part in _parts(read()))
    filler = Filler(members, settings.keep, settings.confidence, settings.draft, keeps_tags)
    advice = "" if settings.keep else "keep=true keeps what the input has; otherwise "
    output = ConlluOutput(settings.output, settings.overwrite, advice)
    sentences = output.checked_input(read, settings.input, settings.encoding, filler.replaced)
    hidden = None if output.name else True
    with (
        output.opened() as stream,
        Progress(unit=" words", unit_scale=True, delay=2, disable=hidden) as bar,
    ):
        for part, corpus in _with_corpora(_parts(sentences)):
            stream.write(filler.text(part, corpus).encode())
            bar.update(len(corpus.forms))
    filler.report()


def _model_files(given: Any) -> list[str]:
    """A single name goes on as it is, since `container` can say more of what is wrong with it."""
    return [given] if isinstance(given, str) and Path(given).exists() else expand(given)


def _can_scan(settings: config.Parse) -> bool:
    """Whether the input may have tags, and can be searched for a word without one beforehand."""
    formats = {settings.format or format_of(name) for name in expand(settings.input)}
    return not formats.issubset(UNTAGGED) and can_reread(settings.input)


def _with_corpora(parts: Iterable[list[Sentence]]) -> Iterator[tuple[list[Sentence], Corpus]]:
    """A file that had tags in an earlier part does not count as untagged in a later one."""
    tagged = frozenset[str]()
    for part in parts:
        corpus = replace(Corpus.of(part), tagged_before=tagged)
        tagged |= set(corpus.sources) - set(corpus.untagged)
        yield part, corpus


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
