"""What TensorBoard shows of a run."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from torch.utils.tensorboard import SummaryWriter
from torch.utils.tensorboard.summary import hparams

from dcrfae import config
from dcrfae.models.base import Figures
from dcrfae.scoring.accuracy import LENGTH_LIMITS, Accuracies

EVENT_FILES = "events.out.tfevents.*"
_FINAL = [f"final/{split}_{limit}" for split in ("dev", "test") for limit in LENGTH_LIMITS]
_UNLISTED = (
    "out",
    "overwrite",
    "data.url",
    "prior.rules.",
    "prior.match",
    "variant.corrupt",
    "tags.split",
)


class Curves:
    """One event file, with the hyperparameters in it: `add_hparams` would make a second run."""

    def __init__(self, folder: Path, settings: config.Train) -> None:
        self.writer = SummaryWriter(str(folder))
        metrics = dict.fromkeys(_FINAL, 0.0)
        *opening, self._closing = hparams(_hyperparameters(settings), metrics)
        for summary in opening:
            self.writer._get_file_writer().add_summary(summary)

    def add_epoch(self, epoch: int, figures: Figures) -> None:
        for name, values in figures.items():
            self.writer.add_scalar(name, values[0], epoch)
        self.writer.flush()

    def add_results(self, epoch: int, results: Mapping[str, Accuracies]) -> None:
        for split, accuracies in results.items():
            for limit, value in accuracies.items():
                if value is not None:
                    self.writer.add_scalar(f"final/{split}_{limit}", value, epoch)
        self.writer._get_file_writer().add_summary(self._closing)

    def close(self) -> None:
        self.writer.close()


def _hyperparameters(settings: config.Train) -> dict[str, bool | float | str]:
    """The same keys, of the same types, in every run; those most often swept come first."""
    values = asdict(settings) | {"lang": settings.lang.name if settings.lang else ""}
    flat = {key.removesuffix(".name"): value for key, value in config.flatten(values)}
    first = {key: flat[key] for key in ("lang", "variant", "prior", "mu", "p", "lr", "l1", "seed")}
    return {
        key: value if isinstance(value, int | float) else "" if value is None else str(value)
        for key, value in (first | flat).items()
        if not key.startswith(_UNLISTED)
    }
