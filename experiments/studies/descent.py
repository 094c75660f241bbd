"""The optimiser of all that is learned from other languages."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn
from tqdm.auto import tqdm

from dcrfae.models.universal.fitting import pace


@torch.enable_grad()
def descend(
    network: nn.Module, losses: Iterator[Tensor], steps: int, lr: float, title: str
) -> None:
    optimizer = torch.optim.AdamW(
        network.parameters(), 0, (0.9, 0.98), weight_decay=0.05, fused=True
    )
    for step in tqdm(range(steps), title, disable=None):
        next(losses).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.param_groups[0]["lr"] = lr * pace(step, steps)
        optimizer.step()
        optimizer.zero_grad()
