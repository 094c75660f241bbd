"""Where the YAML files are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"

Folders = tuple[Path, ...]  # the user's own, of --config-dir


def files_of(group: str, folders: Folders = ()) -> dict[str, Path]:
    """Return a group's files by the name of their option. As in Hydra, ours come first."""
    paths = (
        path for folder in reversed((CONF, *folders)) for path in (folder / group).glob("*.yaml")
    )
    return {path.stem: path for path in paths}
