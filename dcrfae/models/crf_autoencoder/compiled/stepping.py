"""The step of `optimizer.py` in one pass."""

import numpy as np

from dcrfae.compiling import kernel
from dcrfae.trees.cpu.lanes import Array


@kernel(nogil=True, error_model="numpy")
def step(weight: Array, squares: Array, gradient: Array, lr: float, l1: float) -> None:
    for k in range(len(weight)):
        total = squares[k] = squares[k] + gradient[k] * gradient[k]
        rate = np.float32(lr) / (np.float32(0.001) + np.sqrt(total))
        moved, threshold = weight[k] - rate * gradient[k], rate * np.float32(l1)
        weight[k] = moved - min(max(moved, -threshold), threshold)
