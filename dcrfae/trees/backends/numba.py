"""The tuned CPU back end: compiled vector kernels, on as many threads as PyTorch is set to use."""

from torch import Tensor

from dcrfae.trees import cells
from dcrfae.trees.cpu import eisner, inside_outside, launch, log_inside_outside

ONLY_DEVICE = "cpu"


def argmax(scores: Tensor, lengths: Tensor, valence: bool = False) -> Tensor:
    return launch.best_trees(eisner, scores, lengths, valence)


def sums(
    scores: Tensor, lengths: Tensor, with_arcs: bool, valence: bool = False
) -> tuple[Tensor, Tensor]:
    return launch.sums_with_fallback(
        inside_outside, _in_log_space, scores, lengths, with_arcs, valence
    )


def _in_log_space(
    scores: Tensor, lengths: Tensor, with_arcs: bool, valence: bool
) -> tuple[Tensor, Tensor]:
    """The faster kernel gives up on NaN and +inf too, so only here do they need looking for."""
    log_z, marginals = launch.sums(log_inside_outside, scores, lengths, with_arcs, valence)
    return cells.with_nan(log_z, marginals, cells.undefined(scores, lengths, valence))
