"""What every back end must do, checked against enumeration."""

import subprocess
import sys

import pytest
import torch

from dcrfae import trees
from tests import oracles

ENGINES = [
    ("numba", "cpu"),
    ("torch_struct", "cpu"),
    pytest.param("torch_struct", "cuda", marks=pytest.mark.cuda),
]
every_engine = pytest.mark.parametrize(("backend", "device"), ENGINES)


def normal(*shape, seed=0):
    return torch.randn(*shape, generator=torch.Generator().manual_seed(seed))


def garbage_outside_the_arcs(scores, lengths):
    for matrix, n in zip(scores, lengths, strict=True):
        matrix[n + 1 :] = matrix[:, n + 1 :] = matrix[:, 0] = torch.nan
        matrix.fill_diagonal_(torch.inf)
    return scores


CASES = {
    "random": lambda s: s,
    "float64": lambda s: s.double(),
    "all tied": lambda s: s * 0,
    "some tied": lambda s: s.round(),
    "large": lambda s: s * 30,
    "shifted": lambda s: s - 3e4,
    "some forbidden": lambda s: s.masked_fill(normal(*s.shape, seed=1) > 0.3, -torch.inf),
    "all forbidden": lambda s: s - torch.inf,
}


@every_engine
@pytest.mark.parametrize("case", CASES)
def test_agrees_with_enumeration(backend, device, case):
    lengths = [1, 6, 2, 5, 3, 4] * 90  # more than one of torch-struct's chunks
    scores = garbage_outside_the_arcs(CASES[case](normal(len(lengths), 8, 8)), lengths)
    arguments = scores.to(device), torch.tensor(lengths, device=device)
    heads = trees.argmax(*arguments, backend=backend).cpu()
    log_z = trees.log_partition(*arguments, backend=backend).cpu()
    marginals = trees.marginals(*arguments, backend=backend).cpu()

    for b, n in enumerate(lengths):
        every = oracles.tree_scores(scores[b], n)
        tree = heads[b, 1 : n + 1]
        assert tree.tolist() in oracles.all_trees(n).tolist()
        assert heads[b, 0] == 0 and not heads[b, n + 1 :].any()
        assert float(oracles.tree_scores(scores[b], n, tree)) == pytest.approx(float(every.max()))
        assert float(log_z[b]) == pytest.approx(float(every.logsumexp(0)), rel=1e-6, abs=1e-5)
        expected = oracles.arc_marginals(scores[b], n)
        torch.testing.assert_close(marginals[b].double(), expected, atol=2e-5, rtol=0)


@every_engine
def test_counts_trees(backend, device):
    log_z = trees.log_partition(torch.zeros(5, 6, 6, device=device), range(1, 6), backend=backend)
    assert log_z.exp().round().tolist() == [1, 2, 7, 30, 143]


@every_engine
def test_a_batch_of_one_word_and_an_empty_batch(backend, device):
    scores = torch.tensor([[[0.0, 2.5], [0.0, 0.0]]], device=device)
    assert trees.argmax(scores, [1], backend=backend).tolist() == [[0, 0]]
    assert trees.log_partition(scores, [1], backend=backend).tolist() == [2.5]
    assert trees.marginals(scores, [1], backend=backend).tolist() == [[[0, 1], [0, 0]]]
    assert trees.argmax(scores[:0], [], backend=backend).shape == (0, 2)


@every_engine
def test_log_partition_gradient_matches_finite_differences(backend, device):
    scores = normal(2, 5, 5).double().to(device).requires_grad_()
    assert torch.autograd.gradcheck(
        lambda s: trees.log_partition(s, [4, 2], backend=backend), scores, fast_mode=True
    )


@every_engine
def test_works_in_inference_mode_on_strided_scores(backend, device):
    scores = normal(3, 6, 6).to(device).mT
    original = scores.clone()
    expected = trees.marginals(scores.contiguous(), [5, 2, 4], backend=backend)
    with torch.inference_mode():
        torch.testing.assert_close(trees.marginals(scores, [5, 2, 4], backend=backend), expected)
    assert torch.equal(scores, original)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
def test_numba_agrees_with_torch_struct_on_long_sentences(device):
    scores, lengths = normal(4, 41, 41) * 3, [40, 17, 33, 8]
    for function in (trees.argmax, trees.log_partition, trees.marginals):
        ours = function(scores, lengths, backend="numba")
        theirs = function(scores.to(device), lengths, backend="torch_struct").cpu()
        torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    ("shape", "lengths", "cause"),
    [
        ((2, 4, 4), [3, 4], "do not count the root"),
        ((2, 4, 4), [0, 3], "from 1 to 3"),
        ((2, 4, 4), [3], r"lengths must be \[2\]"),
        ((2, 4, 3), [2, 2], "scores must be"),
    ],
)
def test_refuses_wrong_shapes(shape, lengths, cause):
    with pytest.raises(ValueError, match=cause):
        trees.argmax(torch.zeros(shape), lengths)


def test_first_call_leaves_the_thread_count_alone(monkeypatch):
    monkeypatch.setenv("NUMBA_NUM_THREADS", "4")
    program = (
        "import torch; from dcrfae import trees; torch.set_num_threads(2);"
        "trees.argmax(torch.zeros(4, 3, 3), [2] * 4); print(torch.get_num_threads())"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b"2"
