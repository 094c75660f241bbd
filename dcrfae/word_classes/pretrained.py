"""A frozen pretrained encoder, from the Hugging Face hub or from a folder."""

import hashlib
import importlib
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from dcrfae.core.errors import InputError, first_line, needs_extra
from dcrfae.core.generators import borrowed
from dcrfae.core.locks import ProcessLock

_MOST_PIECES = 512  # in one input, unless the encoder names a lower limit
_lock = ProcessLock()  # a tokenizer cannot serve two threads at once


def imported(name: str, purpose: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise needs_extra(purpose, "embedding") from error


def located(name: str) -> str:
    """Return a folder's absolute path, which holds in any directory, or else the hub's name."""
    path = Path(name).expanduser()
    return str(path.absolute()) if path.is_dir() else name


@dataclass(frozen=True, eq=False)
class Pretrained:
    tokenizer: Any
    network: Any
    unloaded: frozenset[str]  # weights that its files lack, and that therefore start at random

    @property
    def width(self) -> int:
        return int(self.network.config.hidden_size)

    @cached_property
    def checksum(self) -> str:
        """Hash the vocabulary and the weights in use, whatever their files and names.

        Saved models hold this, so it must not change.
        """
        parts = sorted(
            zlib.crc32(weights.detach().float().cpu().contiguous().numpy().data)
            for name, weights in self.network.named_parameters()
            if not name.startswith("pooler.") and not any(k.endswith(name) for k in self.unloaded)
        )
        content = json.dumps([self.tokenizer.get_vocab(), parts], sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()

    @torch.no_grad()
    def pieces(self, sentences: Sequence[list[str]]) -> tuple[list[tuple[int, int]], Tensor]:
        """Return each piece's sentence and word, and its vector on the host.

        A sentence with more pieces than the encoder takes is read in several parts.
        """
        positions = getattr(self.network.config, "max_position_embeddings", _MOST_PIECES + 2)
        most = min(self.tokenizer.model_max_length, positions - 2)  # RoBERTa's start at 2
        with _lock.held():
            inputs = self.tokenizer(
                list(sentences),
                is_split_into_words=True,
                padding=True,
                truncation=True,
                max_length=most,
                return_overflowing_tokens=True,
                return_tensors="pt",
            )
        owners = inputs.pop("overflow_to_sample_mapping").tolist()
        places = [(own, word) for row, own in enumerate(owners) for word in inputs.word_ids(row)]
        is_word = torch.tensor([word is not None for _, word in places])
        states = self.network(**inputs.to(self.network.device)).last_hidden_state
        vectors = states.flatten(0, 1).float().cpu()[is_word]
        return [place for place in places if place[1] is not None], vectors


def load_encoder(name: str, layers: int, device: torch.device, purpose: str) -> Pretrained:
    """Load at most so many of the encoder's lowest layers."""
    name = located(name)
    files = Path(name).iterdir() if Path(name).is_dir() else ()
    changed = max((file.stat().st_mtime_ns for file in files if file.is_file()), default=0)
    with _lock.held():
        return _load(name, layers, device, purpose, changed)


@lru_cache(maxsize=1)  # parsing asks for it again with each part of its input
def _load(name: str, layers: int, device: torch.device, purpose: str, changed: int) -> Pretrained:
    transformers = imported("transformers", purpose)
    transformers.logging.set_verbosity_error()  # it would list the layers that are left out
    transformers.logging.disable_progress_bar()
    safe = {"trust_remote_code": False}  # the name may come from a saved model
    if Path(name).is_absolute() and not Path(name).is_dir():
        raise InputError(f"tags.encoder={name}: no such folder")
    try:
        # Without the space, RoBERTa's kind would take each word for the inside of a longer one.
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, add_prefix_space=True, **safe)
        if not tokenizer.is_fast:
            raise ValueError("its tokenizer cannot tell which pieces belong to which word")
        shape = transformers.AutoConfig.from_pretrained(name, **safe)
        shape.num_hidden_layers = min(layers, shape.num_hidden_layers)
        with borrowed(0, torch.device("cpu")):
            network, report = transformers.AutoModel.from_pretrained(
                name, config=shape, output_loading_info=True, **safe
            )
    except Exception as error:  # each kind of file and of model fails in its own way
        raise InputError(f"tags.encoder={name}: {first_line(error)}") from error
    if tokenizer.pad_token is None:  # any piece can pad, since padding is masked
        tokenizer.pad_token = tokenizer.convert_ids_to_tokens(0)
    network = network.get_encoder() if shape.is_encoder_decoder else network
    return Pretrained(tokenizer, network.to(device), frozenset(report["missing_keys"]))
