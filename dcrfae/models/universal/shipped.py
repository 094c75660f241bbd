"""The file of a universal model: the network's weights, which hold no word of any language."""

from pathlib import Path

import safetensors.torch
import torch

from dcrfae.core.errors import InputError
from dcrfae.core.files import PathLike, replacing
from dcrfae.models.universal.network import Network
from dcrfae.models.universal.relations import universal_dependencies

SHIPPED = Path(__file__).with_name("weights.safetensors")


def blank(width: int) -> Network:
    return Network(width, len(universal_dependencies()["names"]))


def write(network: Network, path: PathLike, treebanks: list[str]) -> None:
    tensors = {name: tensor.cpu().half() for name, tensor in network.state_dict().items()}
    with replacing(path) as stream:
        stream.write(safetensors.torch.save(tensors, {"treebanks": " ".join(treebanks)}))


def named(weights: str | None) -> Network | None:
    """That of `model.weights`."""
    if weights is None:
        return None
    return read(SHIPPED if weights == "shipped" else weights)


def read(path: PathLike) -> Network:
    content = Path(path).expanduser().read_bytes()
    try:
        tensors = safetensors.torch.load(content)
        with torch.random.fork_rng([]):  # its random start is thrown away
            network = blank(tensors["tags.weight"].shape[1])
        network.load_state_dict(tensors)
    except (safetensors.SafetensorError, LookupError, RuntimeError) as error:
        raise InputError(
            f"{path} is no universal model; experiments/universal_model.py makes one"
        ) from error
    return network
