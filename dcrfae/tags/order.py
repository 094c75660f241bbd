"""What a tagged text shows of its language's word order, with no trees."""

import numpy as np

from dcrfae.corpus.sentences import offsets_of
from dcrfae.tags.text import TagSet, Text

_DOUBT = 5  # sightings that point neither way
_SHARPNESS = 5  # a share of 0.3 more nouns before verbs than after them counts as 0.9


def sides(text: Text, classes: int) -> list[float]:
    """From −1 for a class that ends sentences and never starts one, to 1 for the reverse.

    A preposition cannot end a sentence, since its head comes after it.
    """
    longer = text.lengths > 1
    first, last = (
        np.bincount(text.classes[words[longer]], minlength=classes)
        for words in (text.offsets[:-1], text.offsets[1:] - 1)
    )
    return list(map(float, (first - last) / (first + last + _DOUBT)))


def head_final(text: Text, tagset: TagSet) -> float:
    """From 0 to 1, as more of a sentence's nouns stand before its verbs than after them."""
    universal = np.array(tagset.universal)[text.classes]
    nouns, verbs = offsets_of(universal == "NOUN"), universal == "VERB"
    before = (nouns[:-1] - text.per_word(nouns[text.offsets[:-1]]))[verbs].sum()
    after = (text.per_word(nouns[text.offsets[1:]]) - nouns[1:])[verbs].sum()
    return float(np.tanh(_SHARPNESS * max(before - after, 0) / max(before + after, 1)))
