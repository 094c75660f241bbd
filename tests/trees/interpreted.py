"""Run by `test_triton.py` with TRITON_INTERPRET=1, which Triton reads as kernels are defined."""

import sys

import torch

from dcrfae import trees
from dcrfae.trees.backends import triton
from tests.trees import contract


def results(scores, lengths):
    lengths = torch.tensor(lengths)
    log_z, marginals = triton.sums(scores, lengths, True)
    return triton.argmax(scores, lengths), log_z, marginals


def short():
    lengths = [1, 6, 2, 4]
    for case in contract.CASES:
        scores = contract.scores_of(case, lengths)
        contract.check(scores, lengths, *results(scores, lengths))


def undefined():
    contract.check_undefined(lambda s, lengths: triton.sums(s, torch.tensor(lengths), True))


def longer_than_a_tile():
    scores, lengths = contract.normal(1, 21, 21) * 3, [19]
    functions = trees.argmax, trees.log_partition, trees.marginals
    expected = [function(scores, lengths, backend="torch_struct") for function in functions]
    torch.testing.assert_close(list(results(scores, lengths)), expected, atol=1e-4, rtol=0)
    assert triton.sums(scores, torch.tensor(lengths), False)[0] == results(scores, lengths)[1]


if __name__ == "__main__":
    globals()[sys.argv[1]]()
