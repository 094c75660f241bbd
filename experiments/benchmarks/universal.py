"""`+preset=universal` beside UDPipe 1, from start to exit. Both read gold tags."""

import gzip
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.commands import Rows, python, repeated
from dcrfae import read

_TREES, _WORDS = 100, 200_000
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "NUMBA_NUM_THREADS": "1"}
_TRAIN = """import sys, ufal.udpipe as u
reader, trees, tree = u.InputFormat.newConlluInputFormat(), u.Sentences(), u.Sentence()
reader.setText(open(sys.argv[1], encoding="utf-8").read())
while reader.nextSentence(tree):
    trees.append(tree)
    tree = u.Sentence()
model = u.Trainer.train("morphodita_parsito", trees, u.Sentences(), "none", "none", "")
open(sys.argv[2], "wb").write(model)"""
_PARSE = """import sys, ufal.udpipe as u
model = u.Model.load(sys.argv[1])
pipeline = u.Pipeline(model, "conllu", "none", "", "conllu")
parsed = pipeline.process(open(sys.argv[2], encoding="utf-8").read())
open(sys.argv[3], "w", encoding="utf-8").write(parsed)"""


def against_udpipe(data: Path, device: str) -> Rows:
    """On Greek. The two are different parsers, so their LAS stands in for equal results."""
    yield ["work", "dcrfae (s)", "UDPipe 1 (s)", "ratio"]
    with tempfile.TemporaryDirectory() as name:
        text, test, trees = (Path(name, f"{part}.conllu") for part in ("train", "test", "trees"))
        for file in (text, test):
            file.write_bytes(gzip.decompress((data / f"world/greek/{file.name}.gz").read_bytes()))
        trees.write_bytes(b"\n\n".join([*text.read_bytes().split(b"\n\n")[:_TREES], b""]))
        keys = "+preset=universal", f"data.train={text}", f"data.annotated={trees}", "device=cpu"
        python("-m", "dcrfae.train", *keys, f"out={name}/compiling")
        trained = (
            python("-m", "dcrfae.train", *keys, f"out={name}/run"),
            python("-c", _TRAIN, trees, f"{name}/udpipe"),
        )
        outputs, seconds = (Path(name, "ours.conllu"), Path(name, "theirs.conllu")), []
        for words in (1, _WORDS):
            source = repeated(test, words, Path(name, "input.conllu"))
            files = f"model={name}/run/model", f"input={source}", f"output={outputs[0]}"
            ours = python("-m", "dcrfae.parse", *files, "device=cpu", **_ONE_THREAD)
            peer = python("-c", _PARSE, f"{name}/udpipe", source, outputs[1])
            seconds.append(np.array([ours.seconds, peer.seconds]))
        for work, (own, theirs) in {
            f"training with {_TREES} trees": [run.seconds for run in trained],
            f"parsing {_WORDS:,} words on one thread": seconds[1],
            "the same, less the time of parsing one sentence": seconds[1] - seconds[0],
        }.items():
            yield [work, f"{own:.1f}", f"{theirs:.1f}", f"{theirs / own:.1f}×"]
        yield ["LAS on those words (%)", *(f"{_las(source, own):.1f}" for own in outputs), ""]


def _las(gold: Path, system: Path) -> float:
    """With punctuation, and without the relations' subtypes."""
    arcs = [
        [(h, r.partition(":")[0]) for h, r in zip(own.heads, own.relations, strict=True)]
        for own in (read(gold), read(system))
    ]
    return 100 * sum(right == found for right, found in zip(*arcs, strict=True)) / len(arcs[0])
