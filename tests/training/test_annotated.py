"""`data.annotated`."""

import pytest

import dcrfae
from dcrfae import InputError, config
from dcrfae.pipeline.training import prepare
from dcrfae.runs.run import run
from tests.support import conllu, with_columns, write_conllu

BARK = "Dogs/NOUN/2/nsubj bark/VERB/0/root"


def trained(tmp_path, annotated, **settings):
    settings = {"data.annotated": str(annotated), "epochs": 1, "device": "cpu"} | settings
    run(config.compose(**settings), tmp_path / "run")
    return dcrfae.load(tmp_path / "run/model")


def test_a_sentence_of_both_files_counts_once_and_at_any_length(small):
    few = small[:20]
    learner = prepare(small, config.compose(data={"max_length": 4}), annotated=few)
    text, lengths = (
        learner.trees.trainer.text,
        learner.trees.classifier.classify(small).text.lengths,
    )
    others = [
        s.words not in [own.words for own in few] and n <= 4
        for s, n in zip(small, lengths, strict=True)
    ]
    assert lengths[:20].max() > 4 and len(text) == 20 + sum(others)
    assert text.annotation.is_known.sum() == lengths[:20].sum()


@pytest.mark.parametrize("preset", ["best", "universal"])
def test_the_trees_of_the_text_are_never_read(small, preset, tmp_path):
    text, count = small[:40], len(small[:40].forms)
    for name, own in ("a", text), ("b", with_columns(text, ["x"] * count, ["y"] * count)):
        dcrfae.fit(own, annotated=small[:3], preset=preset).save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.mark.parametrize("preset", ["best", "universal"])
def test_it_needs_no_text(tmp_path, preset):
    parser = trained(tmp_path, conllu(tmp_path / "a.conllu", BARK), preset=preset)
    assert parser.parse(["Cats", "purr"], ["NOUN", "VERB"]) == [2, 0]


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [
        ("a/X/2/_ b/X/1/_ c/X/_/_", "line 4: the heads from this word on form a cycle"),
        ("a/X/_/_ b/X/2/_", "line 5: the heads from this word on form a cycle"),
        ("a/X/0/_ b/X/_/_ c/X/0/_", "line 6: a second root, after 'a' in line 4"),
        ("a/X/_/root b/X/0/_", "line 5: a second root"),
        ("a/X/2/root b/X/_/_", "line 4: the relation is root, but the head is 2"),
        ("a/X/3/_ b/X/_/_", "line 4: the head '3' is not a word of the sentence"),
    ],
)
def test_contradictions_are_refused_with_their_line(tmp_path, sentence, cause):
    with pytest.raises(InputError, match=f"a.conllu, {cause}"):
        trained(tmp_path, conllu(tmp_path / "a.conllu", BARK, sentence))
    assert not (tmp_path / "run").exists()


def test_a_file_with_nothing_to_learn_from_is_refused(tmp_path):
    with pytest.raises(InputError, match="has no head and no relation"):
        trained(tmp_path, conllu(tmp_path / "a.conllu", "a/NOUN/_/_ b/VERB/_/_"))


def test_a_model_that_cannot_use_it_says_so(tmp_path):
    with pytest.raises(InputError, match=r"model=dmv cannot learn from data\.annotated"):
        trained(tmp_path, conllu(tmp_path / "a.conllu", BARK), model="dmv")


def test_a_sentence_without_tags_takes_those_of_the_text(tmp_path):
    text = dcrfae.read(conllu(tmp_path / "t.conllu", "Dogs/NOUN/_/_ bark/VERB/_/_"))
    few = dcrfae.read(conllu(tmp_path / "a.conllu", "Dogs/_/2/_ bark/_/0/_"))
    learner = prepare(text, config.compose(), annotated=few)
    assert learner.trees.trainer.text.annotation.tags.tolist() == ["NOUN", "VERB"]


def test_it_is_conllu_beside_running_text_whose_words_follow_it(tmp_path):
    few = conllu(tmp_path / "a.conllu", "Anak-anak/NOUN/2/nsubj bermain/VERB/0/root")
    (tmp_path / "book.txt").write_text("Buku-buku itu baru. Dia membaca buku. Buku itu baru.")
    settings = {"data.train": str(tmp_path / "book.txt"), "format": "raw", "tags": "lexical_full"}
    assert "buku-buku" in trained(tmp_path, few, **settings).steps[-1].classifier.inventory.names


def test_a_run_does_not_resume_with_corrected_relations(tmp_path, small):
    text = {"data.train": str(write_conllu(tmp_path / "t.conllu", small[:20]))}
    trained(tmp_path, conllu(tmp_path / "a.conllu", BARK), **text)
    conllu(tmp_path / "a.conllu", BARK.replace("nsubj", "obj"))
    with pytest.raises(InputError, match="it had other annotation"):
        trained(tmp_path, tmp_path / "a.conllu", resume=True, **text)
