"""A job is one setting on one language, with several seeds in one process."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from operator import add
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import numpy as np

from dcrfae import config
from dcrfae.core.errors import InputError
from dcrfae.core.files import write_text
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.punctuation import attach
from dcrfae.corpus.universal_tags import UniversalMap
from dcrfae.corpus.words import folded
from dcrfae.formats.reading import read
from dcrfae.pipeline.held_out import HeldOut, measuring
from dcrfae.pipeline.training import Training, prepare
from dcrfae.runs.splits import SPLITS, hold_out, split_files
from dcrfae.scoring.accuracy import agreement
from dcrfae.scoring.breakdowns import breakdowns
from dcrfae.steps.parsing.ensemble import vote
from studies.readings import READINGS

Row = dict[str, str]
# What is measured: the dev sentences that are tuned on, at the end or at every epoch; all of dev;
# dev and test; dev, with how far the seeds agree and how they do as an ensemble.
Scope = Literal["short", "curves", "dev", "test", "seeds"]

_LISTED = 10  # words of each tag in a word list


@dataclass(frozen=True)
class Source:
    """One language of a corpus."""

    corpus: str
    language: str
    folder: Path
    format: str | None = None
    encoding: str = "utf-8"
    hold_out: int = 0  # the last training sentences, which serve as dev
    is_small: bool = False  # whether it has too few short dev and test sentences

    @property
    def tuned_on(self) -> str:
        """The ledger's column."""
        return "dev_all" if self.is_small else "dev_le10"


@lru_cache(maxsize=8)
def load(source: Source, split: str) -> Corpus | None:
    if not source.folder.is_dir():
        raise InputError(f"{source.folder}: no such folder; set DCRFAE_DATA, or data=")
    if source.hold_out and split != "test":
        whole = load(replace(source, hold_out=0), "train")
        assert whole is not None
        training, dev = hold_out(whole, source.hold_out)
        return training if split == "train" else dev
    files = split_files(source.folder, split, source.format)
    if not files and split == "train":
        raise InputError(f"{source.folder} has no training file")
    return read(files, format=source.format, encoding=source.encoding) if files else None


def required(source: Source, split: str) -> Corpus:
    if (corpus := load(source, split)) is None:
        raise InputError(f"{source.folder} has no {split} file")
    return corpus


@dataclass(frozen=True, eq=False)
class Job:
    source: Source
    settings: Mapping[str, Any]  # keys of `dcrfae.train`
    seeds: range
    scope: Scope
    tokens: int | None = None  # training stops reading after this many
    word_list: bool = False  # whether `tags.words` gets each gold tag's commonest training words
    reading: str | None = None  # one of READINGS

    @property
    def key(self) -> tuple[str, str, str, str]:
        given = {
            key: value
            for key in ("tokens", "word_list", "reading")
            if (value := getattr(self, key))
        }
        keys = sorted({**self.settings, **given}.items())
        settings = " ".join(f"{key}={value}" for key, value in keys)
        return self.source.corpus, self.source.language, settings, self.scope

    def perform(self, device: str) -> list[Row]:
        """Train, and return the figures of each seed."""
        with READINGS[self.reading]() if self.reading else nullcontext():
            return _perform(self, device)


def _perform(job: Job, device: str) -> list[Row]:
    prepared = _prepared(job, device)
    held_out = {
        split: HeldOut(corpus, prepared.so_far())
        for split in (("dev", "test") if job.scope == "test" else ("dev",))
        if (corpus := load(job.source, split))
    }
    if not held_out:
        raise InputError(
            f"{job.source.folder} has no dev file; give it data.hold_out in corpus.special"
        )
    is_short = job.scope in ("short", "curves") and not job.source.is_small
    if is_short:
        held_out["dev"] = held_out["dev"].short()
    model = prepared.trees.trainer.model
    measure = None
    if job.scope == "curves":
        measure = measuring(
            prepared.so_far(), held_out["dev"].corpus, prepared.data.annotated, is_short
        )
    history = list(prepared.trees.reports(measure=measure, quiet=True))

    rows: list[Row] = [{"seed": str(seed)} for seed in job.seeds]
    if job.scope == "dev":
        rows = [
            row | {"classes": str(len(prepared.trees.classifier.inventory) - 2)} for row in rows
        ]
    for split, part in held_out.items():
        for row, heads in zip(rows, part.heads(), strict=True):
            for limit, value in part.gold.accuracies(heads).items():
                if value is not None and (limit == "le10" or not is_short):
                    row[f"{split}_{limit}"] = f"{value:.2f}"
    if "test" in held_out:
        for row, scores in zip(rows, _head_scores(held_out["test"].short()), strict=True):
            row |= scores
    if job.scope == "test" and job.source.is_small:
        parts = [corpus for split in SPLITS if (corpus := load(job.source, split))]
        every = HeldOut(reduce(add, parts), prepared.so_far()).short()
        for row, accuracies in zip(rows, every.accuracies(), strict=True):
            row["every_le10"] = f"{accuracies['all']:.2f}"
    if job.scope == "seeds":
        dev = held_out["dev"]
        heads = attach(
            vote([(model, dev.classified.text)])[0], dev.corpus, dev.classified.punctuation
        )
        together = dev.gold.accuracies(heads)["le15"]
        for row, share in zip(
            rows, agreement(model.parse(prepared.trees.trainer.text)), strict=True
        ):
            row |= {"agreement": f"{share:.3f}", "dev_ensemble": f"{together:.2f}"}
    if job.scope == "curves":
        for column, name in ("accuracy", "accuracy"), ("loss", "negative_viterbi_log_likelihood"):
            curves = np.array([figures[f"dev/{name}"] for figures in history]).T
            for row, curve in zip(rows, curves, strict=True):
                row[f"{column}_by_epoch"] = " ".join(f"{value:.2f}" for value in curve)
    return rows


def _prepared(job: Job, device: str) -> Training:
    settings = config.compose(**job.settings, device=device)
    settings = replace(settings, seed=job.seeds.start, seeds=len(job.seeds))
    training = load(job.source, "train")
    assert training is not None
    if job.tokens:
        training = training.select(np.flatnonzero(training.offsets[1:] <= job.tokens))
    with TemporaryDirectory() as folder:
        if job.word_list:
            settings.tags.words = f"{folder}/words"
            write_text(settings.tags.words, _word_list(training))
        return prepare(training, settings)


def _word_list(corpus: Corpus) -> str:
    words = defaultdict[str, Counter[str]](Counter)
    for tag, word in zip(UniversalMap.load(None).tags(corpus), folded(corpus.forms), strict=True):
        words[tag][word] += 1
    return "".join(
        "\t".join([f"{tag}:", *(word for word, _ in counts.most_common(_LISTED))]) + "\n"
        for tag, counts in words.items()
    )


def _head_scores(part: HeldOut) -> list[Row]:
    """F1 of the arcs that nouns, and that verbs, head."""
    tags = [t.replace("PROPN", "NOUN") for t in part.universal.tags(part.corpus)]
    return [
        {
            f"{tag.lower()}_f1": f"{scores['f1']:.2f}"
            for tag, scores in breakdowns(part.gold, heads, tags)["by_head_tag"].items()
            if tag in ("NOUN", "VERB")
        }
        for heads in part.heads()
    ]
