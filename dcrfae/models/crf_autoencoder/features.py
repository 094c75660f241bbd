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
    digits: Tensor  # [templates, places]: what a place's tag is multiplied by; 0 if it is not read

    def __init__(
        self, templates: Sequence[Sequence[str]], distance_bins: Sequence[int], classes: int
    ) -> None:
        super().__init__()
        for place in {place for template in templates for place in template} - set(PLACES):
            raise unknown("place in model.templates", place, PLACES)
        self.templates, self.distance_bins = templates, distance_bins
        self.classes, base = classes, classes + len(SYMBOLS)
        unit = len(templates) * 2 * (len(distance_bins) + 1)
        if unit * base ** max(map(len, templates)) >= 1 << 63:
            raise InputError(f"model.templates joins too many tags for {classes} classes")
        digits = [[unit * base ** t.index(p) if p in t else 0 for p in PLACES] for t in templates]
        distances = torch.arange(max([0, *distance_bins]) + 2)
        self.register_buffer("bins", torch.bucketize(distances, torch.tensor(distance_bins)))
        self.register_buffer("digits", torch.tensor(digits))

    def __len__(self) -> int:
        return len(self.digits)

    def forward(self, batch: Batch, tags: Tensor) -> Tensor:
        """The keys, as `[arcs, templates]`. `tags` is the batch's own, or a corruption of them."""
        arcs = batch.arcs
        left, right = torch.minimum(arcs.head, arcs.child), torch.maximum(arcs.head, arcs.child)
        shape = 2 * self.bins[(right - left).clamp(max=len(self.bins) - 1)] + (arcs.head > left)
        keys = shape[:, None] * len(self) + torch.arange(len(self), device=tags.device)
        for place, values in enumerate(self._tags_around(tags, arcs.row, left, right)):
            keys.addcmul_(values[:, None], self.digits[:, place])
        return keys

    def name(self, key: int, class_names: Sequence[str]) -> str:
        """Such as `left=DET right=NOUN, head on the right, distance 1`."""
        names = [*class_names, *SYMBOLS]
        key, template = divmod(key, len(self))
        key, head_is_right = divmod(key, 2)
        key, bin = divmod(key, len(self.distance_bins) + 1)
        tags = []
        for place in self.templates[template]:
            key, value = divmod(key, len(names))
            tags.append(f"{place}={names[value]}")
        least = [0, *self.distance_bins][bin] + 1
        most = self.distance_bins[bin] if bin < len(self.distance_bins) else None
        distance = (
            f"{least}+" if most is None else f"{least}" if most == least else f"{least}-{most}"
        )
        side = "right" if head_is_right else "left"
        return f"{' '.join(tags) or 'any tags'}, head on the {side}, distance {distance}"

    def _tags_around(self, tags: Tensor, row: Tensor, left: Tensor, right: Tensor) -> list[Tensor]:
        """Each arc's tag at each of PLACES."""
        start, end, adjacent = range(self.classes, self.classes + len(SYMBOLS))
        framed = nn.functional.pad(tags.masked_fill(tags == ROOT, end), (1, 1), value=end)
        framed[:, 0], framed[:, 1] = start, ROOT
        before, at, after = (framed.view(-1)[shift:] for shift in range(3))
        left, right = left + row * framed.shape[1], right + row * framed.shape[1]
        return [
            at[left],
            at[right],
            before[left],
            after[left].masked_fill_(right == left + 1, adjacent),
            before[right].masked_fill_(right == left + 1, adjacent),
            after[right],
        ]
