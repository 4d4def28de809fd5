import csv
import json
from itertools import pairwise

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

import rhetoric
from repetition.detector import PATTERNS
from repetition.sounds import opening_of
from repetition.speech import MARGIN, speech_of
from repetition.study.learning import Judged
from rhetoric.readers import document_from_text

FIGURES = {
    "anaphora": (
        "We ask for bread, we ask for work, we ask for peace.",
        ["We ask for", "we ask for", "we ask for"],
    ),
    "epistrophe": ("They sow for others, they reap for others, they die for others.", ["for others"] * 3),
    "anadiplosis": (
        "Want breeds envy, envy breeds theft, theft breeds war.",
        ["envy", "envy", "theft", "theft"],
    ),
    "epizeuxis": ("Come away, come away! The tide is out.", ["Come away", "come away"]),
    "polysyndeton": ("There was wind and rain and sleet and snow.", ["and"] * 3),
    "alliteration": ("The cold king's crown clattered down.", ["cold", "king", "crown", "clattered"]),
}


def parts(text, figure):
    return [
        [word.text for word in hit.words] for hit in rhetoric.find_in_text(text, figures=figure, top=None)
    ]


@pytest.mark.parametrize("figure", FIGURES)
def test_a_run_is_one_hit_with_every_part_marked(figure):
    text, expected = FIGURES[figure]
    assert parts(text, figure) == [expected]
    [hit] = rhetoric.find_in_text(text, figures=figure, top=1)
    assert hit.score == pytest.approx(sum(reason.contribution for reason in hit.reasons), abs=0.01)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "The door was open when we came. The cat had got out in the night. The milk stood on the step.",
        "He had had enough of it, and knew that that was all.",
        "Tom and Ann came in from the garden and sat down by the fire.",
        "A city cat chased it.",
    ],
)
def test_accidents_are_not_counted(text):
    assert rhetoric.find_in_text(text, figures=list(FIGURES), top=None) == []


def test_both_ends_repeated_is_symploce():
    text = "Who tills the field? The poor. Who pays the tax? The poor."
    hits = rhetoric.find_in_text("We sow in hope, we reap in hope, we wait in hope.", figures="anaphora")
    assert hits[0].relation == "symploce" and parts(text, "epistrophe") == [["The poor", "The poor"]]


def test_lines_of_verse_need_no_punctuation_and_old_spellings_match():
    verse = "For loue of thee I went\nFor love of thee I sailed\nFor loue of thee I wander still\n"
    assert [len(found) for found in parts(verse, "anaphora")] == [3]


@pytest.mark.parametrize("line_end", ["\n", " / "])
def test_the_lines_of_a_song_need_no_capitals(line_end):
    song = ["still the rain on the window", "still the smoke on the stair", "still the moth in the meadow"]
    assert parts(line_end.join(song), "anaphora") == [["still the"] * 3]


def test_a_repeated_phrase_is_marked_to_its_last_word():
    assert parts("Thin soil makes poor hay. Poor hay makes lean cows.", "anadiplosis") == [
        ["poor hay", "Poor hay"]
    ]


def test_a_first_line_that_takes_up_its_title_is_no_anadiplosis():
    assert parts("THE USES OF FROST\n\nFrost breaks the clods for the farmer.", "anadiplosis") == []


def test_sounds_are_heard_and_not_spelt():
    sounds = [
        opening_of(word).sound for word in ["phantom", "fog", "knight", "city", "cat", "hour", "phlogistick"]
    ]
    assert sounds == ["F", "F", "N", "S", "K", "-", "F"]
    assert [opening_of(word).stressed for word in ("bitter", "believe")] == [True, False]


@given(st.lists(st.sampled_from(["go", "now", "home"]), max_size=25))
def test_doubled_words_match_a_plain_loop(words):
    runs = PATTERNS["epizeuxis"].candidates(speech_of(document_from_text(", ".join(words))))
    single = runs.take(runs.length == 1)
    found = set((single.at[single.follows] - MARGIN).tolist())
    assert found == {at for at, (one, other) in enumerate(pairwise(words), 1) if one == other}


@given(
    st.lists(
        st.sampled_from(["we ", "go ", "and ", "gay ", "good ", ", ", ". ", "\n\n", "O ", "7 "]), max_size=40
    )
)
def test_hits_never_share_a_word_and_a_longer_list_begins_with_a_shorter(pieces):
    text = "".join(pieces)
    for figure in FIGURES:
        hits = rhetoric.find_in_text(text, figures=figure, top=50)
        spans = sorted((word.start, word.end) for hit in hits for word in hit.words)
        assert all(one[1] <= other[0] for one, other in pairwise(spans))
        assert all(np.isfinite(hit.score) for hit in hits)
        assert rhetoric.find_in_text(text, figures=figure, top=2) == hits[:2]


@pytest.mark.parametrize("unit", ["no, ", "We ask for bread and salt.\n"])
def test_endless_repetition_gives_candidates_in_proportion(unit):
    speech = speech_of(document_from_text(unit * 5000))
    assert all(len(pattern.candidates(speech).at) < 10 * len(speech) for pattern in PATTERNS.values())


def test_measures_match_those_worked_out_by_hand():
    measures = Judged(np.array([3.0, 2, 1, 0]), np.array([True, False, True, True]), 5, 1500).measures(1)
    assert list(measures.values()) == pytest.approx([5, 200 / 3, 40, 20 * (1 + 2 / 3 + 3 / 4), 60, 2])


def test_the_component_gives_the_same_hits():
    nlp = spacy.blank("en")
    nlp.add_pipe("repetition")
    text, expected = FIGURES["anaphora"]
    doc = nlp(text)
    assert [span.text for span in doc.spans["anaphora_words"]] == expected
    assert len(doc.spans["anaphora"]) == 1 and not doc.spans["epizeuxis"]


def test_a_readers_labels_move_the_ranker(run_module, tmp_path):
    (tmp_path / "a.txt").write_text(
        "\n\n".join(f"{word}, {word}! It was late." for word in ("Run", "Go", "Stop"))
    )
    find = ["rhetoric", "find", "a.txt", "--figures", "epizeuxis", "--top", "all"]
    rows = list(csv.DictReader(run_module(*find, "--format", "csv").stdout.splitlines()))
    with (tmp_path / "labels.csv").open("w", newline="") as file:
        csv.writer(file).writerows([rows[0], *((row | {"label": "false"}).values() for row in rows)])
    run_module("repetition.tune", "labels=labels.csv", "hydra.run.dir=run")
    after = json.loads(
        run_module(*find, "--model", "run/epizeuxis", "--per-work", "--format", "jsonl").stdout
    )
    assert (len(rows), after["hits"]) == (3, 0)
