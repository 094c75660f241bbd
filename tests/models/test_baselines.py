"""What every model must do, and what is particular to the simple ones and Convex-MST."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize

import dcrfae
from dcrfae import InputError, config
from dcrfae.corpus import synthetic
from dcrfae.runs import folder
from dcrfae.runs.run import run
from tests.oracles import all_trees, is_tree
from tests.support import evaluate, parse, started

MODELS = [name for name in config.options("model") if name != "crf_autoencoder"]
QUICK = {"neural_dmv": {"model.steps": 5, "model.start_steps": 10}}
WORDS, TAGS = ["The", "old", "ferry", "left"], ["DET", "ADJ", "NOUN", "VERB"]


def settings_of(model, data, **more):
    files = {f"data.{split}": str(data / f"toy/{split}.conllu") for split in ("train", "dev")}
    keys = {"model": model, "prior": "ud", "epochs": 2, "device": "cpu"}
    return config.compose(**keys | files | QUICK.get(model, {}) | more)


@pytest.mark.parametrize("model", MODELS)
def test_trains_resumes_saves_and_parses(model, data, tmp_path, monkeypatch):
    settings = settings_of(model, data, seed=1)
    alone = run(settings, tmp_path / "alone").metrics

    def stop(self, history, save=folder.RunFolder.save_checkpoint):
        save(self, history)
        if len(history) == 2:
            raise KeyboardInterrupt

    together = replace(settings, seed=0, seeds=2, resume=True)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(folder.RunFolder, "save_checkpoint", stop)
        run(together, tmp_path / "both")
    run(together, tmp_path / "both")
    saved = tmp_path / "alone/model"
    assert (tmp_path / "both/seed_1/model").read_bytes() == saved.read_bytes()
    assert list((tmp_path / "alone").glob("events.*"))

    dev = data / "toy/dev.conllu"
    output = parse(saved, dev, tmp_path / "parsed.conllu", confidence=True)
    assert evaluate(dev, output)["all"] == alone["dev"]["all"]
    assert all(map(is_tree, dcrfae.load(saved).parse_corpus(dcrfae.read(dev))))
    assert len(dcrfae.load(saved).parse(["Oh"], ["never seen"])) == 1


@pytest.mark.parametrize("model", MODELS)
def test_only_the_supervised_model_reads_heads(model, small):
    blind = replace(small, heads=["_"] * len(small.heads))
    settings = {"model": model, "epochs": 1} | QUICK.get(model, {})
    if model == "supervised":
        with pytest.raises(InputError, match="the word has no head"):
            dcrfae.fit(blind, **settings)
    else:
        first, second = (dcrfae.fit(c, **settings).parse_corpus(small) for c in (small, blind))
        assert first == second


@pytest.mark.parametrize(
    ("model", "heads"),
    [("left_chain", [0, 1, 2, 3]), ("right_chain", [2, 3, 4, 0]), ("rules", [3, 3, 4, 0])],
)
def test_fixed_models(small, model, heads):
    assert dcrfae.fit(small, model=model).parse(WORDS, TAGS) == heads


def test_supervised_learns_the_grammar(small):
    dev = synthetic.splits()["dev"]
    heads = np.concatenate(dcrfae.fit(small, model="supervised").parse_corpus(dev))
    assert (heads == np.array(dev.heads, int))[np.array(dev.upos) != "PUNCT"].mean() > 0.85


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"model": "dmv", "variant": "fl"}, "use variant=wl, da or none"),
        ({"model": "convex_mst", "variant": "wl"}, "use variant=none"),
        ({"model": "dmv", "mu": 0.1, "em": "hard"}, "0 with model=dmv"),
        ({"model": "dmv", "trees.projective": False}, "has projective trees"),
        ({"model": "dmv", "model.smoothing": "x"}, "model.smoothing: "),
        ({"model.batch_size": 0}, "model.batch_size=0"),
    ],
)
def test_refusals(small, settings, cause):
    with pytest.raises(InputError, match=cause):
        dcrfae.fit(small, **settings)


def test_frank_wolfe_brackets_the_optimum_over_mixtures_of_trees(small):
    lengths = small.count(np.array(small.upos) != "PUNCT")
    corpus = small.select(np.flatnonzero(lengths == 3)[:4])
    trainer = started(corpus, model={"name": "convex_mst", "l2": 0.05, "steps": 50}, prior="ud")
    x, words = trainer.x.toarray(), trainer.words
    arcs = [(head, child) for head in range(4) for child in range(1, 4) if head != child]
    corners = np.array([[tree[c - 1] == h for h, c in arcs] for tree in all_trees(3).tolist()])

    def objective(mixtures):
        y = (mixtures.reshape(4, -1) @ corners).ravel()
        w = x.T @ np.linalg.solve(x @ x.T + 0.05 * words * np.eye(len(y)), y)
        return (np.square(y - x @ w).sum() / 2 - trainer.bonus @ y) / words + 0.025 * w @ w

    sums = {"type": "eq", "fun": lambda mixtures: mixtures.reshape(4, -1).sum(1) - 1}
    start = np.full(4 * len(corners), 1 / len(corners))
    best = minimize(objective, start, bounds=[(0, 1)] * len(start), constraints=sums, tol=1e-12).fun
    for epoch in range(1, 9):
        figures = trainer.train_epoch(epoch)
        (value,), (gap,) = figures["objective"], figures["duality_gap"]
        assert value - gap - 1e-7 <= best <= value + 1e-7
    assert gap < 0.002
