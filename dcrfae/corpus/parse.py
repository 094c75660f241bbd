"""What a parser makes of one sentence."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parse:
    """Each list has an entry for each word, punctuation included."""

    heads: list[int]  # 1-based, and 0 for the root
    relations: list[str]
    tags: list[str] | None  # those that the parser was given
    confidence: list[float | None]  # each arc's posterior; None for punctuation, attached by rule


def relation(head: int, is_punctuation: bool) -> str:
    """All that a parser without labels can say of an arc."""
    if head == 0:
        return "root"
    return "punct" if is_punctuation else "dep"
