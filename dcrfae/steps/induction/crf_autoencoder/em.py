"""Eqs. 16-20 of Jiang, Cai and Tu (2020), and the update of θ, in the paper's symbols.

x, x̃, x̂     a sentence, its corruption, and the output that is generated
phi         φ(x̃, ·), the encoder's scores of the corrupted sentence
phi_prime   φ′(x̃, ·, x̂) = φ(x̃, ·) + log θ, here with the prior's bonus
d           φ(x, ·) − φ(x̃, ·); None where μ|d| is 0
sign        +1 where μ|d| is a reward, as eqs. 16-20 have it; −1 for the penalty of eq. 15
"""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor

from dcrfae.parts.decoders.decoder import Decoder, Output
from dcrfae.parts.decoders.own import OwnDecoder
from dcrfae.parts.decoding import Scores
from dcrfae.parts.tree_counts import OneTree, Tree


def e_step(
    phi_prime: Scores, d: Tensor | None, mu: float, sign: int, argmax: Callable[[Scores], OneTree]
) -> OneTree:
    """Eq. 16 is least, among distributions q on one tree, at the y* of eq. 17:

    y* = argmax_y φ′(x̃, y, x̂) + sign · μ|d(y)|
    """
    if d is None:
        return argmax(phi_prime)
    mu_d = mu * d
    y1 = argmax(phi_prime.with_arcs(phi_prime.arcs + mu_d))  # eq. 18
    y2 = argmax(phi_prime.with_arcs(phi_prime.arcs - mu_d))  # eq. 19
    # A reward is the larger of two linear scores, so one of these is y*. A penalty is the smaller:
    # a tree is then y* if its d has the sign that it assumed, and the plain one stands by.
    ys = [y1, y2] if sign > 0 else [argmax(phi_prime), y2, y1]
    phi_primes, ds = (torch.stack([y.score(own) for y in ys]) for own in (phi_prime, Scores(d)))
    best = (phi_primes + sign * mu * ds.abs()).argmax(0)  # eq. 17
    heads = torch.stack([y.heads for y in ys])
    return OneTree(y1.batch, heads.gather(0, best[None, :, None].expand_as(heads[:1]))[0])


def loss_in_w(
    log_z: Tensor, phi: Tensor, d: Tensor | None, mu: float, sign: int, y: Tree
) -> Tensor:
    """Eq. 20's terms in w, a sentence. The optimiser's step takes care of λΩ(w)."""
    loss = log_z - y.score(Scores(phi))  # −log P_w(y* | x̃)
    if d is None:
        return loss
    return loss - sign * mu * y.score(Scores(d)).abs()


def update_theta(decoder: Decoder | OwnDecoder, examples: Iterable[tuple[Output, Tree]]) -> None:
    """Eq. 20's terms in θ, for each x̂ and its y*, are least at the relative frequencies:

    θ(c | h) = (count(h, c) + ε) / Σ_c′ (count(h, c′) + ε)

    A user's decoder has no such closed form, and descends on the same terms.
    """
    decoder.fit(examples)
