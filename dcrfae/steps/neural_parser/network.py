"""A small BiLSTM that scores arcs and relations, given the words and the language's word order.

Its scorer of arcs is biaffine. Besides, each word scores the shape of an
arc that it heads or ends: direction and length, the marks crossed, and agreement.
"""

from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import leaky_relu, pad, relu

from dcrfae.core.generators import Initialising
from dcrfae.core.tensors import Tensors
from dcrfae.corpus.relations import universal_dependencies
from dcrfae.steps.neural_parser.inputs import AGREEING, FEATURES, SIGNS, TAG_INPUTS, Inputs
from dcrfae.steps.tagger.tagger import OUTPUTS
from dcrfae.steps.word_order import ORDERED

_LENGTHS = (1, 2, 3, 4, 6, 9, 14)  # upper bounds of bins; a last bin takes the rest
_SHAPES = 2 * len(_LENGTHS) + 3  # with the root's
_MARKS = 3  # none, one, or more
_LAYERS = 2
_PREDICTED = len(TAG_INPUTS) - 2  # all but the root's and the unknown one


class States(NamedTuple):
    arcs: Tensor  # [batch, head, child], with 0 where no arc is
    as_head: Tensor  # [batch, n + 1, width], for relations
    as_child: Tensor
    shapes: Tensor  # [head, child]
    tags: Tensor | None  # [batch, n + 1, tags], as scores, if the network reads a tagger
    parts: Tensor | None  # [batch, n + 1, parts of an analysis], as log-odds


class Dropout(NamedTuple):
    rate: float
    generator: torch.Generator | None = None  # on the network's device

    def draws(self, *shape: int, device: torch.device) -> Tensor:
        return torch.rand(shape, generator=self.generator, device=device)

    def __call__(self, values: Tensor) -> Tensor:
        """All words of a sentence lose the same features."""
        if not self.rate:
            return values
        draws = self.draws(len(values), 1, values.shape[2], device=values.device)
        return values * ((draws >= self.rate) / (1 - self.rate))


class Network(nn.Module):
    """One that `reads_tagger` takes the tagger's output in place of tags, and corrects it.

    After that output come further `vectors`. The last `parts` of those are the probabilities of
    each word's analysis, which it corrects too.
    """

    def __init__(
        self,
        width: int,
        relations: int,
        spellings: int = 0,
        reads_tagger: bool = False,
        vectors: int = 0,
        parts: int = 0,
    ) -> None:
        super().__init__()
        self.tags, self.gates = (
            nn.Embedding(len(TAG_INPUTS), width),
            nn.Embedding(len(TAG_INPUTS), width),
        )
        self.signs = _bag(SIGNS, width, 0.3, padding_idx=None)
        self.features = _bag(len(FEATURES), width, 0.3)
        self.spellings = _bag(spellings + 1, width, 0.0)
        self.order = nn.Linear(2 * len(ORDERED), width)
        sizes = [width] + [2 * width] * (_LAYERS - 1)
        self.forwards, self.backwards = (
            nn.ModuleList(nn.LSTM(size, width, batch_first=True) for size in sizes) for _ in "fb"
        )
        self.roles = nn.Linear(3 * width, 4 * width)
        self.biaffine = nn.Linear(width, width)
        self.head_likes, self.child_likes = (
            nn.Linear(width, _SHAPES + _MARKS + len(AGREEING)) for _ in "hc"
        )
        for layer in (self.biaffine, self.head_likes, self.child_likes):
            nn.init.zeros_(layer.weight)
        self.shapes = nn.Embedding(_SHAPES, width)
        self.pairs = nn.Linear(3 * width, 3 * width // 2)
        self.relations = nn.Linear(3 * width // 2, relations)
        if reads_tagger:
            self.guesses = nn.Linear(OUTPUTS, width, bias=False)
            self.corrections = nn.Linear(3 * width, _PREDICTED)
            nn.init.zeros_(self.corrections.weight)
        self.vectors = nn.Linear(vectors, width, bias=False) if vectors else None
        if self.vectors:
            nn.init.zeros_(self.vectors.weight)
        self.parts = nn.Linear(3 * width, parts) if parts else None
        if self.parts:
            nn.init.zeros_(self.parts.weight)

    @classmethod
    def for_ud(cls, width: int, reads_tagger: bool, glosses: int = 0) -> Self:
        """Make a network for UD's relations that knows no spelling, as in a file of weights.

        Its only `vectors` are those that describe `glosses`.
        """
        return cls(width, len(universal_dependencies()["names"]), 0, reads_tagger, glosses)

    @classmethod
    def of_stored(cls, tensors: Tensors, reads_tagger: bool) -> Self:
        with Initialising():  # its random start is thrown away
            glosses = tensors["vectors.weight"].shape[1] if "vectors.weight" in tensors else 0
            network = cls.for_ud(tensors["tags.weight"].shape[1], reads_tagger, glosses)
        network.load_state_dict(tensors)
        return network

    def forward(self, inputs: Inputs, order: Tensor, dropout: Dropout | None = None) -> States:
        """`order` is `[batch or 1, 2 · len(ORDERED)]`."""
        dropout = dropout or Dropout(0)
        tags, size = inputs.tags[..., 0], inputs.tags.shape[1]
        is_word = tags > 0
        embedded = dropout(self._embed(inputs, order, dropout))
        in_context = self._in_context(embedded, is_word.sum(1, keepdim=True), dropout)
        words = torch.cat([in_context, embedded], -1)
        roles = leaky_relu(self.roles(words), 0.1)
        head, child, *for_relations = dropout(roles).chunk(4, -1)

        position = torch.arange(size, device=tags.device)
        offset, is_no_root = position - position[:, None], position[:, None] > 0
        bins = torch.bucketize(offset.abs(), position.new_tensor(_LENGTHS))
        shapes = (1 + 2 * bins + (offset > 0)) * is_no_root
        crossed = (inputs.marks_before - inputs.marks_before.mT).abs().clamp(max=_MARKS - 1)
        of_head, of_child = self.head_likes(head), self.child_likes(child).mT
        arcs = head @ self.biaffine(child).mT / 4
        for kinds in (shapes.expand_as(crossed), _SHAPES + crossed * is_no_root):
            arcs = arcs + of_head.gather(2, kinds) + of_child.gather(1, kinds)
        for kind, values in enumerate(inputs.agreeing.split(1, -1), _SHAPES + _MARKS):
            has_value = (values > 0).float()
            agrees = torch.where(values == values.mT, has_value, -has_value) * has_value.mT
            arcs = arcs + agrees * (of_head[..., kind, None] + of_child[:, kind, None])
        is_arc = (is_word | (position == 0))[..., None] & is_word[:, None] & (offset != 0)
        corrected = parts = None
        if (output := inputs.tagger_output) is not None:
            corrected = (output[..., :_PREDICTED] + 1e-3).log() + self.corrections(words) / 4
            if self.parts:
                parts = output[..., -self.parts.out_features :].logit(1e-3) + self.parts(words) / 4
        return States(arcs * is_arc, for_relations[0], for_relations[1], shapes, corrected, parts)

    def relation_scores(self, states: States, heads: Tensor) -> Tensor:
        """Score the relations of each word's arc from its head, as `[batch, n + 1, relations]`."""
        head = states.as_head.take_along_dim(heads[..., None], 1)
        return self._relations(head, states.as_child, states.shapes.gather(0, heads))

    def relations_by_head(self, states: States, sentences: Tensor, words: Tensor) -> Tensor:
        """Score some words' relations under every head, as `[words, n + 1, relations]`."""
        head, child = states.as_head[sentences], states.as_child[sentences, words, None]
        return self._relations(head, child.expand_as(head), states.shapes.T[words])

    def _relations(self, head: Tensor, child: Tensor, shapes: Tensor) -> Tensor:
        pair = torch.cat([head + 0.3 * self.shapes(shapes), child, head * child], -1)
        scores: Tensor = self.relations(relu(self.pairs(pair)))
        return scores

    @torch.no_grad()
    def prefer_short_arcs(self, cost: float) -> None:
        """An arc between words pays `cost` times the logarithm of its bin's length."""
        lengths = self.head_likes.bias.new_tensor([*_LENGTHS, 1.5 * _LENGTHS[-1]])
        self.head_likes.bias[1:_SHAPES] -= cost * lengths.log().repeat_interleave(2)

    def _embed(self, inputs: Inputs, order: Tensor, dropout: Dropout) -> Tensor:
        tags, spellings = inputs.tags[..., 0], inputs.spellings
        # Spelling is the easiest to learn by heart, so it is dropped twice.
        kept = (1 - dropout.rate) ** 2
        if dropout.rate:
            spellings = spellings * (dropout.draws(*spellings.shape, device=tags.device) < kept)
        bags = (
            self.signs(inputs.signs.flatten(0, 1))
            + self.features(inputs.features.flatten(0, 1))
            + self.spellings(spellings.flatten(0, 1)) / kept
        )
        if inputs.tagger_output is None:
            own, gates = self.tags(tags), self.gates(tags)
        else:
            shares = pad(inputs.tagger_output[..., :_PREDICTED], (2, 0))
            shares[:, 0, 0] = 1  # the root
            own = shares @ self.tags.weight + self.guesses(inputs.tagger_output[..., :OUTPUTS])
            if self.vectors:
                own = own + self.vectors(
                    inputs.tagger_output[..., OUTPUTS:][..., : self.vectors.in_features]
                )
            gates = shares @ self.gates.weight
        of_tags = own + gates * self.order(order)[:, None]
        embedded: Tensor = of_tags + bags.view_as(of_tags)
        return embedded

    def _in_context(self, embedded: Tensor, lengths: Tensor, dropout: Dropout) -> Tensor:
        """Each sentence is reversed within its padding, which is faster than packing it."""
        count, size, _ = embedded.shape
        position = torch.arange(size, device=embedded.device)
        mirror = torch.where(position <= lengths, lengths - position, position)
        mirror = (mirror + size * torch.arange(count, device=embedded.device)[:, None]).view(-1)

        def reverse(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, mirror).view_as(values)

        states = embedded
        for forwards, backwards in zip(self.forwards, self.backwards, strict=True):
            both = [forwards(states)[0], reverse(backwards(reverse(states))[0])]
            new = dropout(torch.cat(both, -1))
            states = new if states is embedded else states + new
        return states


def _bag(count: int, width: int, spread: float, padding_idx: int | None = 0) -> nn.EmbeddingBag:
    weight = spread * torch.randn(count, width)
    return nn.EmbeddingBag(count, width, mode="sum", padding_idx=padding_idx, _weight=weight)
