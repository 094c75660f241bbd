"""`dcrfae train`: learn a parser, and print its accuracy."""

import logging
from pathlib import Path

from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode

from dcrfae import config
from dcrfae.commands.arguments import Call
from dcrfae.commands.jobs import job_folder
from dcrfae.core.errors import InputError
from dcrfae.runs.run import run
from dcrfae.runs.splits import SPLITS
from dcrfae.scoring.tables import table

log = logging.getLogger(__name__)


def main(settings: config.Train, call: Call) -> float | None:
    """Returns what a Hydra sweeper maximises: accuracy on dev sentences of at most 10 words."""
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
