"""Builds the neural parser's model from its first weights, and fits its decoder to the text."""

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from dcrfae import config
from dcrfae.core.errors import InputError
from dcrfae.core.tensors import Tensors
from dcrfae.corpus.annotation import Annotation
from dcrfae.corpus.relations import base, follows_ud, universal_dependencies
from dcrfae.corpus.sentences import BLANK
from dcrfae.parts import randomness
from dcrfae.parts.batch import Batch
from dcrfae.parts.decoders.decoder import Output
from dcrfae.parts.tree_counts import ExpectedTree
from dcrfae.steps import weights, word_order
from dcrfae.steps.neural_parser import schedule
from dcrfae.steps.neural_parser.inferred_order import infer_sides
from dcrfae.steps.neural_parser.inputs import vocabulary_of
from dcrfae.steps.neural_parser.loss import Targets
from dcrfae.steps.neural_parser.model import NeuralModel, Structure
from dcrfae.steps.neural_parser.network import Network
from dcrfae.steps.parsing.model import Posteriors
from dcrfae.steps.parsing.relations import RelationSet
from dcrfae.steps.parsing.trainer import Figures, Task, Trainer
from dcrfae.steps.tagger.tagger import OUTPUTS
from dcrfae.word_classes.text import Inventory, Text

log = logging.getLogger(__name__)

_WIDTH = 64  # of a network that starts from nothing
_DECODER_PASSES = 3
_UNTAUGHT = "spellings.", "vectors."  # the layers that only the user's trees teach
_UNSEEN = 0.5  # sightings of a plain relation of which only subtypes were seen


@dataclass
class Options:
    weights: str | None
    text_words: int
    decoder_weight: float
    guidelines: bool

    def __post_init__(self) -> None:
        config.at_least(1, "model.", self, "text_words")
        config.at_least(0, "model.", self, "decoder_weight")


class NeuralTrainer(Trainer):
    """`start` sets the network's first weights, and an epoch fits the decoder to the text.

    Between the two, `Finetuning` fits the network to the annotation.
    """

    model_class, takes_annotation = NeuralModel, True
    model: NeuralModel

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        options, inventory = task.options(Options), task.blueprint.inventory
        _check(task.settings, inventory)
        output = task.text.tagger_output
        self.reads_tagger, self.source = output is not None, None
        if options.weights is not None:
            with weights.opened(options.weights, self.reads_tagger) as source:
                self.source = Network.of_stored(source.parser, self.reads_tagger)
        self.saved = task.start if isinstance(task.start, NeuralModel) else None
        self.text = text = _shortened(task.text, options.text_words)
        self.annotation = text.annotation or Annotation.unknown(len(text.classes))
        self.annotated = np.flatnonzero(text.count(self.annotation.is_known))
        self.known = known = int(self.annotation.is_known.sum())
        self.steps = schedule.steps(known, int(text.lengths[self.annotated].sum()))
        self.lr = task.settings.lr * schedule.share_of_lr(known)
        if self.source is None and self.saved is None:
            if not known:
                raise InputError("model.weights=null needs data.annotated, or it knows nothing")
            self.steps, self.lr = 2 * self.steps, 2 * task.settings.lr

        structure = Structure(
            task.settings.prior,
            _WIDTH if self.source is None else self.source.tags.embedding_dim,
            vocabulary_of(text.select(self.annotated), inventory),
            RelationSet.of(self.annotation),
            options.decoder_weight * schedule.share_of_decoder(known, self.reads_tagger),
            schedule.calibration(known, self.reads_tagger),
            self.reads_tagger,
            0 if output is None else output.shape[1] - OUTPUTS,
        )
        self.is_ud = bool(structure.relations.rules)
        structure.relations.report()
        if self.saved:
            has_relations = bool((self.annotation.relations != BLANK).any())
            structure = _extended(self.saved.structure, structure, has_relations)
        if not options.guidelines:
            structure.relations = replace(structure.relations, rules={})
        self.model = NeuralModel(structure, task.blueprint).to(task.device)
        names = structure.relations.names
        self.targets = Targets.of(text, self.annotation, names, self.model.decoding)

    @classmethod
    def host_work(cls, settings: config.Learning) -> str | None:
        """Only the decoder's few passes have valence, so the network is worth a GPU."""
        return None

    @property
    def uses_back_end(self) -> bool:
        return self.known > 0

    def unused_keys(self) -> Iterator[tuple[list[str], str]]:
        if not self.known:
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
                self._start_from_saved(network, self.saved)
            elif self.source:
                self._start_from(
                    network, self.source.state_dict(), universal_dependencies()["names"]
                )
                if self.reads_tagger:
                    network.prefer_short_arcs(schedule.cost_of_length(self.known))

    def _start_from(self, network: Network, tensors: Tensors, relations: list[str]) -> None:
        """Copy all but the layers that it lacks. `relations` are those of its last layer."""
        names, seen = self.model.structure.relations.names, Counter(self.annotation.relations)
        untaught = {k: v for k, v in network.state_dict().items() if k.startswith(_UNTAUGHT)}
        taught = {k: v for k, v in tensors.items() if not k.startswith(_UNTAUGHT)}
        network.load_state_dict(taught | untaught | _last_layer(tensors, relations, names, seen))

    @torch.no_grad()
    def _start_from_saved(self, network: Network, saved: NeuralModel) -> None:
        """A pretrained encoder's components differ in each fit, so their layer starts afresh."""
        tensors = {name: t.cpu() for name, t in saved.networks[0].state_dict().items()}
        self._start_from(network, tensors, saved.structure.relations.names)
        rows = [self.model.reader.places[entry] for entry in saved.structure.vocabulary]
        network.spellings.weight[rows] = tensors["spellings.weight"][1:].to(self.model.device)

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


def _extended(saved: Structure, new: Structure, has_relations: bool) -> Structure:
    """Make room for what the parser of `init=` knows, beside what the new annotation has."""
    if saved.reads_tagger != new.reads_tagger:
        kind, tags = ("predicts", "predicted") if saved.reads_tagger else ("reads", "upos")
        raise InputError(
            f"init= names a parser that {kind} tags, and this run differs; add tags={tags}"
        )
    relations = new.relations if has_relations else saved.relations
    if has_relations and follows_ud(saved.relations.names) == bool(relations.rules):
        relations = relations.joined_with(saved.relations)
    best_taught = min(new, saved, key=lambda structure: structure.decoder_weight)
    return replace(
        new,
        width=saved.width,
        vocabulary=sorted({*saved.vocabulary, *new.vocabulary}),
        relations=relations,
        decoder_weight=best_taught.decoder_weight,
        calibration=best_taught.calibration,
    )


def _last_layer(
    tensors: Tensors, theirs: list[str], names: list[str], seen: Counter[str]
) -> Tensors:
    """Fit the layer for `theirs` to other relations. New subtypes share out their probability."""
    weight, bias = tensors["relations.weight"], tensors["relations.bias"]
    sources = {name: name if name in theirs else base(name) for name in names}
    counts, totals = {name: seen[name] or _UNSEEN for name in names}, defaultdict[str, float](float)
    for name, source in sources.items():
        totals[source] += counts[name]
    rows, biases = torch.zeros(len(names), weight.shape[1]), torch.zeros(len(names))
    for place, (name, source) in enumerate(sources.items()):
        if source in theirs:
            rows[place] = weight[theirs.index(source)]
            biases[place] = bias[theirs.index(source)] + math.log(counts[name] / totals[source])
    return {"relations.weight": rows, "relations.bias": biases}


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
