"""The E-step against enumeration, and the M-step against finite differences."""

from collections import Counter

import pytest
import torch

from dcrfae.parts.corruption.feature import feature_mask
from dcrfae.parts.decoders.decoder import Output
from dcrfae.parts.decoding import Decoding, Scores
from dcrfae.parts.encoders.hashed.adagrad import ProximalAdagrad
from dcrfae.parts.tree_counts import OneTree
from dcrfae.steps.induction.crf_autoencoder import em
from tests import oracles
from tests.support import started, text_of, whole

LENGTHS = [1, 2, 3, 4, 5, 6] * 20


def e_step_and_all_trees(mu, sign):
    """For each sentence: the chosen tree's value, and all trees' φ′ and d."""
    batch = whole(text_of(*([2] * n for n in LENGTHS)))
    joint, d = (
        torch.randn(2, *batch.grid, generator=torch.Generator().manual_seed(0)) * batch.is_arc
    )

    def argmax(scores):
        return OneTree(batch, Decoding().trees(batch, scores).argmax())

    y = em.e_step(Scores(joint), d, mu, sign, argmax)
    values = y.score(Scores(joint)) + sign * mu * y.score(Scores(d)).abs()
    for b, n in enumerate(LENGTHS):
        yield values[b], oracles.tree_scores(joint[b], n), oracles.tree_scores(d[b], n)


@pytest.mark.parametrize("mu", [0.1, 1.0, 5.0])
def test_paper_e_step_is_exact(mu):
    for value, joint, d in e_step_and_all_trees(mu, 1):
        assert value == pytest.approx(float((joint + mu * d.abs()).max()))


@pytest.mark.parametrize("mu", [0.1, 1.0, 5.0])
def test_penalty_e_step_is_exact_when_a_sign_holds_and_never_below_the_plain_decode(mu):
    exact = 0
    for value, joint, d in e_step_and_all_trees(mu, -1):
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
    {"variant": "marginal", "mu": 0.2},
    {"preset": "best"},  # with valence and endings
    {"preset": "best", "em": "soft"},
    {"preset": "best", "variant": "wl_fl", "model.decoder_head": "corrupted"},
    {"model.templates": [["head.word", "child"], ["between", "left"], ["right"]], "l1": 0.1},
]


def visited(corpus, settings):
    trainer = started(corpus, data={"max_length": 5}, **settings)
    trainer.train_epoch(1)
    return trainer, whole(trainer.text, count=12), trainer.noise.keys([0], 1, 0)


def all_scores(arcs, valence, b, n, trees=None):
    return oracles.scores_with_valence(arcs[b], None if valence is None else valence[b], n, trees)


def story(output, b, heads):
    """What the decoder generates for one tree, as (part, place in its counts without the run)."""
    as_head, as_child = output.head_classes[b].tolist(), output.child_classes[b].tolist()
    for child, head in enumerate(heads, 1):
        is_left = int(head > child)
        yield "theta", (as_head[head], is_left, as_child[child])
        yield "endings", (as_head[head], is_left, int(output.batch.endings[b, child]))
    for head in range(1, len(heads) + 1):
        for side, others in enumerate((heads[: head - 1], heads[head:])):
            for number in range(others.count(head)):
                yield "stopping", (as_head[head], side, int(number > 0), 1)
            yield "stopping", (as_head[head], side, int(head in others), 0)


def test_the_presets_decoder_scores_a_tree_as_its_story_tells(small):
    trainer, batch, keys = visited(small, SETTINGS[-2])
    decoder, visit = trainer.model.decoder, trainer.visit(batch, keys)
    assert len(decoder.endings.owners) > decoder.theta.classes
    stops = decoder.stopping.counts[0] + 0.1
    logs = {
        "theta": decoder.theta.log_theta[0],
        "endings": decoder.endings.log_probabilities[0],
        "stopping": (stops / stops.sum(-1, keepdim=True)).log(),
    }
    arcs, valence, constant = visit.log_theta
    for b, n in enumerate(batch.lengths.tolist()):
        told = [
            sum(float(logs[part][place]) for part, place in story(visit.output, b, heads))
            for heads in oracles.all_trees(n).tolist()
        ]
        found = all_scores(arcs, valence, b, n) + constant[b]
        assert found.tolist() == pytest.approx(told, abs=1e-4)


@pytest.mark.parametrize("settings", SETTINGS[-4:-1], ids=str)
def test_a_decoder_pass_counts_the_stories_of_the_e_steps_trees(small, settings):
    trainer, _, keys = visited(small[:40], settings)
    batch, expected = whole(trainer.text), Counter()
    with torch.no_grad():
        visit = trainer.visit(batch, keys)
        joint = trainer.model.prior(visit.phi + visit.log_theta.arcs, batch)
    for b, n in enumerate(batch.lengths.tolist()):
        if isinstance(visit.y, OneTree):
            weighted = [(visit.y.heads[b, 1 : n + 1].tolist(), 1)]
        else:
            chances = all_scores(joint, visit.log_theta.valence, b, n).softmax(0)
            weighted = zip(oracles.all_trees(n).tolist(), chances.tolist(), strict=True)
        for heads, weight in weighted:
            for event in story(visit.output, b, heads):
                expected[event] += weight
    trainer.decoder_pass(keys)
    decoder = trainer.model.decoder
    counts = {
        "theta": decoder.theta.counts[0, :-1].view(decoder.theta.log_theta.shape[1:]).clone(),
        "endings": decoder.endings.counts[0].clone(),
        "stopping": decoder.stopping.counts[0].clone(),
    }
    for (part, place), count in expected.items():
        counts[part][place] -= count
    assert all(left.abs().max() < 1e-3 for left in counts.values())


@pytest.mark.parametrize("settings", [s for s in SETTINGS if "regularizer" not in s], ids=str)
def test_trainer_takes_the_e_step_of_enumeration(small, settings):
    trainer, batch, keys = visited(small, settings)
    with torch.no_grad():
        visit = trainer.visit(batch, keys)
        bonus = trainer.model.prior(torch.zeros_like(visit.phi), batch)
        if settings.get("prior") == "ud":  # head rules weigh less in a longer sentence
            bonus = bonus * trainer.options.rules_scale / (batch.lengths[:, None, None] + 1)
        joint = visit.phi + visit.log_theta.arcs + bonus
        d = trainer.model.encoder(batch) - visit.phi
    mu, valence = trainer.settings.mu, visit.log_theta.valence
    assert (valence is not None) == ("preset" in settings)
    for b, n in enumerate(batch.lengths.tolist()):
        trees, values = oracles.all_trees(n), all_scores(joint, valence, b, n)
        if settings.get("em") == "soft":
            grids = oracles.as_grids(trees, batch.grid[1]) * batch.is_arc[b]
            expected = torch.einsum("t,thc->hc", values.softmax(0), grids)
            torch.testing.assert_close(visit.y.arcs[b], expected.float())
        else:
            values = values + mu * oracles.tree_scores(d[b], n).abs()
            found = values[(trees == visit.y.heads[b, 1 : n + 1]).all(1)]
            assert float(found) == pytest.approx(float(values.max()), abs=1e-4)


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_subgradient_matches_finite_differences(small, settings):
    trainer, batch, keys = visited(small, settings)
    encoder, generator = trainer.model.encoder, torch.Generator().manual_seed(0)
    origin = torch.randn(encoder.table.weight.shape, generator=generator) / 2
    encoder.table.weight.data = origin
    visit, noisy = trainer.visit(batch, keys), trainer.noise(batch, keys)
    (gradient,) = torch.autograd.grad(trainer.loss(batch, visit).sum(), encoder.table.weight)
    mask, p = feature_mask(noisy, encoder.features.width), trainer.summed_out
    sign, tree = -1 if settings.get("regularizer") == "penalty" else 1, visit.y.arcs

    def phi(weight, sentences, mask=None):
        bags, is_present = encoder.bags(sentences)
        entries = weight[0][bags]
        for factor in (is_present, mask):
            entries = entries if factor is None else entries * factor
        return batch.to_grid(entries.sum(1))

    def objective(weight):
        """Eq. 20 in float64, by plain indexing and enumeration."""
        corrupted = in_log_z = phi(weight, noisy, mask)
        if p:
            corrupted, in_log_z = (
                (1 - p) * corrupted,
                phi((p + (1 - p) * weight.exp()).log(), noisy),
            )
        lengths = enumerate(batch.lengths.tolist())
        log_z = sum(oracles.tree_scores(in_log_z[b], n).logsumexp(0) for b, n in lengths)
        d = ((phi(weight, batch) - corrupted) * tree).sum((1, 2))
        return log_z - (corrupted * tree).sum() - sign * trainer.settings.mu * d.abs().sum()

    for _ in range(5):
        step = 1e-6 * torch.randn(origin.shape, generator=generator).double()
        slope = (objective(origin + step) - objective(origin - step)) / 2e-6
        assert float((gradient * step).sum()) / 1e-6 == pytest.approx(float(slope), abs=1e-4)


def test_the_prior_moves_the_tree_but_not_log_z(small):
    plain, ruled = started(small), started(small, prior={"name": "ud", "weight": 50})
    batch = whole(plain.text)
    keys = plain.noise.keys([0], 1, 0)
    visit = ruled.visit(batch, keys)
    assert not torch.equal(visit.y.heads, plain.visit(batch, keys).y.heads)
    assert torch.equal(ruled.loss(batch, visit), plain.loss(batch, visit))


@pytest.mark.parametrize("settings", [{}, {"preset": "best"}], ids=str)
def test_viterbi_loss_matches_enumeration(small, settings):
    trainer, batch, _ = visited(small, settings)
    with torch.no_grad():
        model = trainer.model
        losses, phi = model.viterbi_loss(batch), model.encoder(batch)
        arcs, valence, constant = model.decoder(Output.clean(batch))
    for b, n in enumerate(batch.lengths.tolist()):
        best = all_scores(phi + arcs, valence, b, n).max() + (constant[b] if settings else 0)
        expected = oracles.tree_scores(phi[b], n).logsumexp(0) - best
        assert float(losses[b]) == pytest.approx(float(expected), abs=1e-4)


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize(("outer", "inner"), [(0.001, 0.0), (0.0, 0.001)])
def test_step_follows_its_formula(compiled, outer, inner):
    start, gradients = [0.5, -0.2, 3.0, 0.0], [[4.0, -1.0, 0.0, 0.5], [-6.0, 0.0, 0.0, 9.0]]
    weight = torch.tensor(start, requires_grad=True)
    optimizer = ProximalAdagrad(weight, lr=0.1, l1=2.5)
    optimizer.epsilons = outer, inner
    for gradient in gradients:
        if compiled:
            optimizer.step(weight * torch.tensor(gradient))
        else:
            optimizer.descend(torch.tensor(gradient))
    for index, w in enumerate(start):
        squares = 0
        for g in (gradient[index] for gradient in gradients):
            squares += g * g
            rate = 0.1 / (outer + (squares + inner) ** 0.5)
            w -= rate * g
            w = max(abs(w) - rate * 2.5, 0) * (1 if w > 0 else -1)
        assert weight[index].item() == pytest.approx(w, abs=1e-6)
    assert weight[2] == 0, "a weight with no gradient becomes 0"
