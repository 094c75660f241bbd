"""The step that finds trees: words become classes, and a model decodes those."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from dcrfae import config
from dcrfae.core import registry
from dcrfae.core.arrays import Array, Flags, Ints
from dcrfae.core.fields import check_fields
from dcrfae.core.tensors import Tensors
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.heads import UNKNOWN, given_heads
from dcrfae.corpus.punctuation import attach
from dcrfae.corpus.sentences import BLANK
from dcrfae.parts.decoding import Decoding
from dcrfae.steps.base import Fields, Runtime, Step
from dcrfae.steps.parsing.constraints import Constraints, part_of
from dcrfae.steps.parsing.ensemble import vote
from dcrfae.steps.parsing.given_punctuation import with_marks
from dcrfae.steps.parsing.model import CONSTRAINED, CROSSING, VALENCE, Blueprint, Model
from dcrfae.steps.parsing.relations import RelationSet
from dcrfae.steps.parsing.trainer import trainer_class
from dcrfae.trees.devices import NO_GPU, choose_device
from dcrfae.word_classes.classifier import Classified, Classifier
from dcrfae.word_classes.text import Text

log = logging.getLogger(__name__)

CONFIDENCE = "confidence"  # the array that the step leaves on request; it is NaN for punctuation

_TREE = frozenset({"head", "deprel"})
_DECODING = {"projective": bool, "minimum_risk": bool, "constraint": str}
_FIELDS = {"model": str, "structure": dict, "classifier": dict, "decoding": _DECODING}


class Voter(NamedTuple):
    """A member of an ensemble, with the sentences in its own classes."""

    step: "TreeStep"
    text: Text


@dataclass(eq=False)
class TreeStep(Step):
    classifier: Classifier
    model: Model
    run: int = 0  # a model in training has a run for each seed, and the step is one of them

    def __post_init__(self) -> None:
        self.provides = _TREE
        self.requires = frozenset({"upos"} if self.classifier.reads_tags else ())

    @property
    def replaces(self) -> frozenset[str]:
        return _TREE

    @property
    def relations(self) -> RelationSet | None:
        """Return the relations that it gives, if it has any besides `root`, `punct` and `dep`."""
        return None

    def __call__(self, corpus: Corpus) -> Corpus:
        return self.filled(corpus, self.classify(corpus))

    def classify(self, corpus: Corpus, punctuation: Flags | None = None) -> Classified:
        """`punctuation` overrules its own view of which words are set aside."""
        return self.classifier.classify(corpus, punctuation)

    def filled(
        self,
        corpus: Corpus,
        classified: Classified,
        confidence: bool = False,
        voters: Sequence[Voter] = (),
    ) -> Corpus:
        """Do the step's work on a classified corpus. `voters` are an ensemble that includes it."""
        heads, sureness = self.trees(corpus, classified, confidence, voters)
        labels = self.labels(corpus, classified, heads)
        numbers = np.arange(corpus.lengths.max(initial=0) + 1).astype(str).astype(object)
        for name, cells in (labels | {"head": numbers[heads]}).items():
            corpus = corpus.with_cells(name, cells.tolist())
        return replace(corpus, arrays=corpus.arrays | {CONFIDENCE: sureness})

    def trees(
        self,
        corpus: Corpus,
        classified: Classified,
        confidence: bool = False,
        voters: Sequence[Voter] = (),
    ) -> tuple[Ints, Array]:
        """Find each word's head, and its confidence. The trees suit the cells that are given."""
        text, punctuation, _ = classified
        voters, of_all = voters or [Voter(self, text)], np.full(len(punctuation), np.nan)
        if _has_no_arcs(corpus):
            heads, sureness = _decode(voters, confidence)
            heads = attach(heads, corpus, punctuation)
        else:
            given = given_heads(corpus)
            tags = np.array(self.classifier.inventory.universal)[text.classes]
            constraints = Constraints(corpus, given, punctuation, tags, self.relations)
            heads, sureness = _decode_within(constraints, voters, confidence)
            heads = with_marks(attach(heads, corpus, punctuation), given, corpus, punctuation)
            sureness = np.where(given[~punctuation] == UNKNOWN, sureness, 1)
        if confidence:
            of_all[~punctuation] = sureness
        return heads, of_all

    def heads_of_runs(self, corpus: Corpus, classified: Classified) -> Ints:
        """Find the heads of `trees` for all of the model's runs at once, as `[runs, words]`."""
        if _has_no_arcs(corpus):
            each_run = self.model.parse(classified.text)
            return np.stack([attach(heads, corpus, classified.punctuation) for heads in each_run])
        steps = (replace(self, run=run) for run in range(self.model.runs))
        return np.stack([step.trees(corpus, classified)[0] for step in steps])

    def labels(self, corpus: Corpus, classified: Classified, heads: Ints) -> dict[str, Array]:
        """Return the columns other than HEAD that it provides for these trees."""
        names = np.array(["dep", "punct", "root"], object)
        return {"deprel": names[np.where(heads == 0, 2, classified.punctuation)]}

    def calibrated(self, posteriors: Array) -> Array:
        """Turn arcs' posteriors into their chances of being right, where it knows better."""
        return posteriors

    def state(self) -> tuple[Fields, Tensors]:
        structure, decoding = asdict(self.model.structure), self.model.decoding
        for kind in structure.keys() & {"encoder", "decoder"}:
            structure[kind] = registry.saved_name(kind, structure[kind])
        terms = structure["prior"]["terms"].items()
        structure["prior"]["terms"] = {registry.saved_name("prior_term", n): w for n, w in terms}
        check_fields(structure, self.model.saved_fields, f"{self.name}.structure")
        fields = {
            "model": registry.saved_name("model", self.model.name),
            "structure": structure,
            "classifier": self.classifier.state(),
            "decoding": {
                "projective": decoding.projective,
                "minimum_risk": decoding.minimum_risk,
                "constraint": decoding.in_parsing,
            },
        }
        return fields, self.model.state(self.run)

    @classmethod
    def from_state(cls, fields: Fields, tensors: Tensors, runtime: Runtime) -> Self:
        check_fields(fields, _FIELDS, cls.name)
        classifier, saved = Classifier.from_state(fields["classifier"]), fields["decoding"]
        kind = trainer_class(fields["model"]).model_class
        check_fields(fields["structure"], kind.saved_fields, f"{cls.name}.structure")
        decoding = Decoding(
            runtime.backend,
            saved["projective"] if runtime.projective is None else runtime.projective,
            saved["minimum_risk"] if runtime.decode is None else runtime.decode == "minimum_risk",
            in_training=saved["constraint"],  # it trains no more, so one constraint serves for all
            in_parsing=saved["constraint"],
        )
        structure: Any = config.typed(kind.structure_class, fields["structure"])
        model = kind(structure, Blueprint(fields["model"], classifier.inventory, [0], decoding))
        model.assign(0, tensors)
        device, reason = choose_device(runtime.device, runtime.backend, _host_work(model))
        if reason not in (None, NO_GPU):
            log.info(f"model={model.name} parses on the CPU: {reason}")
        return cls(classifier, model.to(device))


def _has_no_arcs(corpus: Corpus) -> bool:
    return {*corpus.heads, *corpus.relations} <= {BLANK}


def _host_work(model: Model) -> str | None:
    if model.has_valence:
        return VALENCE
    if model.decoding.is_constrained:
        return CONSTRAINED
    return None if model.decoding.projective else CROSSING


def _decode(voters: Sequence[Voter], confidence: bool) -> tuple[Ints, Array]:
    if len(voters) > 1:
        heads, posteriors = vote([(step.model, text) for step, text in voters])
        return heads, np.mean([step.calibrated(posteriors) for step, _ in voters], 0)
    ((step, text),) = voters
    with step.model.remembering(text):
        runs = step.model.parse(text)
        if not confidence:
            return runs[step.run], np.full(runs.shape[1], np.nan)
        return runs[step.run], step.calibrated(step.model.confidence(text, runs)[step.run])


def _decode_within(
    constraints: Constraints, voters: Sequence[Voter], confidence: bool
) -> tuple[Ints, Array]:
    text = voters[0].text
    decoding = min((step.model.decoding for step, _ in voters), key=lambda own: own.projective)
    heads, sureness = np.zeros(len(text.classes), np.int64), np.zeros(len(text.classes))
    confidence, waiting = confidence or bool(constraints.rivals), np.arange(len(text))
    while len(waiting):
        for group in constraints.groups(text, waiting, decoding):
            parts = [Voter(step, part_of(own, *group)) for step, own in voters]
            words = text.word_indices(group[0])
            heads[words], sureness[words] = _decode(parts, confidence)
        waiting = constraints.separate_rivals(text, heads, sureness)
    return heads, sureness
