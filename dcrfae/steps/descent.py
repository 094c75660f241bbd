"""The loop that trains every network, on other languages' treebanks and on the user's."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import torch
from torch import Tensor, nn

from dcrfae.core.errors import InputError
from dcrfae.core.progress import Progress
from dcrfae.core.tensors import Tensors


class Descent:
    """AdamW for a fixed number of steps.

    It can stop after any of them, and go on from its state.
    """

    def __init__(
        self,
        network: nn.Module,
        steps: int,
        lr: float,
        factors: Mapping[str, float] | None = None,
        weight_decay: float = 0,
        largest_gradient: float | None = None,
    ) -> None:
        """`factors` scale the learning rate of the layers that they name."""
        self.network, self.steps, self.largest_gradient = network, steps, largest_gradient
        self.done, layers = 0, defaultdict[str, list[Tensor]](list)
        for name, parameter in network.named_parameters():
            layers[name.partition(".")[0]].append(parameter)
        self.last = self.closing = steps  # it takes no step after the last; see `close_within`
        self.rates = [lr * (factors or {}).get(name, 1) for name in layers]
        groups = [{"params": parameters} for parameters in layers.values()]
        self.optimizer = torch.optim.AdamW(
            groups, betas=(0.9, 0.98), weight_decay=weight_decay, fused=True
        )

    @torch.enable_grad()
    def step(self, losses: Iterator[Tensor]) -> float:
        """Descend on the next of the losses, and return its value."""
        loss = next(losses)
        if not loss.isfinite():
            raise InputError("training diverged on the annotated sentences; lower lr")
        loss.backward()
        if self.largest_gradient:
            nn.utils.clip_grad_norm_(self.network.parameters(), self.largest_gradient)
        left = 1 - max(self.done - self.closing, 0) / max(self.last - self.closing, 1)
        for group, rate in zip(self.optimizer.param_groups, self.rates, strict=True):
            group["lr"] = rate * lr_factor(self.done, self.steps) * left
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.done += 1
        return loss.item()

    def close_within(self, steps: int) -> None:
        """End early. In the steps that are left, the learning rate falls to nothing."""
        self.closing, self.last = self.done, min(self.done + steps, self.last)

    def state(self) -> Tensors:
        """Return the optimiser's moments and the count of steps, on the host."""
        moments = self.optimizer.state_dict()["state"]
        tensors = {
            f"{n}/{key}": t.cpu().clone() for n, own in moments.items() for key, t in own.items()
        }
        return tensors | {"done": torch.tensor([self.done, self.closing, self.last])}

    def restore(self, tensors: Tensors) -> None:
        moments = defaultdict[int, Tensors](dict)
        for name, tensor in tensors.items():
            if name != "done":
                number, _, key = name.partition("/")
                moments[int(number)][key] = tensor
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": dict(moments)})
        self.done, self.closing, self.last = tensors["done"].tolist()


def lr_factor(step: int, steps: int) -> float:
    """The learning rate rises quickly, holds, and then falls to nothing."""
    return min((step + 1) / max(steps / 30, 5), 1, 1.5 * (1 - step / steps))


def pretrain(
    network: nn.Module, losses: Iterator[Tensor], steps: int, lr: float, title: str
) -> None:
    """Train a network from its random start, with a progress bar."""
    descent = Descent(network, steps, lr, weight_decay=0.05, largest_gradient=1)
    for _ in Progress(range(steps), title, disable=None):
        descent.step(losses)
