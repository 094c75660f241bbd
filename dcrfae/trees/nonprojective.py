"""Inference over trees whose arcs may cross. It has the functions of a back end."""

import torch
from torch import Tensor

from dcrfae.trees import matrix_tree
from dcrfae.trees.cpu import chu_liu_edmonds, launch
from dcrfae.trees.cpu import matrix_tree as compiled


def argmax(scores: Tensor, lengths: Tensor) -> Tensor:
    """Find the best tree on the host, whatever the device."""
    if scores.is_meta:
        return scores.new_empty(scores.shape[:2], dtype=torch.int64)
    return launch.best_trees(chu_liu_edmonds, scores.cpu(), lengths).to(scores.device)


def sums(scores: Tensor, lengths: Tensor, with_arcs: bool) -> tuple[Tensor, Tensor]:
    if scores.is_cpu:
        return launch.sums_with_fallback(compiled, matrix_tree.sums, scores, lengths, with_arcs)
    return matrix_tree.sums(scores, lengths, with_arcs)
