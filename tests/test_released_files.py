"""What users stored with a release still opens, whole. That release wrote the files in released/."""

import json
import shutil
from pathlib import Path

import pytest

import chiasmus
import ssn_jax
from ssn_jax.analysis.predictions import load_predictions
from ssn_jax.data.pair_files import read_labelled_pairs

RELEASED = Path(__file__).parent / "released" / "0.1.0"
# The works as they were when they were labelled.
WORKS = {"chiasmus": "speech.txt", "metaphor": "story.txt"}
COMMANDS = {"chiasmus": ["chiasmus", "find"], "metaphor": ["ssn_jax", "find", "--model", "pairs"]}


def test_a_run_gives_its_report_its_predictions_and_its_models_scores(run_module):
    assert "96.8" in run_module("ssn_jax.report", RELEASED / "run", "-o", "report").stdout
    assert load_predictions(RELEASED / "run", "starter").metrics["f1"].mean() == pytest.approx(96.8, abs=0.05)
    scores = ssn_jax.score(["bitter memory", "red car"], model=RELEASED / "run")
    assert [one.score for one in scores] == pytest.approx([0.5206, 0.4614], abs=2e-4)
    assert ssn_jax.find_in_text("A bitter memory.", model=RELEASED / "run")[0].score == scores[0].score


def test_weights_give_the_same_score():
    [hit] = chiasmus.find_in_text("We work to rest and rest to work.", model=RELEASED / "weights.yaml")
    assert hit.score == 4.008


def test_metaphor_labels_find_their_passages_for_the_tagger_too(run_module):
    labels = ["--labels", RELEASED / "metaphor-labels.csv", "--per-work", "--format", "jsonl"]
    done = run_module("ssn_jax", "find", RELEASED / "story.txt", *labels)
    assert json.loads(done.stdout)["confirmed"] == 1 and "matched no passage" not in done.stderr


@pytest.mark.parametrize("figure", WORKS)
def test_a_labels_file_finds_its_hits(run_module, figure):
    labels = ["--labels", RELEASED / f"{figure}-labels.csv", "--top", "100", "--format", "jsonl"]
    done = run_module(*COMMANDS[figure], RELEASED / WORKS[figure], *labels)
    found = [record["label"] for record in map(json.loads, done.stdout.splitlines()) if "label" in record]
    assert sorted(found) == ["borderline", "false", "true"] and "matched no passage" not in done.stderr


def test_metaphor_labels_still_train_the_pair_model():
    pairs = read_labelled_pairs(RELEASED / "metaphor-labels.csv")
    assert [(pair.phrase, pair.label) for pair in pairs] == [("bitter quarrel", 1), ("melt anger", 0)]


@pytest.mark.parametrize("figure", WORKS)
def test_labels_that_the_page_left_in_a_browser_appear(run_module, context, tmp_path, figure):
    """The browser's keys hold a digest of the work's full path, so the work is given the name it had."""
    script = f"""
import os, {COMMANDS[figure][0]}.cli as cli
real = os.path.realpath
os.path.realpath = lambda path, **more: "/books/" + path if path == {WORKS[figure]!r} else real(path, **more)
cli.main([*{COMMANDS[figure][1:]}, {WORKS[figure]!r}, "--top", "100", "-o", "page.html"])
"""
    shutil.copy(RELEASED / WORKS[figure], tmp_path)
    (tmp_path / "as_released.py").write_text(script)
    run_module("as_released")
    page = context.new_page()
    page.goto((tmp_path / "page.html").as_uri())
    page.evaluate(
        "kept => Object.assign(localStorage, kept)", json.loads((RELEASED / "browser.json").read_text())
    )
    page.reload()
    shown = page.locator("article").evaluate_all("cards => cards.map(card => card.dataset.label)")
    assert sorted(filter(None, shown)) == ["borderline", "false", "true"]
    assert "worth quoting" in page.locator(".note").evaluate_all("notes => notes.map(note => note.value)")
