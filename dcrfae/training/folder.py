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

    @property
    def runs(self) -> list["RunFolder"]:
        """Where each seed's results go: here if there is one seed, and else in a folder each."""
        fittings = map(self.fitting.alone, range(self.fitting.settings.seeds))
        return list(map(RunFolder, _run_paths(self.path, self.fitting.settings), fittings))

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
            for run in range(settings.seeds if history else 0):
                prefix = f"{run}/"
                own = {
                    k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)
                }
                self.fitting.trainer.restore(run, own)
        except (LookupError, RuntimeError) as error:
            raise storage.damaged(saved) from error
        return history

    def begin(self, history: list[Figures]) -> None:
        """Clear away what an earlier run left. A model stays until the new one replaces it."""
        self.save_checkpoint(history)
        paths = {run.path: run.fitting.settings for run in (*self.runs, self)}
        for folder in {*paths, *self._earlier_runs()}:
            stale = () if folder in paths else ("model", "config.yaml")
            for pattern in ("metrics.json", "events.out.tfevents.*", DRAFTS, *stale):
                for path in folder.glob(pattern):
                    path.unlink()
            if stale and folder.exists() and not any(folder.iterdir()):
                folder.rmdir()
        for folder, settings in paths.items():
            write_text(folder / "config.yaml", OmegaConf.to_yaml(asdict(settings)))

    def save_checkpoint(self, history: list[Figures]) -> None:
        fitting = self.fitting
        tensors = {
            f"{run}/{name}": tensor
            for run in range(fitting.settings.seeds)
            for name, tensor in fitting.trainer.checkpoint(run).items()
        }
        header = {"settings": fitting.record, "history": history}
        storage.write(self.path / "checkpoint", header, tensors)

    def finish(self, metrics: dict[str, Any], each_run: list[dict[str, Any]], chosen: int) -> None:
        """With several seeds, the model beside their folders is the chosen one."""
        if len(each_run) > 1:
            for run, folder in enumerate(self.runs):
                folder._save_results(run, each_run[run])
        self._save_results(chosen, metrics)
        (self.path / "checkpoint").unlink()

    def _save_results(self, run: int, metrics: dict[str, Any]) -> None:
        fitting = self.fitting
        content = pack(fitting.tagger, fitting.trainer.model, fitting.record, run)
        storage.write(self.path / "model", *content)
        write_json(self.path / "metrics.json", metrics)

    def _earlier_runs(self) -> list[Path]:
        """The folders of seeds that were trained together here, unlike runs started in them."""
        return [p for p in self.path.glob("seed_*/") if not (p / ".lock").exists()]


def check_free(path: Path, settings: config.Train) -> None:
    if settings.resume or settings.overwrite:
        return
    if (path / "checkpoint").exists():
        raise InputError(f"{path} holds an unfinished run; add resume=true, or overwrite=true")
    for folder in (path, *_run_paths(path, settings)):
        if (folder / "model").exists() or (folder / "metrics.json").exists():
            raise InputError(
                f"{folder} holds a finished run; choose another out=, or overwrite=true"
            )


def _run_paths(path: Path, settings: config.Train) -> list[Path]:
    seeds = range(settings.seed, settings.seed + settings.seeds)
    return [path / f"seed_{seed}" for seed in seeds] if len(seeds) > 1 else [path]


def _difference(saved: dict[str, Any], given: dict[str, Any]) -> str | None:
    """The first setting that differs. One that an older release did not record is let pass."""
    before, now = dict(config.flatten(saved)), dict(config.flatten(given))
    for key, value in now.items():
        if before.get(key, value) != value:
            if key == "data.digest":
                return "it was trained on other sentences"
            return f"it has {key.removesuffix('.name')}={before[key]}, not {value}"
    return None
