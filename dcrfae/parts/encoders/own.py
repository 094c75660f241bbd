"""Makes an encoder of a user's `nn.Module`, which knows only one run and nothing of noise."""

import inspect
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from typing import Any

import torch
from torch import Tensor, nn

from dcrfae.classes.text import Inventory
from dcrfae.core.errors import InputError
from dcrfae.core.generators import borrowed
from dcrfae.parts import randomness
from dcrfae.parts.batch import Batch, Dropout
from dcrfae.parts.encoders.base import Encoder, Optimizer, Tensors
from dcrfae.parts.randomness import seed_for

PREFIX = "module/"  # starts the names of its tensors


class OwnEncoder(Encoder):
    """A copy of the module for each run, whose start and dropout follow from the run's seed."""

    def __init__(
        self,
        kind: type[nn.Module],
        options: dict[str, Any],
        inventory: Inventory,
        seeds: Sequence[int],
    ) -> None:
        super().__init__()
        try:
            inspect.signature(kind).bind(inventory, **options)
        except TypeError as error:
            raise InputError(
                f"cannot call {kind.__name__}(inventory, **{options}): {error}"
            ) from None
        self.seeds, self.copies = seeds, nn.ModuleList()
        for seed in seeds:
            with borrowed(seed_for(seed, "module"), torch.device("cpu")):
                self.copies.append(kind(inventory, **options))

    def forward(self, batch: Batch) -> Tensor:
        parts = []
        for run in range(len(batch.chosen)):
            scores = self.of_run(batch.of_run(run), run)
            padding = batch.grid[1] - scores.shape[1]
            parts.append(nn.functional.pad(scores, (0, padding, 0, padding)))
        return torch.cat(parts)

    def of_run(self, batch: Batch, run: int) -> Tensor:
        """Its features are the outputs of its embeddings or, if it has none, its scores."""
        with self.running(batch, run) as module, ExitStack() as hooks:
            if dropout := batch.dropout:
                uses = count()
                embeddings = [m for m in module.modules() if isinstance(m, nn.Embedding)]
                for layer in embeddings or [module]:
                    hooks.enter_context(
                        layer.register_forward_hook(lambda _, __, x: _drop(x, dropout, next(uses)))
                    )
            return batch.checked_scores(module(batch), module)

    @contextmanager
    def running(self, batch: Batch, run: int) -> Iterator[Any]:
        """The run's module: in training mode, and with seeded draws, during a step."""
        is_step = batch.step is not None and torch.is_grad_enabled()
        with borrowed(seed_for(self.seeds[run], "step", *(batch.step or ())), batch.device):
            yield self.copies[run].train(is_step)

    def optimizer(self, lr: float, l1: float, centres: list[Tensors] | None = None) -> Optimizer:
        """Adam, with no L1."""
        return _Adam([p for p in self.parameters() if p.requires_grad], lr)

    def state(self, run: int) -> Tensors:
        tensors = self.copies[run].state_dict()
        return {PREFIX + name: t.cpu().clone().contiguous() for name, t in tensors.items()}

    def assign(self, run: int, tensors: Tensors) -> None:
        own = {k.removeprefix(PREFIX): v for k, v in tensors.items() if k.startswith(PREFIX)}
        try:
            self.copies[run].load_state_dict(own)
        except RuntimeError as error:
            cause = " ".join(str(error).split())[:300]
            kind = type(self.copies[run]).__name__
            raise InputError(f"{kind} has changed since its weights were saved: {cause}") from None


def _drop(values: Tensor, dropout: Dropout, use: int) -> Tensor:
    """With no rescaling. Values that are not by sentence go by the first sentence's key."""
    keys = dropout.keys if len(values) == len(dropout.keys) else dropout.keys[:1]
    rows = values.reshape(len(keys), -1)
    counters = torch.arange(-(-rows.shape[1] // 4), device=keys.device) + (use << 32)
    draws = randomness.draws(keys[:, None], counters, 4).flatten(1)[:, : rows.shape[1]]
    return values * (draws >= dropout.threshold).view(values.shape)


class _Adam:
    def __init__(self, parameters: list[nn.Parameter], lr: float) -> None:
        self.adam = torch.optim.Adam(parameters, lr) if parameters else None

    def step(self, loss: Tensor) -> None:
        if self.adam:
            loss.sum().backward()
            self.adam.step()
            self.adam.zero_grad()
