"""`model=universal`: other languages' trees, then the user's, and then the user's text."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from dcrfae import config
from dcrfae.classes.classifier import Classified, Classifier
from dcrfae.classes.tagging.tagger import GUESSES
from dcrfae.classes.text import Inventory, Text
from dcrfae.classes.universal import PUNCT, UniversalMap, lacks_tag
from dcrfae.core.errors import InputError
from dcrfae.corpus.annotation import Annotation
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.sentences import BLANK
from dcrfae.models.base import VALENCE, Figures, Posteriors, Task, Trainer, options_of
from dcrfae.models.universal import amounts, shipped, word_order
from dcrfae.models.universal.fitting import Targets
from dcrfae.models.universal.inferred_order import infer_sides
from dcrfae.models.universal.inputs import vocabulary_of
from dcrfae.models.universal.model import Structure, Universal
from dcrfae.models.universal.network import Network
from dcrfae.models.universal.relations import Relations
from dcrfae.models.universal.tuning import tune
from dcrfae.parts import randomness
from dcrfae.parts.batch import Batch
from dcrfae.parts.decoders.decoder import Output
from dcrfae.parts.tree_counts import ExpectedTree

log = logging.getLogger(__name__)

_WIDTH = 64  # of a network that starts from nothing
_DECODER_PASSES = 3
_UNTAUGHT = "spellings.", "vectors."  # the layers that only the user's trees teach
_SPARE = 1.3  # more text is tagged than is used, since marks and long sentences are left out


@dataclass
class Options:
    weights: str | None
    text_words: int
    decoder_weight: float
    guidelines: bool

    def __post_init__(self) -> None:
        config.at_least(1, "model.", self, "text_words")
        config.at_least(0, "model.", self, "decoder_weight")


class UniversalTrainer(Trainer):
    """The start fits the encoder to the known arcs. An epoch fits the decoder to the text."""

    model_class, takes_annotation = Universal, True
    reads = frozenset({"epochs", "lr", "prior", "seed", "tags.endings", "word_order"})
    credits = Path(__file__).with_name("CREDITS.md")
    model: Universal

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        options, inventory = task.options(Options), task.blueprint.inventory
        _check(task.settings, inventory)
        self.from_words = task.text.guesses is not None
        self.source = None
        if options.weights is not None:
            self.source = shipped.named(options.weights, self.from_words).network
        self.text = text = _shortened(task.text, options.text_words)
        self.annotation = text.annotation or Annotation.unknown(len(text.classes))
        self.annotated = np.flatnonzero(text.count(self.annotation.is_known))
        self.known = int(self.annotation.is_known.sum())
        if self.source is None and not self.known:
            raise InputError("model.weights=null needs data.annotated, or it knows nothing")

        relations = Relations.of(self.annotation)
        self.is_ud = bool(relations.rules)
        relations.report()
        structure = Structure(
            task.settings.prior,
            _WIDTH if self.source is None else self.source.tags.embedding_dim,
            vocabulary_of(text.select(self.annotated), inventory),
            relations if options.guidelines else replace(relations, rules={}),
            options.decoder_weight * amounts.share_of_decoder(self.known, self.from_words),
            amounts.calibration(self.known, self.from_words),
            self.from_words,
            0 if text.guesses is None else text.guesses.shape[1] - GUESSES,
        )
        self.model = Universal(structure, task.blueprint).to(task.device)
        self.targets = Targets.of(text, self.annotation, relations.names, self.model.decoding)

    @classmethod
    def classify(
        cls, corpus: Corpus, settings: config.Learning, like: Inventory | None
    ) -> tuple[Classifier, Corpus, Classified]:
        options, predicts = options_of(settings, Options), settings.tags.name == "predicted"
        if not predicts and (options.weights is None or not _needs_tagger(corpus, settings)):
            return super().classify(corpus, settings, Inventory.of_universal_tags())
        from dcrfae.models.universal import from_words  # SciPy's sparse arrays are slow to import

        if not predicts:
            return from_words.classify_with_gaps(corpus, settings, shipped.named("shipped", True))
        if options.weights is None:
            raise InputError("model.weights=null needs tagged text, since it has no tagger either")
        source = shipped.named(options.weights, from_words=True)
        return from_words.classify(corpus, settings, source, round(_SPARE * options.text_words))

    @classmethod
    def host_work(cls, settings: config.Learning) -> str | None:
        return VALENCE

    @property
    def uses_back_end(self) -> bool:
        return self.known > 0

    def idle_keys(self) -> Iterator[tuple[list[str], str]]:
        if not self.known:
            keys = ["lr", "p", "p_feature", "variant", "seed", "seeds"]
            yield keys, "only data.annotated trains the encoder of model=universal"
        if self.source is None:
            yield ["word_order"], "model.weights=null"
        if not self.is_ud:
            yield ["model.guidelines"], "the relations are not UD's"

    def start(self, posteriors: Posteriors | None) -> None:
        model, settings = self.model, self.settings
        steps = amounts.steps(self.known, int(self.text.lengths[self.annotated].sum()))
        lr = settings.lr * amounts.share_of_lr(self.known)
        if self.source is None:
            steps, lr = 2 * steps, 2 * settings.lr
        else:
            self._start_from(self.source)
        p = settings.variant.corruptions.get("feature", 0)
        for run, seed in enumerate(self.seeds if self.known else ()):
            own = randomness.seed_for(seed, "tuning")
            tune(model, run, self.text, self.annotated, self.targets, steps, lr, p, own)

    def _start_from(self, source: Network) -> None:
        model, given = self.model, self.annotation.relations
        in_ud = given if self.is_ud else np.full_like(given, BLANK)
        known, stated = self.targets.reachable, self.settings.word_order
        sides = infer_sides(source, model.inventory, self.text, known, in_ud, stated)
        log.info(f"The word order seems to be [{','.join(word_order.described(sides))}]")
        model.sides[:] = torch.from_numpy(sides)

        weights = source.state_dict()
        last = "relations.weight", "relations.bias"
        own = model.structure.relations.last_layer(
            weights[last[0]], weights[last[1]], Counter(given)
        )
        for network in model.networks:
            new = {k: v for k, v in network.state_dict().items() if k.startswith(_UNTAUGHT)}
            network.load_state_dict(weights | dict(zip(last, own, strict=True)) | new)
            if self.from_words:
                network.prefer_short_arcs(amounts.cost_of_length(self.known))

    @torch.no_grad()
    def train_epoch(self, epoch: int) -> Figures:
        model = self.model
        scored = [(batch, model.phi(batch)) for batch in model.batches(self.text)]
        for _ in range(_DECODER_PASSES):
            trees = ((Output.clean(batch), self.e_step(batch, phi)) for batch, phi in scored)
            model.decoder.normalize(model.decoder.count(trees))
        return {}

    def e_step(self, batch: Batch, phi: Tensor) -> ExpectedTree:
        """Over the trees that have the known arcs."""
        scores = self.model.with_decoder(self.model.prior(phi, batch), batch)
        scores = scores.with_arcs(batch.keeping(scores.arcs, self.targets.reachable))
        return ExpectedTree.of(self.model.decoding.trees(batch, scores))


def _needs_tagger(corpus: Corpus, settings: config.Learning) -> bool:
    """A parser of universal tags gets a tagger if its text has gaps, or if it has only trees.

    Trees are tagged as they are made, so they say nothing of the text that will be parsed.
    """
    tags = set(UniversalMap.load(settings.tags.map).given_tags(corpus))
    if settings.tags.name != "upos" or tags <= {BLANK, PUNCT}:
        return False
    has_arc = (np.array([corpus.heads, corpus.relations], object) != BLANK).any(0)
    return bool(lacks_tag(corpus).any() or corpus.count(has_arc).all())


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
    """The annotated sentences, and after them a sample of about so many words of the others."""
    is_annotated = np.zeros(len(text), bool)
    if text.annotation:
        is_annotated = text.count(text.annotation.is_known) > 0
    order = randomness.permutations(randomness.keys_for([0], "sample"), len(text))[0]
    others = order[~is_annotated[order]]
    others = others[np.cumsum(text.lengths[others]) - text.lengths[others] < words]
    return text.select(np.concatenate([np.flatnonzero(is_annotated), others]))
