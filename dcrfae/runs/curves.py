"""What TensorBoard shows of a run."""

import logging
import os
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from textwrap import indent
from time import time
from typing import Any

from tensorboard.compat.proto.event_pb2 import Event  # type: ignore[import-untyped]
from tensorboard.summary.writer.record_writer import RecordWriter  # type: ignore[import-untyped]
from torch.utils.tensorboard import summary as summaries

from dcrfae import config
from dcrfae.config.keys import without
from dcrfae.core.summary import Summary
from dcrfae.pictures import heat_map
from dcrfae.pictures.diagram import Diagram, as_text
from dcrfae.scoring.accuracy import Accuracies
from dcrfae.steps.parsing.epochs import STEP
from dcrfae.steps.parsing.trainer import Figures

log = logging.getLogger(__name__)


class Curves:
    """One event file, with the hyperparameters in it: `add_hparams` would make a second run.

    It is written here and now, since a failure in SummaryWriter's thread cannot be caught.
    """

    def __init__(self, folder: Path, settings: config.Train) -> None:
        self.path = folder / f"events.out.tfevents.{int(time())}.{os.getpid()}"
        self.has_failed = False
        # With no summary of the experiment, the HParams tab shows the keys that differ first.
        _, opening, self._closing = summaries.hparams(_hyperparameters(settings), {})
        self._write([Event(wall_time=time(), file_version="brain.Event:2")])
        self._add(0, [opening])

    def add_report(self, epoch: int, figures: Figures, run: int) -> None:
        """The curves of the network's loop go by its steps, and so have names of their own."""
        values = {name: own[run] for name, own in figures.items()}
        if STEP in values:
            epoch, loss = int(values[STEP]), {"network/loss": values["network/loss"]}
            scores = (n for n in values if n.startswith(("dev/", "annotated/", "held_out/")))
            values = loss | {f"network/{name.replace('/', '_')}": values[name] for name in scores}
        self.add_points(epoch, values)

    def add_points(self, place: int, values: Mapping[str, float]) -> None:
        self._add(place, [summaries.scalar(name, value) for name, value in values.items()])

    def add_theta(self, epoch: int, summary: Summary) -> None:
        if summary.theta:
            image = summaries.image("model/theta", heat_map.image(summary), dataformats="HWC")
            self._add(epoch, [image])

    def add_parses(self, epoch: int, diagrams: list[Diagram]) -> None:
        """Write the parses as Markdown code blocks, in which every word stays text."""
        blocks = (
            f"Sentence {n}\n\n{indent(as_text(d), '    ')}" for n, d in enumerate(diagrams, 1)
        )
        self._add(epoch, [summaries.text("dev/parses", "\n\n".join(blocks))])

    def add_results(self, epoch: int, results: Mapping[str, Accuracies]) -> None:
        figures = [
            summaries.scalar(f"final/{split}_{limit}", value)
            for split, accuracies in results.items()
            for limit, value in accuracies.items()
            if value is not None
        ]
        self._add(epoch, [*figures, self._closing])

    def _add(self, epoch: int, contents: list[Any]) -> None:
        self._write([Event(wall_time=time(), step=epoch, summary=content) for content in contents])

    def _write(self, events: list[Any]) -> None:
        """Curves are not worth a run, so training goes on without them."""
        if self.has_failed:
            return
        try:
            with self.path.open("ab") as stream:
                for event in events:
                    RecordWriter(stream).write(event.SerializeToString())
        except OSError as error:
            self.has_failed = True
            log.warning(f"Warning: the curves in {self.path} stop here: {error.strerror}")


def _hyperparameters(settings: config.Train) -> dict[str, bool | float | str]:
    """Return the same keys, of the same types, for every run."""
    values = asdict(settings) | {"lang": settings.lang.name if settings.lang else ""}
    listed = config.flatten(without(values, config.Role.NOT_IN_HPARAMS))
    flat = {key.removesuffix(".name"): value for key, value in listed if value != {}}
    return {
        key: value if isinstance(value, int | float) else "" if value is None else str(value)
        for key, value in flat.items()
    }
