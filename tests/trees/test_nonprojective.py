"""Trees whose arcs may cross, beyond the contract that they share with projective ones."""

import networkx
import pytest
import torch

from dcrfae import trees
from dcrfae.trees import matrix_tree
from tests import oracles
from tests.trees import contract


@pytest.mark.parametrize("case", contract.CASES)
def test_the_portable_elimination_agrees_with_enumeration(case):
    lengths = [1, 6, 2, 5, 3, 4] * 10
    scores = contract.scores_of(case, lengths)
    heads = trees.argmax(scores, lengths, projective=False)
    results = matrix_tree.sums(scores, torch.tensor(lengths), True)
    contract.check(scores, lengths, heads, *results, projective=False)


def test_the_portable_elimination_gives_nan_for_nan_and_plus_infinity():
    contract.check_undefined(lambda s, lengths: matrix_tree.sums(s, torch.tensor(lengths), True))
    assert matrix_tree.sums(torch.zeros(0, 3, 3), torch.zeros(0).long(), True)[0].shape == (0,)


def test_a_heavy_cycle_does_not_cancel_the_determinant():
    scores = torch.zeros(1, 4, 4)
    scores[0, 2, 3] = scores[0, 3, 2] = 100
    assert trees.log_partition(scores, [3], projective=False).item() == pytest.approx(101.7918)


@pytest.mark.parametrize("extreme", [False, True])
def test_200_words_with_scores_of_plus_and_minus_100(extreme):
    uniform = torch.rand(1, 201, 201, generator=torch.Generator().manual_seed(0)).double()
    scores = ((uniform > 0.995).double() if extreme else uniform) * 200 - 100
    log_z, marginals = matrix_tree.sums(scores, torch.tensor([200]), True)
    torch.testing.assert_close(trees.log_partition(scores, [200], projective=False), log_z)
    torch.testing.assert_close(trees.marginals(scores, [200], projective=False), marginals)
    torch.testing.assert_close(marginals[0, :, 1:].sum(0), torch.ones(200).double())
    assert marginals[0, 0].sum().item() == pytest.approx(1)
    step = 1e-5 * contract.normal(1, 201, 201).double()
    ends = trees.log_partition(
        torch.cat([scores + step, scores - step]), [200] * 2, projective=False
    )
    assert (ends[0] - ends[1]).item() / 2 == pytest.approx(
        (marginals * step).sum().item(), rel=1e-4
    )


def test_moderate_scores_give_the_determinant_of_koo_et_al():
    scores = contract.normal(1, 41, 41).double()
    weights = scores[0, 1:, 1:].exp().fill_diagonal_(0)
    laplacian = weights.sum(0).diag() - weights
    laplacian[0] = scores[0, 0, 1:].exp()
    torch.testing.assert_close(
        trees.log_partition(scores, [40], projective=False)[0], laplacian.logdet()
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_best_tree_of_a_long_sentence_is_that_of_networkx(seed):
    scores = contract.normal(1, 31, 31, seed=seed).double()
    scores[0, 0] += 2 * seed
    graph = networkx.DiGraph()
    graph.add_weighted_edges_from(
        (h, c, scores[0, h, c].item() + (1000 if h else 100))
        for h in range(31)
        for c in range(1, 31)
        if h != c
    )
    heads = trees.argmax(scores, [30], projective=False)[0, 1:].tolist()
    assert oracles.is_tree(heads)
    expected = networkx.maximum_spanning_arborescence(graph).edges
    assert {(head, child) for child, head in enumerate(heads, 1)} == set(expected)
