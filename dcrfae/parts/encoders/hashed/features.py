"""The features of an arc, as integers computed from a batch."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from dcrfae.classes.text import ROOT
from dcrfae.core.errors import InputError
from dcrfae.parts.batch import Batch
from dcrfae.parts.encoders.hashed.rich_templates import RichTemplate

PLACES = ("left", "right", "before_left", "after_left", "before_right", "after_right")
SYMBOLS = ("<start>", "<end>", "<adjacent>")  # numbered after the classes
ABSENT = -1


class Features(nn.Module):
    """A feature's key is a number whose digits are its classes, its arc's shape and its template.

    The shape is the direction and the bin of distance. The root is position 0. A template that
    reads more than the classes at PLACES has a hash of what it reads in place of the classes.
    """

    bins: Tensor  # the bin of each distance, up to the first of the last bin
    digits: Tensor  # [templates, places]: what a place's class is multiplied by; 0 if it is unread

    def __init__(
        self, templates: Sequence[Sequence[str]], distance_bins: Sequence[int], classes: int
    ) -> None:
        super().__init__()
        self.templates, self.distance_bins, self.classes = templates, distance_bins, classes
        self.rich = {
            number: RichTemplate(template, classes)
            for number, template in enumerate(templates)
            if not set(template) <= set(PLACES)
        }
        self.width = len(templates) + sum(template.width - 1 for template in self.rich.values())
        self.unit, base = len(templates) * 2 * (len(distance_bins) + 1), classes + len(SYMBOLS)
        plain = [[] if number in self.rich else t for number, t in enumerate(templates)]
        if self.unit * base ** max(map(len, plain)) >= 1 << 63:
            raise InputError(f"model.templates joins too many tags for {classes} classes")
        digits = [[self.unit * base ** t.index(p) if p in t else 0 for p in PLACES] for t in plain]
        distances = torch.arange(max([0, *distance_bins]) + 2)
        self.register_buffer("bins", torch.bucketize(distances, torch.tensor(distance_bins)))
        self.register_buffer("digits", torch.tensor(digits))

    def forward(self, batch: Batch) -> Tensor:
        """The keys, as `[arcs, width]`; ABSENT where an arc has fewer features."""
        arcs, count = batch.arcs, len(self.templates)
        left, right = torch.minimum(arcs.head, arcs.child), torch.maximum(arcs.head, arcs.child)
        distance = self.bins[(right - left).clamp(max=len(self.bins) - 1)]
        direction = arcs.head > left
        keys = (2 * distance + direction)[:, None] * count + torch.arange(count, device=left.device)
        for place, values in enumerate(self._classes_around(batch.classes, arcs.row, left, right)):
            keys.addcmul_(values[:, None], self.digits[:, place])
        if not self.rich:
            return keys
        columns = list(keys.split(1, 1))
        for number, template in self.rich.items():
            shape = 2 * distance * template.has_distance + direction * template.has_direction
            hashes, is_present = template(batch)
            own = number + count * shape[:, None] + self.unit * hashes
            columns[number] = own if is_present is None else own.where(is_present, ABSENT)
        return torch.cat(columns, 1)

    def name(self, key: int, class_names: Sequence[str]) -> str:
        """Such as `left=DET right=NOUN, head on the right, distance 1`."""
        names = [*class_names, *SYMBOLS]
        key, number = divmod(key, len(self.templates))
        key, head_is_right = divmod(key, 2)
        key, bin = divmod(key, len(self.distance_bins) + 1)
        least = [0, *self.distance_bins][bin] + 1
        if bin == len(self.distance_bins):
            distance = f"distance {least}+"
        else:
            most = self.distance_bins[bin]
            distance = f"distance {least}" if most == least else f"distance {least}-{most}"
        side = f"head on the {'right' if head_is_right else 'left'}"
        if rich := self.rich.get(number):  # a hash cannot be read back
            parts = [f"a value of {' '.join(self.templates[number])}"]
            return ", ".join(parts + [side] * rich.has_direction + [distance] * rich.has_distance)
        values = []
        for place in self.templates[number]:
            key, value = divmod(key, len(names))
            values.append(f"{place}={names[value]}")
        return f"{' '.join(values) or 'any tags'}, {side}, {distance}"

    def _classes_around(
        self, classes: Tensor, row: Tensor, left: Tensor, right: Tensor
    ) -> list[Tensor]:
        """Each arc's class at each of PLACES."""
        start, end, adjacent = range(self.classes, self.classes + len(SYMBOLS))
        framed = nn.functional.pad(classes.masked_fill(classes == ROOT, end), (1, 1), value=end)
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
