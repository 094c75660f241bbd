"""Universal Dependencies treebanks, downloaded once to the user's cache."""

import hashlib
import logging
import re
import zipfile
import zlib
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs
import pooch
from tqdm import tqdm

from dcrfae.core.errors import InputError

log = logging.getLogger(__name__)

_SUPPLY = (
    "To supply the files yourself, pass data.train=, data.dev= and data.test=, or set "
    "DCRFAE_DATA to a folder of <language>/{train,dev,test}.conllu"
)


def fetch(treebank: str, url_template: str) -> Path:
    """Download a treebank, and return its folder. The folder exists only once it is complete."""
    if not re.fullmatch(r"UD_[\w-]+", treebank):
        raise InputError(f"data.treebank={treebank}: it must be a name such as UD_Welsh-CCG")
    url = url_template.replace("{treebank}", treebank)
    cache = platformdirs.user_cache_path("dcrfae", appauthor=False)
    folder = cache / f"{treebank}-{hashlib.sha256(url.encode()).hexdigest()[:8]}"
    if folder.is_dir():
        return folder
    cache.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=cache, prefix=".part-") as scratch:
        archive, draft = Path(scratch, "archive.zip"), Path(scratch, "files")
        _download(url, archive, treebank)
        _unpack(archive, draft, url)
        try:
            draft.rename(folder)
        except OSError:
            if not folder.is_dir():  # else another job of the sweep was first
                raise
    log.info("Saved %s in %s; its licence is there too", treebank, folder)
    return folder


class _Progress:
    """A bar for pooch, whose own ends at 0 bytes when the server does not give the size."""

    def __init__(self) -> None:
        self.total = 0  # pooch sets it, to 0 if it is unknown
        self._bar: tqdm | None = None

    def update(self, size: int) -> None:
        if self._bar is None:
            self._bar = tqdm(total=self.total or None, unit="B", unit_scale=True, ncols=79)
        self._bar.update(min(size, self.total - self._bar.n) if self.total else size)

    def reset(self) -> None:
        """Pooch calls this once all has arrived. The count stays."""

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def _download(url: str, target: Path, treebank: str) -> None:
    try:
        with closing(_Progress()) as progress:
            pooch.HTTPDownloader(progressbar=progress, timeout=30)(url, str(target), None)
    except OSError as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = "no such treebank in that release" if status == 404 else type(error).__name__
        raise InputError(f"cannot download {treebank} from {url} ({cause}). {_SUPPLY}") from error


def _unpack(archive: Path, folder: Path, url: str) -> None:
    """Take the treebank's own files, which lie directly in the archive's one top folder."""
    folder.mkdir()
    try:
        with zipfile.ZipFile(archive) as members:
            for member in members.namelist():
                if re.fullmatch(r"[^/]+/([\w.-]+\.conllu|LICENSE\.txt|README\.\w+)", member):
                    (folder / Path(member).name).write_bytes(members.read(member))
    except (zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{url} gave a damaged archive; try again. {_SUPPLY}") from error
    if not any(folder.glob("*.conllu")):
        raise InputError(f"{url} holds no .conllu files. {_SUPPLY}")
