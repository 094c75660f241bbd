"""python -m dcrfae.parse: parse a file with a saved model."""

import gc

from dcrfae import command, config
from dcrfae.corpus.reading import expand
from dcrfae.errors import warn_of_no_effect


def parse(settings: config.Parse, call: command.Call) -> None:
    from dcrfae.parsing import parse_files  # not before now, so that a mistake is reported at once

    if settings.decode == "best" and len(expand(settings.model)) > 1:
        warn_of_no_effect(["decode"], "an ensemble always decodes by minimum risk")
    gc.freeze()  # or the collector walks through all of PyTorch's objects every few parts
    parse_files(settings)


def main() -> None:
    command.run("parse", config.Parse, parse)


if __name__ == "__main__":
    main()
