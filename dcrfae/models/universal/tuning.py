"""Fits one run's network to the user's trees."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import torch

from dcrfae.classes.text import Text
from dcrfae.core.arrays import Ints
from dcrfae.core.errors import InputError
from dcrfae.models.universal.amounts import BATCH
from dcrfae.models.universal.fitting import Targets, buckets, loss, pace
from dcrfae.models.universal.model import Universal
from dcrfae.models.universal.network import Dropout
from dcrfae.parts.batch import Batch

_FASTER = {"spellings": 5, "relations": 3}  # these layers have the most that is new to learn


@torch.enable_grad()
def tune(
    model: Universal,
    run: int,
    text: Text,
    sentences: Ints,
    targets: Targets,
    steps: int,
    lr: float,
    p: float,
    seed: int,
) -> None:
    """The seed decides the order of the sentences, and the dropout at rate `p`."""
    network, on_host = model.networks[run], torch.Generator().manual_seed(seed)
    random = np.random.default_rng(int(torch.randint(2**62, (), generator=on_host)))
    is_cuda = model.device.type == "cuda"
    dropout = Dropout(p, torch.Generator(model.device).manual_seed(seed) if is_cuda else on_host)
    groups = [
        {"params": list(layer.parameters()), "full": lr * _FASTER.get(name, 1)}
        for name, layer in network.named_children()
    ]
    optimizer = torch.optim.Adam(groups, betas=(0.9, 0.98), fused=True)
    for step, chosen in enumerate(islice(_shuffled(sentences, text.lengths, random), steps)):
        batch = Batch.of(text, chosen[None], model.device)
        value = loss(network, model.states(batch, run, dropout), batch, targets, model.decoding)
        if not value.isfinite():
            raise InputError("training diverged on the annotated sentences; lower lr")
        (value / BATCH).backward()
        for group in optimizer.param_groups:
            group["lr"] = group["full"] * pace(step, steps)
        optimizer.step()
        optimizer.zero_grad()


def _shuffled(sentences: Ints, lengths: Ints, random: np.random.Generator) -> Iterator[Ints]:
    while True:
        yield from buckets(sentences, lengths, BATCH, random)
