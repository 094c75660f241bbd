"""`dcrfae annotate`: correct a treebank in the browser."""

import gc
import logging
import threading
import webbrowser
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import torch

from dcrfae import config
from dcrfae.commands.arguments import Call
from dcrfae.core.errors import InputError, warn_of_no_effect
from dcrfae.corpus.corpus import Corpus
from dcrfae.editing.editor import Editor
from dcrfae.editing.lessons import Teacher
from dcrfae.editing.state import FINISHED
from dcrfae.editing.treebank import Treebank
from dcrfae.formats.reading import HEADLESS, expand, format_of, read_corpus, read_sentences
from dcrfae.servers.annotate import MOST_BYTES, application
from dcrfae.servers.listening import Address
from dcrfae.tokeniser.clitics import clitics_in
from dcrfae.tokeniser.tokeniser import Tokeniser

log = logging.getLogger(__name__)

_USUAL_PORT = 8642
_OF_RUNS = {"out", "overwrite", "resume", "seeds", "lang", "data.dev", "data.test", "data.hold_out"}


def main(settings: config.Annotate, call: Call) -> None:
    if settings.model["name"] != "universal":
        raise InputError(f"annotate needs model=universal, and not {settings.model['name']}")
    warn_of_no_effect(sorted(_OF_RUNS.intersection(call.typed)), "annotate makes no run")
    address, editor = Address(settings.host, settings.port, _USUAL_PORT), opened(settings)
    url = f"{address.url}/?token={address.token}" if address.token else f"{address.url}/"

    def announce() -> None:
        print(f"Correct {settings.treebank} at {url}", flush=True)
        log.info("Each edit is saved at once. Ctrl-C stops the server.")
        if settings.browser:
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    gc.freeze()  # or the collector walks through the whole treebank in the middle of an edit
    with closing(editor):
        address.serve(application(editor), MOST_BYTES, announce)


def opened(settings: config.Annotate) -> Editor:
    """Read the files, add the input's new sentences to the treebank, and start to learn."""
    torch.set_num_threads(1)
    treebank = Treebank(Path(settings.treebank).expanduser())
    tokeniser = Tokeniser().updated(**vars(settings.text))
    names = [] if settings.input is None else expand(settings.input)
    texts = []
    if names:
        finished = Corpus.of(own.sentence for own in treebank.blocks if own.state == FINISHED)
        learned = replace(tokeniser, clitics=clitics_in(finished)).fit(finished)
        own = [
            n
            for n in names
            if not (treebank.path.exists() and n != "-" and treebank.path.samefile(n))
        ]
        read = read_sentences(
            own, settings.format, settings.encoding, max_words=settings.max_words, tokeniser=learned
        )
        texts = [Corpus.of(group) for _, group in groupby(read, lambda sentence: sentence.source)]
    files = {}
    for split in ("train", "annotated", "related"):
        if (given := getattr(settings.data, split)) is not None:
            has_own = split != "train" and settings.format in HEADLESS
            has_own |= all(format_of(name) not in (None, "txt") for name in expand(given))
            files[split] = read_corpus(
                given, None if has_own else settings.format, settings.encoding, tokeniser
            )
    log.info("Preparing a first parser")
    logging.disable(logging.INFO)  # its figures would mislead, since a better one soon follows
    try:
        editor = Editor(treebank, Teacher(replace(settings, seeds=1), files), texts)
    finally:
        logging.disable(logging.NOTSET)
    if names:
        known = sum(map(len, texts)) - editor.added
        log.info(
            f"Added {editor.added:,} sentences"
            + f"; the treebank had {known:,} already" * bool(known)
        )
    return editor
