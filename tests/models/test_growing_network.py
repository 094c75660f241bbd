"""What more trees teach the neural parser: punctuation, crossing arcs, width, and when to stop."""

from unittest import mock

import numpy as np
import pytest
import torch
from udtools import Validator

import dcrfae
from dcrfae import Corpus, config
from dcrfae.core.loglinear import LogLinear
from dcrfae.corpus.punctuation import attach
from dcrfae.pipeline.processing import tree_step
from dcrfae.pipeline.training import prepare
from dcrfae.runs.folder import RunFolder
from dcrfae.runs.run import run
from dcrfae.steps.neural_parser import finetuning, marks, schedule
from tests import oracles
from tests.support import whole, with_relations, write_conllu


def repeated(words, tags, heads, relations):
    """Twelve sentences that differ only in the end of their first word."""
    each = [words.replace(" ", f"{letter} ", 1).split() for letter in "abcdefghijkl"]
    columns = {"tags": tags.split(), "heads": heads, "relations": relations.split()}
    return Corpus.from_lists(each, **{name: [own] * 12 for name, own in columns.items()})


@pytest.mark.parametrize("heads", [[2, 0, 2, 5, 2, 2], [2, 0, 5, 5, 2, 5], [2, 0, 4, 5, 2, 2]])
def test_marks_attach_where_the_user_puts_them(heads, tmp_path):
    tags, relations = "PRON VERB PUNCT PRON VERB PUNCT", "nsubj root punct nsubj conj punct"
    trees = repeated("we left , you came .", tags, heads, relations)
    dcrfae.fit(trees[:0], annotated=trees, preset="universal", tags="upos").save(tmp_path / "model")
    words = ["they", "sang", ",", "I", "slept", "."]
    assert dcrfae.load(tmp_path / "model").parse(words, tags.split()) == heads


def test_marks_are_placed_validly_in_any_tree_whatever_their_scores(tmp_path):
    """The trees may cross, and two marks stand anywhere in them."""
    random, trees = np.random.default_rng(0), oracles.all_trees(4, projective=False).repeat(6, 1)
    is_mark = np.concatenate([random.permutation(6) < 2 for _ in trees])
    corpus = Corpus.from_lists(np.where(is_mark, ",", "a").reshape(-1, 6).tolist())
    heads = attach(trees.flatten().numpy(), corpus, is_mark)
    relations, tags = np.where(is_mark, "punct", "dep"), np.where(is_mark, "PUNCT", "X")
    model = LogLinear(random.normal(size=2**12 + 1).astype(np.float32), np.zeros(1))
    placed = marks.with_marks_placed(
        marks.Trees(corpus, heads, relations, tags, is_mark, is_mark), model
    )
    assert (placed != heads).any() and (placed == heads)[~is_mark].all()
    corpus.with_columns(upos=tags, head=placed, deprel=np.where(heads, relations, "root")).write(
        tmp_path / "a.conllu"
    )
    state = Validator(lang="ud", level=3, output=None).validate_files([str(tmp_path / "a.conllu")])
    assert not {found.testid for found in state.error_tracker}


def test_arcs_cross_where_the_users_do(tmp_path):
    tags, heads = "ADJ VERB NOUN PUNCT", [3, 0, 2, 2]
    trees = repeated("magnam vidi urbem .", tags, heads, "amod root obj punct")
    keys = {"annotated": trees, "preset": "universal", "tags": "upos"}
    dcrfae.fit(trees[:0], **keys).save(tmp_path / "model")
    found = dcrfae.load(tmp_path / "model").annotate(["parvam", "cepi", "navem", "."], tags.split())
    assert found.heads == heads and min(found.confidence[:3]) > 0.3
    forbidden = dcrfae.fit(trees[:0], **keys, trees={"projective": True})
    for parser in (forbidden, dcrfae.load(tmp_path / "model", projective=True)):
        assert oracles.is_projective(parser.parse(trees[0].words, tags.split()))


@pytest.mark.parametrize("tags", ["upos", "predicted"])
def test_a_wider_network_starts_with_the_scores_of_the_shipped_one(tags, small, monkeypatch):
    def states():
        settings = config.compose(preset="universal", tags=tags)
        trainer = prepare(small[:30], settings, annotated=small[:9]).trees.trainer
        trainer.start(None)
        batch, network = whole(trainer.text), trainer.model.networks[0]
        own = trainer.model.states(batch, 0)
        return own.as_head.shape[2], own.arcs, network.relation_scores(own, own.arcs.argmax(1))

    narrow = states()
    monkeypatch.setattr(schedule, "_LARGE", 10)
    wide = states()
    assert (narrow[0], wide[0]) == (64, 128)
    torch.testing.assert_close(wide[1:], narrow[1:], atol=1e-3, rtol=1e-3)


def test_it_stops_by_held_out_sentences_and_resumes_exactly(small, tmp_path, monkeypatch):
    monkeypatch.setattr(schedule, "plan", lambda *_: schedule.Plan(400, 20, 1, 1, held_out=100))
    monkeypatch.setattr(finetuning, "_PATIENCE", 1)
    files = {"annotated": str(write_conllu(tmp_path / "few.conllu", with_relations(small[:100])))}
    settings = config.compose(preset="universal", tags="upos", data=files, resume=True)
    steps = run(settings, tmp_path / "whole").metrics["network"]["steps"]
    assert 100 < steps < 240

    save, stops = RunFolder.save_checkpoint, {1, -(-steps // 25) - 1}  # before and while it closes

    def stopping(folder, history):
        save(folder, history)
        if len(history) in stops:
            stops.remove(len(history))
            raise KeyboardInterrupt

    with mock.patch.object(RunFolder, "save_checkpoint", stopping):
        for _ in range(2):
            with pytest.raises(KeyboardInterrupt):
                run(settings, tmp_path / "broken")
        run(settings, tmp_path / "broken")
    assert (tmp_path / "broken/model").read_bytes() == (tmp_path / "whole/model").read_bytes()


def test_a_parser_goes_on_from_a_narrower_one_and_keeps_what_new_trees_lack(
    words_file, small, monkeypatch
):
    monkeypatch.setattr(schedule, "_LARGE", 10)
    trees = small[5:15].with_columns(xpos=["_"] * len(small[5:15].forms))
    keys = {"preset": "universal", "tags": "predicted", "init": words_file}
    assert (
        tree_step(dcrfae.fit(small[:30], annotated=trees, **keys).steps).model.structure.width
        == 128
    )
    assert set(dcrfae.fit(small[:30], **keys).process("the boat left .").xpos) != {"_"}
