"""A parser among threads, and after a fork."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

import dcrfae
from tests.own_parts import Bilinear
from tests.support import same_state

_OPENING = """
import multiprocessing, sys, torch, dcrfae
from concurrent.futures import ThreadPoolExecutor
from dcrfae.corpus import synthetic
torch.set_num_threads(2)
parser, corpus = dcrfae.load(sys.argv[1], device="cpu"), synthetic.splits()["dev"]
def work(_):
    return parser.parse_corpus(corpus)
"""
_FORK = """
torch.ones(512, 512).matmul(torch.ones(512, 512)).exp()  # starts PyTorch's threads
with multiprocessing.get_context("fork").Pool(1) as pool:
    found = pool.apply_async(work, [0]).get(timeout=60)
assert found == work(0)
with multiprocessing.get_context("fork").Pool(1) as pool:  # now numba's have started too
    assert pool.apply_async(work, [0]).get(timeout=60) == found
"""
_THREADS = """
with ThreadPoolExecutor(4) as pool:
    found = list(pool.map(work, range(40)))
assert found == [work(0)] * 40
dcrfae.fit(corpus, epochs=1)
multiprocessing.set_start_method("spawn")  # is refused once anything has chosen one
"""


def run(program, model, **environment):
    environment = os.environ | {"OMP_NUM_THREADS": "2", "NUMBA_NUM_THREADS": "2"} | environment
    command = [sys.executable, "-c", _OPENING + program, model]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if "No threading layer could be loaded" in done.stderr:
        pytest.skip("numba lacks this layer here")
    assert done.returncode == 0, done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="forking is safe only on Linux")
def test_a_loaded_parser_works_after_a_fork(universal_file):
    run(_FORK, universal_file)


@pytest.mark.parametrize(
    "layer", ["workqueue", *(pytest.param(n, marks=pytest.mark.slow) for n in ("omp", "tbb"))]
)
def test_threads_share_a_parser_on_each_of_numbas_layers(layer, model_file):
    run(_THREADS, model_file, NUMBA_THREADING_LAYER=layer)


@pytest.mark.parametrize(
    "keys",
    [
        {"preset": "universal"},
        {"preset": "universal", "tags": "predicted"},
        {"preset": "universal", "model": {"weights": None}},
        {"encoder": Bilinear, "epochs": 2},
    ],
    ids=["tagged", "from words", "from nothing", "own encoder"],
)
def test_fit_gives_the_same_model_beside_other_threads(keys, small, words_file):
    def fit():
        return dcrfae.fit(small[:30], annotated=small[:3], **keys).steps[-1].model.state(0)

    before, alone = torch.get_rng_state(), fit()
    with ThreadPoolExecutor(2) as pool:
        fits = [pool.submit(fit) for _ in range(2)]
        while not all(future.done() for future in fits):
            dcrfae.load(words_file).parse(["gulls", "left"])
    assert all(same_state(future.result(), alone) for future in fits)
    assert torch.equal(torch.get_rng_state(), before)


def test_the_hosts_own_draws_change_no_model(small):
    def fit():
        parser = dcrfae.fit(small[:30], annotated=small[:3], preset="universal")
        return parser.steps[-1].model.state(0)

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(fit)
        while not future.done():
            torch.rand(100_000)
    assert same_state(future.result(), fit())
