"""The constraints as keys of any model, and the poster's parser."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

import dcrfae
from dcrfae import InputError, config
from dcrfae.corpus.corpus import Corpus
from dcrfae.parts.decoders.decoder import Output
from dcrfae.pipeline import training
from dcrfae.steps.induction.baselines.viterbi_dmv import starting_counts
from dcrfae.steps.parsing.ensemble import vote
from dcrfae.steps.parsing.model import CONSTRAINED
from dcrfae.trees.devices import CPU, Choice
from tests.support import same_state, started, text_of, whole
from tests.trees.test_constraints import obeys

POSTER = {"preset": "poster", "tags": "upos", "model.lexicalize": 20, "device": "cpu"}


@pytest.fixture(scope="module")
def marked(small):
    """With a comma after every second word, where no grammar would want one, and no heads."""

    def with_commas(cells, comma):
        return [x for i, cell in enumerate(cells) for x in ([cell, comma] if i % 2 else [cell])]

    sentences = list(small[:100])
    return Corpus.from_lists(
        [with_commas(s.words, ",") for s in sentences],
        [with_commas(s.tags, "PUNCT") for s in sentences],
    )


def all_obey(heads, text, is_loose):
    each = ((heads[span].tolist(), text.marks_before[span].tolist()) for span in text.spans())
    return all(obeys(*sentence, is_loose) for sentence in each)


def prepared(corpus, **keys):
    return training.prepare(corpus, config.compose(**keys))


@pytest.mark.parametrize("decode", ["best", "minimum_risk"])
@pytest.mark.parametrize("constraint", ["none", "sprawl", "loose"])
def test_a_saved_model_parses_under_its_constraint(marked, constraint, decode, tmp_path):
    keys = {"epochs": 0, "decode": decode, "constraint.parsing": constraint, "device": "cpu"}
    parser = dcrfae.fit(marked, model="dmv", **keys)
    parser.save(tmp_path / "model")
    assert dcrfae.load(tmp_path / "model").parse_corpus(marked) == parser.parse_corpus(marked)
    trainer = started(marked, model="dmv", **keys)
    heads = trainer.model.parse(trainer.text)[0]
    assert all_obey(heads, trainer.text, False) == (constraint != "none")
    assert all_obey(heads, trainer.text, True) == (constraint == "loose")


@pytest.mark.parametrize(
    "keys", [{}, {"em": "soft"}, {"model": "dmv"}, {"model": "convex_mst"}, {"preset": "best"}]
)
def test_a_constraint_changes_what_is_learned(marked, keys):
    keys = keys | {"epochs": 1, "device": "cpu"}
    learners = [prepared(marked, **keys, constraint={"training": c}) for c in ("none", "loose")]
    for learner in learners:
        list(learner.trees.reports())
    assert not same_state(*(learner.trees.trainer.model.state(0) for learner in learners))
    assert all(
        stage.model.decoding.in_training == "loose" for stage in learners[1].trees.trainers[:-1]
    )


def test_constrained_work_stays_on_the_cpu(marked, monkeypatch):
    needs = []
    monkeypatch.setattr(training, "choose_device", lambda *a: needs.append(a[2]) or Choice(CPU))
    prepared(marked)
    prepared(marked, constraint={"parsing": "sprawl"})
    assert needs == [None, CONSTRAINED]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"constraint.training": "lose"}, "did you mean 'loose'"),
        ({"constraint.parsing": "sprawl", "trees.projective": False}, "constrain projective"),
        (POSTER | {"model.patience": 0}, "model.patience=0: it must be 1 or more"),
        (POSTER | {"model.lexicalize": -1}, "model.lexicalize=-1"),
    ],
)
def test_refusals(marked, keys, cause):
    with pytest.raises(InputError, match=cause):
        prepared(marked, **keys)


def test_an_ensemble_votes_under_the_constraint_of_parsing(marked):
    keys = {"constraint": {"training": "loose"}, "decode": "minimum_risk"}
    trainer = started(marked, model="dmv", **keys)
    model, text = trainer.model, trainer.text
    assert (vote([(model, text)])[0] == model.parse(text)[0]).all()


def test_the_start():
    counts = starting_counts(whole(text_of([2, 2, 2], [2])))
    near, far = 2, 1 + 1 / np.log2(3)
    expected = [1 / 3, 0, 2 / 3 * near / (near + far), 2 / 3 * far / (near + far)]
    assert counts[0, :, 1].tolist() == pytest.approx(expected)
    assert counts[1].sum() == counts[1, 0, 1] == 1


def test_a_frequent_word_has_a_symbol_for_each_of_its_classes(tmp_path):
    words = [["Saw", "???"], ["saw", "???"], ["hit", "${x"], ["ran", "${x"]]
    corpus = Corpus.from_lists(words, [["VERB", "X"], ["NOUN", "X"], ["VERB", "X"], ["VERB", "X"]])
    keys = POSTER | {"model.lexicalize": 2}
    learner = prepared(corpus, **keys)
    decoder, batch = learner.trees.trainer.model.decoder, whole(learner.trees.trainer.text)
    names = decoder.lexicon.named(learner.trees.classifier.inventory).names
    symbols = decoder.lexicon(batch.words, batch.classes)[:3, 1:].flatten()
    assert [names[s] for s in symbols] == [
        "VERB/saw",
        "X/???",
        "NOUN/saw",
        "X/???",
        "VERB",
        "X/${x",
    ]
    assert learner.trees.trainers[0].model.decoder.lexicon is None

    parser = dcrfae.fit(corpus, **keys)
    parser.save(tmp_path / "model")
    sentence = words[0], ["VERB", "X"]
    assert dcrfae.load(tmp_path / "model").annotate(*sentence) == parser.annotate(*sentence)


def test_it_stops_after_its_patience_with_the_likeliest_model(marked):
    learner = prepared(marked, model="viterbi_dmv", device="cpu", **{"model.patience": 3})
    objectives = [f["train/objective"][0] for f in list(learner.trees.reports())[1:]]
    assert len(objectives) == np.argmin(objectives) + 1 + 3 < learner.settings.epochs
    kept = learner.trees.trainer.model.mean_viterbi_loss(learner.trees.trainer.text)[0]
    assert kept == pytest.approx(min(objectives))


def test_the_second_stage_smooths_only_the_model_that_parses(marked):
    learner = prepared(marked, **POSTER)
    list(learner.trees.reports())
    trainer = learner.trees.trainer
    output = Output.clean(whole(trainer.text))
    assert trainer.decoder(output).arcs.min() < -50 < trainer.model.decoder(output).arcs.min()


@pytest.mark.parametrize("epochs_done", [1, 5, 100])
def test_it_resumes_as_if_unbroken(marked, epochs_done):
    keys = POSTER | {"tags.endings": True, "model.patience": 4}
    unbroken, broken, resumed = (prepared(marked, **keys) for _ in range(3))
    expected = [figures.get("train/objective") for figures in unbroken.trees.reports()]
    history = list(islice(broken.trees.reports(), epochs_done + 1))
    resumed.trees.trainer.restore(0, broken.trees.trainer.checkpoint(0))
    history += resumed.trees.reports(history.copy())
    assert [figures.get("train/objective") for figures in history] == expected
    assert same_state(resumed.trees.trainer.checkpoint(0), unbroken.trees.trainer.checkpoint(0))


@pytest.mark.parametrize("tags", ["upos", "clark", "untagger", "file"])
def test_the_preset_reads_no_heads_and_is_saved_whole(small, tags, tmp_path):
    corpus, keys = small[:100], POSTER | {"tags": tags, "epochs": 3}
    if tags == "file":
        table = "".join(f"{word} L{len(word)}\n" for word in set(corpus.forms))
        (tmp_path / "classes").write_text(table, encoding="utf-8")
        keys["tags.file"] = tmp_path / "classes"
    blind = replace(corpus, heads=["?"] * len(corpus.heads))
    for name, own in (("model", corpus), ("blind", blind)):
        parser = dcrfae.fit(own, **keys)
        parser.save(tmp_path / name)
    assert (tmp_path / "model").read_bytes() == (tmp_path / "blind").read_bytes()
    assert dcrfae.load(tmp_path / "model").parse_corpus(small) == parser.parse_corpus(small)


def test_a_single_epoch_of_viterbi_em_takes_a_step(small):
    start, one = (
        dcrfae.fit(small, model="viterbi_dmv", epochs=n).steps[-1].model.state(0) for n in (0, 1)
    )
    assert not same_state(start, one)
