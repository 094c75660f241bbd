"""`dcrfae show`, in this process."""

from pathlib import Path

from dcrfae import config
from dcrfae.commands.show import picture_of

_DEFAULTS = dict.fromkeys(("model", "input", "gold", "baseline", "ids", "max_length", "format"))
_DEFAULTS |= {"encoding": "utf-8", "output": "page.html"}
_DEFAULTS |= {"sentences": 50, "pick": "first", "max_words": 1000}


def show(**settings):
    given = {key: str(v) if isinstance(v, Path) else v for key, v in settings.items()}
    return picture_of(config.typed(config.Show, _DEFAULTS | given))
