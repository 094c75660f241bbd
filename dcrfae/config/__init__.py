"""Typed settings. Their defaults live in conf/, which Hydra and `compose` both read."""

from dcrfae.config.checks import at_least, one_of, require
from dcrfae.config.composing import (
    compose,
    keys_of,
    options,
    own_keys,
    resolved,
    typed,
    unknown_key,
)
from dcrfae.config.folder import CONF, Folders
from dcrfae.config.keys import Role, flatten
from dcrfae.config.schema import (
    Command,
    Evaluate,
    Language,
    Learning,
    Parse,
    Prior,
    Report,
    Show,
    Suggest,
    Tag,
    Tags,
    TextKeys,
    Train,
    Trees,
)

__all__ = [
    "CONF",
    "Command",
    "Evaluate",
    "Folders",
    "Language",
    "Learning",
    "Parse",
    "Prior",
    "Report",
    "Role",
    "Show",
    "Suggest",
    "Tag",
    "Tags",
    "TextKeys",
    "Train",
    "Trees",
    "at_least",
    "compose",
    "flatten",
    "keys_of",
    "one_of",
    "options",
    "own_keys",
    "require",
    "resolved",
    "typed",
    "unknown_key",
]
