import numpy as np
import pytest

from ssn_jax.analysis.metrics import measure
from ssn_jax.analysis.predictions import Predictions
from ssn_jax.analysis.statistics import difference, holm, resampled_f1, seed_interval

LABELS = np.arange(200) % 2


def system(wrong_by_seed):
    scores = np.array(
        [np.where(np.isin(np.arange(200), wrong), 1 - LABELS, LABELS) for wrong in wrong_by_seed]
    )
    return Predictions(
        np.arange(len(scores)), np.arange(200).astype(str), LABELS, scores, np.zeros(len(scores))
    )


def compare(one, other):
    observed = one.metrics["f1"].mean() - other.metrics["f1"].mean()
    return difference(observed, resampled_f1(one, stream=0) - resampled_f1(other, stream=1))


def test_a_gap_that_every_seed_shows_but_that_rests_on_two_pairs_is_not_significant():
    # The better system wins just if a resample holds one of the two pairs; e^-2 of resamples hold neither.
    gap = compare(system([range(30)] * 25), system([range(32)] * 25))
    assert gap.mean == pytest.approx(1.0)
    assert gap.p == pytest.approx(2 * np.exp(-2), abs=0.02)


def test_pairing_finds_a_gap_that_overlapping_intervals_hide():
    better, worse = system([range(30)] * 5), system([range(40)] * 5)
    assert np.percentile(resampled_f1(better, stream=0), 2.5) < worse.metrics["f1"].mean() + 1
    assert compare(better, worse).p < 0.001


def test_a_gap_that_rests_on_one_bad_seed_is_not_significant():
    assert compare(system([range(20)] * 5), system([range(20)] * 4 + [range(120)])).p > 0.5


def test_weights_count_like_repeated_examples():
    scores, labels, counts = np.array([[0.9, 0.8, 0.1, 0.2]]), np.array([1, 0, 1, 0]), np.array([3, 1, 2, 0])
    repeated = measure(scores.repeat(counts, axis=1), labels.repeat(counts))
    assert measure(scores, labels, counts[:, None])["f1"][0, 0] == repeated["f1"][0] == pytest.approx(200 / 3)


def test_by_hand():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])
    assert seed_interval(np.array([79.0, 80, 81])) == pytest.approx((80 - 2.484, 80 + 2.484), abs=1e-3)
