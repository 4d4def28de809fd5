"""The shipped tagger, through the interfaces that users call."""

import csv
import json
import textwrap
from pathlib import Path

import numpy as np
import pytest
import spacy

from rhetoric.errors import UserError
from ssn_jax import find, find_in_text
from ssn_jax.tagger.model import SHIPPED_TAGGER, load_tagger
from ssn_jax.tagger.sentences import Sentences

STORY = Path(__file__).parents[3] / "samples" / "story.txt"


def roles(hit):
    return {role: [word.text for word in hit.words if word.role == role] for role in ("vehicle", "topic")}


@pytest.mark.parametrize(
    ("text", "vehicle", "topic", "relation"),
    [
        ("He had climbed out of the furnace of grief.", "furnace", "grief", "of"),
        ("Her memory was a locked orchard.", "orchard", "memory", "copula"),
        ("The fog lay on the town like a wet blanket.", "blanket", "fog", "simile"),
        ("And cruel Time devours the rose.", "devours", "Time", "subject"),
    ],
)
def test_a_figure_is_one_hit_with_its_vehicle_topic_and_relation(text, vehicle, topic, relation):
    [hit] = [hit for hit in find_in_text(text, top=None) if vehicle in roles(hit)["vehicle"]]
    assert (roles(hit)["topic"], hit.relation) == ([topic], relation)
    assert all(text[word.start : word.end] == word.text for word in hit.words)
    assert hit.score == pytest.approx(sum(reason.contribution for reason in hit.reasons))
    assert vehicle in hit.reasons[0].text or hit.words[0].text in hit.reasons[0].text


def test_dead_metaphors_count_only_when_all_are_asked_for():
    text = "She paid attention to the main point, and ate her bread."
    assert find_in_text(text, top=None) == []
    found = {hit.words[0].text for hit in find_in_text(text, top=None, kind="all")}
    assert {"paid", "point"} <= found and found.isdisjoint({"ate", "bread", "to"})


def test_an_old_possessive_is_no_metaphor():
    hits = find_in_text(
        "O how mine eyes have wept for thee, and mine ears have heard no comfort.", top=None, kind="all"
    )
    assert all("mine" not in roles(hit)["vehicle"] for hit in hits)


def test_about_keeps_the_metaphors_said_of_a_word():
    text = "And cruel Time devours the rose. Her memory was a locked orchard."
    assert {roles(hit)["topic"][0] for hit in find_in_text(text, top=None, about="times,love")} == {"Time"}


def test_a_score_depends_on_neither_neighbours_nor_workers():
    tagger, sentence = load_tagger(), "Her memory was a locked orchard."
    alone = tagger.tag(Sentences.of(sentence, tagger.base)).outputs
    crowd = Sentences.of(" ".join(["It rained all day long on the old town."] * 70 + [sentence]), tagger.base)
    one, three = (tagger.tag(crowd, workers).outputs for workers in (1, 3))
    assert np.array_equal(one, three) and np.array_equal(one[-len(alone) :], alone)


def test_a_sentence_of_any_length_is_read_to_its_end():
    text = "we went to the shop and bought some bread, " * 120 + "and her memory was a locked orchard"
    assert "orchard" in roles(find_in_text(text)[0])["vehicle"]


@pytest.mark.parametrize("text", ["", " \n", "12 34", "* * *"])
def test_text_without_words_gives_no_hits(text):
    assert find_in_text(text, top=None) == []


def test_the_command_the_function_and_the_component_agree_on_wrapped_text(run_module):
    done, hits = (
        run_module("ssn_jax", "find", STORY, "--top", "all", "--format", "jsonl"),
        find(STORY, top=None),
    )
    assert hits and list(map(json.loads, done.stdout.splitlines())) == [hit.to_record() for hit in hits]
    nlp = spacy.blank("en")
    nlp.add_pipe("metaphor")
    paragraphs = STORY.read_text("utf-8").split("\n\n")
    doc = nlp(
        "\n\n".join(textwrap.fill(" ".join(one.split()), 50, break_on_hyphens=False) for one in paragraphs)
    )
    assert list(doc.spans["metaphor"].attrs["scores"]) == [hit.score for hit in hits]


def test_a_cut_model_file_is_named(tmp_path):
    (path := tmp_path / "tagger.onnx").write_bytes(SHIPPED_TAGGER.read_bytes()[:5000])
    with pytest.raises(UserError, match="damaged"):
        find_in_text("A word.", model=path)


def test_a_readers_labels_fine_tune_the_tagger(run_module, tmp_path):
    run_module("ssn_jax", "find", STORY, "--top", "5", "-o", "hits.csv")
    rows = list(csv.DictReader((tmp_path / "hits.csv").read_text("utf-8-sig").splitlines()))
    with (tmp_path / "labels.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([rows[0], *((row | {"label": "false"}).values() for row in rows)])
    run_module(
        "ssn_jax.train",
        "+exp=my_tagger",
        "data.file=labels.csv",
        "tagger.bfloat16=false",
        "hydra.run.dir=run",
    )
    after = {hit.words[0].start: hit.score for hit in find(STORY, top=100, model=tmp_path / "run")}
    assert all(after.get(hit.words[0].start, 0) < 0.75 * hit.score for hit in find(STORY, top=5))
