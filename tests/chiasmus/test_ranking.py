"""Scoring, merging, the two-stage search, the metrics and the weight weight_search."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chiasmus.analysis import Analysis
from chiasmus.ranker import load_ranker
from chiasmus.stages import merge, rank_figures
from chiasmus.study import pools as learning
from chiasmus.study.judged_texts import examples
from chiasmus.study.judgments import Verdict
from chiasmus.study.measures import average_precision, bootstrap_interval, interpolated_precision, measure
from rhetoric.errors import UserError
from rhetoric.ranking import weight_search
from rhetoric.ranking.scorer import best_first, score
from rhetoric.ranking.weights import save_ranker


@pytest.fixture(scope="module")
def corpus():
    return examples().parsed(1)


def test_scores_are_the_weighted_sum_across_batches():
    random = np.random.default_rng(0)
    weights, matrix = random.normal(size=5).astype(np.float32), random.random((5, 9000), np.float32)
    np.testing.assert_allclose(score(weights, matrix), weights @ matrix, atol=6e-4)


@given(
    st.lists(st.tuples(st.integers(0, 60), st.integers(3, 12), st.integers(-5, 5)), max_size=40),
    st.integers(0, 5),
)
def test_merging_matches_the_obvious_loop(entries, top):
    kept = []
    for index in sorted(range(len(entries)), key=lambda index: -entries[index][2]):
        start, size, _ = entries[index]
        if all(start + size < entries[k][0] or entries[k][0] + entries[k][1] < start for k in kept):
            kept.append(index)
    expected = [index for rank, index in enumerate(kept) if rank < top or entries[index][2] >= 3]
    start, size, scores = np.array(entries, np.int32).reshape(-1, 3).T
    assert (
        merge(np.stack([start, start + 1, start + 2, start + size]), scores * 1.0, top, 3).tolist()
        == expected
    )


def test_two_stages_give_the_exhaustive_list_and_parse_more_only_for_more_hits(corpus):
    ranker = replace(load_ranker("default"), threshold=7)
    unparsed, parsed_tokens = Analysis(corpus.analysis.normal, corpus.analysis.words), []
    for top in (0, 60, 500):
        quick = rank_figures(unparsed, ranker, top=top, window=30)
        full = rank_figures(unparsed, ranker, top=top, window=30, exhaustive=True)
        assert len(quick.scores) >= max(top, 1)
        np.testing.assert_array_equal(quick.candidates, full.candidates)
        np.testing.assert_array_equal(quick.scores, full.scores)
        parsed_tokens.append(quick.analysis.syntax.parsed.sum())
    assert parsed_tokens[0] < parsed_tokens[1] < parsed_tokens[2] < len(unparsed.words)


def test_average_precision_by_hand():
    true, false, unjudged, duplicate = Verdict.TRUE, Verdict.FALSE, Verdict.UNJUDGED, Verdict.DUPLICATE
    row = measure(np.array([true, unjudged, duplicate, true, false], np.int8), 3, pooled=True)
    assert row["ap_strict"] == pytest.approx(100 * (1 + 2 / 4) / 3)
    assert row["ap_judged"] == pytest.approx(100 * (1 + 2 / 3) / 3)
    assert (row["judged"], row["found"], row["gold"]) == (4, 2, 3)
    assert row["ap_strict_low"] < row["ap_strict"] < row["ap_strict_high"]
    curve = interpolated_precision(np.array([False, True, True, False, False, True]), 4)
    assert curve.tolist() == pytest.approx([200 / 3, 200 / 3, 50, 0])
    assert bootstrap_interval(np.array([True, True, False]), 2) == (100, 100)


@pytest.mark.parametrize("whole_numbers", [True, False])
def test_the_weight_search_equals_ranking_everything_for_each_vector(whole_numbers):
    random = np.random.default_rng(1)
    matrix = random.poisson(1.0, (4, 6000)).astype(np.float32)
    is_true = (matrix[0] + matrix[1] > 5) & (random.random(6000) < 0.3)
    start, space = {"a": 1, "b": 0, "c": 0, "d": -1}, {"b": [-2, 0, 1, 3], "c": [-3, -1, 0, 2], "d": [-1, 0]}
    vectors = (
        weight_search.grid_vectors(start, space)
        if whole_numbers
        else weight_search.random_vectors(start, space, 150, 0)
    )
    assert len(vectors) == (32 if whole_numbers else 150) and (vectors[:, 0] == 1).all()
    gold = int(is_true.sum())
    expected = [average_precision(is_true[best_first((w @ matrix).round(3), 50)], gold) for w in vectors]
    assert max(expected) > 5
    np.testing.assert_allclose(
        weight_search.average_precisions(vectors, matrix, is_true, gold=gold, top=50), expected, atol=1e-3
    )


def test_every_example_figure_is_a_candidate_and_none_spans_two_passages(corpus):
    candidates = corpus.analysis.candidates("root", 30)
    assert (corpus.verdicts(candidates) == Verdict.TRUE).sum() == corpus.gold > 400
    dividers = np.cumsum(corpus.analysis.words.spelling.isin({"*"}))
    assert (dividers[candidates[0]] == dividers[candidates[3]]).all()


def test_learning_keeps_signs_follows_the_prior_and_beats_it_on_held_out_text(corpus):
    start = replace(load_ranker("paper"), match="root")
    features = [*start.features, "base", "closes_sentence", "speaker_changes", "unanswered_words"]
    prior, costs = start.vector(features) * 0.15, learning.Costs()
    pools = [learning.make_pool(corpus, features, [start], 30)]
    weights = dict(zip(features, learning.fit(pools, features, prior, 1, costs), strict=True))
    assert weights["closes_sentence"] > 0 > weights["speaker_changes"]
    assert weights["hard_marks_in_centre"] <= 0 <= weights["shared_bigrams"]
    np.testing.assert_allclose(learning.fit(pools, features, prior, 1e8, costs), prior, atol=0.01)
    [held_out] = learning.held_out_scores(pools, features, prior, 1, costs, 3)
    before, after = (learning.strict_precision(pools[0], s, 200) for s in (prior @ pools[0].matrix, held_out))
    assert after > before + 2


def test_the_six_systems_add_the_papers_weights_to_the_baseline():
    baseline = load_ranker("baseline").weights
    tag, positive = {"same_tag": 10}, {"same_dep_b_a2": 5, "same_dep_a_b2": 5}
    negative = {"same_dep_a_a2": -5, "same_dep_b_b2": -5}
    added = {"tag": tag, "negative_dep": negative, "positive_dep": positive, "all_dep": positive | negative}
    for name, weights in (added | dict.fromkeys(("all", "paper"), tag | positive | negative)).items():
        assert load_ranker(name).weights == baseline | weights


def test_weights_survive_saving_and_a_windows_editor(tmp_path):
    ranker, path = load_ranker("default"), tmp_path / "weights.yaml"
    save_ranker(ranker, path, "A comment.")
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-16"))
    assert load_ranker(tmp_path) == replace(ranker, name="weights")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("format: 1\nbase: paper\nweights: {same_tga: 1}", "did you mean same_tag"),
        ("format: 1\nbase: paper\nweights: {same_tag: .nan}", "same_tag must be a number"),
        ("format: 1\nbase: paper\nweights: {same_tag: '1,5'}", "same_tag must be a number"),
        ("format: 1\nbase: papr", "base must be one of"),
        ("format: 1\nbase: paper\nwieghts: {}", "unknown key wieghts"),
        ("format: 1\nweights: {same_tag: 1}", "match: lemma"),
        ("format: 1\nmatch: root\nthreshold: 0\nweights: {same_tag: 0}", "every weight is zero"),
        ("format: 2", "upgrade"),
        ("format: 1\nweights:\n\tsame_tag: 1", "line 3"),
        ("Just some prose.", "not a weights file"),
    ],
)
def test_a_bad_weights_file_is_named_with_its_fault(tmp_path, content, message):
    (tmp_path / "mine.yaml").write_text(content)
    with pytest.raises(UserError, match=f"mine.yaml.*{message}"):
        load_ranker(tmp_path / "mine.yaml")
