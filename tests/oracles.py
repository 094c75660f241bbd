"""Brute-force counterparts of the tree algorithms."""

from functools import cache
from itertools import combinations, product

import torch


def is_tree(heads):
    """Whether `heads` (of words 1..n) has one root and no cycle."""
    heads = list(heads)
    for word in range(1, len(heads) + 1):
        for _ in heads:
            word = word and heads[word - 1]
        if word:
            return False
    return heads.count(0) == 1


def is_projective(heads):
    spans = [sorted((head, child)) for child, head in enumerate(heads, 1)]
    return not any(a < c < b < d or c < a < d < b for (a, b), (c, d) in combinations(spans, 2))


@cache
def all_trees(n, projective=True):
    """Every tree of n words with one root, as `[trees, n]`."""
    candidates = product(range(n + 1), repeat=n)
    return torch.tensor(
        [h for h in candidates if is_tree(h) and (not projective or is_projective(h))]
    )


def tree_scores(scores, n, trees=None):
    """The scores of `trees`, by default all, under one sentence's `[head, child]` matrix."""
    trees = all_trees(n) if trees is None else trees
    return scores.double()[trees, torch.arange(1, n + 1)].sum(-1)


def as_grids(trees, size):
    """Each tree's arcs, and its words' sides that have a child, as `[trees, head, child]`."""
    grids = torch.zeros(len(trees), size, size, dtype=torch.float64)
    for grid, heads in zip(grids, trees.tolist(), strict=True):
        for child, head in enumerate(heads, 1):
            grid[head, child] = 1
            if head:
                grid[head, head if child > head else 0] = 1
    return grids


def scores_with_valence(arcs, valence, n, trees=None):
    """As `tree_scores`, with each word's score for having a child on its left, and on its right."""
    trees = all_trees(n) if trees is None else trees
    total = tree_scores(arcs, n, trees)
    if valence is None:
        return total
    for word in range(1, n + 1):
        has_left, has_right = (
            (trees[:, : word - 1] == word).any(1),
            (trees[:, word:] == word).any(1),
        )
        total = total + has_left * valence[word, 0].double() + has_right * valence[word, 1].double()
    return total


def arc_marginals(scores, n, trees=None):
    result = torch.zeros(scores.shape, dtype=torch.float64)
    trees = all_trees(n) if trees is None else trees
    probabilities = tree_scores(scores, n, trees).softmax(0).nan_to_num()
    children = torch.arange(1, n + 1).expand_as(trees)
    return result.index_put_((trees, children), probabilities[:, None], accumulate=True)


@cache
def _all_grids(n, projective):
    return as_grids(all_trees(n, projective), n + 1).bool()


def tree_totals(scores, n, projective=True, allowed=None, valence=None):
    """The score of each of `all_trees`, from one sentence's tensors, with gradients."""
    scores = scores if allowed is None else scores.masked_fill(~allowed, -torch.inf)
    totals = tree_scores(scores, n, all_trees(n, projective))
    if valence is None:
        return totals
    return totals + valence[: n + 1].double().where(tree_sides(n), 0).sum((1, 2))


def tree_sides(n):
    """Whether each word of each projective tree has a child, as `[trees, n + 1, left or right]`."""
    grids = _all_grids(n, True)
    return torch.stack([grids[:, :, 0], grids.diagonal(dim1=1, dim2=2)], -1)
