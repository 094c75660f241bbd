"""Finds the training, dev and test sentences that the settings name."""

import os
from collections.abc import Sequence
from pathlib import Path

from dcrfae import config
from dcrfae.core.errors import InputError, unknown, warn_of_no_effect
from dcrfae.corpus import synthetic
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.function_heads import in_style
from dcrfae.corpus.given import gold_trees
from dcrfae.corpus.heads import check_heads
from dcrfae.corpus.limits import check_lengths
from dcrfae.corpus.sentences import BLANK
from dcrfae.formats.reading import HEADLESS, Files, format_of, read_corpus, read_sentences
from dcrfae.tokeniser.tokeniser import Tokeniser

SPLITS = ("train", "dev", "test")


def data_folder() -> Path | None:
    value = os.environ.get("DCRFAE_DATA")
    return Path(value).expanduser() if value else None


def local_languages() -> list[str]:
    """List the folders of DCRFAE_DATA."""
    root = data_folder()
    if root is None:
        return []
    if not root.is_dir():
        raise InputError(f"DCRFAE_DATA={root}: no such folder")
    return sorted(p.name for p in root.iterdir() if p.is_dir() and not p.name.startswith("."))


def load(settings: config.Train) -> dict[str, Corpus]:
    """Read `train`, and any `dev`, `test`, `annotated` and `related`. Named files come first."""
    own = {split: getattr(settings.data, split) for split in (*SPLITS, "annotated", "related")}
    files: dict[str, Files] = {split: name for split, name in own.items() if name is not None}
    if not files.keys() >= set(SPLITS):
        files = (
            _treebank_files(settings, needs_train=not files.keys() & {"train", "annotated"}) | files
        )
    if "train" not in files:
        count = settings.data.hold_out
        config.require(not count, "data.hold_out", count, "0 without data.train")
    if not files:
        return synthetic.splits()
    if "train" not in files and "annotated" not in files:
        raise InputError("there is nothing to train on; set data.train= or +lang=")

    corpora = {}
    if "annotated" in files:
        corpora["annotated"] = _read_trees(files["annotated"], settings)
    if "related" in files:
        corpora["related"] = Corpus.of(
            read_sentences(files["related"], _format(settings, "dev"), settings.encoding)
        )
    tokeniser = Tokeniser().updated(**vars(settings.text)).fit(corpora.get("annotated"))
    corpora["train"] = read_corpus(
        files.get("train", []), settings.format, settings.encoding, tokeniser
    )
    for split in ("dev", "test"):
        if split in files:
            corpora[split] = in_style(
                gold_trees(_read_trees(files[split], settings)), settings.data.heads
            )
            check_heads(corpora[split])
    if count := settings.data.hold_out:
        if "dev" in corpora:
            raise InputError("data.hold_out makes a dev set, and there is one already")
        corpora["train"], corpora["dev"] = hold_out(corpora["train"], count, settings.data.heads)
        check_lengths(corpora["dev"], settings.max_words)
    return {split: corpora[split] for split in own if split in corpora}


def hold_out(training: Corpus, count: int, heads: str = "content") -> tuple[Corpus, Corpus]:
    """Split off the last `count` sentences as dev. They need have no trees."""
    config.require(
        count < len(training), "data.hold_out", count, f"under {len(training)}, all there are"
    )
    dev = training[-count:]
    if has_trees(dev):
        dev = in_style(gold_trees(dev), heads)
        check_heads(dev)
    return training[:-count], dev


def has_trees(corpus: Corpus) -> bool:
    return any(head != BLANK for head in corpus.heads)


def _read_trees(files: Files, settings: config.Train) -> Corpus:
    """Training leaves long sentences of its text out, but those with trees are all used."""
    format = _format(settings, "dev")
    return Corpus.of(read_sentences(files, format, settings.encoding, max_words=settings.max_words))


def _format(settings: config.Train, split: str) -> str | None:
    """Dev and test have trees, so a format without heads can only be that of the training text."""
    return None if split != "train" and settings.format in HEADLESS else settings.format


def _treebank_files(settings: config.Train, needs_train: bool) -> dict[str, Files]:
    language, root = settings.lang, data_folder()
    treebank = settings.data.treebank
    if treebank is None and language and root:
        if language.name not in local_languages():
            if not local_languages():
                raise InputError(f"DCRFAE_DATA={root} holds no folder '{language.name}'")
            raise unknown(f"language (folder of {root})", language.name, local_languages())
        folder = root / language.name
        found = {split: split_files(folder, split, _format(settings, split)) for split in SPLITS}
    elif treebank := treebank or (language.treebank if language else None):
        from dcrfae.formats.download import fetch  # its HTTP client is slow to import

        folder = fetch(treebank, settings.data.url)
        found = {split: sorted(folder.glob(f"*-ud-{split}*.conllu")) for split in SPLITS}
    else:
        return {}
    if needs_train and not found["train"]:
        raise InputError(f"{folder} has no training file, such as train.conllu; set data.train=")
    return {split: paths for split, paths in found.items() if paths}


def split_files(folder: Path, split: str, format: str | None) -> list[Path]:
    """Find `train.<suffix>` or, as the CoNLL tasks named them, `<anything>.train`."""
    paths = sorted([*folder.glob(f"{split}.*"), *folder.glob(f"*.{split}")])
    known = [path for path in paths if format_of(path.name)]
    paths = [path for path in known if format_of(path.name) == format] or known or paths
    if len(paths) > 1:
        names = " and ".join(path.name for path in paths)
        raise InputError(f"{folder} has {names}; choose one with data.{split}=")
    return paths


def warn_of_unused_data_keys(settings: config.Train, typed: Sequence[str]) -> None:
    data, given = settings.data, set(typed)
    if None not in (data.train, data.dev, data.test):
        keys = given & {"lang", "data.treebank", "data.url"}
        if "tuned" in given:  # it looks its values up by the language
            keys.discard("lang")
        warn_of_no_effect(sorted(keys), "data.train, data.dev and data.test name all the files")
    elif not data.treebank and (settings.lang is None or data_folder()):
        warn_of_no_effect(given & {"data.url"}, "nothing is downloaded")
