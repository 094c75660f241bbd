"""What a tagged text shows of its language's word order, with no trees."""

import numpy as np

from dcrfae.core.arrays import Flags, offsets_of
from dcrfae.word_classes.text import Inventory, Text

_PSEUDOCOUNT = 5  # added to the counts, which shrinks a rare class's side towards 0
_SHARPNESS = 5  # a share of 0.3 more nouns before verbs than after them counts as 0.9


def sides(text: Text, classes: int) -> list[float]:
    """Rate each class from −1, if it ends sentences and never starts one, to 1 for the reverse.

    A preposition cannot end a sentence, since its head comes after it.
    """
    longer = text.lengths > 1
    first, last = (
        np.bincount(text.classes[words[longer]], minlength=classes)
        for words in (text.offsets[:-1], text.offsets[1:] - 1)
    )
    return list(map(float, (first - last) / (first + last + _PSEUDOCOUNT)))


def orders(text: Text, inventory: Inventory) -> dict[str, float]:
    """Rate how far the language has each of `config.ORDERS`, from 0 to 1."""
    universal = np.array(inventory.universal)[text.classes]
    running = np.insert(universal, text.offsets, "")
    nouns, adjectives = running == "NOUN", running == "ADJ"
    first, last = (adjectives[:-1] & nouns[1:]).sum(), (nouns[:-1] & adjectives[1:]).sum()
    lead = float((first - last) / (first + last + _PSEUDOCOUNT))
    return {
        "verb_last": _verb_last(text, universal == "NOUN", universal == "VERB"),
        "adjective_first": max(lead, 0.0),
        "adjective_last": max(-lead, 0.0),
    }


def _verb_last(text: Text, is_noun: Flags, verbs: Flags) -> float:
    """It grows as more of a sentence's nouns stand before its verbs than after them."""
    nouns = offsets_of(is_noun)
    before = (nouns[:-1] - text.per_word(nouns[text.offsets[:-1]]))[verbs].sum()
    after = (text.per_word(nouns[text.offsets[1:]]) - nouns[1:])[verbs].sum()
    return float(np.tanh(_SHARPNESS * max(before - after, 0) / max(before + after, 1)))
