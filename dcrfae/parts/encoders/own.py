"""Makes an encoder of a user's `nn.Module`, which knows only one run and nothing of noise."""

import inspect
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import count
from typing import Any
from zlib import crc32

import torch
from torch import Tensor, nn

from dcrfae.core.errors import InputError
from dcrfae.core.generators import borrowed
from dcrfae.core.tensors import Tensors, prefixed, under
from dcrfae.parts import randomness
from dcrfae.parts.batch import Batch, Dropout
from dcrfae.parts.encoders.base import Encoder, Optimizer
from dcrfae.parts.randomness import seed_for
from dcrfae.word_classes.text import Inventory

_FROZEN = "<frozen>"  # no parameter can have this name


class OwnEncoder(Encoder):
    """A copy of the module for each run, whose start and dropout follow from the run's seed."""

    def __init__(
        self,
        kind: type[nn.Module],
        options: dict[str, Any],
        inventory: Inventory,
        seeds: Sequence[int],
        label: str = "module",
    ) -> None:
        """`label` starts the names of its tensors, and sets its random start apart."""
        super().__init__()
        try:
            inspect.signature(kind).bind(inventory, **options)
        except TypeError as error:
            raise InputError(
                f"cannot call {kind.__name__}(inventory, **{options}): {error}"
            ) from None
        self.seeds, self.label, self._make = seeds, label, partial(kind, inventory, **options)
        self.built_with = list(seeds)  # the seed from which each copy's first weights came
        self._as_built: dict[int, dict[str, int]] = {}
        self.copies = nn.ModuleList(map(self._built, seeds))

    def _built(self, seed: int) -> nn.Module:
        with borrowed(seed_for(seed, self.label), torch.device("cpu")):
            return self._make()

    def _frozen(self, run: int) -> dict[str, int]:
        """Find the frozen parameters that building the module again gives, with their checksums."""
        checksums = _checksums(self.copies[run])
        if checksums and run not in self._as_built:
            self._as_built[run] = _checksums(self._built(self.built_with[run]))
        return dict(sorted(checksums.items() & self._as_built.get(run, {}).items()))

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
        """Yield the run's module.

        During a step it is in training mode, and its draws are seeded.
        """
        is_step = batch.step is not None and torch.is_grad_enabled()
        with borrowed(seed_for(self.seeds[run], "step", *(batch.step or ())), batch.device):
            yield self.copies[run].train(is_step)

    def optimizer(self, lr: float, l1: float, centres: list[Tensors] | None = None) -> Optimizer:
        """Adam, with no L1."""
        return _Adam([p for p in self.parameters() if p.requires_grad], lr)

    def state(self, run: int) -> Tensors:
        """Frozen parameters are left out.

        The seed that builds them, and their checksums, stand in.
        """
        frozen, weights = self._frozen(run), self.copies[run].state_dict()
        tensors = {k: t.cpu().clone().contiguous() for k, t in weights.items() if k not in frozen}
        if frozen:
            tensors[_FROZEN] = torch.tensor([self.built_with[run], *frozen.values()])
        return prefixed(f"{self.label}/", tensors)

    def assign(self, run: int, tensors: Tensors) -> None:
        own, kind = under(f"{self.label}/", tensors), type(self.copies[run]).__name__
        if _FROZEN in own:
            seed, *saved = own.pop(_FROZEN).tolist()
            for module in (self.copies[run], None):  # only a random one must be built again
                module = self._built(seed) if module is None else module
                found = {k: n for k, n in sorted(_checksums(module).items()) if k not in own}
                if list(found.values()) == saved:
                    break
            else:
                raise InputError(
                    f"the frozen weights of {kind} are not those that it was trained with"
                )
            if module is not self.copies[run]:
                self.built_with[run] = seed
                self._as_built.pop(run, None)
            own |= {name: t for name, t in module.state_dict().items() if name in found}
        try:
            self.copies[run].load_state_dict(own)
        except RuntimeError as error:
            cause = " ".join(str(error).split())[:300]
            raise InputError(f"{kind} has changed since its weights were saved: {cause}") from None


def _checksums(module: nn.Module) -> dict[str, int]:
    """Hash each parameter that takes no gradient."""
    return {
        name: crc32(weights.detach().cpu().contiguous().view(-1).view(torch.uint8).numpy().data)
        for name, weights in module.named_parameters(remove_duplicate=False)
        if not weights.requires_grad
    }


def _drop(values: Tensor, dropout: Dropout, use: int) -> Tensor:
    """Drop values with no rescaling.

    Those that are not by sentence use the first sentence's key.
    """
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
