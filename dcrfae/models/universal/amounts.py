"""What depends on how many words have a known head or relation. All was chosen on dev sets."""

from math import sqrt

BATCH = 250  # words
_HUNDRED_TREES = 1700  # words
_PASSES = 6  # the least, which only a large treebank comes down to


def steps(known: int, words: int) -> int:
    """`words` are all those of the annotated sentences."""
    return round(max(3 * sqrt(known), _PASSES * words / BATCH))


def share_of_lr(known: int) -> float:
    """A few trees should not move the network far."""
    return float(min((known / _HUNDRED_TREES) ** 0.3, 1.3))


def share_of_decoder(known: int) -> float:
    """The more the encoder has learned of the language, the less the decoder adds."""
    return 1 / (1 + 2 * known / _HUNDRED_TREES)


def calibration(known: int) -> list[float]:
    """The slope and shift that turn a posterior's log-odds into those of the arc being right."""
    return [1.0, 0.0]
