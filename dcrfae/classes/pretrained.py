"""A pretrained encoder of the Hugging Face hub, which stays frozen."""

import importlib
from functools import lru_cache
from typing import Any

import torch

from dcrfae.core.errors import InputError, first_line, needs_extra


def imported(name: str, purpose: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise needs_extra(purpose, "embedding") from error


@lru_cache(maxsize=1)  # parsing asks for it again with each part of its input
def load_encoder(name: str, layers: int, device: torch.device, purpose: str) -> tuple[Any, Any]:
    """Its tokeniser, and at most so many of its lowest layers."""
    transformers = imported("transformers", purpose)
    transformers.logging.set_verbosity_error()  # it would list the layers that are left out
    safe = {"trust_remote_code": False}  # the name may come from a saved model
    try:
        # Without the space, RoBERTa's kind would take each word for the inside of a longer one.
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, add_prefix_space=True, **safe)
        layers = min(
            layers, transformers.AutoConfig.from_pretrained(name, **safe).num_hidden_layers
        )
        encoder = transformers.AutoModel.from_pretrained(name, num_hidden_layers=layers, **safe)
    except (OSError, ValueError) as error:
        raise InputError(f"tags.encoder={name}: {first_line(error)}") from error
    return tokenizer, encoder.to(device)
