"""The file of a universal model: the network's weights, which hold no word of any language."""

from pathlib import Path
from typing import NamedTuple

import safetensors.torch
from torch import Tensor

from dcrfae.classes.relations import universal_dependencies
from dcrfae.classes.tagging.networks import Networks
from dcrfae.core.errors import InputError
from dcrfae.core.files import PathLike, replacing
from dcrfae.core.generators import Initialising
from dcrfae.models.base import prefixed, under
from dcrfae.models.universal.network import Network

_TAGGER = "tagger/"  # starts the names of its tensors


class Source(NamedTuple):
    network: Network
    tagger: Networks | None = None  # of a model that works from words
    layer: Tensor | None = None  # from the vectors of `probe.TAUGHT_ENCODER` to tags


def path_of(from_words: bool) -> Path:
    return Path(__file__).with_name(f"{'from_words' if from_words else 'weights'}.safetensors")


def blank(width: int, from_words: bool = False) -> Network:
    return Network(width, len(universal_dependencies()["names"]), from_words=from_words)


def write(source: Source, path: PathLike, treebanks: list[str]) -> None:
    own = prefixed(_TAGGER, source.tagger.state_dict()) if source.tagger else {}
    own |= {} if source.layer is None else {"layer": source.layer}
    tensors = {name: t.cpu().half() for name, t in (own | source.network.state_dict()).items()}
    with replacing(path) as stream:
        stream.write(safetensors.torch.save(tensors, {"treebanks": " ".join(treebanks)}))


def named(weights: str, from_words: bool) -> Source:
    """That of `model.weights`."""
    source = read(path_of(from_words) if weights == "shipped" else weights)
    if from_words != bool(source.tagger):
        raise InputError(
            f"model.weights={weights} is for {'plain' if source.tagger else 'tagged'} text; "
            "experiments/universal_model.py makes either kind"
        )
    return source


def read(path: PathLike) -> Source:
    content = Path(path).expanduser().read_bytes()
    try:
        tensors = safetensors.torch.load(content)
        of_tagger = under(_TAGGER, tensors)
        layer = tensors.pop("layer").float() if "layer" in tensors else None
        with Initialising():  # its random start is thrown away
            network = blank(tensors["tags.weight"].shape[1], bool(of_tagger))
        network.load_state_dict({k: v for k, v in tensors.items() if not k.startswith(_TAGGER)})
        return Source(network, Networks.of(of_tagger) if of_tagger else None, layer)
    except (safetensors.SafetensorError, LookupError, RuntimeError) as error:
        raise InputError(
            f"{path} is no universal model; experiments/universal_model.py makes one"
        ) from error
