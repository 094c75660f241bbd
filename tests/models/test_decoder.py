import math

import numpy as np
import pytest
import torch

from dcrfae import Corpus
from dcrfae.parts.decoders.attachment import DENSE_CLASSES, Attachment
from dcrfae.parts.harmonic import harmonic_counts
from dcrfae.parts.tree_counts import ExpectedTree, OneTree
from tests.support import started, text_of, whole

A, B, C = 2, 3, 4


@pytest.mark.parametrize("classes", [6, DENSE_CLASSES + 1, 30_000])
def test_theta_is_smoothed_normalised_counts(classes):
    batch = whole(text_of([A, B, B], [A, C]))
    decoder = Attachment(classes, 1, 0.5)
    decoder.reserve([(batch.classes, batch.classes)])
    counts = torch.zeros_like(decoder.counts)
    tree = ExpectedTree(OneTree(batch, torch.tensor([[0, 0, 1, 1], [0, 0, 1, 0]])).arcs)
    decoder.count(counts, batch.classes, batch.classes, batch.runs, tree)
    decoder.update(counts)

    tags = torch.tensor([[0, A, B, C, 5]])
    log_theta, floor = decoder(tags, tags, torch.tensor([0]))[0], 0.5 * (classes - 2)
    assert log_theta[1, 2] == pytest.approx(math.log(2.5 / (3 + floor)))
    assert log_theta[0, 1] == pytest.approx(math.log(2.5 / (2 + floor)))
    assert log_theta[2, 3] == pytest.approx(math.log(0.5 / floor))  # B and C never met
    assert not log_theta[:, 4].any(), "a class that was never generated favours no head"
    assert classes <= DENSE_CLASSES or len(decoder.pairs) < 20


@pytest.mark.parametrize("classes", [6, DENSE_CLASSES + 1])
@pytest.mark.parametrize("expected", [False, True])
def test_theta_can_know_direction_and_distance(classes, expected):
    batch = whole(text_of([B, A, C, B]))
    tree = OneTree(batch, torch.tensor([[0, 2, 0, 2, 2]]))
    decoder = Attachment(classes, 1, 0, bins=[1])
    decoder.reserve([(batch.classes, batch.classes)])
    counts = torch.zeros_like(decoder.counts)
    decoder.count(
        counts,
        batch.classes,
        batch.classes,
        batch.runs,
        ExpectedTree(tree.arcs) if expected else tree,
    )
    decoder.update(counts)
    tags = torch.tensor([[0, C, B, A, B, B]])
    theta = decoder(tags, tags, batch.runs)[0, 3].exp()
    assert theta[[2, 4, 5]].tolist() == pytest.approx([1, 0, 1])


def test_harmonic_counts():
    counts = harmonic_counts(whole(text_of([A, B, C], [A])))
    third = 1 / 3
    raw = torch.tensor([[0, third, third, third], [0, 0, 1, 0.5], [0, 1, 0, 1], [0, 0.5, 1, 0]])
    torch.testing.assert_close(counts[0], raw * 3 / raw.sum())
    assert counts[1, 0, 1] == counts[1].sum() == 1


@pytest.mark.parametrize("start", ["counts", "uniform_root", "authors"])
def test_start_gives_distributions(small, start):
    decoder = started(small, model={"start": start}).model.decoder.theta
    tags = torch.arange(decoder.classes)[None]
    theta = decoder(tags, tags, torch.tensor([0]))[0, :, 2:].exp()
    torch.testing.assert_close(theta.sum(1), torch.ones(decoder.classes))
    assert (theta[0].std() < 1e-6) == (start != "counts")


def test_the_authors_start_counts_inverse_distances():
    tags = [["NOUN", "VERB"], ["NOUN", "ADJ", "DET"]]
    trainer = started(Corpus.from_lists(tags, tags), model={"start": "authors"})
    classes = torch.from_numpy(trainer.text.classes[[0, 1, 3, 4]])[None]  # NOUN VERB ADJ DET
    theta = trainer.model.decoder.theta(classes, classes, torch.tensor([0]))[0, 0, 1:].exp()
    assert theta.tolist() == pytest.approx([1 / 2.5, 1 / 2.5, 0.5 / 2.5])


@pytest.mark.parametrize("model", ["crf_autoencoder", "dmv"])
def test_a_sparse_theta_counts_every_corrupted_arc(small, model, monkeypatch):
    monkeypatch.setattr("dcrfae.parts.decoders.attachment.DENSE_CLASSES", 0)
    few = small.select(np.arange(8))
    trainer = started(few, model=model, tags="xpos", variant="da", p=0.5)
    trainer.train_epoch(1)
    counted = trainer.model.state(0)["pair_counts"].sum().item()
    assert counted == pytest.approx(len(trainer.text.classes))
