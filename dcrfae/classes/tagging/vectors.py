"""A pretrained encoder's vector for each word in its sentence.

Saved taggers depend on these numbers: they must not change.
"""

import numpy as np
import torch
from torch import Tensor
from tqdm.auto import tqdm

from dcrfae.classes.pretrained import load_encoder
from dcrfae.classes.text import Text
from dcrfae.trees.devices import device_for_networks

_LAYERS = 6  # of the encoder, from the bottom
_WINDOW = 60  # words; a longer sentence is cut, since an encoder takes only so many pieces
_BATCH = 24


@torch.no_grad()
def encode(text: Text, name: str, device: str) -> Tensor:
    """`[words, size]`, on the host: the mean over each word's pieces."""
    tokenizer, encoder = load_encoder(name, _LAYERS, device_for_networks(device), "tags.encoder")
    windows = [
        range(first, min(first + _WINDOW, span.stop))
        for span in text.spans()
        for first in range(span.start, span.stop, _WINDOW)
    ]
    windows.sort(key=lambda window: sum(map(len, text.forms[window])))
    nobody = len(text.classes)  # the row of the pieces that are no word's
    sums, counts = torch.zeros(nobody + 1, encoder.config.hidden_size), torch.zeros(nobody + 1)
    for start in tqdm(range(0, len(windows), _BATCH), "encoding", delay=2, disable=None):
        batch = [_with_marks(text, window) for window in windows[start : start + _BATCH]]
        options = {"is_split_into_words": True, "padding": True, "truncation": True}
        pieces = tokenizer([forms for forms, _ in batch], return_tensors="pt", **options)
        owners = [
            nobody if place is None else words.get(place, nobody)
            for row, (_, words) in enumerate(batch)
            for place in pieces.word_ids(row)
        ]
        states = encoder(**pieces.to(encoder.device)).last_hidden_state
        sums.index_add_(0, torch.tensor(owners), states.flatten(0, 1).float().cpu())
        counts += torch.from_numpy(np.bincount(owners, minlength=nobody + 1))
    return (sums / counts.clamp(min=1)[:, None])[:-1]


def _with_marks(text: Text, window: range) -> tuple[list[str], dict[int, int]]:
    """Its forms, and for the places of those that are words, their places in the text."""
    forms, words = list[str](), {}
    for word in window:
        words[len(forms)] = word
        forms += filter(None, (text.forms[word], text.beside[word, 1]))
    return forms, words
