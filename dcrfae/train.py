"""python -m dcrfae.train: learn a parser, and print its accuracy."""

from pathlib import Path

from hydra.core.hydra_config import HydraConfig

from dcrfae import command, config
from dcrfae.corpus.splits import SPLITS
from dcrfae.errors import InputError
from dcrfae.scoring.tables import table


def train(settings: config.Train) -> float | None:
    """Returns what a Hydra sweeper maximises: accuracy on dev sentences of at most 10 words."""
    from dcrfae.training.run import run  # not before now, so that a mistake is reported at once

    overrides = HydraConfig.get().overrides
    named = any(
        o.startswith(("out=", "hydra.run.dir=", "hydra.sweep.dir="))
        for o in [*overrides.task, *overrides.hydra]
    )
    if settings.resume and not named:
        raise InputError("resume=true needs out=, the folder of the run or sweep")
    job = Path(HydraConfig.get().runtime.output_dir)  # Hydra makes folders only in a sweep
    folder = Path(settings.out) if job == Path.cwd() else job
    metrics = run(settings, folder)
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
    accuracy: float | None = metrics.get("dev", {}).get("le10")
    if accuracy is None and "optuna" in HydraConfig.get().sweeper._target_:
        raise InputError("Optuna needs dev sentences of at most 10 words; set data.dev=")
    return accuracy


def main() -> None:
    command.run("config", config.Train, train)


if __name__ == "__main__":
    main()
