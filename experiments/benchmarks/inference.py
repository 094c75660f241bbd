"""Tree inference beside torch-struct, SuPar and ufal.chu_liu_edmonds, in one process."""

import importlib
import importlib.util
import sys
import types
import warnings
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np
import torch
from torch import Tensor

from dcrfae import read, trees
from dcrfae.corpus.universal_tags import UniversalMap

Call = Callable[[], Tensor]
Batches = list[tuple[Tensor, Tensor]]

_LONG = 5  # seconds


def batch_of(lengths: list[int], device: str) -> tuple[Tensor, Tensor]:
    size, generator = max(lengths) + 1, torch.Generator().manual_seed(0)
    scores = torch.randn(len(lengths), size, size, generator=generator)
    return scores.to(device), torch.tensor(lengths)


def shapes(data: Path, device: str) -> dict[str, Batches]:
    """The test set is sorted by length and cut into batches of 200, which favours the peers."""
    corpus = read(data / "ud2/english/test.conllu")
    real = np.sort(corpus.count(~UniversalMap.load(None).punctuation(corpus)))
    lengths = real[real > 0].tolist()
    return {
        "200 × 10 words": [batch_of([10] * 200, device)],
        "64 × 40 words": [batch_of([40] * 64, device)],
        "English test set": [
            batch_of(lengths[start : start + 200], device) for start in range(0, len(lengths), 200)
        ],
    }


def seconds(calls: list[Call], patience: float = 1) -> float:
    """The median time of all `calls`, each waited for, over 3 rounds or more if they are short."""
    wait = torch.cuda.synchronize if torch.cuda.is_initialized() else lambda: None
    calls[0]()
    times: list[float] = []
    while (len(times) < 3 and sum(times) < _LONG) or sum(times) < patience:
        wait()
        began = perf_counter()
        for call in calls:
            call()
            wait()
        times.append(perf_counter() - began)
    return median(times)


@cache
def supar() -> Any:
    """SuPar's tree distributions, without its packages' imports of whole toolkits."""
    found = importlib.util.find_spec("supar")
    if found is None or found.origin is None:
        sys.exit("The benchmark needs SuPar: pip install --no-deps supar==1.1.4")
    for name in ("supar", "supar.structs", "supar.utils"):
        sys.modules[name] = package = types.ModuleType(name)
        package.__path__ = [str(Path(found.origin).parents[1].joinpath(*name.split(".")))]
    return importlib.import_module("supar.structs.tree")


def torch_struct(work: str, scores: Tensor, lengths: Tensor) -> tuple[Call, Callable[..., Tensor]]:
    """The timed call, in the peer's own layout, and what turns its result into ours."""
    from torch_struct import DependencyCRF

    folded = scores[:, 1:, 1:].diagonal_scatter(scores[:, 0, 1:], dim1=1, dim2=2)

    def call() -> Any:
        leaf = folded.clone().requires_grad_()  # it fails on scores that need no gradient
        return getattr(DependencyCRF(leaf, lengths, multiroot=False), work)

    def unfold(arcs: Tensor) -> Tensor:
        result = torch.nn.functional.pad(arcs.detach(), (1, 0, 1, 0))
        result[:, 0] = result.diagonal(dim1=1, dim2=2).clone()
        result.diagonal(dim1=1, dim2=2).zero_()
        return result.argmax(1) if work == "argmax" else result

    return call, unfold


def _su_par(work: str, scores: Tensor, lengths: Tensor) -> tuple[Call, Any]:
    turned = scores.mT.contiguous()

    def call() -> Any:
        return getattr(supar().DependencyCRF(turned, lengths.to(scores.device)), work)

    return call, lambda result: result if work == "argmax" else result.detach().mT


def _ufal(work: str, scores: Tensor, lengths: Tensor) -> tuple[Call, Any]:
    """It allows several roots, which is less work, and is timed so.

    For the check, its root arcs cost so much that it takes only one.
    """
    from ufal.chu_liu_edmonds import chu_liu_edmonds

    turned = zip(scores.mT.double(), lengths, strict=True)
    each = [own[: n + 1, : n + 1].contiguous().numpy() for own, n in turned]

    def call() -> Any:
        return [chu_liu_edmonds(own) for own in each]

    def with_one_root(_: Any) -> Tensor:
        found = (chu_liu_edmonds(own - 1000 * (np.arange(len(own)) == 0))[0] for own in each)
        return torch.tensor([[0, *y[1:]] + [0] * (scores.shape[1] - len(y)) for y in found])

    return call, with_one_root


def _compare(work: str, projective: bool, batches: Batches) -> tuple[Any, ...]:
    """Our seconds, and the name and seconds of the fastest peer."""
    function, on_cpu = getattr(trees, work), batches[0][0].is_cpu
    backend = "numba" if on_cpu else "triton"
    ours = [partial(function, *b, projective=projective, backend=backend) for b in batches]
    peers: dict[str, Any] = {"torch-struct": torch_struct} if projective else {}
    if on_cpu and projective:
        peers["SuPar"] = _su_par
    elif on_cpu:  # SuPar takes over a hundred times as long
        peers["ufal.chu_liu_edmonds"] = _ufal
    timed = {}
    for name, peer in peers.items():
        calls = [peer(work, *batch) for batch in batches]
        for (scores, lengths), own, (call, convert) in zip(batches, ours, calls, strict=True):
            results = [own(), convert(call())]
            if work == "argmax":  # ties may break differently
                position = torch.arange(scores.shape[1])
                is_word = ((position > 0) & (position <= lengths[:, None])).to(scores.device)
                results = [(scores.gather(1, r[:, None])[:, 0] * is_word).sum(1) for r in results]
            torch.testing.assert_close(*results, atol=1e-4, rtol=1e-6)
        timed[name] = seconds([call for call, _ in calls])
    best = min(timed, key=timed.__getitem__)
    return seconds(list(ours)), best, timed[best]


def against_peers(data: Path, device: str) -> Iterator[list[str]]:
    warnings.filterwarnings("ignore", module="torch.distributions|supar|torch_struct")
    yield ["work", "shape", "dcrfae (ms)", "fastest peer (ms)", "ratio"]
    works = [("argmax", True), ("marginals", True), *[("argmax", False)] * (device == "cpu")]
    every = shapes(data, device)
    for work, projective in works:
        for shape, batches in every.items():
            ours, peer, theirs = _compare(work, projective, batches)
            name = work if projective else f"non-projective {work}"
            yield [
                name,
                shape,
                f"{1e3 * ours:.3f}",
                f"{peer} {1e3 * theirs:.1f}",
                f"{theirs / ours:.{int(theirs < 10 * ours)}f}×",
            ]


def by_length(data: Path, device: str) -> Iterator[list[str]]:
    lengths = [5, 10, 20, 40, 80, 160]
    yield ["µs a sentence, in batches of 256", *(f"{n} words" for n in lengths)]
    backend = "numba" if device == "cpu" else "triton"
    for projective in (True, False) if device == "cpu" else (True,):
        for work in ("argmax", "marginals"):
            function = partial(getattr(trees, work), projective=projective, backend=backend)
            times = (
                seconds([partial(function, *batch_of([n] * 256, device))], 0.2) for n in lengths
            )
            name = work if projective else f"non-projective {work}"
            yield [name, *(f"{1e6 * time / 256:,.2f}" for time in times)]
