"""The step on the encoder's weights."""

import torch
from torch import Tensor

from dcrfae.models.crf_autoencoder.compiled import stepping


class ProximalAdagrad:
    """Adagrad with L1 by soft thresholding, as the authors' parser has it.

    A weight that has had no gradient yet takes the largest rate, and so shrinks to 0.
    It is no `torch.optim.Optimizer`, since making one imports the compiler, which takes seconds.
    """

    def __init__(self, weight: Tensor, lr: float, l1: float) -> None:
        self.weight, self.lr, self.l1 = weight, lr, l1
        self.squares = torch.zeros_like(weight)

    def step(self, loss: Tensor) -> None:
        """Descend on the sum of `loss`."""
        (gradient,) = torch.autograd.grad(loss.sum(), self.weight)
        if gradient.is_cpu:
            arrays = (t.view(-1).numpy() for t in (self.weight.data, self.squares, gradient))
            stepping.step(*arrays, float(self.lr), float(self.l1))
        else:
            self.descend(gradient)

    def descend(self, gradient: Tensor) -> None:
        weight = self.weight.data
        self.squares += gradient * gradient  # G += g²
        rate = self.lr / (0.001 + self.squares.sqrt())  # η = lr / (0.001 + √G)
        weight -= rate * gradient
        threshold = rate * self.l1
        weight -= weight.clamp(-threshold, threshold)  # w = soft_threshold(w − η·g, η·l1)
