"""The features of an arc, as integers computed from a batch's tags."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from dcrfae.errors import InputError, unknown
from dcrfae.models.batch import Batch
from dcrfae.tags.text import ROOT

PLACES = ("left", "right", "before_left", "after_left", "before_right", "after_right")
SYMBOLS = ("<start>", "<end>", "<adjacent>")  # numbered after the classes


class Features(nn.Module):
    """A feature's key is a number whose digits are its tags, its arc's shape and its template.

    The shape is the direction and the bin of distance. The root is position 0.
    """

    bins: Tensor  # the bin of each distance, up to the first of the last bin

    def __init__(
        self, templates: Sequence[Sequence[str]], distance_bins: Sequence[int], classes: int
    ) -> None:
        super().__init__()
        for place in {place for template in templates for place in template} - set(PLACES):
            raise unknown("place in model.templates", place, PLACES)
        self.templates, self.classes = templates, classes
        self.base = classes + len(SYMBOLS)
        self.shapes = 2 * (len(distance_bins) + 1)
        if self.base ** max(map(len, templates)) * self.shapes * len(templates) >= 1 << 63:
            raise InputError(f"model.templates joins too many tags for {classes} classes")
        distances = torch.arange(max([0, *distance_bins]) + 2)
        self.register_buffer("bins", torch.bucketize(distances, torch.tensor(distance_bins)))

    def __len__(self) -> int:
        return len(self.templates)

    def forward(self, batch: Batch, tags: Tensor) -> Tensor:
        """The keys, as `[arcs, templates]`. `tags` is the batch's own, or a corruption of them."""
        arcs = batch.arcs
        left, right = torch.minimum(arcs.head, arcs.child), torch.maximum(arcs.head, arcs.child)
        distance = right - left
        bins = self.bins.index_select(0, distance.clamp(max=len(self.bins) - 1))
        shape = (2 * bins + (arcs.head > arcs.child)) * len(self)
        values = self._tags_around(tags, arcs.row, left, right, distance == 1)
        keys = []
        for number, template in enumerate(self.templates):
            key, digit = shape + number, self.shapes * len(self)
            for place in template:
                key.add_(values[place], alpha=digit)
                digit *= self.base
            keys.append(key)
        return torch.stack(keys, dim=1)

    def _tags_around(
        self, tags: Tensor, row: Tensor, left: Tensor, right: Tensor, adjacent: Tensor
    ) -> dict[str, Tensor]:
        start, end, nothing_between = range(self.classes, self.base)
        framed = nn.functional.pad(tags.masked_fill(tags == ROOT, end), (1, 1), value=end)
        framed[:, 0], framed[:, 1] = start, ROOT
        flat, first = framed.view(-1), row * framed.shape[1]
        left, right = first + left, first + right
        before, at, after = flat, flat[1:], flat[2:]
        return {
            "left": at.index_select(0, left),
            "right": at.index_select(0, right),
            "before_left": before.index_select(0, left),
            "after_left": after.index_select(0, left).masked_fill_(adjacent, nothing_between),
            "before_right": before.index_select(0, right).masked_fill_(adjacent, nothing_between),
            "after_right": after.index_select(0, right),
        }
