"""One parser, from a language's first trees and the rest of its text, and its figures."""

import io
import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import torch

import dcrfae
from dcrfae import Corpus
from dcrfae.core.files import write_text
from dcrfae.corpus.heads import read_heads
from dcrfae.corpus.sentences import BLANK
from dcrfae.corpus.spacing import running_text
from dcrfae.pipeline.suggest import choose
from dcrfae.steps import word_order
from dcrfae.steps.tagger.pretrained_layer import TAUGHT_ENCODER
from dcrfae.steps.tagger.pretraining import commonest
from dcrfae.tokeniser.tokeniser import Tokeniser
from studies import udpipe

Figures = dict[str, float]

OFFICIAL = ("Sentences", "Words", "UPOS", "UFeats", "Lemmas", "UAS", "LAS")
ALL = 1_000_000  # as a size, it is all the trees

_AS_DEV = 300  # the last training sentences, where a language has no dev set
_ROUND = 300  # words that are corrected at a time
_LISTED = 10  # words of each tag
_BINS = 10  # of confidence
_WITH_ENCODER: dict[str, Any] = {"tags.encoder": TAUGHT_ENCODER, "model.text_words": 2000}


class Trial(NamedTuple):
    language: str
    split: str  # such as test, or test:100 for its first sentences
    system: str  # one of SYSTEMS
    size: int  # sentences; or words, where `suggest` chooses them


class Given(NamedTuple):
    text: Corpus  # with the gold trees, which only `annotated=` reads
    gold: Corpus
    size: int
    weights: str  # a universal model that has not seen the language

    def fit(self, text: Corpus, annotated: Corpus, **keys: Any) -> dcrfae.Parser:
        keys = {"preset": "universal", "device": "cpu", "model.weights": self.weights} | keys
        return dcrfae.fit(text, annotated=annotated or None, **keys)

    def figures(self, parser: dcrfae.Parser) -> Figures:
        parses = parser.annotate_corpus(self.gold)
        scores = dcrfae.score(self.gold, parses)
        confidence = np.array([c for parse in parses for c in parse.confidence], float)
        is_right = np.concatenate([parse.heads for parse in parses]) == read_heads(self.gold)
        is_word = ~np.isnan(confidence)
        bins = (confidence[is_word] * _BINS).astype(int)
        gaps = np.bincount(bins, (confidence - is_right)[is_word])
        error = 100 * np.abs(gaps).sum() / len(bins)
        figures = {"uas": scores["all"], "las": scores["las"], "calibration": error}
        return figures | ({} if scores["upos"] is None else {"upos": scores["upos"]})


def given_for(trial: Trial, folder: Path, weights: str) -> Given:
    torch.set_num_threads(1)
    logging.disable(logging.WARNING)
    text = dcrfae.read(folder / "train.*")
    split, _, first = trial.split.partition(":")
    if any(folder.glob(f"{split}.*")):
        gold = dcrfae.read(folder / f"{split}.*")
    else:
        text, gold = text[:-_AS_DEV], text[-_AS_DEV:]
    gold = gold[: int(first)] if first else gold
    return Given(text, gold, trial.size, weights)


def _first_trees(**keys: Any) -> Callable[[Given], Figures]:
    return lambda given: given.figures(given.fit(given.text, given.text[: given.size], **keys))


def _without_text(given: Given) -> Figures:
    """With no trees either, one word stands for the text, and shows nothing of its order."""
    trees = given.text[: given.size]
    text = trees or Corpus.from_lists([["word"]], [["NOUN"]])
    return given.figures(given.fit(text, trees, epochs=0))


def _third_of_arcs(given: Given) -> Figures:
    trees = given.text[: given.size]
    is_known = np.random.default_rng(0).random(len(trees.heads)) < 1 / 3
    heads, relations = (
        np.where(is_known, c, BLANK).tolist() for c in (trees.heads, trees.relations)
    )
    return given.figures(given.fit(given.text, replace(trees, heads=heads, relations=relations)))


def _suggested(pick: str) -> Callable[[Given], Figures]:
    """The gold trees stand in for a person's corrections."""

    def simulate(given: Given) -> Figures:
        trees = given.text[:0]
        parser = given.fit(given.text, trees)
        words = _ROUND if pick == "useful" else given.size  # chance learns nothing between rounds
        for _ in range(given.size // words):
            trees += given.text.select(choose(parser, given.text, words, pick, seed=0))
            parser = given.fit(given.text, trees)
        return given.figures(parser)

    return simulate


def _from_words(
    order: bool = False, listed: bool = False, **keys: Any
) -> Callable[[Given], Figures]:
    """The word order and the list are what a speaker would know. The gold text stands in."""

    def simulate(given: Given) -> Figures:
        text, own = given.text, {"tags.name": "predicted"} | keys
        if order:
            sides = word_order.sides_in(text, read_heads(text), text.relations)
            own["word_order"] = word_order.described(sides)[:2]
        with TemporaryDirectory() as folder:
            if listed:
                own["tags.words"] = f"{folder}/words"
                examples = commonest(text.types(), text.upos, _LISTED).items()
                lines = ("\t".join([f"{tag}:", *words]) + "\n" for tag, words in examples)
                write_text(own["tags.words"], "".join(lines))
            return given.figures(given.fit(text.without_tags(), text[: given.size], **own))

    return simulate


def _better_chain(given: Given) -> Figures:
    chains = (dcrfae.fit(given.text, model=f"{side}_chain") for side in ("left", "right"))
    return {"uas": max(dcrfae.score(given.gold, c.parse_corpus(given.gold))["all"] for c in chains)}


def _udpipe(given: Given) -> Figures:
    """With its default options. It reads the same words, tags and FEATS."""
    model = udpipe.train(given.text[: given.size], udpipe.NONE, udpipe.NONE)
    blanks = [BLANK] * len(given.gold.heads)
    tagged = given.gold.with_columns(head=blanks, deprel=blanks).to_conllu()
    parsed = udpipe.process(model, tagged, is_running_text=False)
    with TemporaryDirectory() as folder:
        Path(folder, "parsed.conllu").write_text(parsed, encoding="utf-8")
        system = dcrfae.read(Path(folder, "parsed.conllu"))
    parses = [dcrfae.Parse([h or 0 for h in s.heads], s.relations, None, []) for s in system]
    scores = dcrfae.score(given.gold, parses)
    return {"uas": scores["all"], "las": scores["las"]}


def _from_text(given: Given) -> Figures:
    """All the training sentences are its running text, and the first of them its trees."""
    text = Tokeniser()(running_text(given.text))
    parser = given.fit(text, given.text[: given.size])
    return _official(
        given.gold, parser.process(running_text(given.gold), max_words=5000).to_conllu()
    )


def _udpipe_from_text(given: Given) -> Figures:
    model = udpipe.train(given.text[: given.size], udpipe.BRIEF)
    return _official(given.gold, udpipe.process(model, running_text(given.gold), True))


def _official(gold: Corpus, parsed: str) -> Figures:
    from udtools import udeval

    sides = (udeval.load_conllu(io.StringIO(text), "", {}) for text in (gold.to_conllu(), parsed))
    scores = udeval.evaluate(*sides)
    return {name.lower(): 100 * scores[name].f1 for name in OFFICIAL}


SYSTEMS = {
    "dcrfae, from text": _from_text,
    "UDPipe 1, from text": _udpipe_from_text,
    "dcrfae": _first_trees(),
    "UDPipe 1": _udpipe,
    "without the text": _without_text,
    "without corruption": _first_trees(variant="crfae"),
    "without the universal model": _first_trees(**{"model.weights": None}),
    "a third of the arcs": _third_of_arcs,
    "words": _from_words(),
    "words and order": _from_words(order=True),
    "words, order and list": _from_words(order=True, listed=True),
    "words and an encoder": _from_words(**_WITH_ENCODER),
    "the better chain": _better_chain,
    "pick=useful": _suggested("useful"),
    "pick=random": _suggested("random"),
}
