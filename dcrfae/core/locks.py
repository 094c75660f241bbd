"""A lock among the threads of one process."""

import os
import threading
from typing import Any


class ProcessLock:
    """A forked child gets a fresh lock, since the thread that held the old one is gone there."""

    def __init__(self) -> None:
        self._renew()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._renew)

    def held(self) -> Any:
        """Return the lock for a `with` statement. Its holder may take it again."""
        return self._lock

    def _renew(self) -> None:
        self._lock = threading.RLock()
