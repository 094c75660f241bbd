"""The features of an arc, as integers computed from a batch."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from dcrfae.core.errors import InputError
from dcrfae.parts.batch import Batch
from dcrfae.parts.encoders.hashed.rich_templates import RichTemplate
from dcrfae.word_classes.text import ROOT

PLACES = ("left", "right", "before_left", "after_left", "before_right", "after_right")
SYMBOLS = ("<start>", "<end>", "<adjacent>")  # numbered after the classes
ABSENT = -1
_SHARED = "shared"  # marks the templates that share weights with others of their length


class Features(nn.Module):
    """A feature's key is a number whose digits are its classes, its arc's shape and its template.

    The shape is the direction and the bin of distance. The root is position 0. A template that
    reads more than the classes at PLACES has a hash of what it reads in place of the classes.
    """

    numbers: Tensor  # [templates]: the last digit of each one's keys
    bins: Tensor  # the bin of each distance, up to the first of the last bin
    digits: Tensor  # [templates, places]: what a place's class is multiplied by; 0 if it is unread
    # The same in two parts, which take few operations to add up. The first goes by head − child,
    # cut off at the last bin; as an index, a negative one counts from the end.
    of_offsets: Tensor  # [offsets, templates]: the template, the shape and any <adjacent>
    of_ends: Tensor  # [left or right end, apart or adjacent, templates, 3 classes around the end]
    is_adjacent: Tensor  # [offsets], as 0 or 1

    def __init__(
        self, templates: Sequence[Sequence[str]], distance_bins: Sequence[int], classes: int
    ) -> None:
        super().__init__()
        self.register_buffer("numbers", torch.tensor(_numbers(templates)))
        templates = [[entry for entry in template if entry != _SHARED] for template in templates]
        self.templates, self.distance_bins, self.classes = templates, distance_bins, classes
        self.rich = {
            number: RichTemplate(template, classes)
            for number, template in enumerate(templates)
            if not set(template) <= set(PLACES)
        }
        self.width = len(templates) + sum(template.width - 1 for template in self.rich.values())
        self.unit, base = len(templates) * 2 * (len(distance_bins) + 1), classes + len(SYMBOLS)
        plain = [[] if number in self.rich else t for number, t in enumerate(templates)]
        self.key_limit = self.unit * base ** max(map(len, plain))  # for the plain templates
        if self.key_limit >= 1 << 63:
            raise InputError(f"model.templates joins too many tags for {classes} classes")
        digits = [[self.unit * base ** t.index(p) if p in t else 0 for p in PLACES] for t in plain]
        far = max([1, *distance_bins]) + 1
        bins = torch.bucketize(torch.arange(far + 1), torch.tensor(distance_bins))
        self.register_buffer("bins", bins)
        self.register_buffer("digits", torch.tensor(digits))

        offsets = torch.arange(-far, far + 1).roll(-far)
        shapes, is_adjacent = 2 * bins[offsets.abs()] + (offsets > 0), offsets.abs() == 1
        left, right, before_left, after_left, before_right, after_right = self.digits.T
        inner = is_adjacent[:, None] * (classes + 2) * (after_left + before_right)
        numbers = shapes[:, None] * len(templates) + self.numbers
        of_ends = [
            [(before_left, left, after_left), (before_left, left, 0 * after_left)],
            [(before_right, right, after_right), (0 * before_right, right, after_right)],
        ]
        stacked = [torch.stack([torch.stack(three, -1) for three in end]) for end in of_ends]
        self.register_buffer("of_offsets", numbers + inner)
        self.register_buffer("of_ends", torch.stack(stacked))
        self.register_buffer("is_adjacent", is_adjacent.long())

    def forward(self, batch: Batch) -> Tensor:
        """Return the keys as `[arcs, width]`, with ABSENT where an arc has fewer features."""
        (row, head, child), count, far = batch.arcs, len(self.templates), len(self.bins) - 1
        offset = (head - child).clamp_(-far, far)
        keys, is_adjacent = self.of_offsets[offset], self.is_adjacent[offset]
        ends = (self._around(batch.classes)[:, :, None, None, None] * self.of_ends).sum(-1)
        keys += ends[:, :, 0][row, torch.minimum(head, child), is_adjacent]
        keys += ends[:, :, 1][row, torch.maximum(head, child), is_adjacent]
        if not self.rich:
            return keys
        columns, distance, direction = list(keys.split(1, 1)), self.bins[offset.abs()], offset > 0
        for number, template in self.rich.items():
            shape = 2 * distance * template.has_distance + direction * template.has_direction
            hashes, is_present = template(batch)
            own = number + count * shape[:, None] + self.unit * hashes
            columns[number] = own if is_present is None else own.where(is_present, ABSENT)
        return torch.cat(columns, 1)

    def name(self, key: int, class_names: Sequence[str]) -> str:
        """Name a feature, as in `left=DET right=NOUN, head on the right, distance 1`."""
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
        is_shared = int((self.numbers == number).sum()) > 1
        for place in self.templates[number]:
            key, value = divmod(key, len(names))
            values.append(names[value] if is_shared else f"{place}={names[value]}")
        return f"{' '.join(values) or 'any tags'}, {side}, {distance}"

    def _around(self, classes: Tensor) -> Tensor:
        """Return the classes before, at and after each position, as `[batch, n + 1, 3]`."""
        start, end = self.classes, self.classes + 1
        framed = nn.functional.pad(classes.masked_fill(classes == ROOT, end), (1, 1), value=end)
        framed[:, 0].fill_(start)
        framed[:, 1].fill_(ROOT)
        return framed.unfold(1, 3, 1)


def _numbers(templates: Sequence[Sequence[str]]) -> list[int]:
    """Number the templates. Those that share weights take the number of the first of them."""
    firsts: dict[int, int] = {}
    for template in (template for template in templates if _SHARED in template):
        if not set(template) <= {*PLACES, _SHARED}:
            raise InputError(f"model.templates: a shared one reads only {', '.join(PLACES)}")
    return [
        firsts.setdefault(len(template), number) if _SHARED in template else number
        for number, template in enumerate(templates)
    ]
