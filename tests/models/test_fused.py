"""The fused steps against their definition: the trainer's, with autograd and the embedding bag."""

import pytest
import torch

from dcrfae.parts.encoders.hashed.encoder import HashedEncoder
from dcrfae.steps.induction.crf_autoencoder.fused import FusedSteps
from tests.support import same_state, started, whole

SETTINGS = [
    {"variant": "fl", "prior": "ud", "seeds": 2},
    {"variant": "crfae", "trees.projective": False},
    {"variant": "wl", "tags": "xpos", "model.decoder_head": "corrupted"},
    {"variant": "da", "tags": "xpos", "model.decoder_bins": [1, 2]},
    {"variant": "wl_fl", "tags": "xpos", "regularizer": "penalty"},
]


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_the_start_and_an_epoch_give_the_trainers_own_weights(small, settings, monkeypatch):
    fused = started(small, **settings)
    monkeypatch.setattr(FusedSteps, "suits", lambda _: False)
    plain = started(small, **settings)
    assert fused.fused and not plain.fused
    found, expected = fused.train_epoch(1), plain.train_epoch(1)
    assert found == {name: pytest.approx(values, rel=1e-12) for name, values in expected.items()}
    for run in range(len(fused.seeds)):
        assert same_state(fused.model.state(run), plain.model.state(run))


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_a_step_has_the_gradient_of_the_embedding_bag(small, settings, monkeypatch):
    trainer = started(small, **settings)
    encoder, keys = trainer.model.encoder, trainer.noise.keys(trainer.seeds, 1, 0)
    encoder.table.weight.data.normal_(generator=torch.Generator().manual_seed(0))  # no ties
    batch, optimizer, gradients = (
        whole(trainer.text, len(trainer.seeds), 50),
        encoder.optimizer(0, 0),
        [],
    )
    monkeypatch.setattr(optimizer, "follow", gradients.append)
    found = trainer.encoder_step(batch, keys, optimizer)
    monkeypatch.setattr(HashedEncoder, "is_fused", False)
    trainer.fused = encoder._remembered = None
    torch.testing.assert_close(
        found, trainer.encoder_step(batch, keys, optimizer), atol=1e-3, rtol=0
    )
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=0)
    assert gradients[0].abs().max() > 1


def test_remembered_features_are_those_that_hashing_gives(small):
    trainer = started(small, seeds=2)
    encoder, batch = trainer.model.encoder, next(trainer.shuffled(20, 1, 0))
    remembered = encoder.bags(batch)[0]
    assert encoder._known(batch)
    encoder._remembered = None
    assert torch.equal(remembered, encoder.bags(batch)[0])


@pytest.mark.parametrize(
    "settings",
    [
        {"em": "soft"},
        {"variant": "marginal"},
        {"model.valence": True},
        {"constraint.training": "loose"},
    ],
    ids=str,
)
def test_fusing_drops_no_setting_that_it_lacks(small, settings, monkeypatch):
    own = started(small[:20], **settings)
    monkeypatch.setattr(FusedSteps, "suits", lambda _: False)
    plain = started(small[:20], **settings)
    assert own.train_epoch(1) == plain.train_epoch(1)
    assert same_state(own.model.state(0), plain.model.state(0))
