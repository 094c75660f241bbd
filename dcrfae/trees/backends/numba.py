"""The tuned CPU back end: compiled vector kernels, on as many threads as PyTorch is set to use."""

from functools import partial

from torch import Tensor

from dcrfae.trees.cpu import eisner, inside_outside, launch, log_inside_outside

ONLY_DEVICE = "cpu"


def argmax(scores: Tensor, lengths: Tensor, valence: bool = False) -> Tensor:
    return launch.best_trees(eisner, scores, lengths, valence)


def sums(
    scores: Tensor, lengths: Tensor, with_arcs: bool, valence: bool = False
) -> tuple[Tensor, Tensor]:
    in_log_space = partial(launch.sums, log_inside_outside)
    return launch.sums_with_fallback(
        inside_outside, in_log_space, scores, lengths, with_arcs, valence
    )
