import numpy as np
import pytest

from ssn_jax.analysis.metrics import measure
from ssn_jax.analysis.predictions import Predictions
from ssn_jax.analysis.statistics import Estimate, holm, seed_interval

LABELS = np.arange(200) % 2


def system(wrong_by_seed):
    scores = np.array(
        [np.where(np.isin(np.arange(200), wrong), 1 - LABELS, LABELS) for wrong in wrong_by_seed]
    )
    return Predictions(
        np.arange(len(scores)), np.arange(200).astype(str), LABELS, scores, np.zeros(len(scores))
    )


def compare(one, other, draws=2000):
    return Estimate.of(one, draws=draws) - Estimate.of(other, draws=draws)


def test_a_gap_that_every_seed_shows_but_that_rests_on_two_pairs_is_not_significant():
    # A resample holds a Poisson number of the two pairs, so the gap is the root of 2 deviations from zero.
    gap = compare(system([range(30)] * 25), system([range(32)] * 25))
    assert gap.mean == pytest.approx(1.0)
    assert gap.p() == pytest.approx(0.157, abs=0.02)


def test_pairing_finds_a_gap_that_overlapping_intervals_hide():
    better, worse = system([range(30)] * 5), system([range(40)] * 5)
    assert Estimate.of(better).interval()[0] < worse.metrics["f1"].mean() + 1
    assert compare(better, worse).p() < 0.005


def test_a_gap_that_rests_on_one_bad_seed_is_not_significant():
    assert compare(system([range(20)] * 5), system([range(20)] * 4 + [range(120)])).p() > 0.3


def drawn(random, seeds, skill=0.0):
    """Seeds of one system, whose luck moves many pairs at once, as a network's bias does."""
    hardness = np.random.default_rng(1).normal(size=200)
    margins = 1 + skill + hardness + random.normal(0, 0.6, (seeds, 1)) + random.normal(0, 0.2, (seeds, 200))
    return system([np.flatnonzero(own < 0) for own in margins])


@pytest.mark.parametrize("seeds", [(2, 2), (2, 25), (3, 3), (5, 5), (25, 25)])
def test_a_system_differs_from_itself_at_most_one_time_in_twenty(seeds):
    random = np.random.default_rng(0)
    gaps = [compare(*(drawn(random, count) for count in seeds), draws=100) for _ in range(600)]
    assert np.mean([gap.p() < 0.05 for gap in gaps]) <= 0.06  # 0.05, and one standard error.


def test_a_real_gain_is_found_and_one_seed_is_not_tested():
    random = np.random.default_rng(0)
    assert all(compare(drawn(random, 25, skill=1), drawn(random, 25)).p() < 0.05 for _ in range(10))
    alone = drawn(random, 1)
    assert compare(alone, drawn(random, 25)).interval() == (None, None)
    assert (Estimate.of(alone, is_random=False) - Estimate.of(drawn(random, 3))).is_testable


def test_weights_count_like_repeated_examples():
    scores, labels, counts = np.array([[0.9, 0.8, 0.1, 0.2]]), np.array([1, 0, 1, 0]), np.array([3, 1, 2, 0])
    repeated = measure(scores.repeat(counts, axis=1), labels.repeat(counts))
    assert measure(scores, labels, counts[:, None])["f1"][0, 0] == repeated["f1"][0] == pytest.approx(200 / 3)


def test_by_hand():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])
    assert seed_interval(np.array([79.0, 80, 81])) == pytest.approx((80 - 2.484, 80 + 2.484), abs=1e-3)
