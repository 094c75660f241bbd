"""The E-step against enumeration, and the M-step against finite differences."""

import pytest
import torch

from dcrfae import trees
from dcrfae.models.batch import tree_score
from dcrfae.models.crf_autoencoder import em
from dcrfae.models.crf_autoencoder.optimizer import ProximalAdagrad
from tests import oracles
from tests.support import started, text_of, whole

LENGTHS = [1, 2, 3, 4, 5, 6] * 20


def e_step_and_all_trees(reward):
    """For each sentence: the chosen tree's value, and all trees' φ′ and d."""
    batch = whole(text_of(*([2] * n for n in LENGTHS)))
    joint, difference = torch.randn(2, *batch.grid, generator=torch.Generator().manual_seed(0))
    joint, difference = (batch.to_grid(s.view(-1)[batch.cells]) for s in (joint, difference))
    tree = em.e_step(joint, difference, reward, lambda s: trees.argmax(s, LENGTHS))
    values = tree_score(joint, tree) + reward * tree_score(difference, tree).abs()
    for b, n in enumerate(LENGTHS):
        yield values[b], oracles.tree_scores(joint[b], n), oracles.tree_scores(difference[b], n)


@pytest.mark.parametrize("mu", [0.1, 1.0, 5.0])
def test_paper_e_step_is_exact(mu):
    for value, joint, d in e_step_and_all_trees(mu):
        assert value == pytest.approx(float((joint + mu * d.abs()).max()))


@pytest.mark.parametrize("mu", [0.1, 1.0, 5.0])
def test_penalty_e_step_is_exact_when_a_sign_holds_and_never_below_the_plain_decode(mu):
    exact = 0
    for value, joint, d in e_step_and_all_trees(-mu):
        objective = joint - mu * d.abs()
        assert value >= objective[joint.argmax()] - 1e-6
        if any(nu * d[(joint - nu * d).argmax()] >= 0 for nu in (mu, -mu)):
            assert value == pytest.approx(float(objective.max()))
            exact += 1
    assert exact > len(LENGTHS) / 6


SETTINGS = [
    {"variant": "crfae"},
    {"variant": "fl", "prior": "ud"},
    {"variant": "wl", "tags": "xpos"},
    {"variant": "wl_fl", "regularizer": "penalty", "mu": 0.7},
    {"variant": "da"},
    {"variant": "fl", "em": "soft", "prior": "ud"},
]


def as_arcs(batch, tree):
    return tree if tree.is_floating_point() else batch.one_hot(tree)


def visited(corpus, settings):
    trainer = started(corpus, data={"max_length": 5}, **settings)
    trainer.train_epoch(1)
    return trainer, whole(trainer.text, count=12), trainer.noise.streams([0], 1, 0)


@pytest.mark.parametrize("settings", [s for s in SETTINGS if "regularizer" not in s], ids=str)
def test_trainer_takes_the_e_step_of_enumeration(small, settings):
    trainer, batch, streams = visited(small, settings)
    with torch.no_grad():
        visit = trainer.visit(batch, streams)
        joint = trainer.model.prior(visit.noisy + visit.log_theta, batch)
        d = trainer.model.encode(batch) - visit.noisy
    mu, tree = trainer.settings.mu, as_arcs(batch, visit.tree)
    for b, n in enumerate(batch.lengths.tolist()):
        if settings.get("em") == "soft":
            expected = oracles.arc_marginals(joint[b], n).float()
            torch.testing.assert_close(visit.tree[b], expected)
        else:
            best = oracles.tree_scores(joint[b], n) + mu * oracles.tree_scores(d[b], n).abs()
            found = (joint[b] * tree[b]).sum() + mu * (d[b] * tree[b]).sum().abs()
            assert float(found) == pytest.approx(float(best.max()), abs=1e-4)


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_subgradient_matches_finite_differences(small, settings):
    trainer, batch, streams = visited(small, settings)
    encoder, generator = trainer.model.encoder, torch.Generator().manual_seed(0)
    origin = torch.randn(encoder.weight.shape, generator=generator) / 2
    encoder.weight.data = origin
    visit = trainer.visit(batch, streams)
    (gradient,) = torch.autograd.grad(trainer.loss(batch, visit).sum(), encoder.weight)
    tags, mask = trainer.noise(batch, 7, streams)
    sign = -1 if settings.get("regularizer") == "penalty" else 1

    model, tree = trainer.model, as_arcs(batch, visit.tree)
    bags, clean_bags = (
        encoder.bags(model.features(batch, t), batch.runs[batch.arcs.row])
        for t in (tags, batch.tags)
    )

    def objective(weight):
        """Eq. 20 in float64, by plain indexing and enumeration."""
        entries = weight[0][bags]
        noisy = batch.to_grid((entries if mask is None else entries * mask).sum(1))
        clean = batch.to_grid(weight[0][clean_bags].sum(1))
        lengths = enumerate(batch.lengths.tolist())
        log_z = sum(oracles.tree_scores(noisy[b], n).logsumexp(0) for b, n in lengths)
        d = ((clean - noisy) * tree).sum((1, 2))
        return log_z - (noisy * tree).sum() - sign * trainer.settings.mu * d.abs().sum()

    for _ in range(5):
        step = 1e-6 * torch.randn(origin.shape, generator=generator).double()
        slope = (objective(origin + step) - objective(origin - step)) / 2e-6
        assert float((gradient * step).sum()) / 1e-6 == pytest.approx(float(slope), abs=1e-4)


def test_the_prior_moves_the_tree_but_not_log_z(small):
    plain, ruled = started(small), started(small, prior={"name": "ud", "weight": 50})
    batch = whole(plain.text)
    streams = plain.noise.streams([0], 1, 0)
    visit = ruled.visit(batch, streams)
    assert not torch.equal(visit.tree, plain.visit(batch, streams).tree)
    assert torch.equal(ruled.loss(batch, visit), plain.loss(batch, visit))


def test_viterbi_loss_matches_enumeration(small):
    trainer, batch, _ = visited(small, {})
    with torch.no_grad():
        model = trainer.model
        losses, encoded, joint = model.viterbi_loss(batch), model.encode(batch), model.scores(batch)
    for b, n in enumerate(batch.lengths.tolist()):
        log_z = oracles.tree_scores(encoded[b], n).logsumexp(0)
        expected = log_z - oracles.tree_scores(joint[b], n).max()
        assert float(losses[b]) == pytest.approx(float(expected), abs=1e-4)


@pytest.mark.parametrize("compiled", [True, False])
def test_step_follows_the_authors_rule(compiled):
    start, gradients = [0.5, -0.2, 3.0, 0.0], [[4.0, -1.0, 0.0, 0.5], [-6.0, 0.0, 0.0, 9.0]]
    weight = torch.tensor(start, requires_grad=True)
    optimizer = ProximalAdagrad(weight, lr=0.1, l1=2.5)
    for gradient in gradients:
        if compiled:
            optimizer.step(weight * torch.tensor(gradient))
        else:
            optimizer.descend(torch.tensor(gradient))
    for index, w in enumerate(start):
        squares = 0
        for g in (gradient[index] for gradient in gradients):
            squares += g * g
            rate = 0.1 / (0.001 + squares**0.5)
            w -= rate * g
            w = max(abs(w) - rate * 2.5, 0) * (1 if w > 0 else -1)
        assert weight[index].item() == pytest.approx(w, abs=1e-6)
    assert weight[2] == 0, "a weight with no gradient becomes 0"
