"""The values of `model=`: each is a module here, and defines `TRAINER`."""

from dcrfae.models.base import Trainer
from dcrfae.plugins import plugin


def trainer_class(name: str) -> type[Trainer]:
    found: type[Trainer] = plugin(__name__, name, "model").TRAINER
    return found
