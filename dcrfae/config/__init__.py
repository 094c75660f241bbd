"""Typed settings. Their defaults live in conf/, which Hydra and `compose` both read."""

from dcrfae.config.checks import at_least, one_of, require
from dcrfae.config.composing import (
    compose,
    keys_of,
    options,
    resolved,
    typed,
    unknown_key,
)
from dcrfae.config.descriptions import is_read_by
from dcrfae.config.folder import CONF, Folders
from dcrfae.config.keys import Role, flatten
from dcrfae.config.schema import (
    DECODES,
    Accept,
    Command,
    Evaluate,
    Language,
    Learning,
    Parse,
    Prior,
    Report,
    Running,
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
    "DECODES",
    "Accept",
    "Command",
    "Evaluate",
    "Folders",
    "Language",
    "Learning",
    "Parse",
    "Prior",
    "Report",
    "Role",
    "Running",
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
    "is_read_by",
    "keys_of",
    "one_of",
    "options",
    "require",
    "resolved",
    "typed",
    "unknown_key",
]
