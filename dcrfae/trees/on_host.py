"""The CPU's kernels, for scores on a GPU that cannot run Triton's. Each call waits for a copy."""

from torch import Tensor

from dcrfae.trees.backends import numba


def argmax(scores: Tensor, lengths: Tensor) -> Tensor:
    return numba.argmax(scores.cpu(), lengths).to(scores.device)


def sums(scores: Tensor, lengths: Tensor, with_arcs: bool) -> tuple[Tensor, Tensor]:
    log_z, marginals = numba.sums(scores.cpu(), lengths, with_arcs)
    return log_z.to(scores.device), marginals.to(scores.device)
