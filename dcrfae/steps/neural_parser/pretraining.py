"""Trains the weights that the package ships, on many languages' treebanks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Any

import numpy as np
import torch

from dcrfae import config
from dcrfae.core.arrays import Array, offsets_of
from dcrfae.core.generators import borrowed
from dcrfae.core.tensors import as_tensors
from dcrfae.corpus.annotation import Annotation
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.relations import base, universal_dependencies
from dcrfae.corpus.reordering import invent, reorder
from dcrfae.corpus.sentences import BLANK, Sentence
from dcrfae.parts.batch import Batch
from dcrfae.parts.decoding import Decoding
from dcrfae.steps import word_order
from dcrfae.steps.descent import pretrain
from dcrfae.steps.glosses.pretraining import Pool, learn_glosses, with_glosses
from dcrfae.steps.glosses.tagging import GlossTagger
from dcrfae.steps.neural_parser.inputs import TAG_INPUTS, InputBuilder, Inputs
from dcrfae.steps.neural_parser.loss import Targets, buckets, loss
from dcrfae.steps.neural_parser.network import Dropout, Network
from dcrfae.steps.tagger.pretraining import Example, learn_layer, learn_tagger
from dcrfae.steps.weights import Weights
from dcrfae.trees.devices import choose_device
from dcrfae.word_classes.classifier import Classifier
from dcrfae.word_classes.text import Inventory, Text

_LENGTHS = 3, 50  # the fewest and the most words of a sentence that is used
_MOST = 3000  # sentences of a treebank
_SAMPLE = 1500  # words that share one word order
_AMPLE = 6000  # words; a smaller treebank gives smaller samples, or it would be learned by heart
_BATCH = 500  # words
_GLOSSED = 0.3  # the further training for glossed text, as a share of the words

_Batches = Iterator[tuple[Batch, Inputs, Array, Targets]]


@dataclass
class Recipe:
    """experiments/conf/universal_model.yaml describes these, and has their usual values."""

    from_words: bool
    width: int
    words: int
    reordered: float
    lr: float
    p: float
    seed: int
    tagger_steps: int
    encoder_words: int
    device: str


def learn_weights(corpora: list[Corpus], settings: Recipe, english: Corpus | None) -> Weights:
    """`english` is the treebank that shows what the words of glosses mean."""
    treebanks, device = list(map(_usable, corpora)), choose_device(settings.device).device
    with borrowed(settings.seed, device):
        if not settings.from_words:
            network = Network.for_ud(settings.width, reads_tagger=False).to(device)
            _train(network, _batches(treebanks, settings, device), settings, settings.words)
            return Weights(network.state_dict(), {})
        networks, examples = learn_tagger(treebanks, settings.tagger_steps, settings.seed)
        network = Network.for_ud(settings.width, reads_tagger=True).to(device)
        _train(network, _tagged_batches(examples, settings, device), settings, settings.words)
        weights = Weights(network.state_dict(), networks.stored())
    if english:
        with borrowed(settings.seed, device):
            weights = _for_glosses(weights, examples, learn_glosses(corpora, english), settings)
    if settings.encoder_words:
        return weights._replace(
            layer=learn_layer(treebanks, settings.encoder_words, settings.device)
        )
    return weights


def _train(network: Network, batches: _Batches, settings: Recipe, words: int) -> None:
    def losses() -> Iterator[torch.Tensor]:
        for batch, inputs, sides, targets in batches:
            states = network(
                inputs, word_order.encoded(sides).to(batch.device), Dropout(settings.p)
            )
            yield loss(network, states, batch, targets, Decoding()) / _BATCH

    pretrain(network, losses(), words // _BATCH, settings.lr, "parser")


def _for_glosses(
    weights: Weights,
    examples: list[Example],
    learned: tuple[GlossTagger, list[Pool]],
    settings: Recipe,
) -> Weights:
    """Add the tagger of glosses, and a copy of the parser that has gone on to learn from them."""
    random, device = Random(settings.seed), choose_device(settings.device).device
    network = Network.for_ud(settings.width, True, learned[0].meanings.width).to(device)
    network.load_state_dict(weights.parser, strict=False)
    examples = [
        own._replace(text=with_glosses(own.text, own.feats, *learned, random))
        for own in examples
        if len(own.text)
    ]
    words = round(_GLOSSED * settings.words)
    _train(network, _tagged_batches(examples, settings, device), settings, words)
    return weights._replace(glossed=network.state_dict(), glosses=as_tensors(learned[0].state()))


def _usable(corpus: Corpus) -> list[Sentence]:
    """Thin a treebank out, and drop the subtypes of its relations."""
    fitting = np.flatnonzero((corpus.lengths >= _LENGTHS[0]) & (corpus.lengths <= _LENGTHS[1]))
    corpus = corpus.select(fitting[:: max(len(fitting) // _MOST, 1)])
    return list(corpus.with_cells("deprel", list(map(base, corpus.relations))))


def _batches(treebanks: list[list[Sentence]], settings: Recipe, device: torch.device) -> _Batches:
    """Round after round of samples, one size for all treebanks that are ample."""
    random, generator = Random(settings.seed), np.random.default_rng(settings.seed)
    while True:
        samples = [_sample(own, settings.reordered, random) for own in treebanks * 2]
        text, inventory = _text_of([sentence for sample in samples for sentence in sample])
        numbers = np.repeat(np.arange(len(samples)), list(map(len, samples)))
        parts = (text.select(np.flatnonzero(numbers == n)) for n in range(len(samples)))
        sides = np.stack(list(map(_sides, parts)))[numbers]
        reader = InputBuilder(inventory, [])
        assert text.annotation is not None
        targets = Targets.of(text, text.annotation, universal_dependencies()["names"], Decoding())
        for chosen in buckets(np.flatnonzero(text.lengths), text.lengths, _BATCH, generator):
            batch = Batch.of(text, chosen[None], device)
            yield (
                batch,
                _with_input_dropout(reader(batch)),
                _with_order_noise(sides[chosen], generator),
                targets,
            )


def _tagged_batches(examples: list[Example], settings: Recipe, device: torch.device) -> _Batches:
    """Make the same batches from the tagger's output, with all examples in one text."""
    generator = np.random.default_rng(settings.seed)
    text = _joined([example.text for example in examples])
    assert text.annotation is not None
    targets = Targets.of(text, text.annotation, universal_dependencies()["names"], Decoding())
    counts, reader = (
        [len(example.text) for example in examples],
        InputBuilder(Inventory.of_universal_tags(), []),
    )
    told = np.repeat([example.told for example in examples], counts, 0)
    sides = np.repeat([example.sides for example in examples], counts, 0)
    sizes = [max(len(example.text.classes), _AMPLE) for example in examples]
    chances = np.repeat(_SAMPLE / np.array(sizes), counts)
    while True:
        sample = np.flatnonzero(generator.random(len(text)) < chances / 2)
        for chosen in buckets(sample, text.lengths, _BATCH, generator):
            batch = Batch.of(text, chosen[None], device)
            is_as_told = generator.random((len(chosen), 1)) < 0.5
            own = np.where(is_as_told, told[chosen], _with_order_noise(sides[chosen], generator))
            yield batch, reader(batch), own, targets


def _joined(texts: list[Text]) -> Text:
    def columns(parts: list[Any], *names: str) -> dict[str, Any]:
        return {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}

    annotation = Annotation(**columns([t.annotation for t in texts], "heads", "relations", "tags"))
    own = columns(
        texts, "classes", "marks_before", "endings", "forms", "feats", "beside", "tagger_output"
    )
    return Text(offsets_of(columns(texts, "lengths")["lengths"]), **own, annotation=annotation)


def _sample(treebank: list[Sentence], reordered: float, random: Random) -> list[Sentence]:
    words = sum(len(sentence.rows) for sentence in treebank)
    count = max(_SAMPLE * len(treebank) // max(words, _AMPLE), 1)
    sample = random.choices(treebank, k=count)
    if random.random() >= reordered:
        return sample
    sides = invent(random)
    return [reorder(sentence, sides, random) for sentence in sample]


def _text_of(sentences: list[Sentence]) -> tuple[Text, Inventory]:
    corpus = Corpus.of(sentences)
    classifier = Classifier.fit(corpus[:300], config.compose().tags, Inventory.of_universal_tags())
    text, punctuation, _ = classifier.classify(corpus)
    return replace(text, annotation=Annotation.of(corpus, ~punctuation)), classifier.inventory


def _sides(text: Text) -> Array:
    assert text.annotation is not None
    return word_order.sides_in(text, text.annotation.heads, text.annotation.relations.tolist())


def _with_order_noise(sides: Array, generator: np.random.Generator) -> Array:
    """A new language's sides are at first unknown, and then only estimated."""
    noisy = (sides + generator.normal(0, 0.25, sides.shape)).clip(-1, 1)
    is_known = generator.random(sides.shape) < generator.uniform(-0.5, 2, (len(sides), 1))
    return np.where(is_known, noisy, np.nan)


def _with_input_dropout(inputs: Inputs) -> Inputs:
    """Users' files may have no FEATS, or only some, and may lack a tag here and there."""

    def keeps(chance: float, *shape: int) -> torch.Tensor:
        return torch.rand(shape, device=inputs.tags.device) < chance

    has_feats = keeps(0.7, len(inputs.tags), 1, 1)
    has_tag = keeps(0.99, *inputs.tags.shape) | (inputs.tags == 0)
    return inputs._replace(
        tags=inputs.tags.where(has_tag, TAG_INPUTS.index(BLANK)),
        features=inputs.features * has_feats * keeps(0.9, *inputs.features.shape),
        agreeing=inputs.agreeing * has_feats,
    )
