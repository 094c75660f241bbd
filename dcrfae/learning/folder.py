"""A run's folder: who may write in it, and what is there to go on from."""

import errno
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import filelock
from omegaconf import OmegaConf

from dcrfae import config
from dcrfae.config.escaping import escaped
from dcrfae.core.errors import InputError
from dcrfae.core.files import leftovers, write_json, write_text
from dcrfae.learning.preparing import Learner
from dcrfae.learning.recorded import difference, read_settings
from dcrfae.models import trainer_class
from dcrfae.models.base import Figures, prefixed, under
from dcrfae.parts.encoders.base import Tensors
from dcrfae.saving import container

log = logging.getLogger(__name__)

_WRITTEN = ("checkpoint", "config.yaml", "metrics.json", "model")
_CREDITS, _OUR_CREDITS = "CREDITS.md", b"# Credits of dcrfae's universal model"


@dataclass(frozen=True)
class RunFolder:
    """A checkpoint marks a run as unfinished: it is written first, and removed last."""

    path: Path
    learner: Learner

    @property
    def runs(self) -> list["RunFolder"]:
        """Where each seed's results go: here if there is one seed, and else in a folder each."""
        settings = self.learner.settings
        paths = _seed_paths(self.path, settings.seed, settings.seeds) or [self.path]
        return [RunFolder(path, self.learner.alone(run)) for run, path in enumerate(paths)]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out. The system lifts the lock if the process dies."""
        self.path.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self.path / ".lock")
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            raise InputError(
                f"another run is writing to {self.path}; choose another out=, "
                f"or if that run is dead, delete {lock.lock_file}"
            ) from None
        except (OSError, NotImplementedError) as error:
            if getattr(error, "errno", errno.ENOLCK) not in (errno.ENOLCK, errno.EOPNOTSUPP):
                raise
            log.warning(f"Warning: {self.path} cannot be locked, so start no second run in it")
        try:
            yield
        finally:
            lock.release()

    def restore(self) -> list[Figures] | None:
        """The figures of the epochs that are done, with the trainer set to go on from there.

        None if the run has finished already, and no figures if it starts afresh.
        """
        settings = self.learner.settings
        check_free(self.path, settings)
        saved = next(
            (p for p in (self.path / "checkpoint", self.path / "model") if p.exists()), None
        )
        if saved is None or not settings.resume:
            return []
        header, tensors = container.read(saved)
        if change := difference(header["settings"], self.learner.record):
            if saved.name == "checkpoint" and self._learned_placeholders(header["settings"]):
                log.warning(f"Warning: {saved} learned what is now set aside, so it starts again")
                return []
            if settings.overwrite:
                return []
            raise InputError(f"cannot resume {saved}: {change}; overwrite=true starts again")
        if saved.name == "model":
            return None if (self.path / "metrics.json").exists() else []
        try:
            history: list[Figures] = header["history"]
            for run in range(settings.seeds if history else 0):
                self.learner.trainer.restore(run, under(f"{run}/", tensors))
        except (LookupError, RuntimeError) as error:
            raise container.damaged(saved) from error
        return history

    def begin(self, history: list[Figures]) -> None:
        """Clear away an earlier run, but leave its model and settings until they are replaced."""
        paths = {run.path: run.learner.settings for run in (*self.runs, self)}
        replaces = any((self.path / name).exists() for name in _WRITTEN)
        earlier = [*self._seed_folders("checkpoint"), *self._seed_folders("model")]
        self.save_checkpoint(history)
        if replaces:
            for folder in {*paths, *earlier}:
                for path in [*folder.glob("events.out.tfevents.*"), folder / "metrics.json"]:
                    path.unlink(missing_ok=True)
                if folder not in paths and not (folder / "model").exists():
                    _remove(folder / "config.yaml")
        for folder, settings in paths.items():
            for name in _WRITTEN:
                for part in leftovers(folder / name):
                    part.unlink()
            if not (folder / "model").exists():
                _write_settings(folder, settings)

    def save_checkpoint(self, history: list[Figures]) -> None:
        tensors: Tensors = {}
        for run in range(self.learner.settings.seeds):
            tensors |= prefixed(f"{run}/", self.learner.trainer.checkpoint(run))
        header = {"kind": "checkpoint", "settings": self.learner.record, "history": history}
        container.write(self.path / "checkpoint", header, tensors)

    def save_models(self, chosen: int) -> None:
        """With several seeds, the model beside their folders is the chosen one."""
        runs = self.runs
        for path in set(self._seed_folders("model")) - {run.path for run in runs}:
            _write_credits(path, None)
            for name in ("config.yaml", "model"):
                _remove(path / name)
        for run, folder in [*(enumerate(runs) if len(runs) > 1 else ()), (chosen, self)]:
            folder.learner.pipeline().save(folder.path / "model", run)
            _write_settings(folder.path, folder.learner.settings)
            _write_credits(folder.path, self.learner.trainer.credits)

    def finish(self, metrics: dict[str, Any], each_run: list[dict[str, Any]]) -> None:
        if len(each_run) > 1:
            for folder, own in zip(self.runs, each_run, strict=True):
                write_json(folder.path / "metrics.json", own)
        write_json(self.path / "metrics.json", metrics)
        (self.path / "checkpoint").unlink()

    def _learned_placeholders(self, saved: dict[str, Any]) -> bool:
        """A checkpoint of the same files may have taken their placeholders and slips as given."""
        record, data = self.learner.record, saved["data"]
        digests = {key: value for key, value in data.items() if key.endswith("digest")}
        as_read = self.learner.digest_as_read
        is_of_these_files = data.get("annotated_digest") == as_read
        return (
            is_of_these_files
            and as_read != record["data"]["annotated_digest"]
            and not difference(saved, record | {"data": record["data"] | digests})
        )

    def _seed_folders(self, name: str) -> list[Path]:
        """Those of the run that wrote this file, unless a run has been started in them since."""
        try:
            settings = container.read(self.path / name)[0]["settings"]
            folders = _seed_paths(self.path, settings["seed"], settings["seeds"])
        except (InputError, KeyError):
            return []
        return [folder for folder in folders if not _has_own_run(folder)]


def _has_own_run(folder: Path) -> bool:
    """A run leaves its lock file behind, except on Windows. Its `out` names the folder too."""
    out = (read_settings(folder) or {}).get("out", "")
    return (folder / ".lock").exists() or Path(out).name == folder.name


def _write_settings(folder: Path, settings: config.Train) -> None:
    write_text(folder / "config.yaml", OmegaConf.to_yaml(escaped(asdict(settings))))


def _write_credits(folder: Path, credits: Path | None) -> None:
    """Put the model's credits beside it, or remove those of the model that it has replaced."""
    if credits:
        write_text(folder / _CREDITS, credits.read_text(encoding="utf-8"))
    elif (folder / _CREDITS).is_file() and not _has_other_credits(folder):
        (folder / _CREDITS).unlink()


def _has_other_credits(folder: Path) -> bool:
    path = folder / _CREDITS
    return path.is_file() and not path.read_bytes().startswith(_OUR_CREDITS)


def check_free(path: Path, settings: config.Train) -> None:
    """Refuse to write over anything but the run that is to be resumed."""
    has_run = (path / "checkpoint").exists() or (path / "model").exists()
    if settings.overwrite or (settings.resume and has_run):
        return
    if (path / "checkpoint").exists():
        raise InputError(f"{path} holds an unfinished run; add resume=true, or overwrite=true")
    for folder in (path, *_seed_paths(path, settings.seed, settings.seeds)):
        is_ours = read_settings(folder) is not None
        if (folder / "checkpoint").exists():
            held = "an unfinished run"
        elif (folder / "model").exists() or (
            (folder / "metrics.json").exists() and not (settings.resume and is_ours)
        ):
            held = "a finished run"
        elif (folder / "config.yaml").exists() and not is_ours:
            held = "a config.yaml of another program"
        elif _has_other_credits(folder) and trainer_class(settings.model["name"]).credits:
            held = f"another {_CREDITS}"
        else:
            continue
        raise InputError(f"{folder} holds {held}; choose another out=, or overwrite=true")


def _seed_paths(path: Path, first: int, count: int) -> list[Path]:
    return [path / f"seed_{seed}" for seed in range(first, first + count)] if count > 1 else []


def _remove(path: Path) -> None:
    """And its folder, if that leaves it empty."""
    path.unlink(missing_ok=True)
    if path.parent.exists() and not any(path.parent.iterdir()):
        path.parent.rmdir()
