"""The values of `model=`."""

from dcrfae.core import registry
from dcrfae.models.base import Trainer
from dcrfae.models.own import OwnTrainer


def trainer_class(name: str) -> type[Trainer]:
    found: type = registry.find("model", name)
    return found if issubclass(found, Trainer) else OwnTrainer
