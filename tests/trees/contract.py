"""What every back end must do, checked against enumeration."""

import pytest
import torch

from tests import oracles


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
    "beyond exp": lambda s: s.double() * 1000,
    "shifted": lambda s: s - 3e4,
    "some forbidden": lambda s: s.masked_fill(normal(*s.shape, seed=1) > 0.3, -torch.inf),
    "all forbidden": lambda s: s - torch.inf,
}


def scores_of(case, lengths):
    return garbage_outside_the_arcs(CASES[case](normal(len(lengths), 8, 8)), lengths)


def check(scores, lengths, heads, log_z, marginals, projective=True):
    for b, n in enumerate(lengths):
        trees, tree = oracles.all_trees(n, projective), heads[b, 1 : n + 1]
        every = oracles.tree_scores(scores[b], n, trees)
        assert (trees == tree).all(1).any()
        assert heads[b, 0] == 0 and not heads[b, n + 1 :].any()
        assert float(oracles.tree_scores(scores[b], n, tree)) == pytest.approx(float(every.max()))
        assert float(log_z[b]) == pytest.approx(float(every.logsumexp(0)), rel=1e-6, abs=1e-5)
        expected = oracles.arc_marginals(scores[b], n, trees)
        torch.testing.assert_close(marginals[b].double(), expected, atol=2e-5, rtol=0)


def check_undefined(sums):
    """`sums(scores, lengths)` is NaN for each sentence with NaN or +inf, and only for those."""
    lengths = [3, 3, 3, 3, 3, 1, 3, 2]
    clean = garbage_outside_the_arcs(normal(8, 5, 5), lengths)
    scores = clean.clone()
    scores[0], scores[1], scores[4] = torch.nan, torch.inf, -torch.inf
    scores[2, 1, 3] = scores[4, 2, 1] = torch.nan
    scores[3, 3, 2] = scores[5, 0, 1] = torch.inf
    (log_z, marginals), (clean_log_z, clean_marginals) = sums(scores, lengths), sums(clean, lengths)
    assert log_z[:6].isnan().all() and torch.equal(log_z[6:], clean_log_z[6:])
    assert torch.equal(marginals[:6].isnan(), clean_marginals[:6] > 0)
    assert torch.equal(marginals[6:], clean_marginals[6:])
