"""`dcrfae parse` takes a part of the input at a time, so that its memory stays small."""

import gc
from functools import partial
from pathlib import Path
from typing import Any

from dcrfae import config
from dcrfae.commands.arguments import Call
from dcrfae.core.progress import Progress
from dcrfae.corpus.universal_tags import has_untagged_word
from dcrfae.formats.output import ConlluOutput
from dcrfae.formats.reading import UNTAGGED, can_reread, expand, format_of, read_sentences
from dcrfae.formats.writing import Writer
from dcrfae.pipeline.parser import load
from dcrfae.pipeline.processing import Processing, in_parts


def main(settings: config.Parse, call: Call) -> None:
    gc.freeze()  # or the collector walks through all of PyTorch's objects every few parts
    parse_files(settings)


def parse_files(settings: config.Parse) -> None:
    parser = load(
        _model_files(settings.model),
        device=settings.device,
        trees=settings.trees.name,
        projective=settings.trees.projective,
        decode=settings.decode,
        encoder=settings.tags.encoder,
        text=vars(settings.text),
    )
    files, encoding = settings.input, settings.encoding
    read = partial(
        read_sentences,
        files,
        settings.format,
        encoding,
        max_words=settings.max_words,
        tokeniser=parser.tokeniser,
    )
    processing = Processing(parser, settings.keep, settings.confidence, settings.draft)
    if "upos" in processing.replaced and _can_scan(settings):
        processing.keeps_tags = any(map(has_untagged_word, in_parts(read())))
    advice = "" if settings.keep else "keep=true keeps what the input has; otherwise "
    output = ConlluOutput(settings.output, settings.overwrite, advice)
    sentences = output.checked_input(read, files, encoding, processing.replaced)
    writer, hidden = Writer(), None if output.name else True
    with (
        output.opened() as stream,
        Progress(unit=" words", unit_scale=True, delay=2, disable=hidden) as bar,
    ):
        for part in in_parts(sentences):
            stream.write(writer.text(processing(part)).encode())
            bar.update(len(part.forms))
    processing.report()


def _model_files(given: Any) -> list[str]:
    """A single name goes on as it is, since `container` can say more of what is wrong with it."""
    return [given] if isinstance(given, str) and Path(given).exists() else expand(given)


def _can_scan(settings: config.Parse) -> bool:
    """Say whether the input may have tags, and can be searched first for a word with none."""
    formats = {settings.format or format_of(name) for name in expand(settings.input)}
    return not formats.issubset(UNTAGGED) and can_reread(settings.input)
