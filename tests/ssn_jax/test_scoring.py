import csv
import json

import numpy as np
import pytest

from rhetoric.errors import UserError
from ssn_jax import score
from ssn_jax.analysis.calibration import calibration_error, fit_calibration, lowest_threshold
from ssn_jax.data.datasets import DATA_SETS
from ssn_jax.data.pair_files import read_labelled_pairs
from ssn_jax.pairs import Pair
from ssn_jax.scoring import SHIPPED_MODEL, named_model

CONTRASTS = [
    ("brittle cheerfulness", "brittle shell"),
    ("icy sarcasm", "icy puddle"),
    ("devour biography", "devour sausage"),
    ("strangle enterprise", "strangle goose"),
    ("evaporate patience subject", "evaporate petrol subject"),
]


def test_the_shipped_model_tells_apart_pairs_that_it_was_not_trained_on():
    bundled = {pair.phrase for name in ("model_labelled", "running_text") for pair in DATA_SETS[name]().train}
    for figurative, plain in map(score, CONTRASTS):
        assert bundled.isdisjoint(f"{one.word} {one.noun}" for one in (figurative, plain))
        assert (figurative.label, plain.label) == ("metaphorical", "literal")


def test_the_shipped_model_is_small_calibrated_and_free_of_non_commercial_data():
    model = named_model("default")
    assert SHIPPED_MODEL.stat().st_size < 10_000_000
    assert model.calibration and model.find_threshold > 0.5
    assert "vua" not in (model.settings.data.name, *model.settings.data.extra)
    assert "attribute" not in "".join(model.settings.views)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("Bitter MEMORIES", "bitter memory"),
        ("  “a bitterest memory.” ", "bitter memory"),
        ("to swallow one’s pride", "swallow pride"),
        ("Swallowed her pride", "swallow pride"),
        ("hopes faded", "fade hope subject"),
        ("change the subject", "change subject"),
    ],
)
def test_a_phrase_as_typed_scores_as_its_plain_form(typed, plain):
    one, other = score([typed, plain])
    assert (one.phrase, one.score) == (typed, other.score)
    assert one.score is not None


def test_unknown_words_are_named_and_get_no_score():
    results = score(["zxqvw memory", "bitter 42", "bitter memory"])
    assert [(one.score, one.label, one.unknown) for one in results[:2]] == [
        (None, None, ("zxqvw",)),
        (None, None, ("42",)),
    ]
    assert results[2].score == pytest.approx(score("bitter memory")[0].score, abs=1e-4)
    assert score([]) == []


def test_the_relation_is_heard():
    as_object, as_subject = (score("devour fire", relation=name)[0] for name in ("object", "subject"))
    assert as_object.score != as_subject.score
    with pytest.raises(UserError, match="not one of"):
        score("devour fire", relation="agent")


def test_the_command_scores_phrases_and_a_spreadsheet_alike(run_module, tmp_path):
    (tmp_path / "pairs.csv").write_text("Noun;Verb\r\nPride;Swallowed\r\nzxqvw;=eat\r\n", encoding="utf-16")
    done = run_module("ssn_jax", "score", "swallow pride", "--file", "pairs.csv", "--format", "jsonl")
    typed, from_file, unknown = map(json.loads, done.stdout.splitlines())
    assert typed["label"] == "metaphorical" and from_file["score"] == typed["score"]
    assert unknown["score"] is None and "zxqvw" in done.stderr
    run_module("ssn_jax", "score", "--file", "pairs.csv", "-o", "out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert rows[1]["phrase"] == "'=eat zxqvw" and rows[1]["score"] == ""
    assert (
        "input" in run_module("ssn_jax", "score", "--file", "pairs.csv", "-o", "pairs.csv", ok=False).stderr
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "nothing to score"),
        (["bitter", "memory"], "in quotes"),
        (["pairs.csv"], "--file"),
        (["very bitter old memory"], "is not a pair"),
        (["bitter memory", "--model", "nowhere"], "nowhere: no such model"),
        (["bitter memory", "--model", "."], "no model.npz"),
        (["--file", "absent.txt"], "absent.txt"),
    ],
)
def test_bad_input_gets_one_line(run_module, arguments, message):
    done = run_module("ssn_jax", "score", *arguments, ok=False)
    assert message in done.stderr and len(done.stderr.splitlines()) == 1 and not done.stdout


def test_calibration_recovers_a_known_distortion():
    random = np.random.default_rng(0)
    truth = random.normal(0, 2, 20_000)
    labels = random.random(len(truth)) < 1 / (1 + np.exp(-truth))
    overconfident = 1 / (1 + np.exp(-(2 * truth - 1)))
    assert fit_calibration(overconfident, labels) == pytest.approx((0.5, 0.5), abs=0.04)


def test_calibration_error_and_threshold_by_hand():
    assert calibration_error(np.array([0.1, 0.1, 0.9, 0.9]), np.array([0, 0, 1, 0])) == pytest.approx(25)
    scores, labels = np.repeat([0.6, 0.8], 100), np.repeat([0, 1, 0], [100, 70, 30])
    assert lowest_threshold(scores, labels, precision=2 / 3) == 0.61
    with pytest.raises(UserError, match="no threshold"):
        lowest_threshold(scores, labels, precision=0.8)


@pytest.mark.parametrize(
    "labelled",
    [
        "word,noun,label\nbitter,memory,1\n",
        "1 bitter memory\n0 red car\n",
        "adj,noun,gold,score\nred,car,0,0.2\n",
    ],
)
def test_scores_replace_earlier_scores_and_never_labelled_pairs(run_module, tmp_path, labelled):
    for _ in range(2):
        run_module("ssn_jax", "score", "red car", "-o", "out.csv")
    (tmp_path / "out.csv").write_text(labelled)
    assert "would be lost" in run_module("ssn_jax", "score", "red car", "-o", "out.csv", ok=False).stderr
    assert (tmp_path / "out.csv").read_text() == labelled


def test_a_model_reads_a_pair_one_way():
    pairs = [Pair("swallowed", "fears", "object"), Pair("hopes", "faded"), Pair("darkest", "thoughts")]
    assert named_model("default").score(pairs) == pytest.approx([one.score for one in score(pairs)], abs=1e-4)


def test_a_files_own_columns_come_through_with_the_scores(run_module, tmp_path):
    (tmp_path / "in.csv").write_text("ID,Adjective,Noun,Label,Remark\n7,bitter,memory,0,=odd,spare\n")
    for _ in range(2):  # Its copy of the labels is no reason to keep the earlier output.
        run_module("ssn_jax", "score", "--file", "in.csv", "-o", "out.csv")
    heading, row = (line.split(",") for line in (tmp_path / "out.csv").read_text().splitlines())
    assert dict(zip(heading[7:], row[7:], strict=True)) == {
        "ID": "7",
        "given_Label": "0",
        "Remark": "'=odd",
        "column 6": "spare",
    }
    assert row[2] == "metaphorical"


def test_verdicts_in_a_column_of_any_name_are_never_overwritten(run_module, tmp_path):
    (tmp_path / "in.csv").write_text("word,noun,gold\nbitter,memory,1\n")
    (tmp_path / "a.txt").write_text("Time devours all.")
    for command in (["score", "--file", "in.csv"], ["find", "a.txt"]):
        (out := tmp_path / "out.csv").unlink(missing_ok=True)
        for _ in range(2):
            run_module("ssn_jax", *command, "-o", out)
        heading, row, *_ = out.read_text().splitlines()
        out.write_text(marked := f"{heading},Anna's view\n{row},yes\n")
        assert "holds labels" in run_module("ssn_jax", *command, "-o", out, ok=False).stderr
        assert out.read_text() == marked


@pytest.mark.parametrize("heading", ["label", "gold"])
def test_scored_pairs_keep_their_own_labels_and_phrases(run_module, tmp_path, heading):
    (tmp_path / "in.csv").write_text(f"phrase,word,noun,{heading}\nOh bitter memory,bitter,memory,-1\n")
    run_module("ssn_jax", "score", "--file", "in.csv", "-o", "out.csv")
    row = (tmp_path / "out.csv").read_text().splitlines()[1].split(",")
    assert (row[2], row[7:]) == ("metaphorical", ["Oh bitter memory", "-1"])
    assert [pair.label for pair in read_labelled_pairs(tmp_path / "out.csv")] == [0]
