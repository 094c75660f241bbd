"""The E-step and the M-step's loss: eqs. 18-20 of Jiang, Cai and Tu (2020).

With x the sentence and x̃ its corruption, scores are `[batch, head, child]`:

    joint       φ′(x̃, ·) = φ(x̃, ·) + log θ, plus the prior's bonus
    noisy       φ(x̃, ·)
    difference  d = φ(x, ·) − φ(x̃, ·), or None where μ|d| is 0

The paper's algorithm (eqs. 16-20) rewards μ|d(y)|, and its eq. 15 penalises it. `reward` is μ for
the first and −μ for the second.
"""

import math
from collections.abc import Callable

import torch
from torch import Tensor

from dcrfae.models.batch import tree_score


def e_step(
    joint: Tensor, difference: Tensor | None, reward: float, decode: Callable[[Tensor], Tensor]
) -> Tensor:
    """The tree y that maximises φ′(x̃, y) + reward·|d(y)|.

    A reward is the larger of two linear scores, so two decodes are exact. A penalty is the
    smaller: a decode is then exact if its d has the sign that it assumed, and the plain decode
    stands by for when neither has.
    """
    if difference is None:
        return decode(joint)
    slopes = (reward, -reward) if reward > 0 else (0, reward, -reward)
    candidates = torch.stack([decode(joint + slope * difference) for slope in slopes])  # eqs. 18-19
    values = [tree_score(joint, y) + reward * tree_score(difference, y).abs() for y in candidates]
    best = torch.stack(values).argmax(0)
    return candidates[best, torch.arange(len(best), device=best.device)]


def marginalized(weight: Tensor, p: float) -> Tensor:
    """log E exp(m·w) = log(p + (1 − p)·exp w), for a mask m that is 0 with probability p.

    Each arc has masks of its own, so with these weights Z is the mean of Z(x̃). By Jensen's
    inequality its logarithm bounds the mean of log Z(x̃) from above.
    """
    return torch.logaddexp(weight + math.log1p(-p), weight.new_full((), math.log(p)))


def m_step_loss(
    log_z: Tensor, noisy: Tensor, difference: Tensor | None, reward: float, tree: Tensor
) -> Tensor:
    """Eq. 20's terms in w, a sentence: log Z(x̃) − φ(x̃, y) − reward·|d(y)|."""
    loss = log_z - tree_score(noisy, tree)
    return loss if difference is None else loss - reward * tree_score(difference, tree).abs()
