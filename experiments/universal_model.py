"""Trains the universal model that the package ships; docs/research/universal.md explains it.

DCRFAE_DATA=data python experiments/universal_model.py [from_words=true]
    [without=[wolof] output=F]
"""

from pathlib import Path

import hydra
import studies.runner  # noqa: F401  (it tells the settings where the repository is)
from omegaconf import DictConfig
from studies.pretraining import pretrain

from dcrfae.commands.running import one_line_errors
from dcrfae.core.errors import unknown
from dcrfae.steps import weights


@hydra.main("conf", "universal_model", version_base="1.3")
def main(settings: DictConfig) -> None:
    with one_line_errors():
        for language in set(settings.without) - set(settings.treebanks):
            raise unknown("language", language, settings.treebanks)
        path = Path(settings.output or weights.path_of(settings.from_words))
        pretrain(settings, list(settings.without), path, settings.from_words)
        print(f"The model is in {path}")


if __name__ == "__main__":
    main()
