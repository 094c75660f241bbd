"""Typed settings. Their defaults live in conf/, which Hydra and `compose` both read."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, cast

from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import ConfigKeyError, MissingMandatoryValue, OmegaConfBaseException

from dcrfae.errors import InputError, unknown

_PACKAGE = Path(__file__).resolve().parent
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"

T = TypeVar("T")
Folders = tuple[Path, ...]

DECODES = ("best", "minimum_risk")
ORDERS = ("verb_last", "adjective_first", "adjective_last")
# Their keys are the user's. Entries are merged into them, and `{}` empties one.
TABLES = ("prior.rules", "prior.leaves", "tags.split", "variant.corruptions")
COMMAND_ONLY = {"lang", "out", "overwrite", "resume", "seeds", "format", "encoding", "max_words"}
COMMAND_ONLY |= {f"data.{key}" for key in ("train", "dev", "test", "treebank", "url")}
_FLOAT32 = 3e38  # about the largest


def require(holds: bool, key: str, value: object, what: str) -> None:
    if not holds:
        raise InputError(f"{key}={value}: it must be {what}")


def at_least(least: float, prefix: str, section: object, *keys: str) -> None:
    for key in keys:
        value = getattr(section, key)
        require(least <= value < math.inf, prefix + key, value, f"{least} or more")


def one_of(key: str, value: str, *choices: str) -> None:
    if value not in choices:
        raise unknown(key, value, choices)


@dataclass
class Variant:
    name: str
    corruptions: dict[str, float]  # the rate of each
    corrupt_output: bool
    marginalize: bool = False


@dataclass
class Preference:
    """A bonus for the arcs from `heads` (none: any word) to `children`, by the child's side."""

    children: list[str]
    heads: list[str] = field(default_factory=list)
    left: float = 0
    right: float = 0
    order: str | None = None  # it counts only as far as the language has this word order

    def __post_init__(self) -> None:
        if self.order is not None:
            one_of("order in prior.preferences", self.order, *ORDERS)


@dataclass
class Prior:
    name: str
    match: str
    rules: dict[str, list[str]]
    weight: float
    at_parse: bool
    parse_scale: float
    preferences: list[Preference]
    leaves: dict[str, float]
    sides: float
    length: float
    log_length: float
    punctuation: float
    coordination: float

    def __post_init__(self) -> None:
        one_of("prior.match", self.match, "universal", "prefix")
        numbers = {key: value for key, value in flatten(vars(self)) if isinstance(value, float)}
        for liked in self.preferences:
            numbers[f"preferences for {liked.children}"] = abs(liked.left) + abs(liked.right)
        for key, value in numbers.items():
            require(abs(value) < _FLOAT32, f"prior.{key}", value, "finite, and under 3e38")


@dataclass
class TagMap:
    map: str | None


@dataclass
class Tags(TagMap):
    name: str
    endings: bool
    format: str | None  # those of the run, for the files below
    encoding: str
    device: str
    # Only some schemes have these keys. Their defaults are in conf/tags.
    split: dict[str, list[str]] = field(default_factory=dict)
    gold: str = "upos"
    classes: int = 0
    spelling: float = 0
    base: str = ""
    encoder: str = ""
    file: str | None = None
    text: Any = None
    words: str | None = None

    def __post_init__(self) -> None:
        one_of("tags.gold", self.gold, "upos", "xpos")
        at_least(0, "tags.", self, "spelling", "classes")
        if self.name in ("lexical_partial", "brown", "clark", "embedding") or self.base not in (
            "",
            "file",
        ):
            at_least(1, "tags.", self, "classes")


@dataclass
class Trees:
    name: str
    projective: bool | None = None  # in parsing, None is as the model was trained


@dataclass
class Language:
    name: str
    treebank: str | None


@dataclass
class Data:
    train: Any  # a path, a glob or a list of them
    dev: Any
    test: Any
    max_length: int
    treebank: str | None
    url: str

    def __post_init__(self) -> None:
        at_least(1, "data.", self, "max_length")


@dataclass
class Learning:
    """What decides the model that is learned from a corpus."""

    model: dict[str, Any]  # its name, and the options that its own module defines
    variant: Variant
    prior: Prior
    tags: Tags
    em: str
    mu: float
    regularizer: str
    p: float
    p_feature: float
    p_word: float
    lr: float
    l1: float
    epochs: int
    seed: int
    seeds: int
    decode: str
    stages: list[Any]

    def __post_init__(self) -> None:
        one_of("em", self.em, "hard", "soft")
        one_of("decode", self.decode, *DECODES)
        for stage in self.stages:
            require(
                isinstance(stage, dict), "stages", self.stages, "like [{model: dmv, epochs: 5}]"
            )
        one_of("regularizer", self.regularizer, "paper", "penalty")
        at_least(0, "", self, "mu", "lr", "l1", "epochs")
        at_least(1, "", self, "seeds")
        rates = {key: getattr(self, key) for key in ("p", "p_feature", "p_word")}
        rates |= {f"variant.corruptions.{k}": v for k, v in self.variant.corruptions.items()}
        for key, rate in rates.items():
            require(0 <= rate < 1, key, rate, "in [0, 1)")
        require(not (self.mu and self.em == "soft"), "mu", self.mu, "0 with em=soft")
        augments = self.variant.corrupt_output
        require(not (self.mu and augments), "mu", self.mu, f"0 with variant={self.variant.name}")


@dataclass
class Reading:
    format: str | None
    encoding: str


@dataclass
class Train(Learning, Reading):
    preset: str | None
    lang: Language | None
    data: Data
    trees: Trees
    device: str
    max_words: int
    out: str
    overwrite: bool
    resume: bool


@dataclass
class Parse(Reading):
    model: Any  # several make an ensemble
    input: Any
    output: str | None
    confidence: bool
    decode: str | None
    max_words: int
    trees: Trees
    device: str

    def __post_init__(self) -> None:
        if self.decode is not None:
            one_of("decode", self.decode, *DECODES)


@dataclass
class Evaluate(Reading):
    gold: Any
    system: Any
    baseline: Any
    system_encoding: str
    punctuation: bool
    json: str | None
    tags: TagMap


@dataclass
class Show(Reading):
    model: str | None
    input: Any
    gold: Any
    output: str
    sentences: int
    max_words: int

    def __post_init__(self) -> None:
        at_least(0, "", self, "sentences")


@dataclass
class Tag(Reading):
    input: Any
    model: str | None
    output: str | None
    top: int
    tags: Tags

    def __post_init__(self) -> None:
        at_least(0, "", self, "top")


@dataclass
class Report:
    input: str
    output: str | None
    metric: str | None


def typed(schema: type[T], values: Mapping[str, Any] | DictConfig, section: str = "") -> T:
    """Check `values` against a dataclass, and make one. `section` starts their keys in errors."""
    try:
        if isinstance(values, DictConfig):
            resolved = cast(dict[str, Any], OmegaConf.to_container(values, resolve=True))
            values = {key.lstrip("_"): value for key, value in resolved.items()}
            values.pop("tuned", None)  # the table that other keys have looked their values up in
        return cast(T, OmegaConf.to_object(OmegaConf.merge(OmegaConf.structured(schema), values)))
    except MissingMandatoryValue as error:
        raise InputError(f"{section}{error.full_key}= is required; see --help") from error
    except ConfigKeyError as error:
        raise unknown_key(f"{section}{error.full_key}") from error
    except OmegaConfBaseException as error:
        if isinstance(values, DictConfig) and "tuned" in values:
            raise InputError(
                "+tuned= has no settings for this +lang, prior and variant; see conf/tuned"
            ) from error
        raise InputError(
            f"{section}{error.full_key or 'a setting'}: {str(error).splitlines()[0]}"
        ) from error


def options(group: str, folders: Folders = ()) -> list[str]:
    """The names of a group's files in conf/ and in `folders`; none if it is no group."""
    return sorted({p.stem for folder in (CONF, *folders) for p in (folder / group).glob("*.yaml")})


def compose(folders: Folders = (), /, **settings: Any) -> Train:
    """Settings as `dcrfae.train` would make them, without Hydra and its global state.

    A section's keys are given dotted or in a dict: `prior={"name": "ud", "weight": 2}`.
    `folders` are the user's own, with further options.
    """
    flat = dict(flatten(settings))
    config = _compose("config", flat, folders)
    config.out = ""
    OmegaConf.set_struct(config, True)
    for key, value in flat.items():
        try:
            OmegaConf.update(config, key, _plain(value), merge=False, force_add=in_table(key))
        except OmegaConfBaseException as error:
            if key in dict(flatten(_container(config))):
                raise InputError(f"{key}: {str(error).splitlines()[0]}") from error
            raise unknown_key(key) from error
    return typed(Train, config)


def keys(command: str) -> list[str]:
    """The keys of conf/<command>.yaml, dotted."""
    names = dict(flatten(_container(_compose(command, {}))))
    return [name.lstrip("_").removesuffix(".name") for name in names]


def own_keys(group: str, option: str) -> list[str]:
    """Those that an option's file sets in its group."""
    return list(map(str, OmegaConf.load(CONF / group / f"{option}.yaml")))


def unknown_key(key: str, command: str = "config") -> InputError:
    if key in keys(command) or key.removeprefix("tags.") in Tags.__annotations__:
        return InputError(f"{key} is no key of the chosen {key.partition('.')[0]}")
    return unknown("key", key, keys(command))


def in_table(key: str) -> bool:
    return key.rpartition(".")[0] in TABLES


def flatten(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Dotted keys and their values. An empty table is a value."""
    for key, value in settings.items():
        if isinstance(value, Mapping) and (value or f"{prefix}{key}" not in TABLES):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _compose(name: str, choices: dict[str, Any], folders: Folders = ()) -> DictConfig:
    """Merge the defaults list of conf/<name>.yaml. Takes the groups' choices out of `choices`."""
    own = cast(DictConfig, OmegaConf.load(CONF / f"{name}.yaml"))
    parts: list[Any] = []
    overrides: dict[str, Any] = {}  # an option may choose for the groups before its own
    if (preset := choices.pop("preset", None)) is not None:
        parts += _option("preset", preset, overrides, folders)
    for entry in reversed(own.pop("defaults")):
        if isinstance(entry, str):
            parts.append(own if entry == "_self_" else OmegaConf.load(CONF / f"{entry}.yaml"))
            continue
        ((group, default),) = entry.items()
        if not group.startswith("override hydra/"):
            default = choices.pop(f"{group}.name", overrides.get(group, default))
            parts += _option(group, choices.pop(group, default), overrides, folders)
    config = cast(DictConfig, OmegaConf.merge(*reversed(parts)))
    del config["hydra"]
    return config


def _option(group: str, choice: object, overrides: dict[str, Any], folders: Folders) -> list[Any]:
    """An option's content, then that of the options it builds on. Adds to `overrides`."""
    name = "none" if choice is None else str(choice)
    if name not in options(group, folders):
        raise unknown(group, name, options(group, folders))
    paths = (folder / group / f"{name}.yaml" for folder in (CONF, *folders))
    text = next(filter(Path.exists, paths)).read_text(encoding="utf-8")
    content = cast(DictConfig, OmegaConf.create(text))
    parts: list[Any] = []
    for entry in reversed(content.pop("defaults", [])):
        if not isinstance(entry, str):
            ((other, option),) = entry.items()
            overrides.setdefault(other.removeprefix("override /"), option)
        elif entry.startswith("/"):
            parts.append(OmegaConf.load(CONF / f"{entry[1:]}.yaml"))
        elif entry != "_self_":
            parts += _option(group, entry, overrides, folders)
    is_global = re.search(r"^#\s*@package\s+_global_", text, re.MULTILINE)
    return [content if is_global else {group: content}, *parts]


def _container(config: DictConfig) -> dict[str, Any]:
    return cast(dict[str, Any], OmegaConf.to_container(config))


def _plain(value: Any) -> Any:
    """NumPy and PyTorch scalars, as a loop over a grid gives them, become Python's."""
    if isinstance(value, Path):
        return str(value)
    return value.tolist() if hasattr(value, "tolist") else value
