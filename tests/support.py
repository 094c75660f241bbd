"""Helpers that several test files share."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from dcrfae import config
from dcrfae.commands.evaluate import evaluate_files
from dcrfae.commands.parse import parse_files
from dcrfae.core.arrays import offsets_of
from dcrfae.parts.batch import Batch
from dcrfae.pipeline.training import prepare
from dcrfae.word_classes.classifier import Classifier
from dcrfae.word_classes.text import Text
from tests.processes import python

INPUTS = Path(__file__).parent / "inputs"
CPU = torch.device("cpu")
_READING = {"format": None, "encoding": "utf-8"}


def command(name, *arguments, cwd, **options):
    return python("-m", f"dcrfae.{name}", *arguments, cwd=cwd, **options)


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
    options |= {"max_length": None, "max_words": 1000}
    return evaluate_files(config.typed(config.Evaluate, files | _READING | options | settings))


def write_conllu(path, sentences):
    blocks = ("".join("\t".join(row) + "\n" for row in sentence.rows) for sentence in sentences)
    path.write_text("".join(block + "\n" for block in blocks), encoding="utf-8")
    return path


def text_of(*sentences):
    classes = np.concatenate(sentences)
    forms, feats = (np.array([cell] * len(classes), dtype=object) for cell in "w_")
    offsets = offsets_of([len(sentence) for sentence in sentences])
    return Text(offsets, classes, 0 * classes, classes, forms, feats, np.full((len(forms), 2), ""))


def whole(text, runs=1, count=None):
    """One batch of a text's first sentences."""
    return Batch.of(text, np.tile(np.arange(count or len(text)), (runs, 1)), CPU)


def started(corpus, **settings):
    """A trainer after its harmonic start."""
    trainer = prepare(corpus, config.compose(**{"device": "cpu"} | settings)).trees.trainer
    trainer.start(None)
    return trainer


def tag_names(corpus, **keys):
    """The class of each word but punctuation, under these keys of `tags`."""
    classifier = Classifier.fit(corpus, config.compose(tags=keys).tags)
    return [classifier.inventory.names[own] for own in classifier.classify(corpus).text.classes]


def same_state(first, second):
    def is_same(one, other):
        return one.shape == other.shape and torch.allclose(one, other, 0, 0, equal_nan=True)

    return first.keys() == second.keys() and all(is_same(first[k], second[k]) for k in first)


def with_columns(corpus, heads=None, relations=None):
    """A corpus with other heads, None for an unknown one, or other relations."""
    if heads is not None:
        corpus = replace(corpus, heads=["_" if head is None else str(head) for head in heads])
    return corpus if relations is None else replace(corpus, relations=list(relations))


def conllu(path, *sentences):
    """Each sentence is like `Dogs/NOUN/2/nsubj bark/VERB/0/root`."""
    blocks = []
    for sentence in sentences:
        words = (word.split("/") for word in sentence.split())
        rows = (
            f"{n}\t{w}\t_\t{t}\t_\t_\t{h}\t{r}\t_\t_\n" for n, (w, t, h, r) in enumerate(words, 1)
        )
        blocks.append("".join(rows) + "\n")
    path.write_text("".join(blocks), encoding="utf-8")
    return path


def edit(path, word, column, value):
    """Change one cell of a file's first sentence, as an editor would."""
    lines = path.read_text(encoding="utf-8").split("\n")
    place = next(n for n, line in enumerate(lines) if line.startswith(f"{word}\t"))
    cells = lines[place].split("\t")
    assert cells[column] != value
    cells[column] = value
    lines[place] = "\t".join(cells)
    path.write_text("\n".join(lines), encoding="utf-8")


def with_relations(corpus):
    """Give synthetic sentences, which have only heads, the relations that their tags imply."""
    by_tag = {"DET": "det", "ADJ": "amod", "ADV": "advmod", "ADP": "case", "AUX": "aux"}
    by_tag |= {"NUM": "nummod", "PUNCT": "punct", "VERB": "root"}
    relations = [
        by_tag.get(tag, "nsubj" if int(place) < int(head) else "obj")
        for place, tag, head in zip(corpus.column("id"), corpus.upos, corpus.heads, strict=True)
    ]
    return corpus.with_columns(deprel=relations)
