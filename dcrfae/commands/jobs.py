"""The folder of a sweep's job."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import filelock
from hydra.conf import HydraConf

from dcrfae import config
from dcrfae.config.keys import Role, has
from dcrfae.pipeline.record import difference, read_settings

_LONGEST = 240  # bytes of a folder's name


def job_folder(state: HydraConf, settings: config.Train, swept: list[str]) -> Path:
    """Hydra's, with any swept file in its name; or, to resume, the one that has these settings.

    A sweep that is widened numbers its jobs anew, so an earlier run may have another's number.
    """
    made = folder = Path(state.runtime.output_dir)
    if made.name == f"{state.job.num}_{state.job.override_dirname}":
        values = dict(config.flatten(asdict(settings)))
        hidden = [key for key in swept if has(key, Role.NOT_IN_FOLDER_NAME) and key != "out"]
        parts = [f"{key}={_short(values.get(key))}" for key in hidden]
        separator = "," if parts and state.job.override_dirname else ""
        name = made.name + separator + ",".join(parts)
        folder = made.with_name(name.encode()[:_LONGEST].decode(errors="ignore") if parts else name)
    if settings.resume and read_settings(folder) is None:
        folder = _earlier(Path(state.sweep.dir), settings, swept) or folder
    if folder != made:
        with suppress(OSError):  # it is not empty
            made.rmdir()
    return folder


def _short(value: Any) -> str:
    """Shorten a file to its own name, and a list to the words in it."""
    if isinstance(value, dict):
        return _short(list(value.values()))
    return "+".join(map(_short, value)) if isinstance(value, list) else Path(str(value)).name


def _earlier(sweep: Path, settings: config.Train, swept: list[str]) -> Path | None:
    def deciding(values: dict[str, Any]) -> dict[str, Any]:
        flat = config.flatten(values)
        return {
            k: v
            for k, v in flat
            if not has(k, Role.NOT_COMPARED) or k.removesuffix(".name") in swept
        }

    wanted = deciding(asdict(settings))
    for folder in sorted(path.parent for path in sweep.rglob("config.yaml")):
        saved = None if folder.name.startswith("seed_") else read_settings(folder)
        if saved and not difference(deciding(saved), wanted) and not _is_running(folder):
            return folder
    return None


def _is_running(folder: Path) -> bool:
    try:
        with filelock.FileLock(folder / ".lock", timeout=0):
            return False
    except OSError as error:
        return isinstance(error, filelock.Timeout)
