"""A run's folder: who may write in it, and what is there to go on from."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import filelock
from omegaconf import OmegaConf

from dcrfae import config, storage
from dcrfae.errors import InputError
from dcrfae.files import DRAFTS, write_json, write_text
from dcrfae.models.base import Figures
from dcrfae.parser import pack
from dcrfae.training.fitting import Fitting


@dataclass(frozen=True)
class RunFolder:
    """A checkpoint marks a run as unfinished: it is written first, and removed last."""

    path: Path
    fitting: Fitting

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out. The system lifts the lock if the process dies."""
        self.path.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self.path / ".lock")
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            raise InputError(
                f"another run is writing to {self.path}; choose another out="
            ) from None
        try:
            yield
        finally:
            lock.release()

    def restore(self) -> list[Figures] | None:
        """The figures of the epochs that are done, with the trainer set to go on from there.

        None if the run has finished already, and no figures if it starts afresh.
        """
        settings = self.fitting.settings
        check_free(self.path, settings)
        saved = next(
            (p for p in (self.path / "checkpoint", self.path / "model") if p.exists()), None
        )
        if saved is None or not settings.resume:
            return []
        header, tensors = storage.read(saved)
        if difference := _difference(header.get("settings", {}), self.fitting.record):
            if settings.overwrite:
                return []
            raise InputError(f"cannot resume {saved}: {difference}; overwrite=true starts again")
        if saved.name == "model":
            return None if (self.path / "metrics.json").exists() else []
        try:
            history: list[Figures] = header["history"]
            if history:
                self.fitting.trainer.restore(tensors, len(history) - 1)
        except (LookupError, RuntimeError) as error:
            raise storage.damaged(saved) from error
        return history

    def begin(self, history: list[Figures]) -> None:
        """Clear away what an earlier run left. A model stays until the new one replaces it."""
        self.save_checkpoint(history)
        for pattern in ("metrics.json", "events.out.tfevents.*", DRAFTS):
            for path in self.path.glob(pattern):
                path.unlink()
        write_text(self.path / "config.yaml", OmegaConf.to_yaml(asdict(self.fitting.settings)))

    def save_checkpoint(self, history: list[Figures]) -> None:
        fitting = self.fitting
        header, tensors = pack(fitting.tagger, fitting.trainer.model, fitting.record)
        storage.write(self.path / "checkpoint", header | {"history": history}, tensors)

    def finish(self, metrics: dict[str, Any]) -> None:
        write_json(self.path / "metrics.json", metrics)
        (self.path / "checkpoint").unlink()


def check_free(path: Path, settings: config.Train) -> None:
    if settings.resume or settings.overwrite:
        return
    if (path / "checkpoint").exists():
        raise InputError(f"{path} holds an unfinished run; add resume=true, or overwrite=true")
    if (path / "model").exists() or (path / "metrics.json").exists():
        raise InputError(f"{path} holds a finished run; choose another out=, or overwrite=true")


def _difference(saved: dict[str, Any], given: dict[str, Any]) -> str | None:
    """The first setting that differs. One that an older release did not record is let pass."""
    before, now = dict(config.flatten(saved)), dict(config.flatten(given))
    for key, value in now.items():
        if before.get(key, value) != value:
            if key == "data.digest":
                return "it was trained on other sentences"
            return f"it has {key.removesuffix('.name')}={before[key]}, not {value}"
    return None
