"""Finds the keys of `tags` that the user gave, and that the chosen scheme does not read."""

from collections.abc import Sequence

from dcrfae import config
from dcrfae.core.errors import warn_of_no_effect

_OF_BASES = {"tags.spelling": "clark", "tags.file": "file", "tags.encoder": "embedding"}


def warn_of_unused_tag_keys(settings: config.Tags, typed: Sequence[str]) -> None:
    name, keys = settings.name, [key for key in typed if key.startswith("tags.")]
    unread = [key for key in keys if not config.is_read_by(key, "tags", name)]
    if name in ("file", "lexical_full") and not settings.words:  # only a word list needs more text
        unread += {"tags.text"} & {*keys}
    warn_of_no_effect(unread, f"tags={name} does not read it")
    if name == "untagger":
        of_others = [key for key in keys if _OF_BASES.get(key, settings.base) != settings.base]
        warn_of_no_effect(of_others, f"tags.base is {settings.base}")
    if not (settings.text or settings.words or settings.file):
        warn_of_no_effect({"tags.format", "tags.encoding"} & {*keys}, "tags reads no further file")
    if "embedding" not in (name, settings.base) and not (name == "predicted" and settings.encoder):
        warn_of_no_effect({"tags.device"} & {*keys}, "there is no pretrained encoder")
