"""python -m dcrfae.train: learn a parser, and print its accuracy."""

import logging
from pathlib import Path

from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode

from dcrfae import command, config
from dcrfae.corpus.splits import SPLITS
from dcrfae.errors import InputError
from dcrfae.scoring.tables import table
from dcrfae.training.jobs import job_folder

log = logging.getLogger("dcrfae.train")  # __name__ may be __main__


def train(settings: config.Train, call: command.Call) -> float | None:
    """Returns what a Hydra sweeper maximises: accuracy on dev sentences of at most 10 words."""
    from dcrfae.training.run import run  # not before now, so that a mistake is reported at once

    state = HydraConfig.get()
    places = ("hydra.run.dir=", "hydra.sweep.dir=")
    is_named = "out" in call.typed or any(o.startswith(places) for o in state.overrides.hydra)
    if settings.resume and not is_named:
        raise InputError("resume=true needs out=, the folder of the run or sweep")
    folder, job = Path(state.runtime.output_dir), None
    if state.mode == RunMode.MULTIRUN:
        folder = job_folder(state, settings, call.swept)
        if not state.launcher._target_.endswith(".BasicLauncher"):
            job = int(state.job.num)
    elif folder == Path.cwd():  # Hydra makes folders only in a sweep
        folder = Path(settings.out)
    metrics, chain = run(settings, folder, call.typed, call.folders, job)
    if scored := {split: metrics[split] for split in SPLITS if split in metrics}:
        print(table("accuracy (%)", scored))
        if "std" in metrics:
            print(table(f"± over {settings.seeds} seeds", metrics["std"]))
    if "agreement" in metrics:
        print(
            f"Two seeds agree on {metrics['agreement']:.1f}% of the training arcs. The model is "
            f"that of seed {metrics['chosen_seed']}, which agrees most with the others."
        )
    print(f"Model, metrics and curves are in {folder}", flush=True)
    if chain:
        log.info(chain)
    accuracy: float | None = metrics.get("dev", {}).get("le10")
    if accuracy is None and "optuna" in state.sweeper._target_:
        raise InputError("Optuna needs dev sentences of at most 10 words; set data.dev=")
    return accuracy


def main() -> None:
    command.run("config", config.Train, train)


if __name__ == "__main__":
    main()
