"""Entropy with its gradient, samples and the best five trees, beside torch-struct and SuPar."""

import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from benchmarks.commands import Rows
from benchmarks.inference import batch_of, seconds, supar, torch_struct
from dcrfae.trees import TreeDistribution

_SHAPES = {"200 × 10 words": [10] * 200, "16 × 40 words": [40] * 16}  # the peers need gigabytes
_SAMPLES, _BEST = 100, 5
_ENTROPY, _SAMPLE, _TOP = "entropy and its gradient", f"{_SAMPLES} samples", f"top {_BEST}"

# Each system gives its timed call, and what turns that call's result into our layout.
Timed = tuple[Callable[[], Any], Callable[[Any], Any]]


def _with_gradient(scores: Tensor, entropy_of: Callable[[Tensor], Tensor]) -> tuple[Tensor, Tensor]:
    leaf = scores.clone().requires_grad_()
    entropy = entropy_of(leaf)
    return entropy.detach(), torch.autograd.grad(entropy.sum(), leaf)[0]


def _ours(work: str, scores: Tensor, lengths: Tensor) -> Callable[[], Any]:
    trees = partial(TreeDistribution, lengths=lengths)
    return {
        _ENTROPY: lambda: _with_gradient(scores, lambda leaf: trees(leaf).entropy()),
        _SAMPLE: lambda: trees(scores).sample(_SAMPLES),
        _TOP: lambda: trees(scores).top_k(_BEST),
    }[work]


def _torch_struct(work: str, scores: Tensor, lengths: Tensor) -> Timed:
    from torch_struct import DependencyCRF

    folded = scores[:, 1:, 1:].diagonal_scatter(scores[:, 0, 1:], dim1=1, dim2=2)
    trees = partial(DependencyCRF, lengths=lengths, multiroot=False)
    as_grid, as_heads = (torch_struct(kind, scores, lengths)[1] for kind in ("marginals", "argmax"))
    if work == _ENTROPY:
        call = partial(_with_gradient, folded, lambda leaf: trees(leaf).entropy)
        return call, lambda found: (found[0], as_grid(found[1]))

    def several() -> Any:
        own = trees(folded.clone().requires_grad_())
        return own.sample((_SAMPLES,)) if work == _SAMPLE else own.topk(_BEST)

    return several, lambda found: torch.stack(list(map(as_heads, found)))


def _su_par(work: str, scores: Tensor, lengths: Tensor) -> Timed:
    turned, trees = scores.mT.contiguous(), partial(supar().DependencyCRF, lens=lengths)
    if work == _ENTROPY:
        call = partial(_with_gradient, turned, lambda leaf: trees(leaf).entropy)
        return call, lambda found: (found[0], found[1].mT)
    return lambda: trees(turned).topk(_BEST), lambda found: found.permute(2, 0, 1)


def _check(work: str, scores: Tensor, lengths: Tensor, ours: Any, theirs: Any) -> None:
    """Samples cannot be equal, so the mean score of each system's must be the expected one."""

    def totals(heads: Tensor) -> Tensor:
        return scores.gather(1, heads.transpose(0, 1))[:, :, 1:].sum(2)

    if work == _ENTROPY:
        torch.testing.assert_close(ours, theirs, atol=1e-3, rtol=0)
    elif work == _TOP:
        torch.testing.assert_close(totals(ours), totals(theirs), atol=1e-4, rtol=0)
    else:
        expected = (TreeDistribution(scores, lengths).marginals() * scores).sum((1, 2))
        for errors in (totals(heads) - expected[:, None] for heads in (ours, theirs)):
            assert errors.mean().abs() < 4 * errors.std() / errors.numel() ** 0.5


def against_peers(data: Path, device: str) -> Rows:
    """On the CPU. SuPar 1.1.4 fails to draw samples, with an AttributeError."""
    warnings.filterwarnings("ignore", module="torch.distributions|supar|torch_struct")
    yield ["work", "shape", "dcrfae (ms)", "fastest peer (ms)", "ratio"]
    for work in (_ENTROPY, _SAMPLE, _TOP):
        for shape, counts in _SHAPES.items():
            batch, timed = batch_of(counts, "cpu"), {}
            call = _ours(work, *batch)
            peers = {"torch-struct": _torch_struct} | (
                {} if work == _SAMPLE else {"SuPar": _su_par}
            )
            for name, peer in peers.items():
                theirs, convert = peer(work, *batch)
                _check(work, *batch, call(), convert(theirs()))
                timed[name] = seconds([theirs])
            ours, best = seconds([call]), min(timed, key=timed.__getitem__)
            times = f"{1e3 * ours:.2f}", f"{best} {1e3 * timed[best]:.0f}"
            yield [work, shape, *times, f"{timed[best] / ours:.0f}×"]
