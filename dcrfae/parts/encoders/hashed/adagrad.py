"""The step on the encoder's weights."""

import numpy as np
import torch
from torch import Tensor

from dcrfae.core.arrays import Array
from dcrfae.core.compiling import kernel


class ProximalAdagrad:
    """Adagrad with L1 by soft thresholding.

    A weight that has had no gradient yet takes the largest rate, and so shrinks to 0, or to
    its `centre` if there is one.
    It is no `torch.optim.Optimizer`, since making one imports the compiler, which takes seconds.
    """

    epsilons = 0.001, 0.0  # beside the square root of G, and under it

    def __init__(self, weight: Tensor, lr: float, l1: float, centre: Tensor | None = None) -> None:
        self.weight, self.lr, self.l1, self.centre = weight, lr, l1, centre
        self.squares = torch.zeros_like(weight)

    def step(self, loss: Tensor) -> None:
        """Descend on the sum of `loss`."""
        self.follow(*torch.autograd.grad(loss.sum(), self.weight))

    def follow(self, gradient: Tensor) -> None:
        if self.centre is not None:
            self.weight.data -= self.centre
        if gradient.is_cpu:
            arrays = (t.numpy().reshape(-1) for t in (self.weight.data, self.squares, gradient))
            _descend(*arrays, float(self.lr), float(self.l1), *self.epsilons)
        else:
            self.descend(gradient)
        if self.centre is not None:
            self.weight.data += self.centre

    def descend(self, gradient: Tensor) -> None:
        weight = self.weight.data
        self.squares.addcmul_(gradient, gradient)  # G += g²
        outer, inner = self.epsilons
        squares = self.squares + inner if inner else self.squares
        rate = self.lr / (outer + squares.sqrt())  # η = lr / (0.001 + √G)
        weight.addcmul_(rate, gradient, value=-1)
        threshold = rate * self.l1
        weight -= weight.clamp(-threshold, threshold)  # w = soft_threshold(w − η·g, η·l1)


@kernel(nogil=True, error_model="numpy")
def _descend(
    weight: Array, squares: Array, gradient: Array, lr: float, l1: float, outer: float, inner: float
) -> None:
    """Do the work of `ProximalAdagrad.descend` in one pass."""
    for k in range(len(weight)):
        total = squares[k] = squares[k] + gradient[k] * gradient[k]
        rate = np.float32(lr) / (np.float32(outer) + np.sqrt(total + np.float32(inner)))
        moved, threshold = weight[k] - rate * gradient[k], rate * np.float32(l1)
        weight[k] = moved - min(max(moved, -threshold), threshold)
