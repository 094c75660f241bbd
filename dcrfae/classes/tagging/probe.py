"""`tags.encoder` under `tags=predicted`: a linear layer on word vectors corrects the guesses."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from dcrfae.classes.pretrained import Pretrained, located
from dcrfae.classes.tagging.clues import NO_TAG
from dcrfae.classes.tagging.networks import TAGS
from dcrfae.classes.tagging.tagger import folds_of
from dcrfae.classes.tagging.vectors import encode, encoder_named
from dcrfae.classes.text import Text
from dcrfae.core.arrays import Array, Ints
from dcrfae.core.errors import InputError, warn_of_no_effect

TAUGHT_ENCODER = "FacebookAI/xlm-roberta-base"  # the one whose layer other languages have taught
_TAUGHT_CHECKSUM = "4f39681b9174162350d6bb19fac0725fa09fe2bfa334ca907f86ddd9b285f6ce"
COMPONENTS = 64  # of a vector, which the parser reads
_TRUST = 1.0  # in that layer, beside how well it agrees with the tagger
_SHARE = 0.7  # of the tagger's log-probabilities
_DECAY = 30


@dataclass(frozen=True, eq=False)
class Probe:
    encoder: str  # a name on the hub, or a folder
    checksum: str | None  # of the encoder; the first models with one did not record it
    tensors: dict[str, Tensor]  # `mean` and `spread` of the vectors, `layer` and `components`
    device: str = "auto"

    @classmethod
    def fit(
        cls,
        encoder: str,
        device: str,
        taught: Tensor | None,
        text: Text,
        guesses: Array,
        tags: Ints,
    ) -> tuple[Self, Array]:
        """And the corrected guesses of the text, where no sentence has seen its own tags."""
        pretrained = encoder_named(encoder, device)
        is_taught = taught is not None and pretrained.checksum == _TAUGHT_CHECKSUM
        if not is_taught and (tags == NO_TAG).all():
            reason = f"no word has a given tag, and only {TAUGHT_ENCODER} helps without any"
            warn_of_no_effect(["tags.encoder"], reason)
        vectors = encode(text, pretrained)
        mean, spread = scale_of(vectors)
        vectors, believed = (vectors - mean) / spread, torch.from_numpy(guesses[:, : len(TAGS)])
        start = torch.zeros(vectors.shape[1], len(TAGS))
        if taught is not None and is_taught:
            start = taught * _TRUST * _agreement(vectors @ taught, believed)
        scores, known = _scores(vectors, believed, start), torch.from_numpy(tags)

        def layer_of(known: Tensor) -> Tensor:
            is_known = known != NO_TAG
            return start + regression(vectors[is_known], known[is_known], scores[is_known], _DECAY)

        tensors = {"mean": mean, "spread": spread, "components": _components(vectors)}
        tensors["layer"] = layer_of(known)
        probe = cls(located(encoder), pretrained.checksum, tensors, device)
        result = probe._corrected(vectors, guesses, probe.tensors["layer"])
        for own in folds_of(text, tags):
            layer = layer_of(known.index_fill(0, own, NO_TAG))
            result[own.numpy()] = probe._corrected(vectors[own], guesses[own.numpy()], layer)
        return probe, result

    @cached_property
    def pretrained(self) -> Pretrained:
        """Load the encoder, and refuse any but the one that the layer was trained on."""
        advice = "set tags.encoder= to the name or the folder of the model's own encoder"
        try:
            found = encoder_named(self.encoder, self.device)
        except InputError as error:
            raise InputError(f"{error}; if it has moved, {advice}") from error
        if found.width != len(self.tensors["mean"]) or self.checksum not in (None, found.checksum):
            raise InputError(
                f"{self.encoder} is not the encoder that the model was trained with; {advice}"
            )
        return found

    def corrected(self, text: Text, guesses: Array) -> Array:
        """With the components as further columns."""
        vectors, tensors = encode(text, self.pretrained), self.tensors
        vectors = (vectors - tensors["mean"]) / tensors["spread"]
        return self._corrected(vectors, guesses, tensors["layer"])

    def _corrected(self, vectors: Tensor, guesses: Array, layer: Tensor) -> Array:
        believed = _scores(vectors, torch.from_numpy(guesses[:, : len(TAGS)]), layer).softmax(1)
        return np.hstack([believed, guesses[:, len(TAGS) :], vectors @ self.tensors["components"]])


def scale_of(vectors: Tensor) -> tuple[Tensor, Tensor]:
    """Without its mean, a language's vectors lie near those of the others."""
    return vectors.mean(0), vectors.std(0, correction=0) + 0.01


def regression(vectors: Tensor, tags: Tensor, scores: Tensor | float, decay: float) -> Tensor:
    """The layer that, added to `scores`, makes the tags most likely, with a penalty on its size."""

    def loss(layer: Tensor) -> Tensor:
        errors = cross_entropy(scores + vectors @ layer, tags, reduction="sum")
        return errors + decay * layer.square().sum()

    return _minimum(loss, torch.zeros(vectors.shape[1], len(TAGS)))


def _scores(vectors: Tensor, believed: Tensor, layer: Tensor) -> Tensor:
    return _SHARE * (believed + 1e-3).log() + vectors @ layer


def _agreement(scores: Tensor, believed: Tensor) -> Tensor:
    """The factor with which the scores best foretell the beliefs: near 0 in an unknown script."""
    usual = (believed.mean(0) + 1e-3).log()
    return _minimum(lambda w: cross_entropy(usual + w * scores, believed), torch.zeros(1)).relu()


@torch.enable_grad()
def _minimum(loss: Callable[[Tensor], Tensor], start: Tensor) -> Tensor:
    optimizer = torch.optim.LBFGS(
        [start.requires_grad_()], max_iter=40, line_search_fn="strong_wolfe"
    )

    def closure() -> Tensor:
        value = loss(start)
        start.grad = torch.autograd.grad(value, start)[0]
        return value.detach()

    optimizer.step(closure)
    return start.detach()


def _components(vectors: Tensor) -> Tensor:
    """The principal ones, with equal variances and a length of about 2 in all."""
    variances, axes = torch.linalg.eigh(vectors.T @ vectors / len(vectors))
    axes = (axes / (variances.clamp(min=0) + 0.1).sqrt())[:, -COMPONENTS:]
    signed: Tensor = axes * axes.sum(0).sign() / 4
    return signed.contiguous()
