"""Corruptions of the input, one module each. A module defines `CORRUPTION`."""

from collections.abc import Sequence

from torch import Tensor, nn

from dcrfae.models import randomness
from dcrfae.models.batch import Batch, send
from dcrfae.plugins import plugin
from dcrfae.tags.text import TagSet, Text


class Corruption(nn.Module):
    """Changes tags, masks features, or both. `keys` is one random key a sentence."""

    is_active = True
    changes_tags = False

    def __init__(self, rate: float, tagset: TagSet, text: Text) -> None:
        super().__init__()
        self.threshold = randomness.threshold(rate)

    def tags(self, tags: Tensor, keys: Tensor) -> Tensor:
        return tags

    def mask(self, batch: Batch, templates: int, keys: Tensor) -> Tensor | None:
        """Whether each of the `[arcs, templates]` features stays."""
        return None


class Noise(nn.ModuleDict):
    """A variant's corruptions, each with a random stream of its own."""

    def __init__(self, rates: dict[str, float], tagset: TagSet, text: Text) -> None:
        super().__init__()
        self.changes_tags = False
        for name, rate in rates.items():
            kind = plugin(__name__, name, "corruption").CORRUPTION
            if rate and (corruption := kind(rate, tagset, text)).is_active:
                self[name] = corruption
                self.changes_tags |= corruption.changes_tags

    def streams(self, seeds: Sequence[int], *labels: str | int) -> dict[str, Tensor]:
        return {name: randomness.stream(seeds, "noise", name, *labels) for name in self}

    def forward(
        self, batch: Batch, templates: int, streams: dict[str, Tensor]
    ) -> tuple[Tensor, Tensor | None]:
        """The corrupted tags, which are `batch.tags` itself if unchanged, and the mask."""
        tags, mask = batch.tags, None
        for name, stream in streams.items():
            corruption = self[name]
            assert isinstance(corruption, Corruption)
            keys = randomness.scramble(send(stream, tags.device)[batch.runs] + batch.sentences)
            tags = corruption.tags(tags, keys)
            if (more := corruption.mask(batch, templates, keys)) is not None:
                mask = more if mask is None else mask & more
        return tags, mask
