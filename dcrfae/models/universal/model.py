"""A CRF autoencoder whose encoder is the network, and which labels its trees."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import torch
from scipy.special import expit, logit
from torch import Tensor, nn

from dcrfae import config
from dcrfae.classes.tagging.networks import TAGS
from dcrfae.classes.text import Inventory, Text
from dcrfae.core.arrays import Array, Ints
from dcrfae.core.generators import Initialising
from dcrfae.core.summary import Summary
from dcrfae.models.base import Blueprint, Labels, Model, prefixed, under
from dcrfae.models.universal import word_order
from dcrfae.models.universal.inputs import Reader
from dcrfae.models.universal.labelling import external_tags, label, tags_for_tree
from dcrfae.models.universal.network import Dropout, Network, States
from dcrfae.models.universal.relations import Relations
from dcrfae.parts import randomness
from dcrfae.parts.batch import Batch, by_length
from dcrfae.parts.decoders.decoder import Decoder, Output
from dcrfae.parts.decoding import Scores
from dcrfae.parts.encoders.base import Tensors

_NETWORK = "network/"  # starts the names of its tensors
_SMOOTHING = 0.1
_REMEMBERED = 50_000  # words, of over a kilobyte each


@dataclass
class Structure:
    prior: config.Prior
    width: int
    vocabulary: list[str]  # the spellings that the network knows
    relations: Relations
    decoder_weight: float
    calibration: list[float]  # the slope and the shift of a posterior's log-odds
    from_words: bool  # whether it reads a tagger's guesses, and gives tags
    vectors: int  # how many components of a pretrained encoder's vectors it reads


class Universal(Model):
    structure_class, has_valence, has_relations = Structure, True, True
    structure: Structure
    sides: Tensor  # [runs, relations]; see `word_order`

    def __init__(self, structure: Structure, blueprint: Blueprint) -> None:
        super().__init__(structure, blueprint)
        self.inventory = blueprint.inventory
        self.reader = Reader(blueprint.inventory, structure.vocabulary)
        self._remembered = WeakKeyDictionary[Text, dict[tuple[int, bytes], States]]()
        self.networks: list[Network] = []
        for seed in blueprint.seeds:
            with Initialising(randomness.seed_for(seed, "network")):
                sizes = len(structure.relations.names), len(structure.vocabulary)
                self.networks.append(
                    Network(structure.width, *sizes, structure.from_words, structure.vectors)
                )
        self.add_module("copies", nn.ModuleList(self.networks))
        self.decoder = Decoder(blueprint.inventory, self.runs, _SMOOTHING, [], stops=True)
        self.sides = torch.from_numpy(np.tile(word_order.unknown_sides(), (self.runs, 1)))

    def states(self, batch: Batch, run: int, dropout: Dropout | None = None) -> States:
        """Of a batch that is all this run's."""
        known, key = self._remembered.get(batch.text, {}), (run, batch.chosen.tobytes())
        if key not in known:
            order = word_order.encoded(self.sides[run, None].numpy()).to(batch.device)
            known[key] = self.networks[run].forward(self.reader(batch), order, dropout)
        return known[key]

    def remember(self, text: Text) -> None:
        """So that one pass of the network serves the trees, their confidence and the relations."""
        if len(text.classes) <= _REMEMBERED:
            self._remembered[text] = {}

    def phi(self, batch: Batch) -> Tensor:
        """Of a batch in which all runs have the same sentences."""
        first = batch.of_run(0)
        return torch.cat([self.states(first, run).arcs for run in range(len(batch.chosen))])

    def with_decoder(self, phi: Tensor, batch: Batch) -> Scores:
        """φ′ = φ + weight · log θ."""
        log_theta, weight = self.decoder.forward(Output.clean(batch)), self.structure.decoder_weight
        assert log_theta.valence is not None
        return Scores(phi + weight * log_theta.arcs, weight * log_theta.valence)

    def learned_scores(self, batch: Batch) -> Scores:
        return self.with_decoder(self.phi(batch), batch)

    @torch.no_grad()
    def label_scores(self, text: Text, heads: Ints) -> tuple[Array, Array]:
        """Score each word's relations, as log-probabilities, and its tags if it corrects them."""
        of_relations = np.zeros((len(heads), len(self.structure.relations.names)), np.float32)
        of_tags = np.zeros((len(heads), len(TAGS)), np.float32)
        for batch in by_length(text, 1, self.device):
            words, states = text.word_indices(batch.chosen[0]), self.states(batch, 0)
            scores = self.networks[0].relation_scores(states, batch.from_words(heads[words]))
            of_relations[words] = scores[batch.is_word].log_softmax(1).cpu().numpy()
            if states.tags is not None:
                of_tags[words] = states.tags[batch.is_word].cpu().numpy()
        return of_relations, of_tags

    def labels(self, text: Text, heads: Ints, given: Array, feats: Array) -> Labels:
        scores, of_tags = self.label_scores(text, heads)
        tags = np.array(self.inventory.universal, object)[text.classes]
        if text.guesses is not None:
            if self.follows_guidelines:
                of_tags[~tags_for_tree(text, heads, given, TAGS)] = -np.inf
            is_certain = text.guesses[:, : len(TAGS)].max(1) == 1
            tags = np.where(is_certain, tags, np.array(TAGS, object)[of_tags.argmax(1)])
        external = external_tags(tags, feats)
        return Labels(label(scores, text, heads, external, self.structure.relations, given), tags)

    @property
    def follows_guidelines(self) -> bool:
        return bool(self.structure.relations.rules)

    def may_label_root(self, relation: str) -> bool:
        return relation.lower() == "root" or relation in self.structure.relations.of_roots

    def plain_relation(self, head: int, is_punctuation: bool) -> str:
        if head == 0:
            return self.structure.relations.of_roots[0]
        return self.structure.relations.of_marks if is_punctuation else "dep"

    def calibrated(self, posteriors: Array) -> Array:
        slope, shift = self.structure.calibration
        return np.asarray(expit(slope * logit(posteriors.clip(1e-6, 1 - 1e-6)) + shift))

    def summary(self, run: int, inventory: Inventory) -> Summary:
        return self.decoder.summary(run, inventory)

    def state(self, run: int) -> Tensors:
        weights = {k: v.cpu().clone() for k, v in self.networks[run].state_dict().items()}
        own = prefixed(_NETWORK, weights) | {"sides": self.sides[run].clone()}
        return own | self.decoder.state(run)

    def assign(self, run: int, tensors: Tensors) -> None:
        self.networks[run].load_state_dict(under(_NETWORK, tensors))
        self.sides[run] = tensors["sides"]
        self.decoder.assign(run, tensors)
