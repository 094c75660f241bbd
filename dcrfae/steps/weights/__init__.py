"""The weights that other languages' treebanks have taught the tagger and the neural parser.

One file is for tagged text, and the other for plain and glossed text.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import safetensors.torch
from torch import Tensor

from dcrfae.core.errors import InputError
from dcrfae.core.files import PathLike, replacing
from dcrfae.core.tensors import Tensors, prefixed, under

SHIPPED = "shipped"
CREDITS = Path(__file__).with_name("CREDITS.md")

_TAGGER, _GLOSSED, _GLOSSES = "tagger/", "glossed/", "glosses/"  # start the names of tensors
_ADVICE = "experiments/universal_model.py makes"


class Weights(NamedTuple):
    parser: Tensors
    tagger: Tensors  # empty in a file for tagged text
    layer: Tensor | None = None  # from the vectors of `TAUGHT_ENCODER` to tags
    glossed: Tensors | None = None  # the parser for text with glosses
    glosses: Tensors | None = None  # the tagger of glosses


def path_of(with_tagger: bool) -> Path:
    return CREDITS.with_name(f"{'from_words' if with_tagger else 'weights'}.safetensors")


@contextmanager
def opened(name: str, with_tagger: bool) -> Iterator[Weights]:
    """Read the file that `model.weights` names. A tensor that does not fit gets one line."""
    content = (path_of(with_tagger) if name == SHIPPED else Path(name).expanduser()).read_bytes()
    try:
        tensors = safetensors.torch.load(content)
        layer, tagger = tensors.pop("layer", None), under(_TAGGER, tensors)
        if "tags.weight" in tensors and with_tagger != bool(tagger):
            kind = "plain" if tagger else "tagged"
            raise InputError(f"model.weights={name} is for {kind} text; {_ADVICE} either kind")
        parser = {name: tensor for name, tensor in tensors.items() if "/" not in name}
        others = (under(prefix, tensors) or None for prefix in (_GLOSSED, _GLOSSES))
        yield Weights(parser, tagger, None if layer is None else layer.float(), *others)
    except (safetensors.SafetensorError, LookupError, RuntimeError) as error:
        raise InputError(f"{name} is no universal model; {_ADVICE} one") from error


def has_tagger(name: str | None) -> bool:
    """Say whether the weights that `model.weights` names can serve plain text."""
    if name is None or name == SHIPPED:
        return name == SHIPPED
    try:
        with opened(name, with_tagger=True):
            return True
    except InputError:
        return False


def write(weights: Weights, path: PathLike, treebanks: list[str]) -> None:
    tensors = prefixed(_TAGGER, weights.tagger) | weights.parser
    tensors |= {} if weights.layer is None else {"layer": weights.layer}
    tensors |= prefixed(_GLOSSED, weights.glossed or {})
    halved = {name: tensor.cpu().half() for name, tensor in tensors.items()}
    halved |= prefixed(_GLOSSES, weights.glosses or {})
    with replacing(path) as stream:
        stream.write(safetensors.torch.save(halved, {"treebanks": " ".join(treebanks)}))
