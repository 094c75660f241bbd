"""Writes `--help` and the reference page from the keys' descriptions and their defaults in conf/.

`python -m dcrfae.commands.manual` prints the page.
"""

import json
import re
from functools import cache
from textwrap import fill
from typing import Any

from dcrfae.config.composing import defaults_of
from dcrfae.config.descriptions import (
    OWN,
    OWNERS,
    Description,
    described_in,
    descriptions,
    of_training,
)

_WIDTH, _INDENT = 100, 26


def summaries() -> dict[str, str]:
    """Say what each command does."""
    return {name: own["summary"] for name, own in described_in("commands")["commands"].items()}


def sections_of(command: str) -> dict[str, dict[str, Description]]:
    """Describe a command's keys, by the title of their section."""
    if command == "train":
        return {own["title"]: descriptions(own["keys"]) for own in map(described_in, OWNERS)}
    entries = described_in("commands")
    own = descriptions(entries["commands"][command]["keys"])
    shared = of_training() | descriptions(entries["shared"])
    keys = set(_defaults(command))
    if command == "annotate":  # it takes all of the keys of training, but few are of use
        keys = {"host", "port", "format", "encoding", "data.related", "tags.words", "word_order"}
    others = {key: shared[key] for key in _defaults(command) if key in keys - own.keys()}
    return {"": own} | ({"As in other commands": others} if others else {})


def help_of(command: str) -> str:
    own = described_in("commands")["commands"][command]
    summary = own["summary"][0].upper() + own["summary"][1:]
    lines = [f"{summary}.", "", *(f"  {line}" for line in own["examples"])]
    for title, section in sections_of(command).items():
        lines += ["", *[title] * bool(title)]
        for key, description in section.items():
            default = _default(command, key, description)
            text = _text(description) + (f" [{default}]" if default else "")
            plain = re.sub(r"\[([^][]*)\]\([^()]*\)", r"\1", text).replace("`", "")
            first = f"  {key} ".ljust(_INDENT)
            lines.append(fill(plain, _WIDTH, initial_indent=first, subsequent_indent=" " * _INDENT))
    return "\n".join(
        [*lines, "", "Defaults are in brackets. --cfg job prints the values of a command."]
    )


def reference_page() -> str:
    lines = [described_in("commands")["preface"].strip()]
    for command, summary in summaries().items():
        lines += ["", f"## {command}", "", f"`dcrfae {command}` lets you {summary}."]
        for title, section in sections_of(command).items():
            if title and command != "train":
                lines += ["", f"It also takes {', '.join(f'`{key}`' for key in section)}."]
            else:
                lines += ["", *[f"### {title}", ""] * bool(title), *_table(command, section)]
    shared = descriptions(described_in("commands")["shared"])
    return "\n".join(
        [*lines, "", "## Keys that the later commands share", "", *_table("parse", shared)]
    )


def _table(command: str, section: dict[str, Description]) -> list[str]:
    rows = ["| key | default | meaning |", "|---|---|---|"]
    for key, description in section.items():
        default = _default(command, key, description)
        shown = f"`{default}`" if default not in ("", "required") else default
        rows.append(f"| `{key}` | {shown} | {_text(description)} |")
    return rows


def _text(description: Description) -> str:
    readers = [
        f" For `{group}`: {', '.join(name if name == OWN else f'`{name}`' for name in names)}."
        for group, names in description.readers.items()
    ]
    return description.text + "".join(readers)


@cache
def _defaults(command: str, **choices: str) -> dict[str, Any]:
    return defaults_of("config" if command == "train" else command, choices)


def _default(command: str, key: str, description: Description) -> str:
    """Return a key's default, under the first model or tag scheme that has the key."""
    values = _defaults(command)
    for group, (first, *_) in description.readers.items():
        if key not in values and command == "train" and first != OWN:
            values = _defaults(command, **{group: first})
    value = values.get(key)
    if value in (None, "", [], {}) or "${" in str(value) or len(str(value)) > 30:
        return ""
    return "required" if value == "???" else value if isinstance(value, str) else json.dumps(value)


if __name__ == "__main__":
    print(reference_page())
