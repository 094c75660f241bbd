"""`dcrfae suggest`: the sentences that are most worth correcting, already parsed."""

import logging
import sys

import numpy as np

from dcrfae import config
from dcrfae.commands.arguments import Call
from dcrfae.commands.predicting import opened
from dcrfae.core.arrays import Flags
from dcrfae.core.errors import InputError
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.fingerprints import entries_for, found_in
from dcrfae.corpus.given import SetAside, given_trees
from dcrfae.corpus.sentences import BLANK
from dcrfae.corpus.universal_tags import has_untagged_word
from dcrfae.formats.output import has_content, writing
from dcrfae.formats.reading import expand, format_of, read_corpus
from dcrfae.pipeline.processing import Processing
from dcrfae.pipeline.suggest import choose
from dcrfae.tokeniser.tokeniser import Tokeniser

log = logging.getLogger(__name__)


def main(settings: config.Suggest, call: Call) -> None:
    suggest_files(settings)


def suggest_files(settings: config.Suggest) -> None:
    name = None if settings.output == "-" else settings.output
    _check_absent(name, settings.overwrite)
    parser = opened(settings.model, settings)
    corpus = read_corpus(settings.input, settings.format, settings.encoding, parser.tokeniser)
    is_open = (corpus.lengths <= settings.max_words) & ~found_in(
        corpus, _excluded(settings, parser.tokeniser)
    )
    if settings.keep and (is_unfinished := _is_unfinished(corpus)).any():
        is_open &= is_unfinished
    chosen = choose(parser, corpus, settings.words, settings.pick, settings.seed, is_open)
    if not len(chosen):
        raise InputError(
            f"{settings.input} has no sentence of at most words={settings.words} words that is "
            "neither annotated already nor excluded"
        )
    keys = settings.keep, settings.confidence, settings.draft, has_untagged_word(corpus)
    processing, corpus = Processing(parser, *keys), corpus.select(chosen)
    text = processing(corpus).to_conllu().encode()
    if name is None:
        sys.stdout.buffer.write(text)
    else:
        with writing(name, lambda _: _check_absent(name, settings.overwrite)) as stream:
            stream.write(text)
    processing.report()
    log.info(f"Chose {len(chosen):,} sentences with {len(corpus.forms):,} words")


def _check_absent(name: str | None, overwrite: bool) -> None:
    if name is not None and has_content(name) and not overwrite:
        raise InputError(
            f"{name} exists, and may hold your corrections; choose another output=, "
            "or overwrite=true"
        )


def _excluded(settings: config.Suggest, tokeniser: Tokeniser) -> list[str]:
    """A CoNLL file is read as what it is, and any other as the input is."""
    entries = []
    for name in expand(settings.exclude or []):
        is_conll = (format_of(name) or "").startswith("conll")
        format = None if is_conll else settings.format
        encoding = "utf-8" if is_conll and settings.format else settings.encoding
        entries += entries_for(read_corpus(name, format, encoding, tokeniser))
    return entries


def _is_unfinished(corpus: Corpus) -> Flags:
    given = given_trees(corpus, found=SetAside())
    return given.count((np.array([given.heads, given.relations], object) == BLANK).any(0)) > 0
