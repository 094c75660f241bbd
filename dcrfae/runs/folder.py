"""A run's folder: who may write in it, and what is there to go on from."""

import errno
import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import filelock
from omegaconf import OmegaConf

from dcrfae import config
from dcrfae.config.escaping import escaped
from dcrfae.core.errors import InputError
from dcrfae.core.files import leftovers, write_json, write_text
from dcrfae.core.tensors import Tensors, prefixed, under
from dcrfae.pipeline.record import difference, read_settings
from dcrfae.pipeline.training import Training
from dcrfae.saving import container
from dcrfae.saving.migrations import SHORT_FUNCTION_HEAD_RULES
from dcrfae.steps.parsing.trainer import Figures
from dcrfae.steps.tagger.step import TaggerStep
from dcrfae.steps.weights import CREDITS

log = logging.getLogger(__name__)

_WRITTEN = ("checkpoint", "config.yaml", "metrics.json", "model")
_CREDITS, _OUR_CREDITS = "CREDITS.md", b"# Credits of dcrfae's universal model"


@dataclass(frozen=True)
class RunFolder:
    """A checkpoint marks a run as unfinished: it is written first, and removed last."""

    path: Path
    training: Training

    @property
    def runs(self) -> list["RunFolder"]:
        """Return the folder of each seed's results. A single seed has this one."""
        settings = self.training.settings
        paths = _seed_paths(self.path, settings.seed, settings.seeds) or [self.path]
        return [RunFolder(path, self.training.alone(run)) for run, path in enumerate(paths)]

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
        """Return the reports so far, and set the training to go on from the last of them.

        None if the run has finished already, and no figures if it starts afresh.
        """
        settings = self.training.settings
        check_free(self.path, settings)
        saved = _saved_file(self.path)
        if saved is None or not settings.resume:
            return []
        header, tensors = container.read(saved)
        change = difference(header["settings"], self.training.record.settings)
        if change and self._is_read_anew(saved, header["settings"]):
            if saved.name == "checkpoint":
                aside = shutil.copy(saved, saved.with_suffix(".old"))
                log.warning(
                    "Warning: this release splits or tags the text in another way than the one "
                    f"that began the run, so it starts again; its checkpoint is kept as {aside}"
                )
                return []
        elif change:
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
                self.training.trees.restore(run, under(f"{run}/", tensors))
        except (LookupError, RuntimeError) as error:
            raise container.damaged(saved) from error
        return history

    def begin(self, history: list[Figures]) -> None:
        """Clear away an earlier run, but leave its model and settings until they are replaced."""
        paths = {run.path: run.training.settings for run in (*self.runs, self)}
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
        for run in range(self.training.settings.seeds):
            tensors |= prefixed(f"{run}/", self.training.trees.checkpoint(run))
        header = {
            "kind": "checkpoint",
            "settings": self.training.record.settings,
            "history": history,
        }
        container.write(self.path / "checkpoint", header, tensors)

    def save_models(self, chosen: int) -> None:
        """With several seeds, the model beside their folders is the chosen one."""
        runs, parsers = self.runs, cache(self.training.finished)
        for path in set(self._seed_folders("model")) - {run.path for run in runs}:
            _write_credits(path, None)
            for name in ("config.yaml", "model"):
                _remove(path / name)
        for run, folder in [*(enumerate(runs) if len(runs) > 1 else ()), (chosen, self)]:
            replace(parsers(run), record=folder.training.record).save(folder.path / "model")
            _write_settings(folder.path, folder.training.settings)
            _write_credits(folder.path, _credits(self.training.settings))

    def finish(self, metrics: dict[str, Any], each_run: list[dict[str, Any]]) -> None:
        if len(each_run) > 1:
            for folder, own in zip(self.runs, each_run, strict=True):
                write_json(folder.path / "metrics.json", own)
        write_json(self.path / "metrics.json", metrics)
        (self.path / "checkpoint").unlink()

    def _is_read_anew(self, file: Path, saved: dict[str, Any]) -> bool:
        """An earlier release had another tokeniser, and another shipped tagger."""
        training, record = self.training, self.training.record.settings
        has_tagger = any(isinstance(step, TaggerStep) for step in training.earlier)
        was_split = any(notes.untokenised for notes in training.data.text.notes)
        digests = {k: v for k, v in saved["data"].items() if k in ("digest", "words_digest")}
        return (
            (has_tagger or was_split)
            and container.is_of_an_earlier_format(file)
            and not difference(saved, record | {"data": record["data"] | digests})
        )

    def _learned_placeholders(self, saved: dict[str, Any]) -> bool:
        """A checkpoint of the same files may have taken their placeholders and slips as given."""
        record, data = self.training.record.settings, saved["data"]
        digests = {key: value for key, value in data.items() if key.endswith("digest")}
        as_read = self.training.digest_as_read
        is_of_these_files = data.get("annotated_digest") == as_read
        return (
            is_of_these_files
            and as_read != record["data"]["annotated_digest"]
            and not difference(saved, record | {"data": record["data"] | digests})
        )

    def _seed_folders(self, name: str) -> list[Path]:
        """List the seed folders of the run that wrote this file, but none that a later run has
        taken.
        """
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


def _credits(settings: config.Train) -> Path | None:
    return CREDITS if settings.model["name"] == "universal" else None


def _write_credits(folder: Path, credits: Path | None) -> None:
    """Put the model's credits beside it, or remove those of the model that it has replaced."""
    if credits:
        write_text(folder / _CREDITS, credits.read_text(encoding="utf-8"))
    elif (folder / _CREDITS).is_file() and not _has_other_credits(folder):
        (folder / _CREDITS).unlink()


def _has_other_credits(folder: Path) -> bool:
    path = folder / _CREDITS
    return path.is_file() and not path.read_bytes().startswith(_OUR_CREDITS)


def as_begun(path: Path, settings: config.Train) -> config.Train:
    """To resume a run that began under an earlier release's defaults, take those."""
    if not settings.resume or not (file := _saved_file(path)):
        return settings
    saved, prior = container.read(file)[0]["settings"], settings.prior
    has_short_rules = saved["prior"]["rules"] == SHORT_FUNCTION_HEAD_RULES
    if has_short_rules and saved["prior"]["name"] == prior.name == "function_head":
        settings = replace(settings, prior=replace(prior, rules=SHORT_FUNCTION_HEAD_RULES))
    if saved["model"].get("rules_scale") == 0 and "rules_scale" in settings.model:
        settings = replace(settings, model=settings.model | {"rules_scale": 0})
    if saved["model"].get("compact") and "compact" in settings.model:
        trees = replace(settings.trees, projective=saved["trees"]["projective"])
        settings = replace(settings, model=settings.model | {"compact": True}, trees=trees)
        if settings.tags.name == "auto":
            settings = replace(settings, tags=replace(settings.tags, name=saved["tags"]["name"]))
    return settings


def _saved_file(path: Path) -> Path | None:
    return next((file for file in (path / "checkpoint", path / "model") if file.exists()), None)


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
        elif _has_other_credits(folder) and _credits(settings):
            held = f"another {_CREDITS}"
        else:
            continue
        raise InputError(f"{folder} holds {held}; choose another out=, or overwrite=true")


def _seed_paths(path: Path, first: int, count: int) -> list[Path]:
    return [path / f"seed_{seed}" for seed in range(first, first + count)] if count > 1 else []


def _remove(path: Path) -> None:
    """Remove a file, and its folder if that is left empty."""
    path.unlink(missing_ok=True)
    if path.parent.exists() and not any(path.parent.iterdir()):
        path.parent.rmdir()
