"""`rhetoric find`: the real figures together, and a new one as a plug-in."""

import csv
import json
from pathlib import Path

import pytest

import chiasmus
import rhetoric
import ssn_jax
from rhetoric import search
from rhetoric.parse import pipeline
from tests.browsing import press_save

SAMPLES = [Path(__file__).parents[1] / "samples" / name for name in ("speech.txt", "story.txt")]
PLUG_IN = r"""
import re
from rhetoric.figures import Figure
from rhetoric.hits import make_hit

class Shouting:
    figure, key = Figure("shouting", ("shout",)), ""

    def __init__(self, threshold=1):
        self.threshold = threshold

    def find(self, document, *, top, workers):
        hits = []
        for run in re.finditer(r"[A-Z]{2,}( [A-Z]{2,})*", document.normal):
            spans = [word.span() for word in re.compile(r"\w+").finditer(document.normal, *run.span())]
            hits.append(make_hit(document, "shouting", len(spans), spans, ["shout"] * len(spans), run.span()))
        return sorted(hits, key=lambda hit: -hit.score)
"""


def test_figures_share_one_reading_and_parse_nothing_twice_and_keep_their_own_rankings(tmp_path, monkeypatch):
    def recorded(module, name):
        real, calls = getattr(module, name), []
        monkeypatch.setattr(module, name, lambda *args, **more: calls.append(args) or real(*args, **more))
        return calls

    monkeypatch.setenv("RHETORIC_CACHE", str(tmp_path))
    readings, parses = recorded(search, "document_from_bytes"), recorded(pipeline, "parse_passages")
    hits = rhetoric.find(SAMPLES, figures="Chiasmus, metaphor", top=3)
    passages = [passage for _, texts, _ in parses for passage in texts]
    assert len(readings) == 2 and len(passages) == len(set(passages)) > 0
    assert hits == chiasmus.find(SAMPLES, top=3) + ssn_jax.find(SAMPLES, top=3)
    assert [word.role for word in hits[0].words] == ["A", "B", "B'", "A'"]
    assert (hits[3].figure, hits[3].rank, hits[3].words[0].role) == ("metaphor", 1, "vehicle")


def test_one_page_shows_filters_and_saves_both_figures(run_module, browser, tmp_path):
    find = ["rhetoric", "find", *SAMPLES, "--figures", "chiasmus,metaphor", "--top", "2"]
    run_module(*find, "-o", "page.html")
    page = browser.new_page()
    page.goto((tmp_path / "page.html").as_uri())
    page.keyboard.type("tjt")
    page.select_option("#by-figure", "metaphor")
    assert [page.locator(f"article:visible .{kind}").count() for kind in ("rank", "crossing")] == [2, 0]
    press_save(page, tmp_path / "labels.csv")

    def confirmed(*command):
        done = run_module(*command, "--per-work", "--labels", "labels.csv", "--format", "jsonl")
        assert "matched no passage" not in done.stderr
        return sorted(row["figure"] for row in map(json.loads, done.stdout.splitlines()) if row["confirmed"])

    assert confirmed(*find) == ["chiasmus", "metaphor"]
    assert confirmed("chiasmus", "find", *SAMPLES) == ["chiasmus"]


def test_a_new_figure_is_one_module_and_one_entry_point(run_module, tmp_path):
    (tmp_path / "shouting.py").write_text(PLUG_IN)
    (info := tmp_path / "shouting-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: shouting\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[rhetoric.figures]\nshouting = shouting:Shouting\n")
    (tmp_path / "a.txt").write_text(f"He said STOP and then {'NO ' * 20}to us.")
    find = ["rhetoric", "find", "a.txt", "--figures", "shouting"]
    rows = list(csv.DictReader(run_module(*find, "--format", "csv").stdout.splitlines()))
    assert [len(row["roles"].split(" | ")) for row in rows] == [20, 1]
    with (tmp_path / "labels.csv").open("w", newline="") as file:
        csv.writer(file).writerows([rows[0], *((row | {"label": "t"}).values() for row in rows)])
    options = ["--per-work", "--labels", "labels.csv", "--threshold", "2", "--format", "jsonl"]
    counted = json.loads(run_module(*find, *options).stdout)
    assert (counted["hits"], counted["confirmed"]) == (1, 2)
    page = run_module(*find, "--format", "html").stdout
    cards = json.loads(page.partition('type="application/json">')[2].partition("</script>")[0])["hits"]
    assert sum(word is not None for card in cards for _, word in card["pieces"]) == 21


@pytest.mark.parametrize(
    ("option", "message"),
    [("--figures=metafor", "no figure 'metafor'; choose from"), ("--threshold=1", "choose one figure")],
)
def test_a_bad_choice_of_figures_is_named(run_module, option, message):
    assert message in run_module("rhetoric", "find", SAMPLES[0], option, ok=False).stderr
