"""`dcrfae suggest`: the sentences that are most worth correcting, already parsed."""

import logging
import sys

import numpy as np

from dcrfae import config
from dcrfae.classes.classifier import has_untagged_word
from dcrfae.commands.arguments import Call
from dcrfae.commands.filling import Filler
from dcrfae.commands.outputs import has_content, writing
from dcrfae.core.arrays import Flags
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.fingerprints import entries_for, found_in
from dcrfae.corpus.given import SetAside, given_trees
from dcrfae.corpus.orthography import Orthography
from dcrfae.corpus.reading import expand, format_of, read_corpus, read_sentences
from dcrfae.corpus.sentences import BLANK
from dcrfae.pipeline.choosing import choose
from dcrfae.pipeline.pipeline import Pipeline

log = logging.getLogger(__name__)


def main(settings: config.Suggest, call: Call) -> None:
    suggest_files(settings)


def suggest_files(settings: config.Suggest) -> None:
    name = None if settings.output == "-" else settings.output
    _check_absent(name, settings.overwrite)
    pipeline = Pipeline.load(settings.model, settings.device, encoder=settings.tags.encoder)
    pipeline = pipeline.with_text(settings.text)
    orthography = pipeline.classifier.orthography
    read = read_sentences(
        settings.input, settings.format, settings.encoding, orthography=orthography
    )
    sentences = [sentence for sentence in read if sentence.rows]
    corpus = Corpus.of(sentences).written_in(orthography)
    is_open = (corpus.lengths <= settings.max_words) & ~found_in(
        corpus, _excluded(settings, orthography)
    )
    if settings.keep and (is_unfinished := _is_unfinished(corpus)).any():
        is_open &= is_unfinished
    chosen = choose(pipeline, corpus, settings.words, settings.pick, settings.seed, is_open)
    if not len(chosen):
        raise InputError(
            f"{settings.input} has no sentence of at most words={settings.words} words that is "
            "neither annotated already nor excluded"
        )
    options = settings.keep, settings.confidence, settings.draft, has_untagged_word(corpus)
    filler = Filler({"": pipeline}, *options)
    text = filler.text([sentences[number] for number in chosen], corpus.select(chosen)).encode()
    if name is None:
        sys.stdout.buffer.write(text)
    else:
        with writing(name, lambda _: _check_absent(name, settings.overwrite)) as stream:
            stream.write(text)
    filler.report()
    log.info(f"Chose {len(chosen):,} sentences with {filler.words:,} words")


def _check_absent(name: str | None, overwrite: bool) -> None:
    if name is not None and has_content(name) and not overwrite:
        raise InputError(
            f"{name} exists, and may hold your corrections; choose another output=, "
            "or overwrite=true"
        )


def _excluded(settings: config.Suggest, orthography: Orthography) -> list[str]:
    """A CoNLL file is read as what it is, and any other as the input is."""
    entries = []
    for name in expand(settings.exclude or []):
        is_conll = (format_of(name) or "").startswith("conll")
        format = None if is_conll else settings.format
        encoding = "utf-8" if is_conll and settings.format else settings.encoding
        entries += entries_for(read_corpus(name, format, encoding, orthography))
    return entries


def _is_unfinished(corpus: Corpus) -> Flags:
    given = given_trees(corpus, found=SetAside())
    return given.count((np.array([given.heads, given.relations], object) == BLANK).any(0)) > 0
