import pytest
import torch

from dcrfae.parts.tree_counts import ExpectedTree
from dcrfae.trees import valence
from tests.oracles import all_trees, as_grids


@pytest.mark.parametrize("scale", [1, 30, 1000])  # the last needs log space
def test_against_enumeration(scale):
    lengths = torch.tensor([1, 2, 3, 4, 5, 5, 4, 5, 3, 5, 1])
    random = torch.Generator().manual_seed(scale)
    scores = scale * torch.randn(len(lengths), 6, 6, dtype=torch.float64, generator=random)
    for row, n in zip(scores, lengths, strict=True):
        row[n + 1 :] = row[:, n + 1 :] = torch.nan
    heads, (log_z, marginals) = valence.argmax(scores, lengths), valence.sums(scores, lengths, True)
    for b, n in enumerate(lengths.tolist()):
        grids = as_grids(all_trees(n), 6)
        totals = (grids * scores[b].nan_to_num()).sum((1, 2))
        assert heads[b, 1 : n + 1].tolist() == all_trees(n)[totals.argmax()].tolist()
        torch.testing.assert_close(log_z[b], totals.logsumexp(0))
        torch.testing.assert_close(marginals[b], (totals.softmax(0)[:, None, None] * grids).sum(0))


def test_sides_follow_from_a_tree():
    grids = as_grids(all_trees(4), 5)
    tree = ExpectedTree(valence.with_sides(grids, None))
    torch.testing.assert_close(tree.has_children, valence.sides(grids))


@pytest.mark.parametrize("value", [torch.nan, torch.inf])
def test_nan_and_plus_infinity_give_nan(value):
    scores = torch.zeros(5, 4, 4)
    scores[0] = scores[1, 1, 2] = scores[2, 2, 0] = scores[3, 2, 2] = value
    scores[4, 1, 0] = scores[4, 3, 3] = value  # sides that can have no child
    log_z, marginals = valence.sums(scores, torch.tensor([3] * 5), True)
    assert log_z[:4].isnan().all() and marginals[:4, 0, 1:].isnan().all()
    assert log_z[4].exp().round() == 7 and marginals[4].isfinite().all()


def test_a_sentence_too_long_for_plain_weights_agrees_with_a_shorter_one():
    """Word 301 can only hang from word 300, at no cost."""
    scores = torch.randn(1, 302, 302, generator=torch.Generator().manual_seed(0)).double()
    scores[0, :, 301] = scores[0, 301] = -torch.inf
    scores[0, 300, 301] = scores[0, 300, 300] = 0
    short, long = (valence.sums(scores, torch.tensor([n]), True) for n in (300, 301))
    short[1][0, 300, 300:] = 1
    torch.testing.assert_close(long, short)
