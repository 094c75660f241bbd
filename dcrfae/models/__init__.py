"""The values of `model=`: each is a module here, and defines `TRAINER`."""

from dcrfae import config
from dcrfae.errors import unknown
from dcrfae.models.base import Trainer
from dcrfae.plugins import plugin


def trainer_class(name: str) -> type[Trainer]:
    if name not in config.options("model"):
        raise unknown("model", name, config.options("model"))
    found: type[Trainer] = plugin(__name__, name, "model").TRAINER
    return found
