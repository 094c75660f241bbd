"""The settings of each command, as dataclasses. Their defaults live in conf/."""

from dataclasses import dataclass, field
from typing import Any

from dcrfae.config.checks import at_least, one_of, require
from dcrfae.config.keys import flatten

DECODES = ("best", "minimum_risk")
CONSTRAINTS = ("none", "loose", "sprawl")
HEADS = ("content", "function")
ORDERS = ("verb_last", "adjective_first", "adjective_last")
WORD_ORDERS = (
    *("svo", "sov", "vso", "vos", "ovs", "osv"),
    *("prepositions", "postpositions", "adjective_first", "adjective_last"),
)
_FLOAT32 = 3e38  # about the largest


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
    function_word: float
    punctuation_free: list[str]
    conjunctions: list[str]
    unlike_conjuncts: float
    terms: dict[str, float]  # the weight of each of the user's own

    def __post_init__(self) -> None:
        one_of("prior.match", self.match, "universal", "prefix")
        numbers = {key: value for key, value in flatten(vars(self)) if isinstance(value, float)}
        for liked in self.preferences:
            numbers[f"preferences for {liked.children}"] = abs(liked.left) + abs(liked.right)
        for key, value in numbers.items():
            require(abs(value) < _FLOAT32, f"prior.{key}", value, "finite, and under 3e38")


@dataclass
class Tags:
    map: str | None
    name: str
    endings: bool
    format: str | None  # those of the run, for the files below
    encoding: str
    device: str
    # Only some schemes have these keys. Their defaults are in conf/tags.
    split: dict[str, list[str]] = field(default_factory=dict)
    gold: str = "upos"
    letters: int = 0
    classes: int = 0
    spelling: float = 0
    base: str = ""
    encoder: str = ""
    file: str | None = None
    text: Any = None
    words: str | None = None
    keep: bool = False
    options: dict[str, Any] = field(default_factory=dict)  # of a user's own scheme

    def __post_init__(self) -> None:
        one_of("tags.gold", self.gold, "upos", "xpos")
        at_least(0, "tags.", self, "spelling", "classes", "letters")


@dataclass
class Trees:
    name: str
    projective: bool | None = None  # in parsing, None is as the model was trained


@dataclass
class Constraint:
    """On the fragments between punctuation."""

    training: str
    parsing: str

    def __post_init__(self) -> None:
        one_of("constraint.training", self.training, *CONSTRAINTS)
        one_of("constraint.parsing", self.parsing, *CONSTRAINTS)


@dataclass
class Language:
    name: str
    treebank: str | None


@dataclass
class Style:
    heads: str = field(default="content", kw_only=True)

    def __post_init__(self) -> None:
        one_of("data.heads", self.heads, *HEADS)


@dataclass
class Data(Style):
    train: Any  # a path, a glob or a list of them
    annotated: Any
    related: Any
    dev: Any
    test: Any
    max_length: int
    hold_out: int
    treebank: str | None
    url: str

    def __post_init__(self) -> None:
        super().__post_init__()
        at_least(1, "data.", self, "max_length")
        at_least(0, "data.", self, "hold_out")


@dataclass
class TextKeys:
    """None is as the model or the corpus has it."""

    language: str | None = None
    letters: str | None = None
    stops: str | None = None
    tiers: dict[str, Any] = field(default_factory=dict)


@dataclass
class Learning:
    """What decides the model that is learned from a corpus."""

    model: dict[str, Any]  # its name, and the options that its own module defines
    variant: Variant
    prior: Prior
    tags: Tags
    encoder: str
    decoder: str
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
    constraint: Constraint
    stages: list[Any]
    steps: list[str]
    step_options: dict[str, dict[str, Any]]
    word_order: Any  # one of WORD_ORDERS, or a list of them

    def __post_init__(self) -> None:
        given = self.word_order if isinstance(self.word_order, list | tuple) else [self.word_order]
        self.word_order = [str(name).lower() for name in given if name is not None]
        for name in self.word_order:
            one_of("word_order", name, *WORD_ORDERS)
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
class Command:
    imports: Any = field(default_factory=list, kw_only=True)  # a module, or a list of them


@dataclass
class Reading(Command):
    format: str | None
    encoding: str
    text: TextKeys = field(default_factory=TextKeys, kw_only=True)


@dataclass
class Train(Learning, Reading):
    preset: str | None
    init: str | None
    lang: Language | None
    data: Data
    trees: Trees
    device: str
    max_words: int
    out: str
    overwrite: bool
    resume: bool


@dataclass
class EncoderPlace:
    encoder: str | None = None  # None is where the model was trained with it


@dataclass
class EvaluationTags(EncoderPlace):
    map: str | None = None


@dataclass
class Running(Reading):
    """The keys of every command that can run a model and write a file."""

    device: str = field(default="auto", kw_only=True)
    overwrite: bool = field(default=False, kw_only=True)


@dataclass
class Parse(Running):
    model: Any  # several make an ensemble
    input: Any
    output: str | None
    confidence: bool
    decode: str | None
    max_words: int
    trees: Trees
    keep: bool = False
    draft: bool = True
    tags: EncoderPlace = field(default_factory=EncoderPlace)

    def __post_init__(self) -> None:
        if self.decode is not None:
            one_of("decode", self.decode, *DECODES)


@dataclass
class Suggest(Running):
    model: str
    input: Any
    output: str | None
    words: int
    pick: str
    seed: int
    confidence: bool
    max_words: int
    exclude: Any = None
    keep: bool = True
    draft: bool = True
    tags: EncoderPlace = field(default_factory=EncoderPlace)

    def __post_init__(self) -> None:
        at_least(1, "", self, "words")
        one_of("pick", self.pick, "useful", "random")


@dataclass
class Evaluate(Running):
    gold: Any
    system: Any
    baseline: Any
    system_encoding: str
    punctuation: bool
    max_length: int | None
    max_words: int
    json: str | None
    tags: EvaluationTags
    data: Style = field(default_factory=Style)

    def __post_init__(self) -> None:
        if self.max_length is not None:
            at_least(1, "", self, "max_length")


@dataclass
class Show(Running):
    model: str | None
    input: Any
    gold: Any
    baseline: Any
    output: str
    sentences: int
    ids: Any  # a sent_id or a number, or a list of them
    pick: str
    max_length: int | None
    max_words: int
    tags: EncoderPlace = field(default_factory=EncoderPlace)
    data: Style = field(default_factory=Style)

    def __post_init__(self) -> None:
        at_least(0, "", self, "sentences")
        one_of("pick", self.pick, "first", "errors", "differences")
        if self.max_length is not None:
            at_least(1, "", self, "max_length")


@dataclass
class Tag(Running):
    input: Any
    model: str | None
    output: str | None
    top: int
    tags: Tags
    draft: bool = True

    def __post_init__(self) -> None:
        at_least(0, "", self, "top")


@dataclass
class Report(Command):
    input: str
    output: str | None
    metric: str | None
    overwrite: bool = False


@dataclass
class Accept(Command):
    input: Any
    encoding: str


@dataclass
class Listening:
    host: str = field(kw_only=True)
    port: int | None = field(kw_only=True)  # None is the usual one or, if that is busy, any


@dataclass
class Serve(Command, Listening):
    model: str
    name: str | None
    draft: bool
    max_words: int
    device: str
    tags: EncoderPlace

    def __post_init__(self) -> None:
        _check_port(self.port)


@dataclass
class Annotate(Train, Listening):
    treebank: str
    input: Any
    browser: bool

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_port(self.port)


def _check_port(port: int | None) -> None:
    require(0 <= (port or 0) < 2**16, "port", port, "from 0 to 65535")
