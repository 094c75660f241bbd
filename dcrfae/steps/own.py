"""Makes a step of a user's class, and checks what that class does."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import torch

from dcrfae import config
from dcrfae.core import registry
from dcrfae.core.errors import InputError
from dcrfae.core.fields import check_fields
from dcrfae.core.generators import borrowed
from dcrfae.core.tensors import Tensors
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import NAMES
from dcrfae.steps.base import Fields, Runtime, Step, TrainingData

# A step calls this with how much is done, how much there is in all, and any figures by name.
Progress = Callable[..., None]

_FILLABLE = set(NAMES) - {"id", "form", "misc"}


def columns_of(name: str) -> tuple[frozenset[str], frozenset[str]]:
    """Return the columns that a registered step requires, and those that it provides."""
    kind = registry.find("step", name)
    requires, provides = (
        frozenset([own] if isinstance(own, str) else own)
        for own in (getattr(kind, "requires", ()), kind.provides)
    )
    for column in sorted(provides - _FILLABLE | requires - set(NAMES)):
        if not (column.startswith("misc.") and column[5:].isalnum()):
            raise InputError(
                f"{kind.__name__} names the column '{column}'; a step can provide "
                f"{', '.join(sorted(_FILLABLE))}, or an attribute such as misc.Gloss"
            )
    return requires, provides


@dataclass
class OwnStep(Step):
    name = "own.v1"
    registered: str
    own: Any

    def __post_init__(self) -> None:
        self.requires, self.provides = columns_of(self.registered)

    @classmethod
    def fit(
        cls,
        registered: str,
        data: TrainingData,
        options: Mapping[str, Any],
        progress: Progress,
        start: Self | None,
        seed: int,
    ) -> Self:
        """`start` is the same step of the parser that `init=` names."""
        kind, section = registry.find("step", registered), f"step_options.{registered}"
        checked: Any = dict(options)
        if hasattr(kind, "Options"):
            checked = config.typed(kind.Options, options, section)
        with borrowed(seed, torch.device("cpu")):
            own = kind.fit(data, checked, progress, start and start.own)
        if not isinstance(own, kind):
            raise InputError(f"{kind.__name__}.fit must be a classmethod that returns the step")
        return cls(registered, own)

    def __call__(self, corpus: Corpus) -> Corpus:
        filled = self.own(corpus)
        if not isinstance(filled, Corpus) or filled.forms != corpus.forms:
            kind = type(self.own).__name__
            raise InputError(
                f"{kind} must return its corpus, with the same words; see with_columns"
            )
        for name in self.provides:
            corpus = corpus.with_cells(name, filled.column(name))
        return replace(corpus, arrays=corpus.arrays | filled.arrays)

    def state(self) -> tuple[Fields, Tensors]:
        fields, tensors = self.own.state()
        try:
            json.dumps(fields)
        except TypeError as error:
            raise InputError(
                f"the fields of {type(self.own).__name__} must be JSON: {error}"
            ) from None
        copies = {name: t.detach().cpu().clone().contiguous() for name, t in tensors.items()}
        return {"step": registry.saved_name("step", self.registered), "fields": fields}, copies

    @classmethod
    def from_state(cls, fields: Fields, tensors: Tensors, runtime: Runtime) -> Self:
        check_fields(fields, {"step": str, "fields": dict}, cls.name)
        kind = registry.find("step", fields["step"])
        return cls(fields["step"], kind.from_state(fields["fields"], tensors))
