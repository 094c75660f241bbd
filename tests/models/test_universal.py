"""`+preset=universal`."""

import gzip
import shutil
from pathlib import Path

import numpy as np
import pytest
import safetensors
import torch
import yaml
from udtools import Validator
from udtools.incident import Error

import dcrfae
from dcrfae import Corpus, InputError, config
from dcrfae.core.arrays import Ragged, offsets_of
from dcrfae.corpus.annotation import Annotation
from dcrfae.pipeline.processing import tree_step
from dcrfae.pipeline.training import prepare
from dcrfae.steps import weights
from dcrfae.steps.neural_parser.labelling import label
from dcrfae.steps.parsing.relations import RelationSet
from tests.support import parse, same_state, started, whole, with_columns

ROOT = Path(__file__).parents[2]
WORDS, TAGS = ["Her", "dog", "chased", "cats", "."], ["PRON", "NOUN", "VERB", "NOUN", "PUNCT"]
HEADS = [2, 3, 0, 3, 3]


def taught(*relations):
    words = [[*WORDS[:3], f"cat{n}", "."] for n in range(12)]
    few = Corpus.from_lists(words, [TAGS] * 12, heads=[HEADS] * 12, relations=[relations] * 12)
    return dcrfae.fit(few, annotated=few, preset="universal").annotate(WORDS, TAGS)


def test_with_no_trees_it_gives_universal_relations(small):
    found = dcrfae.fit(small[:60], preset="universal").annotate(WORDS[1:], TAGS[1:])
    assert (found.heads, found.relations) == ([2, 0, 2, 2], ["nsubj", "root", "obj", "punct"])


@pytest.mark.parametrize(
    "relations",
    [["nmod:poss", "nsubj:agent", "root", "obj", "punct"], ["Atr", "Sb", "Pred", "Obj", "AuxK"]],
)
def test_with_trees_it_gives_the_users_own(relations):
    found = taught(*relations)
    assert (found.heads, found.relations) == (HEADS, relations)


def test_the_filler_of_an_unlabelled_parser_is_not_learned():
    assert taught("dep", "dep", "root", "dep", "punct").relations[1:3] == ["nsubj", "root"]
    assert "dep" not in taught("dep", "dep", "root", "dep", "punct").relations


def test_of_two_subjects_the_one_that_loses_less_yields():
    relations = RelationSet.of(Annotation.unknown(0))
    scores = np.full((3, len(relations.names)), -9.0)
    subject, obj = map(relations.names.index, ("nsubj", "obj"))
    scores[0, [subject, obj]], scores[2, [subject, obj]] = (-0.1, -1), (-0.2, -5)
    tree = Ragged(offsets_of([3])), np.array([2, 0, 2]), np.array(["NOUN", "VERB", "NOUN"])
    assert label(scores, *tree, relations, np.full(3, "_")).tolist() == ["obj", "root", "nsubj"]


def test_a_sentence_scores_the_same_in_any_batch(small):
    trainer = started(small[:30], preset="universal")
    with torch.no_grad():
        alone, among = (trainer.model.phi(whole(trainer.text, count=n))[0] for n in (1, 30))
    torch.testing.assert_close(alone, among[: len(alone), : len(alone)], atol=1e-4, rtol=0)


def test_relations_under_every_head_score_as_under_each_one(small):
    parser = dcrfae.fit(small[:30], preset="universal", device="cpu")
    step = tree_step(parser.steps)
    batch = next(step.model.batches(step.classify(small[:6]).text))
    network, states = step.model.networks[0], step.model.states(batch, 0)
    sentences, words = batch.is_word.nonzero(as_tuple=True)
    together = network.relations_by_head(states, sentences, words)
    for head in range(batch.grid[0]):
        alone = network.relation_scores(states, torch.full(batch.is_word.shape, head))
        torch.testing.assert_close(together[:, head], alone[sentences, words])


def test_seeds_train_together_as_they_do_alone(small):
    trainers = []
    for seeds in ({"seeds": 2}, {"seed": 1}):
        settings = config.compose(preset="universal", **seeds)
        trainers.append(prepare(small[:20], settings, annotated=small[:3]).trees)
        list(trainers[-1].reports())
    together, alone = (own.trainer.model for own in trainers)
    assert same_state(together.state(1), alone.state(0))
    assert not same_state(together.state(0), alone.state(0))


def test_a_saved_parser_does_not_need_the_universal_model(small, tmp_path, monkeypatch):
    file = shutil.copy(weights.path_of(with_tagger=False), tmp_path / "weights")
    parser = dcrfae.fit(small[:20], preset="universal", model={"weights": file})
    parser.save(tmp_path / "model")
    file.unlink()
    monkeypatch.setattr(weights, "path_of", lambda with_tagger: file)
    assert dcrfae.load(tmp_path / "model").annotate(WORDS, TAGS) == parser.annotate(WORDS, TAGS)


@pytest.mark.parametrize("from_words", [False, True])
def test_a_shipped_model_is_small_knows_no_spelling_and_is_of_the_credited_treebanks(from_words):
    assert weights.path_of(from_words).stat().st_size < 2_500_000
    with safetensors.safe_open(weights.path_of(from_words), "pt") as opened:
        treebanks = opened.metadata()["treebanks"].split()
        assert len(opened.get_tensor("spellings.weight")) == 1
    listed = yaml.safe_load((ROOT / "experiments/conf/universal_model.yaml").read_text())
    assert treebanks == list(listed["treebanks"])
    credits = weights.CREDITS.read_text(encoding="utf-8").lower()
    rows = [line for line in credits.replace("-", "_").splitlines() if "| cc by" in line]
    assert len(rows) == len(treebanks)
    assert all(
        any(name.replace("slovene", "slovenian") in row for row in rows) for name in treebanks
    )
    assert {"telugu", "dutch"}.isdisjoint(treebanks) and {*listed["measured"]} < {*treebanks}


def test_it_infers_the_word_order_and_obeys_the_users(small, caplog):
    caplog.set_level("INFO")
    started(small[:100], preset="universal")
    assert "[svo,prepositions,adjective_first]" in caplog.text
    sentence = ["dogs", "cats", "chase"], ["NOUN", "NOUN", "VERB"]
    text = Corpus.from_lists(*([column] for column in sentence))
    parser = dcrfae.fit(text, preset="universal", word_order=["sov", "postpositions"])
    assert "[sov,postpositions," in caplog.text
    assert parser.annotate(*sentence).relations[1] == "obj"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"variant": "wl"}, "variant=wl does not suit model=universal"),
        ({"tags": "lexical_none"}, "needs universal tags"),
        ({"model.weights": __file__}, "is no universal model"),
        ({"word_order": ["vos", "postposition"]}, "did you mean 'postpositions'"),
    ],
)
def test_refusals(small, settings, cause):
    with pytest.raises(InputError, match=cause):
        dcrfae.fit(small[:9], preset="universal", **settings)


def first_of(folder, tmp_path):
    text = gzip.decompress((folder / "test.conllu.gz").read_bytes())
    (tmp_path / "in.conllu").write_bytes(b"\n\n".join(text.split(b"\n\n")[:100]) + b"\n\n")
    return tmp_path / "in.conllu"


@pytest.mark.parametrize(("language", "trees", "least"), [("urdu", 0, 58), ("greek", 20, 80)])
def test_real_parses_are_accurate_calibrated_and_valid(treebanks, tmp_path, language, trees, least):
    """The universal model has seen neither language."""
    folder = treebanks("world") / language
    text = dcrfae.read(folder / "train.*")[:200]
    blind = with_columns(text, [None] * len(text.forms))
    parser = dcrfae.fit(blind, annotated=text[:trees] if trees else None, preset="universal")
    gold, parses = text[100:], parser.annotate_corpus(text[100:])
    figures = dcrfae.score(gold, parses)
    confidence = np.mean([c for own in parses for c in own.confidence if c is not None])
    assert figures["all"] > least and figures["las"] > least - 15
    assert 100 * confidence == pytest.approx(figures["all"], abs=10)

    parser.save(tmp_path / "model")
    output = parse(tmp_path / "model", first_of(folder, tmp_path), tmp_path / "out.conllu")
    state = Validator(lang="ud", level=3, output=None).validate_files([str(output)])
    assert not {found.testid for found in state.error_tracker if isinstance(found, Error)}


def test_a_mistyped_relation_is_named(caplog):
    relations = [["nmod", "nsubj", "root", "obj", "punct"]] * 11 + [["_", "nsbj", "_", "_", "_"]]
    few = Corpus.from_lists([WORDS] * 12, [TAGS] * 12, heads=[HEADS] * 12, relations=relations)
    prepare(few, config.compose(preset="universal"), annotated=few)
    assert "line 12: 'nsbj' is no relation of UD" in caplog.text


def test_keys_that_need_trees_or_this_model_get_a_warning(small, caplog):
    dcrfae.fit(small[:9], preset="universal", lr=0.1)
    dcrfae.fit(small[:9], word_order="sov", epochs=0)
    assert "lr has no effect, since only data.annotated" in caplog.text
    assert "word_order has no effect, since model=crf_autoencoder" in caplog.text


@pytest.mark.cuda
def test_it_trains_on_a_gpu_and_parses_there_as_on_the_cpu(small, tmp_path):
    parser = dcrfae.fit(small[:60], annotated=small[:5], preset="universal", device="cuda")
    parser.save(tmp_path / "model")
    on_cpu = dcrfae.load(tmp_path / "model", device="cpu")
    assert parser.annotate(WORDS, TAGS).heads == on_cpu.annotate(WORDS, TAGS).heads == HEADS
