"""The making of a universal model, and the learning curve."""

import csv
import json
import random
import shutil
from collections import Counter
from pathlib import Path

import pytest

from dcrfae import Corpus
from dcrfae.corpus import reordering
from dcrfae.steps import weights
from tests import oracles
from tests.processes import python

EXPERIMENTS = Path(__file__).parents[1] / "experiments"


def test_reordering_moves_words_and_keeps_the_tree():
    def arcs(sentence):
        words = ["ROOT", *sentence.words]
        heads = (words[head] for head in sentence.heads)
        return Counter(zip(heads, sentence.words, sentence.relations, strict=True))

    words, heads = ["we", "saw", "old", "boats", "in", "port", "."], [2, 0, 4, 2, 6, 2, 2]
    relations = ["nsubj", "root", "amod", "obj", "case", "obl", "punct"]
    (sentence,) = Corpus.from_lists([words], heads=[heads], relations=[relations])
    draw, orders = random.Random(0), Counter()
    for _ in range(200):
        moved = reordering.reorder(sentence, reordering.invent(draw), draw)
        assert arcs(moved) == arcs(sentence) and oracles.is_projective(moved.heads)
        orders[" ".join(moved.words)] += 1
    assert {"port in we old boats saw .", " ".join(words)} == {o for o, _ in orders.most_common(2)}


@pytest.mark.slow
def test_the_learning_curve_trains_a_model_that_lacks_the_language(treebanks, tmp_path):
    arguments = [
        f"data={treebanks('world').parent}",
        *(f"{key}={tmp_path / key}" for key in ("results", "models", "docs")),
        *("~treebanks", "+treebanks={telugu:world/telugu/dev.*,faroese:world/faroese/dev.*}"),
        *(
            "languages=[telugu]",
            "measured=[telugu]",
            "words=10000",
            "width=16",
            "workers=1",
            "studies=[curve]",
        ),
        *("~plans.curve.sizes", "+plans.curve.sizes={dcrfae:[0,20]}"),
    ]
    script = EXPERIMENTS / "learning_curve.py"
    done = python(script, *arguments)
    assert done.returncode == 0, done.stderr
    assert [path.name for path in (tmp_path / "models").iterdir()] == ["measuring.safetensors"]
    assert "| UAS / LAS | 0 trees | 20 trees |" in (tmp_path / "docs/guide/accuracy.md").read_text()
    assert (tmp_path / "docs/figures/learning-curve.png").exists()


@pytest.mark.slow
def test_the_shared_task_is_scored_with_a_new_model_that_predicts_tags(treebanks, tmp_path):
    three = ",".join(f"{name}:world/{name}/dev.*" for name in ("telugu", "faroese", "maltese"))
    arguments = [
        f"data={treebanks('conll18').parent}",
        *(f"{key}={tmp_path / key}" for key in ("models", "results")),
        *("~treebanks", f"+treebanks={{{three},kazakh:none}}"),
        *("words=3000", "width=8", "tagger_steps=5", "encoder_words=0", "measured=[kazakh]"),
        *("~best_in_task", "+best_in_task={kazakh:31.9}"),
    ]
    script = EXPERIMENTS / "shared_task.py"
    done = python(script, *arguments)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "models/measuring-from-words.safetensors").exists()
    row = next(line for line in done.stdout.splitlines() if "Kazakh" in line)
    sentences, words, *_, best = map(float, row.split("|")[2:-1])
    assert sentences > 70 and words > 90 and best == 31.9


@pytest.fixture
def experiment(treebanks, tmp_path):
    """Return a function that runs a script with the shipped weights, and gives its output."""
    (tmp_path / "models").mkdir()
    shutil.copy(weights.path_of(True), tmp_path / "models/measuring-from-words.safetensors")

    def run(script, *arguments, data=None):
        places = (f"{key}={tmp_path / key}" for key in ("models", "results", "docs"))
        data = data or treebanks("field").parent
        done = python(EXPERIMENTS / script, f"data={data}", *places, *arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.mark.slow
def test_the_study_of_small_texts_finds_that_glosses_give_tags(experiment, tmp_path):
    experiment(
        "learning_curve.py",
        *("studies=[glossed]", "plans.glossed.languages=[field/cebuano]", "workers=1"),
    )
    rows = csv.DictReader((tmp_path / "results").read_text().splitlines())
    upos = {row["system"]: float(row["upos"]) for row in rows if row["size"] == "0"}
    assert upos["words and glosses"] > upos["words alone"] + 10


@pytest.mark.slow
def test_the_simulated_user_corrects_every_sentence(experiment, tmp_path):
    experiment("correcting.py", "languages=[cebuano]", "systems=[dcrfae]", "sentences=3")
    edits = json.loads((tmp_path / "results").read_text())["cebuano"]["dcrfae"]
    assert len(edits) == 3 and edits[0] > 0


@pytest.mark.slow
def test_each_treebank_is_set_against_its_chain(experiment, treebanks, tmp_path):
    (tmp_path / "data/field").mkdir(parents=True)
    (tmp_path / "data/field/cebuano").symlink_to(treebanks("field") / "cebuano")
    assert "of 1 treebanks fall under" in experiment("chains.py", data=tmp_path / "data")
    assert "| field/cebuano |" in (tmp_path / "chains.md").read_text()
