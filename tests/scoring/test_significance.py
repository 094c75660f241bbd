import numpy as np
import pytest

from dcrfae.scoring.significance import compare


def test_the_interval_and_p_agree_with_the_normal_approximation():
    ours, theirs = np.random.default_rng(1).integers(0, 11, size=(2, 1, 900))
    gain, error = 10 * (ours - theirs).mean(), 10 * (ours - theirs).std() / 30
    found = compare(ours, theirs, np.full(900, 10))
    expected = gain, gain - 1.96 * error, gain + 1.96 * error
    assert found[:3] == pytest.approx(expected, abs=error / 8)
    beyond = np.abs(np.random.default_rng(2).normal(size=100_000)) > abs(gain) / error
    assert found.p == pytest.approx(beyond.mean(), abs=0.03)
    assert compare(ours, ours, np.full(900, 10)) == (0, 0, 0, 1)


def test_seeds_alone_give_students_interval():
    seeds = np.array([40, 44, 47, 50, 51, 53, 56, 59])
    half = 2.365 * seeds.std(ddof=1) / 8**0.5  # t with 7 degrees of freedom
    found = compare(seeds[:, None], np.array([[45]]), np.array([100]))
    assert (found.low, found.high) == pytest.approx((5 - half, 5 + half), abs=half / 15)


def simulated(random, seeds, spread, gain):
    """Counts for two systems that differ by `gain`. Each has sentences that suit it."""
    words = random.integers(3, 20, size=80)
    shared = 0.5 + random.uniform(-0.15, 0.15, len(words))
    sides = []
    for count, shift in zip(seeds, (gain, 0), strict=True):
        own = shared + shift + random.uniform(-0.1, 0.1, len(words))
        luck = random.normal(0, spread, (count, 1))
        sides.append(random.binomial(words, np.clip(own + luck, 0, 1)))
    return *sides, words


@pytest.mark.parametrize(
    ("seeds", "spread"), [((2, 2), 0.04), ((4, 4), 0.04), ((3, 15), 0.04), ((15, 15), 0.002)]
)
def test_the_interval_covers_the_true_difference(seeds, spread):
    random = np.random.default_rng(0)
    found = [compare(*simulated(random, seeds, spread, 0.03), samples=500) for _ in range(300)]
    assert np.mean([one.low <= 3 <= one.high for one in found]) >= 0.93


def test_a_real_difference_is_found_and_one_between_single_seeds_misleads():
    random = np.random.default_rng(0)

    def rejections(seeds, gain):
        trials = (simulated(random, seeds, 0.04, gain) for _ in range(100))
        return np.mean([compare(*trial, samples=500).p < 0.05 for trial in trials])

    assert rejections((8, 8), 0.1) > 0.9
    assert rejections((8, 8), 0) < 0.08
    assert rejections((1, 1), 0) > 0.25
