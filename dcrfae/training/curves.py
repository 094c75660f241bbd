"""What TensorBoard shows of a run."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from textwrap import indent

from torch.utils.tensorboard import SummaryWriter
from torch.utils.tensorboard.summary import hparams

from dcrfae import config
from dcrfae.models.base import Figures, Summary
from dcrfae.pictures import heat_map
from dcrfae.pictures.diagram import Diagram, as_text
from dcrfae.scoring.accuracy import Accuracies

_UNLISTED = (
    "out",
    "overwrite",
    "resume",
    "data.url",
    "prior.rules.",
    "prior.preferences",
    "prior.leaves.",
    "prior.match",
    "variant.corrupt",
    "tags.split",
)


class Curves:
    """One event file, with the hyperparameters in it: `add_hparams` would make a second run."""

    def __init__(self, folder: Path, settings: config.Train) -> None:
        self.writer = SummaryWriter(str(folder))
        # With no summary of the experiment, the HParams tab shows the keys that differ first.
        _, opening, self._closing = hparams(_hyperparameters(settings), {})
        self.writer._get_file_writer().add_summary(opening)

    def add_epoch(self, epoch: int, figures: Figures, run: int) -> None:
        for name, values in figures.items():
            self.writer.add_scalar(name, values[run], epoch)
        self.writer.flush()

    def add_theta(self, epoch: int, summary: Summary) -> None:
        if summary.theta:
            self.writer.add_image("model/theta", heat_map.image(summary), epoch, dataformats="HWC")

    def add_parses(self, epoch: int, diagrams: list[Diagram]) -> None:
        """As Markdown code blocks, in which every word stays text."""
        blocks = (
            f"Sentence {n}\n\n{indent(as_text(d), '    ')}" for n, d in enumerate(diagrams, 1)
        )
        self.writer.add_text("dev/parses", "\n\n".join(blocks), epoch)

    def add_results(self, epoch: int, results: Mapping[str, Accuracies]) -> None:
        for split, accuracies in results.items():
            for limit, value in accuracies.items():
                if value is not None:
                    self.writer.add_scalar(f"final/{split}_{limit}", value, epoch)
        self.writer._get_file_writer().add_summary(self._closing)

    def close(self) -> None:
        self.writer.close()


def _hyperparameters(settings: config.Train) -> dict[str, bool | float | str]:
    """The same keys, of the same types, in every run."""
    values = asdict(settings) | {"lang": settings.lang.name if settings.lang else ""}
    flat = {key.removesuffix(".name"): value for key, value in config.flatten(values)}
    return {
        key: value if isinstance(value, int | float) else "" if value is None else str(value)
        for key, value in flat.items()
        if not key.startswith(_UNLISTED)
    }
