"""What a person can look at of a model."""

from typing import NamedTuple

SHOWN = 40  # the most classes, and features


class Summary(NamedTuple):
    """A part that the model lacks is empty."""

    heads: list[str]
    children: list[str]
    theta: list[list[float]]  # P(child | head), a row a head
    features: list[tuple[str, float]]  # the strongest, by name
