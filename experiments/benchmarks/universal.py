"""`+preset=universal` beside UDPipe 1, from running text to CoNLL-U, and from start to exit."""

import tempfile
from pathlib import Path

from studies import udpipe

from benchmarks.commands import Rows, Run, python
from dcrfae import Corpus, read
from dcrfae.corpus.spacing import running_text

_TREES, _TREEBANK, _WORDS = 100, 25_000, 200_000
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "NUMBA_NUM_THREADS": "1"}
_BRIEF = "epochs=1", "iterations=1", "iterations=1"  # UDPipe parses no faster if it trains longer
_PARSE = """import sys, ufal.udpipe as u
model = u.Model.load(sys.argv[1])
pipeline = u.Pipeline(model, "tokenize", "", "", "conllu")
parsed = pipeline.process(open(sys.argv[2], encoding="utf-8").read())
open(sys.argv[3], "w", encoding="utf-8").write(parsed)"""


def against_udpipe(data: Path, device: str) -> Rows:
    """On Greek, whose text is repeated to make a long one."""
    yield ["trees", "training (s)", "peak MiB", "parsing (s)", "UDPipe 1 (s)", "ratio"]
    greek = read(data / "world/greek/train.conllu.gz")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source = _long_text(data / "world/greek", _WORDS, folder)
        _train(greek[:20], greek[:40], folder)  # compiles the kernels
        for trees in (greek[:_TREES], greek[: int((greek.offsets < _TREEBANK).sum())]):
            trained = _train(trees, greek, folder)
            (folder / "udpipe").write_bytes(udpipe.train(trees, *_BRIEF))
            ours = _parse(source, folder)
            theirs = python("-c", _PARSE, folder / "udpipe", source, folder / "theirs.conllu")
            figures = trained.seconds, trained.mib, ours.seconds, theirs.seconds
            ratio = f"{theirs.seconds / ours.seconds:.1f}×"
            yield [_size(trees), *(f"{figure:.0f}" for figure in figures), ratio]


def growth(data: Path, device: str) -> Rows:
    """On English. Each row's peer is the row above it, which has a tenth of the work."""
    yield ["work", "seconds", "peak MiB"]
    english = read(data / "ud2/english/train.conllu")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for count in (len(english) // 10, len(english)):
            run = _train(english[:count], english[:count], folder)
            yield [
                f"training on {_size(english[:count])} trees",
                f"{run.seconds:.0f}",
                f"{run.mib:.0f}",
            ]
        for words in (100_000, 1_000_000):
            run = _parse(_long_text(data / "ud2/english", words, folder), folder)
            yield [f"parsing {words:,} words with the last", f"{run.seconds:.0f}", f"{run.mib:.0f}"]


def _size(trees: Corpus) -> str:
    return f"{len(trees):,} ({len(trees.forms):,} words)"


def _long_text(treebank: Path, words: int, folder: Path) -> Path:
    corpus = read(treebank / "*.conllu*")
    while len(corpus.forms) < words:
        corpus += corpus
    path = folder / "input.raw"
    path.write_text(running_text(corpus[: int((corpus.offsets < words).sum())]), encoding="utf-8")
    return path


def _train(trees: Corpus, text: Corpus, folder: Path) -> Run:
    trees.write(folder / "trees.conllu", overwrite=True)
    (folder / "text.raw").write_text(running_text(text), encoding="utf-8")
    files = f"data.train={folder}/text.raw", f"data.annotated={folder}/trees.conllu"
    keys = "+preset=universal", "device=cpu", f"out={folder}/run", "overwrite=true"
    return python("-m", "dcrfae.train", *files, *keys)


def _parse(source: Path, folder: Path) -> Run:
    files = f"model={folder}/run/model", f"input={source}", f"output={folder}/ours.conllu"
    return python("-m", "dcrfae.parse", *files, "device=cpu", "overwrite=true", **_ONE_THREAD)
