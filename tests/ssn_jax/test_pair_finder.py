import csv
import json
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

import ssn_jax
from rhetoric.errors import UserError
from rhetoric.pretrained import spacy_model_path
from ssn_jax import score
from ssn_jax.data.pair_files import read_labelled_pairs
from ssn_jax.pair_finder import discount_repeats

STORY = Path(__file__).parents[2] / "samples" / "story.txt"

find, find_in_text = (partial(function, model="pairs") for function in (ssn_jax.find, ssn_jax.find_in_text))


def phrases(hits):
    return [" ".join(word.text for word in hit.words) for hit in hits]


def test_metaphors_are_counted_and_literal_pairs_only_listed():
    text = "She ate the warm bread.\r\nThen she swallowed\r\nher pride and her anger. The silence was icy."
    counted = find_in_text(text, top=None)
    assert sorted(phrases(counted)) == ["icy silence", "swallowed anger", "swallowed pride"]
    assert all(text[word.start : word.end] == word.text for hit in counted for word in hit.words)
    listed = find_in_text(text, top=10)
    assert listed[:3] == counted and sorted(phrases(listed[3:])) == ["ate bread", "warm bread"]
    assert all(hit.score == pytest.approx(sum(one.contribution for one in hit.reasons)) for hit in listed)


def test_find_and_score_agree():
    (hit,) = find_in_text("They crushed her hopes.")
    assert hit.score == pytest.approx(score("crush hope", relation="object")[0].score, abs=1e-4)


def test_a_verb_is_counted_once_by_its_object():
    text = "The suspense chilled his heart."
    assert phrases(find_in_text(text, top=None)) == ["chilled heart"]
    assert phrases(find_in_text(text, top=5)) == ["chilled heart", "chilled suspense"]


def test_a_worn_phrase_does_not_fill_the_list_but_is_still_counted():
    hits = find_in_text("It was a bitter quarrel. " * 30 + "They healed the rift.", top=None)
    assert len(hits) == 31
    assert sorted(phrases(hits[:2])) == ["bitter quarrel", "healed rift"]


@given(st.lists(st.tuples(st.integers(70, 100), st.integers(0, 5)), max_size=30))
def test_discounts_match_a_plain_loop(rows):
    scores, pairs = np.array([row[0] / 100 for row in rows]), np.array([row[1] for row in rows], int)
    expected, seen = np.empty(len(rows)), []
    for row in sorted(range(len(rows)), key=lambda row: -scores[row]):
        same_word = sum(other // 2 == pairs[row] // 2 for other in seen)
        expected[row] = 0.7 + (scores[row] - 0.7) / (1 + seen.count(pairs[row])) / (1 + 0.1 * same_word)
        seen.append(pairs[row])
    assert discount_repeats(scores, pairs, pairs // 2, 0.7) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("text", ["", " \n", "Oh!", "12 34", "He zxqvwed the qwzzle."])
def test_text_without_pairs_gives_no_hits(text):
    assert find_in_text(text) == []


def test_an_impossible_threshold_is_refused():
    with pytest.raises(UserError, match="between 0 and 1"):
        find_in_text("A bitter memory.", threshold=float("nan"))


def test_the_command_and_the_function_give_the_same_records(run_module):
    done = run_module("ssn_jax", "find", STORY, "--model", "pairs", "--top", "5", "--format", "jsonl")
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert records == [hit.to_record() for hit in find(STORY, top=5)]
    assert [record["rank"] for record in records] == [1, 2, 3, 4, 5] and all(
        one["relation"] for one in records
    )


def test_labelled_hits_train_a_model_that_the_commands_use(run_module, tmp_path):
    run_module("ssn_jax", "find", STORY, "--model", "pairs", "--top", "40", "-o", "hits.csv")
    rows = list(csv.DictReader((tmp_path / "hits.csv").read_text(encoding="utf-8-sig").splitlines()))
    # A contrary reader, so that the new model can only have learnt from these labels.
    rows = [row | {"label": "false" if float(row["score"]) > 0.5 else "true"} for row in rows]
    with (tmp_path / "labels.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    labelled = {
        (pair.phrase, pair.relation, pair.label) for pair in read_labelled_pairs(tmp_path / "labels.csv")
    }
    assert {("swallow pride", "object", 0), ("mend net", "object", 1)} <= labelled
    settings = "+exp=my_labels data.file=labels.csv data.extra=[] views=[skipgram+relation] seeds=1"
    run_module("ssn_jax.train", *settings.split(), "training.smoothing=0", "hydra.run.dir=run")
    trained = score([f"{phrase} {relation}" for phrase, relation, _ in labelled], model=tmp_path / "run")
    right = [
        (one.label == "metaphorical") == label for one, (*_, label) in zip(trained, labelled, strict=True)
    ]
    assert np.mean(right) > 0.75
    assert (
        "swallowed"
        not in run_module("ssn_jax", "find", STORY, "--model", "run", "--top", "1").stdout.split("\n")[0]
    )


def test_the_component_marks_the_same_pairs_and_survives_saving(tmp_path):
    nlp = spacy.load(spacy_model_path("en_core_web_sm"), exclude=["ner"])
    nlp.add_pipe("metaphor", config={"model": "pairs"})
    text = "He ate the bread.  Then she swallowed her pride."
    doc = spacy.tokens.Doc(nlp.vocab).from_bytes(nlp(text).to_bytes())
    group = doc.spans["metaphor"]
    assert [(span.text, span.label_) for span in group] == [("swallowed her pride", "object")]
    assert [doc[index].text for index in group.attrs["words"][0]] == ["swallowed", "pride"]
    assert list(group.attrs["scores"]) == pytest.approx([find_in_text(text)[0].score], abs=1e-4)
    assert not nlp("").spans["metaphor"]
