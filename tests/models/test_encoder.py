from bisect import bisect_left
from random import Random

import pytest
import torch

from dcrfae import config
from dcrfae.parts.encoders.hashed import fused_hashing, fused_scoring
from dcrfae.parts.encoders.hashed.features import Features
from dcrfae.parts.encoders.hashed.table import Table, hash_bits_for
from tests.support import started, text_of, whole

DEFAULTS = config.compose().model
CLASSES = 6


@pytest.fixture
def features():
    return Features(DEFAULTS["templates"], DEFAULTS["distance_bins"], CLASSES)


@pytest.fixture
def text():
    random = Random(0)
    return text_of(*([random.randrange(2, CLASSES) for _ in range(n)] for n in (1, 14, 2, 5, 13)))


def written_out(tags, head, child):
    """The seven features of the authors' parser."""
    tags = ["root", *tags, "end", "start"]
    left, right = sorted((head, child))
    inner = (tags[left + 1], tags[right - 1]) if right - left > 1 else ("adjacent", "adjacent")
    pair = tags[left], tags[right]
    contexts = tags[left - 1], *inner, tags[right + 1]
    shape = head < child, bisect_left([1, 2, 3, 4, 5, 10], right - left)
    parts = [pair[:1], pair[1:], pair, *((*pair, context) for context in contexts)]
    return [(template, part, shape) for template, part in enumerate(parts)]


def test_keys_name_the_features_one_to_one(features, text):
    batch = whole(text)
    expected = [
        feature
        for span in text.spans()
        for tags in [text.classes[span].tolist()]
        for head in range(len(tags) + 1)
        for child in range(1, len(tags) + 1)
        if head != child
        for feature in written_out(tags, head, child)
    ]
    keys = features(batch).view(-1).tolist()
    assert len(set(zip(keys, expected, strict=True))) == len(set(keys)) == len(set(expected))


@pytest.mark.parametrize("templates", [DEFAULTS["templates"], [[], ["after_right", "before_left"]]])
@pytest.mark.parametrize("masked", [False, True])
@pytest.mark.parametrize("notes_keys", [False, True])
def test_the_fused_kernel_equals_the_embedding_bag(templates, masked, notes_keys, text):
    features = Features(templates, [1, 3] if masked else [], CLASSES)
    encoder = Table(12, runs=3, key_limit=features.key_limit * notes_keys)
    batch, generator = whole(text, runs=3), torch.Generator().manual_seed(0)
    keys = features(batch)
    fused_hashing.columns(features, encoder, batch)  # meets the keys before they have columns
    encoder.reserve(keys[::2])
    encoder.weight.data.normal_(generator=generator)
    mask = torch.rand(keys.shape, generator=generator) < 0.7 if masked else None
    slopes = torch.randn(2, *batch.grid, generator=generator)

    bags = encoder.bags(keys, batch.runs[batch.arcs.row])
    expected = torch.stack([batch.to_grid(encoder(bags, m)) for m in (None, mask)])
    columns, starts = fused_hashing.columns(features, encoder, batch), batch.first_arcs
    kept = (mask if masked else keys[:0]).byte().numpy()
    rest = batch.lengths.numpy(), batch.runs.numpy(), (0,) * len(templates)
    fused = fused_scoring.Bags(columns, starts, kept, starts, *rest)
    found = torch.stack(fused_scoring.recorded_scores(encoder.weight, fused, batch.grid))
    torch.testing.assert_close(found, expected)
    gradients = (torch.autograd.grad(s, encoder.weight, slopes) for s in (found, expected))
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=0)
    missing = keys[bags % len(encoder.keys) == 0]
    assert torch.equal(fused_hashing.unreserved(features, encoder, batch), missing)


def test_hash_is_fixed_for_good():
    def signed(value):
        return (value + 2**63) % 2**64 - 2**63

    keys = [0, 1, 123456789, 2**62 + 5]
    mixed = [signed(key * 0x9E3779B97F4A7C15) for key in keys]
    expected = [((m ^ (m >> 32)) * 0x9E3779B97F4A7C15 % 2**64) >> 42 for m in mixed]
    assert Table(22, 1).slots(torch.tensor(keys)).tolist() == expected


def test_mask_drops_entries_without_rescaling_and_unknown_features_score_nothing():
    encoder = Table(20, runs=1)
    encoder.assign(0, torch.tensor([10, 20, 30]), torch.tensor([1.0, 2.0, 4.0]))
    bags = encoder.bags(torch.tensor([[10, 20, 30], [30, 99, 10]]), torch.zeros(2).long())
    assert encoder(bags).tolist() == [7, 5]
    assert encoder(bags, torch.tensor([[1.0, 0, 1], [0, 1, 1]])).tolist() == [5, 1]


def test_colliding_features_share_a_weight_and_are_counted():
    keys = torch.arange(40)
    encoder = Table(6, runs=1)
    encoder.reserve(keys)
    slots = encoder.slots(keys).tolist()
    assert encoder.weight.shape == (1, len(set(slots)) + 1)
    assert encoder.collision_rate(keys) == sum(slots.count(slot) > 1 for slot in slots) / 40 > 0


@pytest.mark.parametrize("count", [5_000, 27_000, 200_000])
def test_default_table_has_few_collisions_and_stores_only_used_slots(count):
    encoder, keys = Table(hash_bits_for(count), runs=1), torch.arange(count) * 7
    encoder.reserve(keys)
    assert encoder.collision_rate(keys) < 0.01
    assert encoder.weight.numel() <= count + 1


def test_a_crowded_table_gets_a_warning(small, caplog):
    started(small)
    assert "Warning" not in caplog.text
    started(small, model={"hash_bits": 12})
    assert "share their weight" in caplog.text and "model.hash_bits=22" in caplog.text
