from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
import torch

from tests.oracles import all_trees
from tests.support import started, whole


def events(tags, heads):
    """The generative story of one tree, as (context, outcome)."""
    yield ("child", 0, "right"), tags[heads.index(0)]
    for head, tag in enumerate(tags, 1):
        for side, words in (("left", range(1, head)), ("right", range(head + 1, len(tags) + 1))):
            children = [word for word in words if heads[word - 1] == head]
            for number, child in enumerate(children):
                yield ("decide", tag, side, number > 0), "go"
                yield ("child", tag, side), tags[child - 1]
            yield ("decide", tag, side, bool(children)), "stop"


def probability(model, context, outcome):
    kind, tag, side, *later = context
    if kind == "child":
        return model.decoder.theta.log_theta[0, tag, int(side == "left"), outcome].exp().item()
    counts = model.decoder.stopping.counts[0, tag, int(side == "right"), int(later[0])] + 1e-30
    return (counts[int(outcome == "go")] / counts.sum()).item()


@pytest.mark.parametrize("em", ["soft", "hard"])
def test_an_epoch_is_em_over_all_trees(small, em):
    trainer = started(small, model={"name": "dmv", "smoothing": 0}, em=em, data={"max_length": 4})
    model, text = trainer.model, trainer.text
    counts, likelihood, viterbi = Counter(), [], []
    for span, parsed in zip(
        text.spans(), np.split(model.parse(text)[0], text.offsets[1:-1]), strict=True
    ):
        tags = text.classes[span].tolist()
        trees = all_trees(len(tags)).tolist()
        joint = np.array(
            [np.prod([probability(model, *e) for e in events(tags, t)]) for t in trees]
        )
        chosen = trees.index(parsed.tolist())
        assert joint[chosen] == pytest.approx(joint.max(), rel=1e-4)
        weights = joint / joint.sum() if em == "soft" else np.arange(len(trees)) == chosen
        likelihood.append(np.log(joint.sum() if em == "soft" else joint.max()))
        viterbi.append(np.log(joint.max()))
        for tree, weight in zip(trees, weights, strict=True):
            for event in events(tags, tree):
                counts[event] += float(weight)

    assert model.mean_viterbi_loss(text)[0] == pytest.approx(-np.mean(viterbi), rel=1e-5)
    assert trainer.train_epoch(1)["objective"][0] == pytest.approx(-np.mean(likelihood), rel=1e-5)
    totals = Counter()
    for (context, _), count in counts.items():
        totals[context] += count
    for (context, outcome), count in counts.items():
        if totals[context] > 1e-3:
            expected = count / totals[context]
            assert probability(model, context, outcome) == pytest.approx(expected, abs=1e-4)


def test_soft_em_never_lowers_the_likelihood(small):
    trainer = started(small, model={"name": "dmv", "smoothing": 0})
    losses = [trainer.train_epoch(epoch)["objective"][0] for epoch in range(1, 41)]
    assert all(later <= earlier + 1e-5 for earlier, later in pairwise(losses))
    assert losses[-1] < losses[0] - 1


def test_posteriors_hold_arcs_alone(small):
    trainer = started(small, model="dmv")
    batch = whole(trainer.text, count=20)
    posteriors = trainer.model.posteriors(batch)
    torch.testing.assert_close(posteriors.sum(1), (batch.classes != 0).float())
    assert not posteriors[~batch.is_arc].any()


def test_the_network_learns_the_tables_that_counting_gives(small):
    counted = started(small, model={"name": "dmv", "smoothing": 0}).model
    neural = started(small, model={"name": "neural_dmv", "start_steps": 400}, lr=0.02).model
    for ours, theirs in (
        (neural.decoder.theta.log_theta.exp(), counted.decoder.theta.log_theta.exp()),
        (neural.decoder.stopping.terms[..., 0].exp(), counted.decoder.stopping.terms[..., 0].exp()),
    ):
        assert (ours - theirs)[0, 2:].abs().mean() < 0.02


@pytest.mark.parametrize("variant", ["wl", "da"])
def test_corruption_changes_the_counts(small, variant):
    def counts(p):
        trainer = started(small, model="dmv", tags="fine", variant=variant, p=p)
        trainer.train_epoch(1)
        table = trainer.model.decoder.theta
        return table.counts[0, :-1].view(-1, table.classes)

    clean, noisy = counts(0), counts(0.4)
    assert not torch.allclose(clean, noisy, atol=1)
    assert torch.allclose(clean.sum(0), noisy.sum(0), atol=0.01) == (variant == "wl")
