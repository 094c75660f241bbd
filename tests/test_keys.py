"""Each key has one description, and the help, the manual and the warnings agree with it."""

from pathlib import Path

import pytest

from dcrfae import config
from dcrfae.commands import manual
from dcrfae.config.composing import defaults_of
from dcrfae.config.descriptions import OWN, OWNERS, described_in, of_training

# A variant's file sets these, and users choose the variant.
UNLISTED = {"variant.corruptions.feature", "variant.corrupt_output"}


def described(command):
    return {key for section in manual.sections_of(command).values() for key in section}


def test_no_key_has_two_owners():
    keys = [key for folder in OWNERS for key in described_in(folder)["keys"]]
    assert len(keys) == len(set(keys))


@pytest.mark.parametrize("command", manual.summaries())
def test_the_described_keys_are_those_that_exist(command):
    keys = set(config.keys_of("config" if command == "train" else command)) - UNLISTED
    if command == "train":
        keys |= {f"tags.{key}" for key in config.Tags.__annotations__ if key != "name"}
        for model in config.options("model"):
            keys |= {f"model.{key}" for key in config.compose(model=model).model if key != "name"}
        keys |= {"tuned", "model.options"}
    if command == "annotate":  # it describes only the most useful of training's keys
        keys -= described("train") - described(command)
    assert described(command) == keys
    assert all(f"\n  {key} " in manual.help_of(command) for key in keys)


@pytest.mark.parametrize("group", ["model", "tags"])
def test_a_description_lists_every_option_that_has_the_key(group):
    for option in set(config.options(group)) - {"auto"}:
        values = defaults_of("config", {group: option})
        for key in (key for key in values if key.startswith(f"{group}.")):
            assert config.is_read_by(key, group, values[group]), (key, option)
    listed = {name for own in of_training().values() for name in own.readers.get(group, ())}
    assert listed <= {*config.options(group), OWN}


def test_every_option_is_named():
    for group in (
        "model",
        "variant",
        "prior",
        "tags",
        "trees",
        "em",
        "encoder",
        "decoder",
        "preset",
    ):
        for option in filter(str.isidentifier, config.options(group)):
            assert f"{option}`" in of_training()[group].text, option


def test_the_reference_page_is_up_to_date():
    page = Path(__file__).parents[1] / "docs/reference/keys.md"
    assert page.read_text(encoding="utf-8") == manual.reference_page() + "\n", "run make docs"
