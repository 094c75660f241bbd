"""python -m dcrfae.tag: give words their classes, and describe those."""

import sys

from dcrfae import command, config
from dcrfae.errors import warn_of_no_effect
from dcrfae.tags.idle import warn_of_idle_tag_keys


def tag(settings: config.Tag, call: command.Call) -> None:
    from dcrfae.tagging import tag_files  # not before now, so that a mistake is reported at once

    if settings.model:
        schemes = [key for key in call.typed if key.partition(".")[0] == "tags"]
        warn_of_no_effect(schemes, "the model has classes of its own")
    else:
        warn_of_idle_tag_keys(settings.tags, call.typed)
    print(tag_files(settings), file=sys.stderr if settings.output == "-" else sys.stdout)


def main() -> None:
    command.run("tag", config.Tag, tag)


if __name__ == "__main__":
    main()
