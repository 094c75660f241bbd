"""python -m dcrfae.tag: give words their classes, and describe those."""

import sys

from dcrfae import command, config


def tag(settings: config.Tag) -> None:
    from dcrfae.tagging import tag_files  # not before now, so that a mistake is reported at once

    print(tag_files(settings), file=sys.stderr if settings.output == "-" else sys.stdout)


def main() -> None:
    command.run("tag", config.Tag, tag)


if __name__ == "__main__":
    main()
