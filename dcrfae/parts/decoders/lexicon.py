"""Frequent words as symbols of their own, which a decoder has beside the classes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote, unquote

import numpy as np
import torch
from torch import Tensor, nn

from dcrfae.word_classes import attributes
from dcrfae.word_classes.text import Inventory, Text


@dataclass
class Entry:
    """A word, in lower case, where it has this class."""

    word: str  # quoted as in a URL, which is how saved models hold it
    of_class: int


def frequent_words(text: Text, least: int) -> list[Entry]:
    """Return the words that are seen at least so often, with each class that they have."""
    words = text.types()
    counts, pairs = Counter(words), set(zip(words, text.classes.tolist(), strict=True))
    kept = sorted((word, own) for word, own in pairs if counts[word] >= least)
    return [Entry(quote(word, errors="replace"), own) for word, own in kept]


class Lexicon(nn.Module):
    """An entry's symbol follows the classes. Any other word's symbol is its class."""

    hashes: Tensor  # [words], rising
    symbols: Tensor  # [words + 1, classes]; the last row is for all other words

    def __init__(self, entries: Sequence[Entry], classes: int) -> None:
        super().__init__()
        self.entries = entries
        words = np.array([unquote(entry.word) for entry in entries], dtype=object)
        hashes, rows = np.unique(attributes.hashed("word", words, words), return_inverse=True)
        symbols = torch.arange(classes).repeat(len(hashes) + 1, 1)
        for symbol, (row, entry) in enumerate(zip(rows.tolist(), entries, strict=True), classes):
            symbols[row, entry.of_class] = symbol
        self.register_buffer("hashes", torch.from_numpy(hashes))
        self.register_buffer("symbols", symbols)

    def forward(self, words: Tensor, classes: Tensor) -> Tensor:
        """All are `[batch, n + 1]`."""
        nearest = torch.searchsorted(self.hashes, words).clamp(max=len(self.hashes) - 1)
        return self.symbols[nearest.where(self.hashes[nearest] == words, -1), classes]

    def named(self, inventory: Inventory) -> Inventory:
        """Add a name for each symbol, such as `IN/of`."""
        names = [f"{inventory.names[e.of_class]}/{unquote(e.word)}" for e in self.entries]
        return replace(inventory, names=[*inventory.names, *names])
