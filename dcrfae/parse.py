"""python -m dcrfae.parse: parse a file with a saved model."""

import gc

from dcrfae import command, config


def parse(settings: config.Parse) -> None:
    from dcrfae.parsing import parse_files  # not before now, so that a mistake is reported at once

    gc.freeze()  # or the collector walks through all of PyTorch's objects every few parts
    parse_files(settings)


def main() -> None:
    command.run("parse", config.Parse, parse)


if __name__ == "__main__":
    main()
