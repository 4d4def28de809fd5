import csv
import json
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

import rhetoric
from repetition.detector import PATTERNS, RepetitionDetector, load_detector
from repetition.sounds import opening_of
from repetition.speech import MARGIN, speech_of
from repetition.study.learning import Judged, Pool, adapt
from rhetoric.errors import UserError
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
        "Motion 1 was carried. Motion 2 was carried. Motion 3 was carried. Motion 4 was carried.",
        "The Case of the Mill\nThe Case of the Ferry\nThe Case of the Inn",
        "I saw Otto I. Then came Otto II. After him Otto III.",
    ],
)
def test_accidents_are_not_counted(text):
    assert rhetoric.find_in_text(text, figures=list(FIGURES), top=None) == []


@pytest.mark.parametrize(
    ("text", "relation"),
    [
        ("We sow in hope, we reap in hope, we wait in hope.", "symploce"),
        (
            "If you want corn, you must dig. If you want coal, you must dig. If you want gold, you must dig.",
            "symploce",
        ),
        ("We ask for bread, we ask for work, we ask for peace.", None),
        ("It was built for the poor, and paid for by the poor, and shut against the poor.", None),
    ],
)
def test_both_ends_repeated_is_symploce(text, relation):
    hits = rhetoric.find_in_text(text, figures="anaphora,epistrophe", top=None)
    assert [hit.relation for hit in hits] == [relation] * (2 if relation else 1)


@pytest.mark.parametrize("numbers", [["3 ", "4 ", "5 "], ["2:3 ", "2:4 ", "2:5 "]])
@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
def test_the_numbers_of_verses_are_not_heard(numbers, gap):
    verses = ["Happy are the sowers.", "Happy are they that reap.", "Happy are the gleaners."]
    assert parts(gap.join(map(str.__add__, numbers, verses)), "anaphora") == [["Happy are"] * 3]


def test_a_poems_last_line_is_part_of_its_epistrophe():
    poem = "we were young and it was over\nshe was gone and it was over\nrain came down and it was over\n"
    assert [len(found) for found in parts(poem, "epistrophe")] == [3]


def test_a_genealogy_is_one_chain_and_a_doubled_cry_starts_none():
    line = "Ulf begat Orm; and Orm begat Egil; and Egil begat Grim; and Grim begat Ketil."
    assert parts(line, "anadiplosis") == [["Orm", "Orm", "Egil", "Egil", "Grim", "Grim"]]
    hits = rhetoric.find_in_text(
        "Stay here, stay here! We work to rest and rest to work.", figures="anadiplosis"
    )
    assert {len(hit.words) for hit in hits} == {2}


def test_doe_is_a_verb_only_among_old_spellings():
    def heard(text):
        return speech_of(document_from_text(text)).word.tolist()[MARGIN:-MARGIN]

    assert heard("Wee doe loue the doe") == ["we", "do", "love", "the", "doe"]
    assert heard("Stag and doe, 'tis VI") == ["stag", "and", "doe", "tis", "vi"]


def test_one_figures_weights_are_refused_for_another():
    with pytest.raises(UserError, match="these weights are for epistrophe"):
        load_detector("anaphora", PATTERNS["epistrophe"].family.built_in / "default.yaml")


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


def test_verdicts_on_hits_do_not_draw_in_other_candidates():
    lines = (Path(__file__).parents[2] / "samples" / "story.txt").read_text("utf-8")
    lines += (Path(__file__).parent / "examples" / "anaphora.txt").read_text("utf-8").replace("\n", "\n\n")
    document, detector = document_from_text(re.sub(r"[][]", "", lines)), load_detector("anaphora")
    hits = detector.find(document, top=1)
    spans = [document.to_normal(hit.words[0].start, hit.words[-1].end) for hit in hits]
    pool = Pool.of(PATTERNS["anaphora"], document, np.array(spans))
    tuned = adapt(PATTERNS["anaphora"], detector.ranker, [pool], [np.arange(len(hits)) % 8 != 7], strength=1)
    assert len(RepetitionDetector(tuned).find(document, top=1)) <= 1.05 * len(hits)
