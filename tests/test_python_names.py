"""Corpora, distributions, callbacks and scores, as a researcher uses them."""

import pytest
import torch

import dcrfae
from dcrfae import Corpus, InputError
from dcrfae.corpus import synthetic
from tests import oracles
from tests.support import evaluate, parse

WORDS = ["the", "boat", ",", "left", "today", "."]
TAGS = ["DET", "NOUN", "PUNCT", "VERB", "ADV", "PUNCT"]


def test_a_corpus_is_a_sequence_of_sentences(small):
    rows = synthetic.sentences("train")[2].rows
    assert small[2].words == [row[1] for row in rows] and small[2].tags == [row[3] for row in rows]
    assert small[2].heads == [int(row[6]) for row in rows] and small[2].feats[0] == rows[0][5]
    every = [sentence.words for sentence in small]
    assert len(every) == 300 and small[-1].words == every[-1]
    assert [s.words for s in small[5:20:3]] == every[5:20:3]
    assert [s.words for s in small[[7, 1]] + small[-1:]] == [every[7], every[1], every[-1]]
    assert len(small[:0]) == len(small[[]]) == 0
    with pytest.raises(IndexError):
        small[300]


def test_lists_train_the_parser_that_their_file_does(small):
    columns = ([getattr(s, name) for s in small] for name in ("words", "tags", "feats", "heads"))
    corpus = Corpus.from_lists(*columns)
    for settings in ({"tags": "fine"}, {"model": "supervised"}):
        ours, theirs = (dcrfae.fit(c, epochs=1, **settings) for c in (corpus, small))
        assert ours.parse_corpus(corpus) == theirs.parse_corpus(small)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ((["a b"],), "sentence 1: words must be a list"),
        (([["a"], []],), "sentence 2 has no words"),
        (([["a"], ["b"]], [["X"]]), "2 lists of words but 1 of tags"),
        (([["a", "b"]], [["X"]]), "sentence 1: there are 2 words but 1 tags"),
    ],
)
def test_lists_that_do_not_fit_are_refused(columns, cause):
    with pytest.raises(InputError, match=cause):
        Corpus.from_lists(*columns)


@pytest.mark.parametrize("settings", [{"prior": "ud"}, {"preset": "best"}], ids=str)
def test_a_distribution_is_the_one_that_the_parser_parses_by(small, settings):
    parser = dcrfae.fit(small, epochs=1, decode="best", device="cpu", **settings)
    trees, result = parser.distribution(WORDS, TAGS), parser.annotate(WORDS, TAGS)
    assert result.heads == parser.parse(WORDS, TAGS) and result.tags == TAGS
    assert result.relations[2] == "punct" and result.relations[result.heads.index(0)] == "root"
    best = trees.argmax()[0, 1:].tolist()
    assert [[0, 1, 2, 4, 5][head] for head in best] == [result.heads[i] for i in (0, 1, 3, 4)]
    every = torch.nn.functional.pad(oracles.all_trees(4), (1, 0))
    chances = trees.log_prob(every[:, None])[:, 0].exp()
    assert chances.sum() == pytest.approx(1, abs=1e-5)
    expected = [float(chances[every[:, w] == head].sum()) for w, head in enumerate(best, 1)]
    assert [result.confidence[i] for i in (0, 1, 3, 4)] == pytest.approx(expected, abs=1e-4)
    assert result.confidence[2] is None
    with pytest.raises(InputError, match="no words but punctuation"):
        parser.distribution(["."], ["PUNCT"])


def test_a_callback_sees_each_epoch_and_dev_changes_nothing(small):
    dev, history = synthetic.splits()["dev"][:60], []
    parser = dcrfae.fit(small, epochs=2, dev=dev, callback=history.append, device="cpu")
    assert [figures["epoch"] for figures in history] == [0, 1, 2]
    parses = parser.parse_corpus(dev)
    assert history[-1]["dev/accuracy"] == dcrfae.score(dev, parses)["le10"]
    assert history[-1]["train/objective"] < history[-2]["train/objective"]
    assert parses == dcrfae.fit(small, epochs=2, device="cpu").parse_corpus(dev)


def test_score_gives_the_figures_of_evaluate(data, model_file, tmp_path):
    path = data / "toy/dev.conllu"
    gold, parser = dcrfae.read(path), dcrfae.load(model_file, device="cpu")
    system = parse(model_file, path, tmp_path / "parsed.conllu")
    annotated = [parser.annotate(sentence.words, sentence.tags) for sentence in gold]
    for parses in (annotated, parser.parse_corpus(gold), dcrfae.read(system)):
        assert dcrfae.score(gold, parses) == evaluate(path, system)
    with pytest.raises(InputError, match="49 parses for 50 sentences"):
        dcrfae.score(gold, annotated[1:])
