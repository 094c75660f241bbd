"""Progress bars."""

import threading

from tqdm.auto import tqdm


class Progress(tqdm):  # type: ignore[misc]
    """tqdm's own lock comes from `multiprocessing`, and making it fixes a host's start method."""

    _lock = threading.RLock()
