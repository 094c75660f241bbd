"""python -m dcrfae.show: draw parses and a model on one HTML page."""

from dcrfae import command, config
from dcrfae.errors import warn_of_no_effect
from dcrfae.files import write_text


def show(settings: config.Show, call: command.Call) -> None:
    from dcrfae.showing import page_of  # not before now, so that a mistake is reported at once

    if not settings.model:
        warn_of_no_effect({"max_words"}.intersection(call.typed), "no model parses")
    write_text(settings.output, page_of(settings))
    print(f"Wrote {settings.output}")


def main() -> None:
    command.run("show", config.Show, show)


if __name__ == "__main__":
    main()
