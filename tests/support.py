"""Helpers that several test files share."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import torch

from dcrfae import config
from dcrfae.corpus.sentences import offsets_of
from dcrfae.models.batch import Batch
from dcrfae.models.harmonic import harmonic_counts
from dcrfae.parsing import parse_files
from dcrfae.scoring.evaluation import evaluate_files
from dcrfae.tags.tagger import Tagger
from dcrfae.tags.text import Text
from dcrfae.training.fitting import prepare

INPUTS = Path(__file__).parent / "inputs"
CPU = torch.device("cpu")
_READING = {"format": None, "encoding": "utf-8"}


def command(name, *arguments, cwd, stdin=None, **environment):
    return subprocess.run(
        [sys.executable, "-m", f"dcrfae.{name}", *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {key: str(value) for key, value in environment.items()},
        input=stdin,
        capture_output=True,
        encoding="utf-8",
    )


def succeeds(name, *arguments, **options):
    done = command(name, *arguments, **options)
    assert done.returncode == 0, done.stderr
    return done


def refusal(name, *arguments, **options):
    """The last line that a failing command prints, which must be its only error."""
    done = command(name, *arguments, **options)
    assert done.returncode == 1 and not done.stdout and "Traceback" not in done.stderr, done.stderr
    assert done.stderr.splitlines()[-1].startswith("error: ")
    return done.stderr


def parse(model, source, output, **settings):
    """`dcrfae.parse`, in this process."""
    files = {"model": str(model), "input": str(source), "output": str(output)}
    options = {
        "confidence": False,
        "decode": None,
        "max_words": 1000,
        "device": "cpu",
        "trees": {"name": "auto"},
    }
    parse_files(config.typed(config.Parse, files | _READING | options | settings))
    return output


def evaluate(gold, system, **settings):
    """`dcrfae.evaluate`, in this process."""
    files = {"gold": str(gold), "system": str(system), "baseline": None, "json": None}
    options = {"system_encoding": "utf-8", "punctuation": False, "tags": {"map": None}}
    return evaluate_files(config.typed(config.Evaluate, files | _READING | options | settings))


def write_conllu(path, sentences):
    blocks = ("".join("\t".join(row) + "\n" for row in sentence.rows) for sentence in sentences)
    path.write_text("".join(block + "\n" for block in blocks), encoding="utf-8")
    return path


def text_of(*sentences):
    classes = np.concatenate(sentences)
    return Text(offsets_of([len(s) for s in sentences]), classes, 0 * classes, classes)


def whole(text, runs=1, count=None):
    """One batch of a text's first sentences."""
    return Batch.of(text, np.tile(np.arange(count or len(text)), (runs, 1)), CPU)


def started(corpus, **settings):
    """A trainer after its harmonic start."""
    trainer = prepare(corpus, config.compose(**{"device": "cpu"} | settings)).trainer
    trainer.start(harmonic_counts)
    return trainer


def tag_names(corpus, **keys):
    """The class of each word but punctuation, under these keys of `tags`."""
    tagger = Tagger.fit(corpus, config.compose(tags=keys).tags)
    return [tagger.tagset.names[own] for own in tagger.tag(corpus).text.classes]


def same_state(first, second):
    return first.keys() == second.keys() and all(torch.equal(first[k], second[k]) for k in first)
