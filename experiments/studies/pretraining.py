"""Trains a universal model on many languages' treebanks."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from omegaconf import DictConfig

from dcrfae import config
from dcrfae.classes.classifier import Classifier
from dcrfae.classes.relations import base, universal_dependencies
from dcrfae.classes.text import Inventory, Text
from dcrfae.core.arrays import Array, offsets_of
from dcrfae.corpus.annotation import Annotation
from dcrfae.corpus.corpus import Corpus
from dcrfae.corpus.reading import read_sentences
from dcrfae.corpus.sentences import BLANK, DEPREL, Sentence
from dcrfae.models.universal import shipped, word_order
from dcrfae.models.universal.fitting import Targets, buckets, loss
from dcrfae.models.universal.inputs import TAGS, Inputs, Reader
from dcrfae.models.universal.network import Dropout
from dcrfae.parts.batch import Batch
from dcrfae.parts.decoding import Decoding
from studies.descent import descend
from studies.reordering import invent, reorder
from studies.tagging import Lesson, learn_layer, learn_tagger

_LENGTHS = range(3, 51)  # of the sentences that are used
_MOST = 3000  # sentences of a treebank
_SAMPLE = 1500  # words that share one word order
_BATCH = 500  # words


def blind_to(language: str, settings: DictConfig, from_words: bool) -> str:
    """A universal model that has not seen the language."""
    if language not in settings.treebanks:
        return "shipped"
    folds = settings.folds_from_words if from_words else settings.folds
    left_out = next((list(fold) for fold in folds if language in fold), [language])
    name = f"{'from-words-' * from_words}without-{'-'.join(left_out)}.safetensors"
    if not (path := Path(settings.models, name)).exists():
        pretrain(settings, left_out, path, from_words)
    return str(path.resolve())


def pretrain(settings: DictConfig, left_out: list[str], path: Path, from_words: bool) -> None:
    """Write the model of `settings.treebanks`, less the languages that are left out."""
    files = {name: file for name, file in settings.treebanks.items() if name not in left_out}
    treebanks = [_read(f"{settings.data}/{file}") for file in files.values()]
    device = torch.device(settings.device if settings.device != "auto" else "cpu")
    torch.manual_seed(settings.seed)
    torch.set_flush_denormal(True)
    if from_words:
        tagger, lessons = learn_tagger(treebanks, settings)
        batches = _guessed_batches(lessons, settings, device)
    else:
        tagger, batches = None, _batches(treebanks, settings, device)
    network, decoding = shipped.blank(settings.width, from_words).to(device), Decoding()

    def losses() -> Iterator[torch.Tensor]:
        for batch, inputs, sides, targets in batches:
            states = network(inputs, word_order.encoded(sides).to(device), Dropout(settings.p))
            yield loss(network, states, batch, targets, decoding) / _BATCH

    descend(network, losses(), settings.words // _BATCH, settings.lr, path.stem)
    layer = learn_layer(treebanks, settings) if from_words and settings.encoder_words else None
    shipped.write(shipped.Source(network, tagger, layer), path, list(files))


def _read(pattern: str) -> list[Sentence]:
    sentences = [s for s in read_sentences(pattern, None, "utf-8") if len(s.rows) in _LENGTHS]
    sentences = sentences[:: max(len(sentences) // _MOST, 1)]
    for row in (row for sentence in sentences for row in sentence.rows):
        row[DEPREL] = base(row[DEPREL])
    return sentences


def _batches(
    treebanks: list[list[Sentence]], settings: DictConfig, device: torch.device
) -> Iterator[tuple[Batch, Inputs, Array, Targets]]:
    """Round after round of samples, as large from a small treebank as from a large one."""
    random, generator = Random(settings.seed), np.random.default_rng(settings.seed)
    while True:
        samples = [_sample(own, settings.reordered, random) for own in treebanks * 2]
        text, inventory = _text_of([sentence for sample in samples for sentence in sample])
        numbers = np.repeat(np.arange(len(samples)), list(map(len, samples)))
        parts = (text.select(np.flatnonzero(numbers == n)) for n in range(len(samples)))
        sides = np.stack(list(map(_sides, parts)))[numbers]
        reader = Reader(inventory, [])
        assert text.annotation is not None
        targets = Targets.of(text, text.annotation, universal_dependencies()["names"], Decoding())
        for chosen in buckets(np.flatnonzero(text.lengths), text.lengths, _BATCH, generator):
            batch = Batch.of(text, chosen[None], device)
            yield batch, _worn(reader(batch)), _blurred(sides[chosen], generator), targets


def _guessed_batches(
    lessons: list[Lesson], settings: DictConfig, device: torch.device
) -> Iterator[tuple[Batch, Inputs, Array, Targets]]:
    """The same from the tagger's guesses, with all lessons in one text."""
    generator = np.random.default_rng(settings.seed)
    text = _joined([lesson.text for lesson in lessons])
    assert text.annotation is not None
    targets = Targets.of(text, text.annotation, universal_dependencies()["names"], Decoding())
    counts, reader = (
        [len(lesson.text) for lesson in lessons],
        Reader(Inventory.of_universal_tags(), []),
    )
    told = np.repeat([lesson.told for lesson in lessons], counts, 0)
    sides = np.repeat([lesson.sides for lesson in lessons], counts, 0)
    chances = np.repeat([_SAMPLE / len(lesson.text.classes) for lesson in lessons], counts)
    while True:
        sample = np.flatnonzero(generator.random(len(text)) < chances / 2)
        for chosen in buckets(sample, text.lengths, _BATCH, generator):
            batch = Batch.of(text, chosen[None], device)
            is_as_told = generator.random((len(chosen), 1)) < 0.5
            own = np.where(is_as_told, told[chosen], _blurred(sides[chosen], generator))
            yield batch, reader(batch), own, targets


def _joined(texts: list[Text]) -> Text:
    def columns(parts: list[Any], *names: str) -> dict[str, Any]:
        return {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}

    annotation = Annotation(**columns([t.annotation for t in texts], "heads", "relations", "tags"))
    own = columns(
        texts, "classes", "marks_before", "endings", "forms", "feats", "beside", "guesses"
    )
    return Text(offsets_of(columns(texts, "lengths")["lengths"]), **own, annotation=annotation)


def _sample(treebank: list[Sentence], reordered: float, random: Random) -> list[Sentence]:
    count = _SAMPLE * len(treebank) // sum(len(sentence.rows) for sentence in treebank)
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


def _blurred(sides: Array, generator: np.random.Generator) -> Array:
    """A new language's sides are at first unknown, and then only estimated."""
    noisy = (sides + generator.normal(0, 0.25, sides.shape)).clip(-1, 1)
    is_known = generator.random(sides.shape) < generator.uniform(-0.5, 2, (len(sides), 1))
    return np.where(is_known, noisy, np.nan)


def _worn(inputs: Inputs) -> Inputs:
    """Users' files may have no FEATS, or only some, and may lack a tag here and there."""

    def keeps(chance: float, *shape: int) -> torch.Tensor:
        return torch.rand(shape, device=inputs.tags.device) < chance

    has_feats = keeps(0.7, len(inputs.tags), 1, 1)
    has_tag = keeps(0.99, *inputs.tags.shape) | (inputs.tags == 0)
    return inputs._replace(
        tags=inputs.tags.where(has_tag, TAGS.index(BLANK)),
        features=inputs.features * has_feats * keeps(0.9, *inputs.features.shape),
        agreeing=inputs.agreeing * has_feats,
    )
