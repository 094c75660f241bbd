"""The contract of `dcrfae.trees`, on every back end."""

import os
import subprocess
import sys

import pytest
import torch

from dcrfae import trees
from tests.trees import contract
from tests.trees.contract import normal

FUNCTIONS = trees.argmax, trees.log_partition, trees.marginals
ENGINES = [
    ({"backend": "numba"}, "cpu"),
    ({"backend": "torch_struct"}, "cpu"),
    ({"projective": False}, "cpu"),
    pytest.param({"backend": "torch_struct"}, "cuda", marks=pytest.mark.cuda),
    pytest.param({"backend": "triton"}, "cuda", marks=pytest.mark.cuda),
    pytest.param({"projective": False}, "cuda", marks=pytest.mark.cuda),
]
every_engine = pytest.mark.parametrize(("engine", "device"), ENGINES, ids=str)


@every_engine
@pytest.mark.parametrize("case", contract.CASES)
def test_agrees_with_enumeration(engine, device, case):
    lengths = [1, 6, 2, 5, 3, 4] * 90  # more than one of torch-struct's chunks
    scores = contract.scores_of(case, lengths)
    arguments = scores.to(device), torch.tensor(lengths, device=device)
    results = (function(*arguments, **engine).cpu() for function in FUNCTIONS)
    contract.check(scores, lengths, *results, engine.get("projective", True))


@every_engine
def test_nan_and_plus_infinity_give_nan(engine, device):
    contract.check_undefined(
        lambda scores, lengths: [f(scores.to(device), lengths, **engine) for f in FUNCTIONS[1:]]
    )


@every_engine
def test_counts_trees(engine, device):
    log_z = trees.log_partition(torch.zeros(5, 6, 6, device=device), range(1, 6), **engine)
    expected = [1, 2, 7, 30, 143] if engine.get("projective", True) else [1, 2, 9, 64, 625]
    assert log_z.exp().round().tolist() == expected


@every_engine
def test_a_batch_of_one_word_and_an_empty_batch(engine, device):
    scores = torch.tensor([[[0.0, 2.5], [0.0, 0.0]]], device=device)
    assert trees.argmax(scores, [1], **engine).tolist() == [[0, 0]]
    assert trees.log_partition(scores, [1], **engine).tolist() == [2.5]
    assert trees.marginals(scores, [1], **engine).tolist() == [[[0, 1], [0, 0]]]
    assert trees.argmax(scores[:0], [], **engine).shape == (0, 2)


@every_engine
def test_log_partition_gradient_matches_finite_differences(engine, device):
    scores = normal(2, 5, 5).double().to(device).requires_grad_()
    assert torch.autograd.gradcheck(
        lambda s: trees.log_partition(s, [4, 2], **engine), scores, fast_mode=True
    )


@every_engine
def test_log_partition_second_derivative_matches_finite_differences(engine, device):
    scores = normal(2, 5, 5).double().to(device).requires_grad_()
    assert torch.autograd.gradgradcheck(
        lambda s: trees.log_partition(s, [4, 2], **engine), scores, fast_mode=True
    )


def test_marginals_have_the_gradient_of_finite_differences():
    scores = normal(1, 4, 4).double().requires_grad_()
    assert torch.autograd.gradcheck(lambda own: trees.marginals(own, [3]), scores)


@every_engine
def test_works_in_inference_mode_on_strided_scores(engine, device):
    scores = normal(3, 6, 6).to(device).mT
    original = scores.clone()
    expected = trees.marginals(scores.contiguous(), [5, 2, 4], **engine)
    with torch.inference_mode():
        torch.testing.assert_close(trees.marginals(scores, [5, 2, 4], **engine), expected)
    assert torch.equal(scores, original)


@pytest.mark.parametrize(
    ("backend", "device"),
    [("numba", "cpu"), pytest.param("triton", "cuda", marks=pytest.mark.cuda)],
)
@pytest.mark.parametrize("longest", [10, 16, 17, 40, 64, 130])
def test_long_sentences_agree_with_torch_struct(backend, device, longest):
    lengths = [longest, 7, longest - 1, 1, longest * 3 // 4, 9]
    scores = normal(len(lengths), longest + 1, longest + 1) * 3
    for function in FUNCTIONS:
        ours = function(scores.to(device), lengths, backend=backend).cpu()
        theirs = function(scores.double(), lengths, backend="torch_struct")
        torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=0, check_dtype=False)


@pytest.mark.parametrize("projective", [True, False])
def test_a_sentence_gets_the_same_bits_in_any_batch(projective):
    lengths = [3, 12, 302, 12, 1, 7, 30, 5, 12, 9, 2]
    scores = normal(len(lengths), 303, 303).double()
    scores[1] *= 500
    for function in FUNCTIONS:
        together = function(scores, lengths, projective=projective)
        for b, n in enumerate(lengths):
            assert torch.equal(
                function(scores[b, None], [n], projective=projective)[0], together[b]
            )


@pytest.mark.parametrize(
    ("shape", "lengths", "cause"),
    [
        ((2, 4, 4), [3, 4], "do not count the root"),
        ((2, 4, 4), [0, 3], "from 1 to 3"),
        ((2, 4, 4), [3], r"lengths must be \[2\]"),
        ((2, 4, 4), [2.7, 3], "whole numbers"),
        ((2, 4, 3), [2, 2], "scores must be"),
    ],
)
def test_refuses_wrong_shapes(shape, lengths, cause):
    with pytest.raises(ValueError, match=cause):
        trees.argmax(torch.zeros(shape), lengths)


def test_refuses_numpy_scores():
    with pytest.raises(TypeError, match="scores must be a tensor, not ndarray"):
        trees.argmax(torch.zeros(1, 3, 3).numpy(), [2])


@every_engine
def test_torch_func_grad_gives_the_marginals(engine, device):
    scores = normal(2, 5, 5).to(device)
    gradient = torch.func.grad(lambda s: trees.log_partition(s, [4, 2], **engine).sum())(scores)
    assert torch.equal(gradient, trees.marginals(scores, [4, 2], **engine))


def test_first_call_leaves_the_thread_count_alone(monkeypatch):
    monkeypatch.setenv("NUMBA_NUM_THREADS", "4")
    program = (
        "import torch; from dcrfae import trees; torch.set_num_threads(2);"
        "trees.argmax(torch.zeros(4, 3, 3), [2] * 4); print(torch.get_num_threads())"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b"2"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_works_after_the_parent_has_used_two_threads(monkeypatch):
    monkeypatch.setenv("NUMBA_NUM_THREADS", "2")
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    program = """
import os, signal, torch
from dcrfae import trees

scores, lengths = torch.randn(400, 21, 21), [20] * 400
heads = trees.argmax(scores, lengths)
if not os.fork():
    signal.alarm(120)
    os._exit(0 if torch.equal(trees.argmax(scores * 2, lengths), heads) else 1)
print(os.wait()[1], torch.get_num_threads())
"""
    assert subprocess.check_output([sys.executable, "-c", program]).split() == [b"0", b"2"]


def test_scores_may_change_in_place_before_the_backward_pass():
    leaf = normal(1, 4, 4).requires_grad_()
    scores = leaf * 1
    log_z = trees.log_partition(scores, [3])
    scores += 1
    log_z.backward()
    torch.testing.assert_close(leaf.grad, trees.marginals(leaf.detach(), [3]))
