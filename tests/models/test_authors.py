"""`+preset=authors`, and each of its differences from the defaults."""

import pytest
import torch

import dcrfae
from dcrfae import InputError
from tests.support import same_state, started, whole


@pytest.mark.parametrize(
    ("keys", "java"),
    [
        ({}, {0: 31.4, 1: 36.6, 2: 39.8, 5: 39.4, 10: 39.5, 20: 39.5}),
        ({"prior": "authors", "lr": 0.05, "epochs": 3}, {1: 47.21, 2: 52.12, 3: 51.46}),
    ],
)
def test_it_gives_the_curve_of_their_program_on_danish(treebanks, keys, java):
    folder, curve = treebanks("function-head") / "danish", []
    train, test = (dcrfae.read(str(folder / f"{split}.*")) for split in ("train", "test"))
    tags = {"name": "native", "gold": "upos", "map": "parole"}
    dcrfae.fit(train[:-800], dev=test, callback=curve.append, preset="authors", tags=tags, **keys)
    assert {epoch: curve[epoch]["dev/accuracy"] for epoch in java} == pytest.approx(java, abs=1)


def test_it_has_no_randomness(small):
    models = (dcrfae.fit(small, preset="authors", seed=s, epochs=2).steps[0].model for s in (0, 1))
    assert same_state(*(model.state(0) for model in models))


def test_passes_take_whole_batches_and_wrap_round(small):
    trainer = started(
        small[:10], model={"shuffle": False, "batch_size": 4}, data={"max_length": 99}
    )
    passes = [[b.chosen[0].tolist() for b in trainer._encoder_pass(1, n)] for n in (0, 1)]
    assert passes == [[[0, 1, 2, 3], [4, 5, 6, 7]], [[8, 9, 0, 1], [2, 3, 4, 5]]]


def test_shared_templates_have_one_key_for_the_same_tags(small):
    trainer = started(
        small, model={"templates": [["left", "shared"], ["right", "shared"], ["left"]]}
    )
    encoder, batch = trainer.model.encoder, whole(trainer.text, count=50)
    keys, (row, head, child) = encoder.features(batch), batch.arcs
    is_same = batch.classes[row, head] == batch.classes[row, child]
    assert torch.equal(keys[:, 0] == keys[:, 1], is_same) and is_same.any()
    assert not torch.isin(keys[:, 2], keys[:, :2]).any()
    assert torch.equal(encoder._hashed(batch), encoder.table.columns_of(keys))
    with pytest.raises(InputError, match="a shared one reads only"):
        started(small, model={"templates": [["head.word", "shared"]]})


@pytest.mark.parametrize(
    ("keys", "is_scaled"),
    [
        ({"prior": "ud"}, True),
        ({"prior": "ud", "model.rules_scale": 0}, False),
        ({"prior": "strong"}, False),
    ],
)
def test_head_rules_alone_are_scaled_by_the_length(small, keys, is_scaled):
    trainer = started(small, **keys)
    batch = whole(trainer.text, count=20)
    flat = trainer.model.prior(torch.zeros(batch.grid), batch)
    scale = 25 / (batch.lengths[:, None, None] + 1) if is_scaled else 1
    torch.testing.assert_close(trainer._with_prior(torch.ones(batch.grid), batch), 1 + scale * flat)
