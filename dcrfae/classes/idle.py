"""Finds the keys of `tags` that the user gave, and that the chosen scheme does not read."""

from collections.abc import Sequence

from dcrfae import config
from dcrfae.core import registry
from dcrfae.core.errors import warn_of_no_effect

_OF_BASES = {"tags.spelling": "clark", "tags.file": "file", "tags.encoder": "embedding"}


def warn_of_idle_tag_keys(settings: config.Tags, typed: Sequence[str]) -> None:
    name, keys = settings.name, [key for key in typed if key.startswith("tags.")]
    if registry.is_built_in("tag_scheme", name):
        own = {f"tags.{key}" for key in config.own_keys("tags", name)}
        own |= {f"tags.{key}" for key in ("map", "endings", "format", "encoding", "device")}
        if name in ("file", "lexical_full") and settings.words:
            own.add("tags.text")  # the word list's tags are learned from it too
        if name == "lexical_none":
            own.add("tags.words")
        foreign = [key for key in keys if ".".join(key.split(".")[:2]) not in own]
        warn_of_no_effect(foreign, f"tags={name} does not read it")
    if name == "untagger":
        of_others = [key for key in keys if _OF_BASES.get(key, settings.base) != settings.base]
        warn_of_no_effect(of_others, f"tags.base is {settings.base}")
    if not (settings.text or settings.words or settings.file):
        warn_of_no_effect({"tags.format", "tags.encoding"} & {*keys}, "tags reads no further file")
    if "embedding" not in (name, settings.base) and not (name == "predicted" and settings.encoder):
        warn_of_no_effect({"tags.device"} & {*keys}, "there is no pretrained encoder")
