from dataclasses import replace

import numpy as np
import pytest
import torch

from dcrfae.parts import randomness
from dcrfae.parts.batch import Batch, Dropout
from dcrfae.parts.corruption.feature import feature_mask
from dcrfae.parts.corruption.noise import Noise
from dcrfae.word_classes.text import Inventory
from tests.support import CPU, started, text_of, whole

NAMES = ["<root>", "<unknown>", "DT", "NN", "NNP", "NNS", "NNPS", "VB"]
INVENTORY = Inventory(NAMES, NAMES, [None, None, None, "noun", "noun", "noun", "noun", "verb"])
TEXT = text_of(*[[2, 3, 7, 4, 5], [3, 7]] * 2000)  # with no NNPS


def corrupt(rates, *labels, batch=None):
    noise = Noise(rates, INVENTORY, TEXT)
    noisy = noise(batch or whole(TEXT), noise.keys([0], *labels))
    return noisy.classes, feature_mask(noisy, 7)


@pytest.mark.parametrize("scramble", [randomness.scramble, randomness.scramble_by_operations])
def test_scramble_is_splitmix64(scramble):
    published = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]  # from the seed 0
    assert [v % 2**64 for v in scramble(torch.arange(1, 4)).tolist()] == published


@pytest.mark.parametrize("p", [0.05, 0.3, 0.9])
def test_features_drop_independently_with_probability_p(p):
    tags, mask = corrupt({"feature": p})
    assert torch.equal(tags, whole(TEXT).classes)
    mask = mask.float()
    torch.testing.assert_close(mask.mean(0), torch.full([7], 1 - p), atol=0.01, rtol=0)
    neighbours = torch.cat([mask[:-29], mask[1:-28], mask[29:]], dim=1)  # arcs and sentences
    assert (neighbours.T.corrcoef() - torch.eye(21)).abs().max() < 0.02


@pytest.mark.parametrize("templates", [1, 7, 9])
def test_compiled_mask_equals_the_tensor_operations(templates):
    batch, keys = whole(TEXT, count=9), randomness.scramble(torch.arange(9))
    draws = randomness.draws(keys[batch.arcs.row], batch.ranks, templates)
    assert torch.equal(
        feature_mask(replace(batch, dropout=Dropout(keys, -999)), templates), draws >= -999
    )


def test_a_word_becomes_another_tag_of_its_group():
    clean, (tags, mask) = whole(TEXT).classes, corrupt({"word": 0.3})
    assert mask is None
    is_noun = (clean >= 3) & (clean <= 5)
    assert torch.equal(tags[~is_noun], clean[~is_noun])
    shares = tags[clean == 3].bincount(minlength=8) / (clean == 3).sum()
    expected = torch.tensor([0, 0, 0, 0.7, 0.15, 0.15, 0, 0])
    torch.testing.assert_close(shares, expected, atol=0.02, rtol=0)
    assert shares[6] == 0, "a tag that training lacks is never swapped in"


def test_noise_is_fresh_at_each_visit_and_ignores_the_batch():
    rates = {"word": 0.5, "feature": 0.5}
    tags, mask = corrupt(rates, 1, 0)
    for labels in ((1, 1), (2, 0)):
        other_tags, other_mask = corrupt(rates, *labels)
        assert not torch.equal(tags, other_tags) and not torch.equal(mask, other_mask)
    alone_tags, alone_mask = corrupt(rates, 1, 0, batch=Batch.of(TEXT, np.array([[1]]), CPU))
    assert torch.equal(alone_tags[0], tags[1, :3]) and torch.equal(alone_mask, mask[25:29])


def test_warns_when_there_is_nothing_to_swap(caplog):
    assert not Noise({"word": 0.3}, INVENTORY, text_of([2, 3, 7]))
    assert "nothing to swap" in caplog.text


@pytest.mark.parametrize(
    ("settings", "clean_heads", "clean_children"),
    [
        ({"variant": "wl", "model.decoder_head": "clean"}, True, True),
        ({"variant": "wl", "model.decoder_head": "corrupted"}, False, True),
        ({"variant": "da", "model.decoder_head": "clean"}, False, False),
    ],
)
def test_what_the_decoder_sees(small, settings, clean_heads, clean_children):
    trainer = started(small, **settings)
    batch = whole(trainer.text)
    visit = trainer.visit(batch, trainer.noise.keys([0], 1, 0))
    assert torch.equal(visit.output.head_classes, batch.classes) == clean_heads
    assert torch.equal(visit.output.child_classes, batch.classes) == clean_children


def test_swapped_tags_get_weights_of_their_own(small):
    trainer = started(small, variant="wl", tags="xpos")
    clean = trainer.model.encoder.table.weight.numel()
    trainer.train_epoch(1)
    batch = whole(trainer.text)
    noisy = trainer.noise(batch, trainer.noise.keys([0], 1, 1))
    assert trainer.model.encoder.table.weight.numel() > clean
    assert trainer.model.encoder.bags(noisy)[0].min() > 0
