"""Learning under known arcs, against enumeration."""

import random

import pytest
import torch

import dcrfae
from dcrfae import Corpus, config
from dcrfae.parts.decoding import Decoding
from dcrfae.parts.known_arcs import reachable
from dcrfae.pipeline.training import prepare
from dcrfae.steps.neural_parser.loss import loss
from tests import oracles
from tests.support import whole

TAGS = ["NOUN", "VERB", "ADJ", "ADP"]


@pytest.fixture(scope="module")
def partial():
    """Random trees, which often cross, with from one arc to all."""
    draw, tags, heads = random.Random(0), [], []
    for n in [2, 3, 4, 5, 5] * 8:
        tree = draw.choice(oracles.all_trees(n, projective=False).tolist())
        known = draw.sample(range(n), draw.randint(1, n))
        heads.append([head if word in known else None for word, head in enumerate(tree)])
        tags.append(draw.choices(TAGS, k=n))
    words = [[f"{tag}{number}" for tag in own] for number, own in enumerate(tags)]
    return Corpus.from_lists(words, tags, heads=heads)


def trainer_of(partial, **settings):
    trainer = prepare(
        partial, config.compose(device="cpu", **settings), annotated=partial
    ).trees.trainer
    trainer.start(None)
    return trainer


def agreeing(known, projective=True):
    trees, known = oracles.all_trees(len(known), projective), torch.from_numpy(known)
    return trees[((trees == known) | (known < 0)).all(1)]


def test_as_many_known_arcs_stay_as_a_projective_tree_can_have(partial):
    text = trainer_of(partial, epochs=0).text
    given = text.annotation.heads
    kept = reachable(text, given, Decoding())
    assert ((kept == given) | (kept < 0)).all() and (kept != given).any()
    for span in text.spans():
        most = (oracles.all_trees(len(given[span])).numpy() == given[span]).sum(1).max()
        assert (kept[span] >= 0).sum() == most and len(agreeing(kept[span]))
    assert (reachable(text, given, Decoding(projective=False)) == given).all()


@pytest.mark.parametrize("em", ["hard", "soft"])
@pytest.mark.parametrize("settings", [{}, {"preset": "best"}, {"trees.projective": False}], ids=str)
def test_the_e_step_goes_over_the_trees_that_have_the_known_arcs(partial, settings, em):
    trainer = trainer_of(partial, em=em, **settings)
    batch, mu = whole(trainer.text), trainer.settings.mu
    with torch.no_grad():
        visit = trainer.visit(batch, trainer.noise.keys([0], 1, 0))
        arcs = trainer.model.prior(visit.phi + visit.log_theta.arcs, batch)
    valence = visit.log_theta.valence
    for b, span in enumerate(trainer.text.spans()):
        known = trainer.known[span]
        n, trees = len(known), agreeing(known, trainer.model.decoding.projective)
        scores = oracles.scores_with_valence(
            arcs[b], None if valence is None else valence[b], n, trees
        )
        if em == "hard":
            scores = scores + mu * oracles.tree_scores(visit.d[b], n, trees).abs()
            chosen = (trees == visit.y.heads[b, 1 : n + 1]).all(1)
            assert float(scores[chosen]) == pytest.approx(float(scores.max()), abs=1e-4)
        else:
            has_arc = trees[:, None] == torch.arange(n + 1)[:, None]
            expected = (scores.softmax(0)[:, None, None] * has_arc).sum(0)
            torch.testing.assert_close(
                visit.y.arcs[b, : n + 1, 1 : n + 1].double(), expected, atol=1e-4, rtol=0
            )


def test_the_universal_models_loss_is_that_of_the_known_arcs(partial):
    trainer = trainer_of(partial[:15], preset="universal", tags="upos", trees={"projective": True})
    model, batch = trainer.model, whole(trainer.text)
    with torch.no_grad():
        states = model.states(batch, 0)
        found = loss(model.networks[0], states, batch, trainer.targets, model.decoding)
    expected = 0
    for b, span in enumerate(trainer.text.spans()):
        known = trainer.targets.reachable[span]
        expected += oracles.tree_scores(states.arcs[b], len(known)).logsumexp(0)
        expected -= oracles.tree_scores(states.arcs[b], len(known), agreeing(known)).logsumexp(0)
    assert float(found) == pytest.approx(float(expected), abs=1e-3)


@pytest.mark.parametrize("preset", ["best", "universal"])
def test_a_few_trees_teach_an_odd_scheme(preset):
    """Here the adposition heads its noun, against the prior and against all other languages."""
    words = [[f"v{n}", f"p{n}", f"n{n}"] for n in range(30)]
    few = Corpus.from_lists(words, [["VERB", "ADP", "NOUN"]] * 30, heads=[[0, 1, 2]] * 30)
    parser = dcrfae.fit(few, annotated=few, preset=preset, device="cpu")
    assert parser.parse_corpus(few) == [[0, 1, 2]] * 30
