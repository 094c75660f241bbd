"""Chooses a parser's steps from the settings, and fits them in turn."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from dcrfae import config
from dcrfae.core.errors import InputError, warn_of_no_effect
from dcrfae.corpus.annotated import with_anything, with_arcs
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.fingerprints import entries_for
from dcrfae.corpus.given import without_guesses
from dcrfae.corpus.sentences import BLANK
from dcrfae.pipeline.own_steps import Listener, OwnSteps
from dcrfae.pipeline.parser import Parser, Record, load
from dcrfae.pipeline.processing import Processing, tree_step
from dcrfae.pipeline.record import record_of
from dcrfae.pipeline.related import related_to, stands_in
from dcrfae.pipeline.training_data import gathered
from dcrfae.pipeline.universal_steps import fit_steps, needs_tagger
from dcrfae.saving import digest
from dcrfae.steps.base import Step, TrainingData
from dcrfae.steps.induction.stages import stages_of
from dcrfae.steps.induction.step import InductionTraining
from dcrfae.steps.neural_parser.trainer import NeuralTrainer
from dcrfae.steps.neural_parser.training import NeuralTraining
from dcrfae.steps.own import columns_of
from dcrfae.steps.parsing.model import CONSTRAINED, CROSSING
from dcrfae.steps.parsing.trainer import Stage, trainer_class
from dcrfae.steps.parsing.training import Start, TreeTraining, decoding_of
from dcrfae.tokeniser.clitics import clitics_in
from dcrfae.tokeniser.tokeniser import Tokeniser
from dcrfae.trees.backends import automatic
from dcrfae.trees.devices import choose_device
from dcrfae.word_classes.schemes import PREDICTED_ONLY
from dcrfae.word_classes.unused_keys import warn_of_unused_tag_keys

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Training:
    """A parser in the making. Its built-in steps are fitted, but for the one that finds trees."""

    settings: config.Train
    tokeniser: Tokeniser
    earlier: list[Step]
    trees: TreeTraining
    later: list[Step]  # the built-in ones
    own_steps: OwnSteps
    data: TrainingData  # as it was before the built-in steps
    record: Record  # its settings are all that decides the model, and a run resumes only on those
    digest_as_read: str | None  # of the annotation, before anything in it was set aside

    def alone(self, run: int) -> "Training":
        """Return it with the settings that would train this run by itself."""
        keys: dict[str, Any] = {"seed": self.settings.seed + run, "seeds": 1}
        record = self.record._replace(settings=self.record.settings | keys)
        return replace(self, settings=replace(self.settings, **keys), record=record)

    def so_far(self, run: int = 0) -> Parser:
        """Return the parser up to the step that finds trees, which may still be in training."""
        return Parser(self.tokeniser, [*self.earlier, self.trees.step(run)], self.record)

    def finished(self, run: int = 0) -> Parser:
        """Fit the user's steps that come last, on the parser's own output, and return the whole."""
        parser, data = self.so_far(run), self.data
        parser = replace(parser, steps=[*parser.steps, *self.later])
        if not self.own_steps.late:
            return parser
        data = replace(
            data,
            text=data.text.select(np.flatnonzero(data.text.lengths <= self.settings.max_words)),
        )
        parsed = Processing(parser, keep=True).filled(data.sentences)[0]
        seed = self.own_steps.settings.seed + run
        late = self.own_steps.fit(self.own_steps.late, data.with_sentences(parsed), seed)[0]
        return replace(parser, steps=[*parser.steps, *late])


def prepare(
    corpus: Corpus,
    settings: config.Train,
    typed: Sequence[str] = (),
    folders: config.Folders = (),
    job: int | None = None,
    annotated: Corpus | None = None,
    listener: Listener | None = None,
    related: Corpus | None = None,
) -> Training:
    """Check the data and the settings, and fit all that comes before the trees.

    `typed` are the keys that the user gave, `folders` hold their own options, and `job` is the
    run's number in a parallel sweep.
    """
    kind, earlier_stages = trainer_class(settings.model["name"]), list(stages_of(settings, folders))
    if annotated is not None and not kind.takes_annotation:
        raise InputError(
            f"model={settings.model['name']} cannot learn from data.annotated; "
            "+preset=universal makes the most of it"
        )
    if related is not None and kind is not NeuralTrainer:
        raise InputError(
            f"model={settings.model['name']} cannot learn from data.related; +preset=universal can"
        )
    saved = load(settings.init, device="cpu") if settings.init else None
    tokeniser = Tokeniser(corpus.orthography).updated(**vars(settings.text)).fit(annotated, corpus)
    kin = None
    if related is not None:
        own = with_anything(without_guesses(annotated)) if annotated else corpus[:0]
        kin = related_to(corpus or own, related, own)
        if kin and stands_in(kin, own) and not saved:
            tokeniser = tokeniser.fit(kin.trees, corpus)
    if saved and saved.tokeniser.learned and not tokeniser.learned:
        tokeniser = saved.tokeniser.updated(**tokeniser.orthography.keys())
    if kind is NeuralTrainer:
        tokeniser = replace(tokeniser, clitics=clitics_in(annotated) if annotated else {})
    names = [settings.model["name"], *(stage.settings.model["name"] for stage in earlier_stages)]
    reads_heads = any(trainer_class(name).reads_heads for name in names)
    tags_itself = any(
        {"upos"} <= provides - needs for needs, provides in map(columns_of, settings.steps)
    )
    if tags_itself and settings.tags.name == "auto":
        settings = replace(settings, tags=replace(settings.tags, name="upos"))
    data, settings = gathered(tokeniser.split_again(corpus), annotated, settings, reads_heads)
    data = replace(data, related=kin)
    stages = [*earlier_stages, Stage(settings, typed)]
    device, reason = choose_device(settings.device, settings.trees.name, _host_work(stages), job)
    if not len(data.sentences):
        raise InputError("the training set is empty: it has no sentences")
    log.info(_opening(settings, device, reason))
    warn_of_unused_tag_keys(settings.tags, typed)
    unlisted = (
        f"step_options.{name}" for name in settings.step_options if name not in settings.steps
    )
    warn_of_no_effect(unlisted, "steps= does not list that step")

    is_neural, own_steps = kind is NeuralTrainer, OwnSteps(settings, saved, listener)
    if settings.tags.name == "predicted" and not is_neural:
        raise InputError(PREDICTED_ONLY)
    has_tagger = is_neural and needs_tagger(data, settings)
    has_tagger &= settings.tags.name == "predicted" or not tags_itself
    own_steps.place({"head", "deprel", *["upos"] * has_tagger, *_learned(data) * is_neural})
    given = data
    earlier, data = own_steps.fit(own_steps.early, data, settings.seed)
    start, later = _start(saved, data.sentences, is_neural) if saved else None, list[Step]()
    trees: TreeTraining
    if is_neural:
        taken = {column for name in settings.steps for column in columns_of(name)[1]}
        fitted = fit_steps(
            data, settings, tokeniser, has_tagger, taken, saved.steps if saved else []
        )
        earlier, later, read = earlier + fitted.before, fitted.after, len(data.sentences)
        trees = NeuralTraining(fitted.data, stages, device, start, read, analyses=fitted.analyses)
    else:
        trees = InductionTraining(data, stages, device, start, len(data.sentences))

    known = entries_for(with_arcs(given.annotated))
    if saved and is_neural:
        known = sorted({*known, *saved.record.annotated})
    record = Record(record_of(trees, earlier, annotated and given.annotated), known)
    as_read = digest.of_annotation(with_arcs(annotated)) if annotated else None
    return Training(settings, tokeniser, earlier, trees, later, own_steps, data, record, as_read)


def _learned(data: TrainingData) -> list[str]:
    """List the further columns that the annotation teaches the universal parser."""
    return [n for n in ("lemma", "xpos", "feats") if set(data.annotated.column(n)) - {BLANK}]


def _start(saved: Parser, corpus: Corpus, is_neural: bool) -> Start:
    processing = Processing(saved, keeps_tags=False)
    if not is_neural:
        processing.classified(corpus[:1])  # text that it cannot read is refused before training
    return Start(tree_step(saved.steps), lambda text, marks: processing.classified(text, marks)[1])


def _host_work(stages: list[Stage]) -> str | None:
    for settings, *_ in stages:
        if work := trainer_class(settings.model["name"]).host_work(settings):
            return work
        if settings.trees.projective is False:
            return CROSSING
        if decoding_of(settings, settings.trees.name).is_constrained:
            return CONSTRAINED
    return None


def _opening(settings: config.Train, device: torch.device, reason: str | None) -> str:
    """Say what the run is, in the keys that would ask for it."""
    backend = settings.trees.name if settings.trees.name != "auto" else automatic(device)
    stages = [str(dict(config.flatten(keys)).get("model", "a stage")) for keys in settings.stages]
    parts = [
        f"+preset={settings.preset}" if settings.preset else "",
        f"model={settings.model['name']}",
        f"encoder={settings.encoder}" if settings.encoder != "hashed" else "",
        f"decoder={settings.decoder}" if settings.decoder != "categorical" else "",
        f"steps=[{','.join(settings.steps)}]" if settings.steps else "",
        f"(after {', '.join(stages)})" if stages else "",
        f"variant={settings.variant.name} prior={settings.prior.name} tags={settings.tags.name}",
        f"seed={settings.seed}",
        f"seeds={settings.seeds}" if settings.seeds > 1 else "",
        f"device={device} trees={backend}",
        f"({reason})" if reason else "",
    ]
    return f"Training {' '.join(filter(None, parts))}"
