"""All that a trained parser consists of, and how it is saved."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import numpy as np

from dcrfae import config
from dcrfae.classes.classifier import Classified, Classifier, share
from dcrfae.classes.tagging.probe import Probe
from dcrfae.classes.tagging.tagger import Tagger
from dcrfae.classes.text import Inventory
from dcrfae.classes.universal import UniversalMap
from dcrfae.core import registry
from dcrfae.core.arrays import Ints
from dcrfae.core.errors import InputError, warn_of_no_effect
from dcrfae.core.files import PathLike
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.orthography import Orthography
from dcrfae.corpus.punctuation import attach
from dcrfae.models import trainer_class
from dcrfae.models.base import CONSTRAINED, CROSSING, VALENCE, Blueprint, Model, prefixed, under
from dcrfae.parts.decoding import Decoding
from dcrfae.parts.encoders.base import Tensors
from dcrfae.saving import container
from dcrfae.trees.devices import NO_GPU, choose_device

log = logging.getLogger(__name__)

_NAMED = 5  # unseen tags in the warning
_TAGGER, _PROBE = "tagger/", "probe/"  # these start the names of their tensors
_CHECKSUM = "encoder_checksum"  # among what the tag scheme has learned


@dataclass(frozen=True)
class Pipeline:
    """Words → classes → trees."""

    classifier: Classifier
    model: Model
    settings: dict[str, Any]  # how it was trained; parsing does not read it
    annotated: Sequence[str] = ()  # hashes of the sentences that it was given as annotated

    def with_text(self, text: config.TextKeys) -> Self:
        """With the keys that are set in place of those that it was trained with."""
        orthography = self.classifier.orthography.updated(**vars(text))
        return replace(self, classifier=replace(self.classifier, orthography=orthography))

    def save(self, path: PathLike, run: int = 0) -> None:
        structure, tensors = asdict(self.model.structure), self.model.state(run)
        classifier = asdict(replace(self.classifier, tagger=None, probe=None))
        if self.classifier.tagger:
            classifier["tagger"], of_tagger = self.classifier.tagger.saved()
            tensors |= prefixed(_TAGGER, of_tagger)
        if probe := self.classifier.probe:
            classifier["probe"] = probe.encoder
            classifier["learned"][_CHECKSUM] = probe.checksum
            tensors |= prefixed(_PROBE, probe.tensors)
        classifier["scheme"] = registry.saved_name("tag_scheme", self.classifier.scheme)
        if "encoder" in structure:
            structure["encoder"] = registry.saved_name("encoder", structure["encoder"])
        terms = structure["prior"]["terms"].items()
        structure["prior"]["terms"] = {registry.saved_name("prior_term", n): w for n, w in terms}
        decoding = self.model.decoding
        header = {
            "kind": "model",
            "model": registry.saved_name("model", self.model.name),
            "structure": structure,
            "classifier": classifier,
            "decoding": {
                "projective": decoding.projective,
                "minimum_risk": decoding.minimum_risk,
                "constraint": decoding.in_parsing,
            },
            "annotated": list(self.annotated),
            "settings": self.settings,
        }
        container.write(path, header, tensors)

    @classmethod
    def load(
        cls,
        path: PathLike,
        device: str = "cpu",
        backend: str = "auto",
        projective: bool | None = None,
        decode: str | None = None,
        encoder: str | None = None,
    ) -> Self:
        """Where `projective`, `decode` or `encoder` is None, it is as in training."""
        header, tensors = container.read(path)
        if header["kind"] == "checkpoint":
            raise InputError(f"{path} is of an unfinished run; resume=true trains it to a model")
        saved = header["decoding"]
        decoding = Decoding(
            backend,
            saved["projective"] if projective is None else projective,
            saved["minimum_risk"] if decode is None else decode == "minimum_risk",
            in_training=saved["constraint"],  # it trains no more, so one constraint serves for all
            in_parsing=saved["constraint"],
        )
        try:
            classifier = _classifier(header["classifier"], tensors, device, encoder)
            kind = trainer_class(header["model"]).model_class
            structure: Any = config.typed(kind.structure_class, header["structure"])
            model = kind(structure, Blueprint(header["model"], classifier.inventory, [0], decoding))
            model.assign(0, tensors)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        except (LookupError, TypeError, ValueError, RuntimeError) as error:
            raise container.damaged(path) from error

        target, reason = choose_device(device, backend, _host_work(model))
        if reason not in (None, NO_GPU):
            log.info(f"{path} parses on the CPU: {reason}")
        return cls(classifier, model.to(target), header["settings"], header["annotated"])


def _host_work(model: Model) -> str | None:
    if model.has_valence:
        return VALENCE
    if model.decoding.is_constrained:
        return CONSTRAINED
    return None if model.decoding.projective else CROSSING


def _classifier(
    fields: dict[str, Any], tensors: Tensors, device: str, encoder: str | None
) -> Classifier:
    registry.find("tag_scheme", fields["scheme"])
    fields["universal"] = UniversalMap(**fields["universal"])
    fields["inventory"] = Inventory(**fields["inventory"])
    fields["orthography"] = Orthography(**fields["orthography"])
    if fields["tagger"]:
        fields["tagger"] = Tagger.of_saved(fields["tagger"], under(_TAGGER, tensors))
    if fields["probe"]:
        name, checksum = encoder or fields["probe"], fields["learned"].pop(_CHECKSUM, None)
        fields["probe"] = Probe(name, checksum, under(_PROBE, tensors), device)
    elif encoder:
        warn_of_no_effect(["tags.encoder"], "the model needs no pretrained encoder")
    return Classifier(**fields)


def predict(model: Model, corpus: Corpus, classified: Classified) -> Ints:
    """Each run's heads for all words, punctuation too, as `[runs, words]`."""
    each_run = model.parse(classified.text)
    return np.stack([attach(heads, corpus, classified.punctuation) for heads in each_run])


def warn_of_unseen(unseen: Counter[str], words: int) -> None:
    if unseen:
        names = ", ".join(f"'{name}'" for name, _ in unseen.most_common(_NAMED))
        more = f" and {len(unseen) - _NAMED:,} more" if len(unseen) > _NAMED else ""
        log.warning(
            f"Warning: {share(unseen.total(), words)} of the words ({unseen.total():,} of "
            f"{words:,}) have a tag that was not seen in training: {names}{more}"
        )
