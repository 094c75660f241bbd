"""A pretrained encoder's vector for each word in its sentence.

Saved taggers depend on these numbers: they must not change.
"""

import torch
from torch import Tensor

from dcrfae.core.progress import Progress
from dcrfae.trees.devices import device_for_networks
from dcrfae.word_classes.pretrained import Pretrained, load_encoder
from dcrfae.word_classes.text import Text

_LAYERS = 6  # of the encoder, from the bottom
_WINDOW = 60  # words; a longer sentence is cut, since an encoder takes only so many pieces
_BATCH = 24


def encoder_named(name: str, device: str) -> Pretrained:
    return load_encoder(name, _LAYERS, device_for_networks(device), "tags.encoder")


def encode(text: Text, encoder: Pretrained) -> Tensor:
    """Return the mean over each word's pieces, as `[words, size]` on the host."""
    windows = [
        range(first, min(first + _WINDOW, span.stop))
        for span in text.spans()
        for first in range(span.start, span.stop, _WINDOW)
    ]
    windows.sort(key=lambda window: sum(map(len, text.forms[window])))
    nobody = len(text.classes)  # the row of the pieces of punctuation
    sums, counts = torch.zeros(nobody + 1, encoder.width), torch.zeros(nobody + 1)
    for start in Progress(range(0, len(windows), _BATCH), "encoding", delay=2, disable=None):
        batch = [_with_marks(text, window) for window in windows[start : start + _BATCH]]
        places, vectors = encoder.pieces([forms for forms, _ in batch])
        owners = torch.tensor([batch[row][1].get(word, nobody) for row, word in places]).long()
        sums.index_add_(0, owners, vectors)
        counts += owners.bincount(minlength=nobody + 1)
    return (sums / counts.clamp(min=1)[:, None])[:-1]


def _with_marks(text: Text, window: range) -> tuple[list[str], dict[int, int]]:
    """Return a text's forms with its marks, and the index in the text of each that is a word."""
    forms, words = list[str](), {}
    for word in window:
        words[len(forms)] = word
        forms += filter(None, (text.forms[word], text.beside[word, 1]))
    return forms, words
