"""Templates that read more than the paper's: words, affixes, FEATS, and what an arc spans."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from dcrfae.core.errors import InputError, unknown
from dcrfae.parts.batch import Batch
from dcrfae.parts.randomness import high_bits, scramble
from dcrfae.word_classes.attributes import ATTRIBUTE
from dcrfae.word_classes.text import UNSEEN

_STEPS = {"": 0, "before_": -1, "after_": 1}
_PLACES = {
    prefix + end: (end, step)
    for prefix, step in _STEPS.items()
    for end in ("left", "right", "head", "child")
}
_OTHERS = ("between", "punctuation", "any_direction", "any_distance")
_START, _END = -1, -2  # the values outside a sentence
_MOST_MARKS = 3  # more count as this many
_MOST_BETWEEN = 100  # classes
_BITS = 40


class RichTemplate:
    """Saved models depend on its hashes: they must not change."""

    def __init__(self, entries: Sequence[str], classes: int) -> None:
        for entry in entries:
            place, dot, attribute = entry.partition(".")
            if place not in _PLACES and entry not in _OTHERS:
                raise unknown("place in model.templates", place, [*_PLACES, *_OTHERS])
            if dot and not ATTRIBUTE.fullmatch(attribute):
                raise InputError(
                    f"model.templates: '{entry}' reads nothing; after the dot, write word, "
                    "prefix3, suffix2, feats or feats.Case"
                )
        if "between" in entries and classes - (UNSEEN + 1) > _MOST_BETWEEN:
            raise InputError(f"model.templates: 'between' suits at most {_MOST_BETWEEN} classes")
        self.entries, self.classes = entries, classes
        self.has_direction = "any_direction" not in entries
        self.has_distance = "any_distance" not in entries
        self.width = classes - UNSEEN if "between" in entries else 1

    def __call__(self, batch: Batch) -> tuple[Tensor, Tensor | None]:
        """Hash what each arc has, as `[arcs, width]`, and flag the features that are present.

        `between` gives a feature for each class that occurs between the arc's ends.
        """
        row, head, child = batch.arcs
        left, right = torch.minimum(head, child), torch.maximum(head, child)
        ends = {"left": left, "right": right, "head": head, "child": child}
        state = torch.zeros_like(row)
        for entry in self.entries:
            place, _, attribute = entry.partition(".")
            if place in _PLACES:
                end, step = _PLACES[place]
                values = batch.hashed(attribute) if attribute else batch.classes
                state = scramble(state + _at(batch, values, ends[end] + step) + 1)
            elif entry == "punctuation":
                marks = batch.marks_before[row, right] - batch.marks_before[row, left]
                state = scramble(state + marks.clamp(max=_MOST_MARKS) * (head > 0) + 1)
        if "between" not in self.entries:
            return high_bits(state, _BITS)[:, None], None
        so_far = nn.functional.one_hot(batch.classes, self.classes)[..., UNSEEN:].cumsum(1)
        is_present = so_far[row, right - 1] > so_far[row, left]
        each = torch.arange(self.width, device=row.device)
        return high_bits(scramble(state[:, None] + each + 1), _BITS), is_present


def _at(batch: Batch, values: Tensor, position: Tensor) -> Tensor:
    row = batch.arcs.row
    found = values[row, position.clamp(0, values.shape[1] - 1)]
    found = found.masked_fill(position > batch.device_lengths[row], _END)
    return found.masked_fill(position < 0, _START)
