"""Builds the neural parser's model from its first weights, and fits its decoder to the text."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from dcrfae import config
from dcrfae.core.arrays import Array
from dcrfae.core.errors import InputError
from dcrfae.corpus.annotation import Annotation
from dcrfae.corpus.relations import universal_dependencies
from dcrfae.corpus.sentences import BLANK
from dcrfae.parts import randomness
from dcrfae.parts.batch import Batch
from dcrfae.parts.decoders.decoder import Output
from dcrfae.parts.tree_counts import ExpectedTree
from dcrfae.steps import weights, word_order
from dcrfae.steps.glosses.meanings import Meanings, has_gloss
from dcrfae.steps.glosses.step import FEATURES
from dcrfae.steps.morphology.analyses import OPEN
from dcrfae.steps.morphology.step import GIVEN, RIGHT_PARTS
from dcrfae.steps.neural_parser import schedule
from dcrfae.steps.neural_parser.inferred_order import infer_sides
from dcrfae.steps.neural_parser.inputs import lemmas_of, vocabulary_of
from dcrfae.steps.neural_parser.loss import Targets
from dcrfae.steps.neural_parser.model import NeuralModel, Structure
from dcrfae.steps.neural_parser.network import Network
from dcrfae.steps.neural_parser.starting import extended, start_from, start_from_saved
from dcrfae.steps.parsing.model import Posteriors
from dcrfae.steps.parsing.relations import RelationSet
from dcrfae.steps.parsing.trainer import Figures, Task, Trainer
from dcrfae.steps.tagger.tagger import OUTPUTS, make_certain, numbered, with_tagger_output
from dcrfae.word_classes.text import Inventory, Text

log = logging.getLogger(__name__)

_WIDTH = 64  # of a network that starts from nothing
_DECODER_PASSES = 3
_CROSSING = 0.004, 2  # arcs may cross if at least this share and number of the user's do


@dataclass
class Options:
    weights: str | None
    text_words: int
    decoder_weight: float
    guidelines: bool
    compact: bool

    def __post_init__(self) -> None:
        config.at_least(1, "model.", self, "text_words")
        config.at_least(0, "model.", self, "decoder_weight")


class NeuralTrainer(Trainer):
    """`start` sets the network's first weights, and an epoch fits the decoder to the text.

    Between the two, `Finetuning` fits the network to the annotation.
    """

    model_class, takes_annotation = NeuralModel, True
    model: NeuralModel

    def __init__(
        self,
        task: Task,
        analyses: Sequence[list[str]] = (),
        may_cross: bool = True,
        related: Text | None = None,
        closeness: float = 0,
    ) -> None:
        """`related` are the trees of a language that is so close to the user's."""
        super().__init__(task)
        options, inventory = task.options(Options), task.blueprint.inventory
        _check(task.settings, inventory)
        output = task.text.tagger_output
        self.reads_tagger, self.source = output is not None, None
        is_glossed = task.text.corpus is not None and FEATURES in task.text.corpus.arrays
        if options.weights is not None:
            with weights.opened(options.weights, self.reads_tagger) as source:
                tensors = source.glossed if is_glossed and source.glossed else source.parser
                self.source = Network.of_stored(tensors, self.reads_tagger)
        self.saved = task.start if isinstance(task.start, NeuralModel) else None
        self.text = text = _shortened(task.text, options.text_words)
        self.annotation = text.annotation or Annotation.unknown(len(text.classes))
        self.annotated = np.flatnonzero(text.count(self.annotation.is_known))
        self.known = known = int(self.annotation.is_known.sum())
        self.plan = plan = schedule.plan(
            known, int(text.lengths[self.annotated].sum()), options.compact, self.reads_tagger
        )
        self.related = related
        if related:
            self.plan = plan = schedule.with_related(plan, known, len(related.classes), closeness)
        self.worth = worth = known + plan.worth_of_related
        self.steps, self.lr = plan.steps, task.settings.lr * plan.share_of_lr
        if self.source is None and self.saved is None:
            if not worth:
                raise InputError("model.weights=null needs data.annotated, or it knows nothing")
            self.steps, self.lr = 2 * self.steps, 2 * task.settings.lr

        assert text.corpus is not None
        trees, narrow = text.select(self.annotated), _WIDTH
        if self.source:
            narrow = self.source.tags.embedding_dim
        lemmas = None
        if not options.compact:
            lemmas = lemmas_of(
                trees.types(), _of_words(trees, text.corpus.column("lemma")).tolist()
            )
        # A parser that is to read given tags learns from the right ones in any case.
        is_shown = plan.sees_right_tags or (task.settings.tags.keep and self.reads_tagger)
        self.with_tags = _with_right_tags(text) if is_shown and known else None
        versions = [own.select(self.annotated) for own in (text, self.with_tags) if own]
        vocabulary, relations = (
            vocabulary_of(versions, inventory, lemmas),
            RelationSet.of(self.annotation),
        )
        if related and related.annotation and plan.related:
            theirs, ours = (vocabulary_of([own], inventory, lemmas) for own in (related, text))
            vocabulary = sorted({*vocabulary, *set(theirs).intersection(ours)})
            relations = relations if known else RelationSet.of(related.annotation)
        glossed = has_gloss(output[:, OUTPUTS:]).mean() if is_glossed and output is not None else 0
        structure = Structure(
            task.settings.prior,
            max(narrow, plan.width),
            vocabulary,
            relations,
            options.decoder_weight * schedule.share_of_decoder(worth, self.reads_tagger),
            schedule.calibration(worth, self.reads_tagger, len(task.text.classes), glossed),
            self.reads_tagger,
            0 if output is None else output.shape[1] - OUTPUTS,
            list(analyses),
            lemmas,
            may_cross=False,
            glosses=Meanings.shipped().width if is_glossed else 0,
        )
        self.is_ud = bool(structure.relations.rules)
        structure.relations.report()
        if self.saved:
            has_relations = bool((self.annotation.relations != BLANK).any())
            structure = extended(self.saved.structure, structure, has_relations)
        if not options.guidelines:
            structure.relations = replace(structure.relations, rules={})
        self.model = NeuralModel(structure, task.blueprint).to(task.device)
        names = structure.relations.names
        targets = Targets.of(text, self.annotation, names, self.model.decoding)
        if may_cross and not options.compact:
            crossing = int((targets.heads != targets.reachable).sum())
            structure.may_cross |= crossing >= max(_CROSSING[0] * known, _CROSSING[1])
        parts = (
            _of_words(text, text.corpus.arrays[RIGHT_PARTS])
            if RIGHT_PARTS in text.corpus.arrays
            else None
        )
        self.targets = targets._replace(parts=parts, may_cross=structure.may_cross)

    @classmethod
    def host_work(cls, settings: config.Learning) -> str | None:
        """Only the decoder's few passes have valence, so the network is worth a GPU."""
        return None

    @property
    def uses_back_end(self) -> bool:
        return self.worth > 0

    def unused_keys(self) -> Iterator[tuple[list[str], str]]:
        if not self.worth:
            keys = ["lr", "p", "p_feature", "variant", "seed", "seeds"]
            yield keys, "only data.annotated trains the encoder of model=universal"
        if self.source is None:
            yield ["word_order"], "model.weights=null"
        if not self.is_ud:
            yield ["model.guidelines"], "the relations are not UD's"
        if self.saved is None:
            yield ["init"], "model=universal starts only from a parser of its own kind"

    def start(self, posteriors: Posteriors | None) -> None:
        model, given = self.model, self.annotation.relations
        if self.source:
            in_ud = given if self.is_ud else np.full_like(given, BLANK)
            known, stated = self.targets.reachable, self.settings.word_order
            sides = infer_sides(self.source, model.inventory, self.text, known, in_ud, stated)
            log.info(f"The word order seems to be [{','.join(word_order.described(sides))}]")
            model.sides[:] = torch.from_numpy(sides)
        elif self.saved:
            model.sides[:] = self.saved.sides[0]
        for network in model.networks:
            if self.saved:
                start_from_saved(network, model, self.saved, Counter(given))
            elif self.source:
                theirs = self.source.state_dict(), universal_dependencies()["names"]
                start_from(
                    network,
                    model.structure.relations.names,
                    *theirs,
                    Counter(given),
                    model.structure.glosses,
                )
                if self.reads_tagger:
                    network.prefer_short_arcs(schedule.cost_of_length(self.worth))

    @torch.no_grad()
    def train_epoch(self, epoch: int) -> Figures:
        model = self.model
        scored = [(batch, model.phi(batch)) for batch in model.batches(self.text)]
        for _ in range(_DECODER_PASSES):
            trees = ((Output.clean(batch), self.e_step(batch, phi)) for batch, phi in scored)
            model.decoder.fit(trees)
        return {}

    def e_step(self, batch: Batch, phi: Tensor) -> ExpectedTree:
        """Find the posterior over the trees that have the known arcs."""
        scores = self.model.with_decoder(self.model.prior(phi, batch), batch)
        scores = scores.with_arcs(batch.keeping(scores.arcs, self.targets.reachable))
        return ExpectedTree.of(self.model.decoding.trees(batch, scores))


def _of_words(text: Text, values: Any) -> Array:
    """Take the values of a text's words from those of all its corpus."""
    return np.asarray(values, object if isinstance(values, list) else None)[text.in_corpus]


def _with_right_tags(text: Text) -> Text:
    """Make the text as it would be if its annotated tags and analyses were given."""
    assert text.annotation and text.corpus and text.tagger_output is not None
    output, feats, arrays = text.tagger_output.copy(), text.feats, text.corpus.arrays
    make_certain(output, numbered(text.annotation.tags.tolist()))
    if RIGHT_PARTS in arrays:
        right, given = _of_words(text, arrays[RIGHT_PARTS]), _of_words(text, arrays[GIVEN])[:, 1]
        np.copyto(output[:, -right.shape[1] :], right, where=~np.isnan(right))
        feats = np.where(given == OPEN, feats, given)
    return with_tagger_output(replace(text, feats=feats), output)


def _check(settings: config.Learning, inventory: Inventory) -> None:
    variant = settings.variant
    if variant.corruptions.keys() - {"feature"} or variant.corrupt_output or variant.marginalize:
        raise InputError(f"variant={variant.name} does not suit model=universal; use fl or crfae")
    if set(inventory.universal) == {"ROOT", BLANK}:
        raise InputError(
            f"model=universal needs universal tags, and tags={settings.tags.name} gives none here; "
            "tags.map= names those of your own tags"
        )


def _shortened(text: Text, words: int) -> Text:
    """Select the annotated sentences, and after them about so many words of the others."""
    is_annotated = np.zeros(len(text), bool)
    if text.annotation:
        is_annotated = text.count(text.annotation.is_known) > 0
    order = randomness.permutations(randomness.keys_for([0], "sample"), len(text))[0]
    others = order[~is_annotated[order]]
    others = others[np.cumsum(text.lengths[others]) - text.lengths[others] < words]
    return text.select(np.concatenate([np.flatnonzero(is_annotated), others]))
