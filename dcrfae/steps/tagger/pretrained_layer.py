"""`tags.encoder` under `tags=predicted`: a linear layer on word vectors corrects the output."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from dcrfae.core.arrays import Array, Ints
from dcrfae.core.errors import InputError, warn_of_no_effect
from dcrfae.steps.tagger.evidence import NO_TAG
from dcrfae.steps.tagger.networks import TAGS
from dcrfae.steps.tagger.tagger import folds_of
from dcrfae.steps.tagger.vectors import encode, encoder_named
from dcrfae.word_classes.pretrained import Pretrained, located
from dcrfae.word_classes.text import Text

TAUGHT_ENCODER = "FacebookAI/xlm-roberta-base"  # the one whose layer other languages have taught
_TAUGHT_CHECKSUM = "4f39681b9174162350d6bb19fac0725fa09fe2bfa334ca907f86ddd9b285f6ce"
COMPONENTS = 64  # of a vector, which the parser reads
_TRUST = 1.0  # in that layer, beside how well it agrees with the tagger
_SHARE = 0.7  # of the tagger's log-probabilities
_DECAY = 30


@dataclass(frozen=True, eq=False)
class PretrainedTagLayer:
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
        output: Array,
        tags: Ints,
    ) -> tuple[Self, Array]:
        """Fit the layer, and also return the text's corrected output.

        No sentence's output depends on its own tags.
        """
        pretrained = encoder_named(encoder, device)
        is_taught = taught is not None and pretrained.checksum == _TAUGHT_CHECKSUM
        if not is_taught and (tags == NO_TAG).all():
            reason = f"no word has a given tag, and only {TAUGHT_ENCODER} helps without any"
            warn_of_no_effect(["tags.encoder"], reason)
        vectors = encode(text, pretrained)
        mean, spread = scale_of(vectors)
        vectors, probabilities = (vectors - mean) / spread, torch.from_numpy(output[:, : len(TAGS)])
        start = torch.zeros(vectors.shape[1], len(TAGS))
        if taught is not None and is_taught:
            start = taught * _TRUST * _agreement(vectors @ taught, probabilities)
        scores, known = _scores(vectors, probabilities, start), torch.from_numpy(tags)

        def layer_of(known: Tensor) -> Tensor:
            is_known = known != NO_TAG
            return start + regression(vectors[is_known], known[is_known], scores[is_known], _DECAY)

        tensors = {"mean": mean, "spread": spread, "components": _components(vectors)}
        tensors["layer"] = layer_of(known)
        fitted = cls(located(encoder), pretrained.checksum, tensors, device)
        result = fitted._corrected(vectors, output, fitted.tensors["layer"])
        for own in folds_of(text, tags):
            layer = layer_of(known.index_fill(0, own, NO_TAG))
            result[own.numpy()] = fitted._corrected(vectors[own], output[own.numpy()], layer)
        return fitted, result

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

    def corrected(self, text: Text, output: Array) -> Array:
        """Correct the tagger's output, and add the vectors' components as further columns."""
        vectors, tensors = encode(text, self.pretrained), self.tensors
        vectors = (vectors - tensors["mean"]) / tensors["spread"]
        return self._corrected(vectors, output, tensors["layer"])

    def _corrected(self, vectors: Tensor, output: Array, layer: Tensor) -> Array:
        probabilities = _scores(vectors, torch.from_numpy(output[:, : len(TAGS)]), layer).softmax(1)
        return np.hstack(
            [probabilities, output[:, len(TAGS) :], vectors @ self.tensors["components"]]
        )


def scale_of(vectors: Tensor) -> tuple[Tensor, Tensor]:
    """Return the mean and spread.

    Without its mean, a language's vectors lie near those of others.
    """
    return vectors.mean(0), vectors.std(0, correction=0) + 0.01


def regression(vectors: Tensor, tags: Tensor, scores: Tensor | float, decay: float) -> Tensor:
    """Fit the layer that, added to `scores`, makes the tags most likely, under an L2 penalty."""

    def loss(layer: Tensor) -> Tensor:
        errors = cross_entropy(scores + vectors @ layer, tags, reduction="sum")
        return errors + decay * layer.square().sum()

    return _minimum(loss, torch.zeros(vectors.shape[1], len(TAGS)))


def _scores(vectors: Tensor, probabilities: Tensor, layer: Tensor) -> Tensor:
    return _SHARE * (probabilities + 1e-3).log() + vectors @ layer


def _agreement(scores: Tensor, probabilities: Tensor) -> Tensor:
    """Find the factor at which the scores best predict the tagger.

    An unknown script gets about 0.
    """
    usual = (probabilities.mean(0) + 1e-3).log()
    return _minimum(
        lambda w: cross_entropy(usual + w * scores, probabilities), torch.zeros(1)
    ).relu()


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
    """Find the principal components, scaled to equal variances and a total length of about 2."""
    variances, axes = torch.linalg.eigh(vectors.T @ vectors / len(vectors))
    axes = (axes / (variances.clamp(min=0) + 0.1).sqrt())[:, -COMPONENTS:]
    signed: Tensor = axes * axes.sum(0).sign() / 4
    return signed.contiguous()
