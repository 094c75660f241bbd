"""What a parser makes of one sentence."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parse:
    """Each list has an entry for each word, punctuation included."""

    heads: list[int]  # 1-based, and 0 for the root
    relations: list[str]
    tags: list[str] | None  # those that the parser predicts or, if it does not, was given
    confidence: list[float | None]  # of each head; None for punctuation, which is attached by rule
