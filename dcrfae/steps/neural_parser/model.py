"""The neural parser's model: a CRF autoencoder whose encoder is the network."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor, nn

from dcrfae import config
from dcrfae.core.arrays import Array, Ints
from dcrfae.core.fields import NUMBER
from dcrfae.core.generators import Initialising
from dcrfae.core.loglinear import LogLinear
from dcrfae.core.summary import Summary
from dcrfae.core.tensors import Tensors, as_arrays, as_tensors, prefixed, under
from dcrfae.parts import randomness
from dcrfae.parts.batch import Batch, by_length
from dcrfae.parts.decoders.decoder import Decoder, Output
from dcrfae.parts.decoding import Decoding, Scores
from dcrfae.parts.tree_counts import OneTree
from dcrfae.steps import word_order
from dcrfae.steps.morphology.analyses import Analyses
from dcrfae.steps.neural_parser.inputs import InputBuilder
from dcrfae.steps.neural_parser.loss import head_scores
from dcrfae.steps.neural_parser.network import Dropout, Network, States
from dcrfae.steps.parsing.model import Blueprint, Model
from dcrfae.steps.parsing.relations import RelationSet
from dcrfae.steps.tagger.networks import TAGS
from dcrfae.word_classes.text import Inventory, Text

_NETWORK, _MARKS = "network/", "marks/"  # start the names of their tensors
_LOCAL = 0.6  # the share of a word's own choice in its posteriors, where arcs may cross
_SMOOTHING = 0.1
_AT_ONCE = 256  # words whose relations are scored under every head
_REMEMBERED = 50_000  # words, of over a kilobyte each


@dataclass
class Structure:
    prior: config.Prior
    width: int
    vocabulary: list[str]  # the spellings that the network knows
    relations: RelationSet
    decoder_weight: float
    calibration: list[float]  # the slope and the shift of a posterior's log-odds
    reads_tagger: bool  # whether it reads the tagger's output, and corrects its tags
    vectors: int  # how many columns follow that output: an encoder's vectors, and analyses' parts
    analyses: list[list[str]]  # those that it chooses among, if it corrects them
    lemmas: dict[str, str] | None  # by word; None if it reads neither lemmas nor characters
    may_cross: bool
    glosses: int  # how many of the `vectors` describe a word's gloss; they come first


class LabelScores(NamedTuple):
    """Each has a row for each word. Those that the network does not predict are 0."""

    relations: Array  # as log-probabilities
    tags: Array
    parts: Array  # as log-odds


@dataclass
class _Remembered:
    states: dict[tuple[int, bytes], States] = field(default_factory=dict)  # by run and sentences
    posteriors: dict[bytes, Tensor] = field(default_factory=dict)  # by sentences
    labels: dict[tuple[int, bytes], LabelScores] = field(default_factory=dict)  # by run and heads


class NeuralModel(Model):
    structure_class, has_valence = Structure, True
    saved_fields = Model.saved_fields | {
        "width": int,
        "vocabulary": list,
        "relations": {
            "names": list,
            "of_roots": list,
            "of_others": list,
            "of_marks": str,
            "rules": dict,
        },
        "decoder_weight": NUMBER,
        "calibration": list,
        "reads_tagger": bool,
        "vectors": int,
        "analyses": list,
        "lemmas": dict | None,
        "may_cross": bool,
        "glosses": int,
    }
    structure: Structure
    sides: Tensor  # [runs, relations]; see `word_order`
    marks: LogLinear | None = None  # ranks the heads of punctuation, for all runs

    def __init__(self, structure: Structure, blueprint: Blueprint) -> None:
        super().__init__(structure, blueprint)
        self.inventory = blueprint.inventory
        self.reader = InputBuilder(blueprint.inventory, structure.vocabulary, structure.lemmas)
        self.analyses = Analyses(structure.analyses)
        self._remembered = WeakKeyDictionary[Text, _Remembered]()
        self.networks: list[Network] = []
        for seed in blueprint.seeds:
            with Initialising(randomness.seed_for(seed, "network")):
                sizes = structure.width, len(structure.relations.names), len(structure.vocabulary)
                inputs = structure.reads_tagger, structure.vectors, self._parts
                self.networks.append(Network(*sizes, *inputs))
        self.add_module("copies", nn.ModuleList(self.networks))
        self.decoder = Decoder(blueprint.inventory, self.runs, _SMOOTHING, [], stops=True)
        self.sides = torch.from_numpy(np.tile(word_order.unknown_sides(), (self.runs, 1)))

    @property
    def _parts(self) -> int:
        return self.analyses.parts.shape[1] if self.analyses.triples else 0

    def states(self, batch: Batch, run: int, dropout: Dropout | None = None) -> States:
        """Encode a batch whose sentences are all this run's."""
        known = self._remembered.get(batch.text, _Remembered()).states
        key = run, batch.chosen.tobytes()
        if key not in known:
            order = word_order.encoded(self.sides[run, None].numpy()).to(batch.device)
            known[key] = self.networks[run].forward(self.reader(batch), order, dropout)
        return known[key]

    @contextmanager
    def remembering(self, text: Text) -> Iterator[None]:
        """Let one pass of the network serve the text's trees, their confidence and its labels."""
        if text in self._remembered:
            yield
            return
        if len(text.classes) <= _REMEMBERED:
            self._remembered[text] = _Remembered()
        try:
            yield
        finally:
            self._remembered.pop(text, None)

    def batches(self, text: Text) -> Iterator[Batch]:
        return by_length(text, self.runs, self.device, tight=True)

    def phi(self, batch: Batch) -> Tensor:
        """Score the arcs of a batch in which all runs have the same sentences."""
        first = batch.of_run(0)
        return torch.cat([self._arcs(first, run) for run in range(len(batch.chosen))])

    def _arcs(self, batch: Batch, run: int) -> Tensor:
        """A word with a given relation adds log P(the relation | the arc) to each of its arcs."""
        states, given = self.states(batch, run), batch.text.given_relations
        if given is None or (given[batch.text.word_indices(batch.chosen[0])] < 0).all():
            return states.arcs
        relations, arcs = batch.of_words(given), states.arcs.clone()
        sentences, words = (relations >= 0).nonzero(as_tuple=True)
        for part in torch.arange(len(words), device=words.device).split(_AT_ONCE):
            own = sentences[part], words[part]
            scores = self.networks[run].relations_by_head(states, *own).log_softmax(2)
            wanted = scores.take_along_dim(relations[own][:, None, None], 2)[..., 0]
            arcs.mT[own] += wanted * batch.is_arc.mT[own]
        return arcs

    def with_decoder(self, phi: Tensor, batch: Batch) -> Scores:
        """φ′ = φ + weight · log θ."""
        log_theta, weight = self.decoder.forward(Output.clean(batch)), self.structure.decoder_weight
        assert log_theta.valence is not None
        return Scores(phi + weight * log_theta.arcs, weight * log_theta.valence)

    def learned_scores(self, batch: Batch) -> Scores:
        return self.with_decoder(self.phi(batch), batch)

    def posteriors(self, batch: Batch) -> Tensor:
        known = self._remembered.get(batch.text, _Remembered()).posteriors
        if (key := batch.chosen.tobytes()) not in known:
            known[key] = self._posteriors(batch)
        return known[key]

    @torch.no_grad()
    def _posteriors(self, batch: Batch) -> Tensor:
        """Where arcs may cross, each word's own choice of a head counts beside the trees'."""
        marginals = super().posteriors(batch)
        if not self.structure.may_cross:
            return marginals
        scores = self.prior.in_parsing(self.phi(batch), batch)
        if batch.text.allowed is not None:
            scores = batch.allowing(scores, batch.text.allowed)
        return marginals.lerp(head_scores(scores, batch).softmax(1) * batch.is_arc, _LOCAL)

    def best(self, batch: Batch, scores: Scores, parsing: bool = False) -> OneTree:
        if not (parsing and self.structure.may_cross):
            return super().best(batch, scores, parsing)
        return OneTree(batch, Decoding(projective=False).trees(batch, scores, True).argmax())

    def label_scores(self, text: Text, heads: Ints, run: int = 0) -> LabelScores:
        known, key = self._remembered.get(text, _Remembered()).labels, (run, heads.tobytes())
        if key not in known:
            known[key] = self._label_scores(text, heads, run)
        return LabelScores(*(table.copy() for table in known[key]))

    @torch.no_grad()
    def _label_scores(self, text: Text, heads: Ints, run: int) -> LabelScores:
        sizes = len(self.structure.relations.names), len(TAGS), self._parts
        found = LabelScores(*(np.zeros((len(heads), size), np.float32) for size in sizes))
        for batch in by_length(text, 1, self.device, tight=True):
            words, states = text.word_indices(batch.chosen[0]), self.states(batch, run)
            relations = self.networks[run].relation_scores(states, batch.padded(heads[words]))
            scores = relations.log_softmax(2), states.tags, states.parts
            for table, own in zip(found, scores, strict=True):
                if own is not None:
                    table[words] = own[batch.is_word].cpu().numpy()
        return found

    def summary(self, run: int, inventory: Inventory) -> Summary:
        return self.decoder.summary(run, inventory)

    def state(self, run: int) -> Tensors:
        weights = {k: v.cpu().clone() for k, v in self.networks[run].state_dict().items()}
        own = prefixed(_NETWORK, weights) | {"sides": self.sides[run].clone()}
        own |= prefixed(_MARKS, as_tensors(self.marks.state()) if self.marks else {})
        return own | self.decoder.state(run)

    def assign(self, run: int, tensors: Tensors) -> None:
        self.networks[run].load_state_dict(under(_NETWORK, tensors))
        self.sides[run] = tensors["sides"]
        if marks := under(_MARKS, tensors):
            self.marks = LogLinear.from_state(as_arrays(marks))
        self.decoder.assign(run, tensors)
