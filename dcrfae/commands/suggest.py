"""`dcrfae suggest`: the sentences that are most worth correcting, already parsed."""

import logging
import sys
from pathlib import Path

from dcrfae import config
from dcrfae.commands.arguments import Call
from dcrfae.commands.parse import fill_in, writer_for
from dcrfae.core.errors import InputError
from dcrfae.core.files import write_text
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.reading import read_sentences
from dcrfae.pipeline.annotating import annotate
from dcrfae.pipeline.choosing import choose
from dcrfae.pipeline.pipeline import Pipeline, warn_of_unseen

log = logging.getLogger(__name__)


def main(settings: config.Suggest, call: Call) -> None:
    suggest_files(settings)


def suggest_files(settings: config.Suggest) -> None:
    pipeline = Pipeline.load(settings.model).with_text(settings.text)
    orthography = pipeline.classifier.orthography
    read = read_sentences(
        settings.input, settings.format, settings.encoding, orthography=orthography
    )
    numbered = [
        (number, sentence)
        for number, sentence in enumerate(read, 1)
        if 0 < len(sentence.rows) <= settings.max_words
    ]
    corpus = Corpus.of(sentence for _, sentence in numbered).written_in(orthography)
    chosen = choose(pipeline, corpus, settings.words, settings.pick, settings.seed)
    if not len(chosen):
        raise InputError(
            f"{settings.input} has no sentence of at most words={settings.words} words that the "
            "model was not given as annotated"
        )
    parsed = annotate({"": pipeline}, corpus.select(chosen), confidence=settings.confidence)
    warn_of_unseen(parsed.unseen, len(parsed.heads))
    numbers, sentences = zip(*(numbered[index] for index in chosen), strict=True)
    fill_in(sentences, parsed)
    _write(writer_for(settings.confidence, [pipeline]).text(sentences, numbers), settings)
    log.info(f"Chose {len(chosen):,} sentences with {len(parsed.heads):,} words")


def _write(text: str, settings: config.Suggest) -> None:
    if settings.output is None or settings.output == "-":
        sys.stdout.buffer.write(text.encode())
        return
    path = Path(settings.output).expanduser()
    if path.is_file() and path.read_bytes() not in (b"", text.encode()) and not settings.overwrite:
        raise InputError(
            f"{settings.output} exists, and may hold your corrections; choose another output=, "
            "or overwrite=true"
        )
    write_text(path, text)
