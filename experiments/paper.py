"""The paper's tuning, tables and figures; docs/results.md explains the keys.

DCRFAE_DATA=data python experiments/paper.py -m corpus=ud2,wsj-sample,conll2007,han2019
"""

from pathlib import Path

import hydra
from omegaconf import DictConfig
from studies.design import Design
from studies.runner import Runner
from studies.tuning import tune

from dcrfae.command import one_line_errors


@hydra.main("conf", "paper", version_base="1.3")
def main(settings: DictConfig) -> None:
    with one_line_errors(), Runner(settings) as runner:
        design = Design(settings.corpus, settings.size)
        tune(design, runner, Path(settings.tuned))
        for study in settings.studies:
            lines = [getattr(design, study)(prior) for prior in (False, True)]
            runner.run(study, (job for part in lines for jobs in part.values() for job in jobs))


if __name__ == "__main__":
    main()
