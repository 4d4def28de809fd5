"""Finding figures in texts as people have them, with the real parser."""

import json
from pathlib import Path

import pytest
import spacy

import chiasmus
from rhetoric.errors import UserError
from rhetoric.parse import pipeline

SPEECH = Path(__file__).parents[2] / "samples" / "speech.txt"
KING = "“The king’s a fool, and the fool’s a king.”"
PLAIN_KING = "\"The king's a fool, and the fool's a king.\""
WORK = "Work to rest, rest to work."


def words_of(hit):
    return " ".join(word.text for word in hit.words)


def test_the_command_ranks_marks_locates_and_explains(run_module):
    done = run_module("chiasmus", "find", SPEECH, "--top", "3", "--format", "jsonl", "--explain")
    records, text = [json.loads(line) for line in done.stdout.splitlines()], SPEECH.read_text("utf-8")
    figures = {" ".join(word["text"] for word in record["words"]): record for record in records}
    assert set(figures) == {
        "town library library town",
        "sailor voyage voyage sailor",
        "readers books books readers",
    }
    assert figures["town library library town"]["location"]["line"] == 10
    assert [record["score"] for record in records] == sorted(
        (record["score"] for record in records), reverse=True
    )
    for record in records:
        assert all(text[word["start"] : word["end"]] == word["text"] for word in record["words"])
        assert sum(reason["contribution"] for reason in record["reasons"]) == pytest.approx(
            record["score"], abs=0.005
        )


def test_help_states_the_scope_and_features_lists_weights(run_module):
    assert "antimetabole" in run_module("chiasmus", "find", "--help").stdout
    [line] = [
        line
        for line in run_module("chiasmus", "features", "--model", "paper").stdout.split("\n")
        if "same_tag" in line
    ]
    assert "10.00" in line


@pytest.mark.parametrize(
    ("option", "message"), [("--window=3", "from 4 to 100"), ("--model=papr", "built-in rankers are")]
)
def test_a_bad_option_is_named(run_module, option, message):
    assert message in run_module("chiasmus", "find", SPEECH, option, ok=False).stderr


def test_the_papers_score_by_hand():
    # Same tag 10, two exchanged roles 10, identical halves 5, "helps the" shared 2 and 10 * 2/6,
    # its bigram 2, "and" 2, "the" before both halves 1, and B' four tokens after B.
    text = "The teacher helps the student, and the student helps the teacher."
    [hit] = chiasmus.find_in_text(text, model="paper", top=1)
    assert (words_of(hit), hit.score) == ("teacher student student teacher", 31.333)


@pytest.mark.parametrize("model", ["default", "paper"])
@pytest.mark.parametrize(
    ("saved", "encoding", "clean"),
    [
        ("We work to\r\nrest and rest\r\nto work.", "utf-8", "We work to rest and rest to work."),
        (KING, "utf-8", PLAIN_KING),
        (KING, "utf-16", PLAIN_KING),
        (KING, "cp1252", PLAIN_KING),
        (WORK, "utf-8-sig", WORK),
        ("We ﬁght to _ﬂee_—and ﬂee to ﬁght.", "utf-8", "We fight to flee -- and flee to fight."),
        (
            "They govern to re-\nmember and remember to govern.",
            "utf-8",
            "They govern to remember and remember to govern.",
        ),
    ],
)
def test_typesetting_changes_neither_figure_nor_score(tmp_path, model, saved, encoding, clean):
    (tmp_path / "saved.txt").write_bytes(saved.encode(encoding))
    [hit] = chiasmus.find(tmp_path / "saved.txt", model=model, top=1)
    [expected] = chiasmus.find_in_text(clean, model=model, top=1)
    assert (hit.score, [r.value for r in hit.reasons]) == (
        expected.score,
        [r.value for r in expected.reasons],
    )
    text = saved.encode(encoding).decode(encoding)
    shift = hit.words[0].start - text.index(hit.words[0].text)  # A byte-order mark may count as a character.
    assert shift in (0, 1)
    assert all(text[word.start - shift : word.end - shift] == word.text for word in hit.words)


@pytest.mark.parametrize("model", ["default", "paper"])
def test_a_figure_after_a_million_characters_with_no_paragraph_break(model):
    filler = "Rain fell on the quiet harbour all through that long afternoon. "
    text = filler * 16_000 + WORK
    [hit] = chiasmus.find_in_text(text, model=model, top=1)
    [expected] = chiasmus.find_in_text(filler + WORK, model=model, top=1)
    assert (hit.words[0].start, hit.score, hit.text) == (len(text) - len(WORK), expected.score, WORK)


def test_speakers_names_in_a_play_are_no_chiasmus(tmp_path):
    turns = zip(
        ("ANNA", "BORIS", "BORIS", "ANNA"),
        ("Good morning.", "Where is my hat?", "Never mind.", "Tea then."),
        strict=True,
    )
    body = "".join(f"<sp><speaker>{name}</speaker><l>{line}</l></sp>" for name, line in turns)
    play = tmp_path / "play.xml"
    play.write_text(f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>{body}</body></text></TEI>')
    assert chiasmus.find(play) == []


def test_overlapping_candidates_give_one_hit_and_the_window_bounds_it():
    assert [words_of(hit) for hit in chiasmus.find_in_text(WORK)] == ["Work rest rest work"]
    assert [words_of(hit) for hit in chiasmus.find_in_text(WORK, window=7)] == ["Work rest rest work"]
    assert [words_of(hit) for hit in chiasmus.find_in_text(WORK, window=6)] == ["to rest rest to"]


def test_hits_at_the_threshold_do_not_depend_on_top():
    text, threshold = SPEECH.read_text("utf-8"), chiasmus.load_ranker("default").threshold
    counted = chiasmus.find_in_text(text, top=None)
    assert counted == [hit for hit in chiasmus.find_in_text(text, top=50) if hit.score >= threshold] != []


def test_other_weights_do_not_parse_again(tmp_path, monkeypatch):
    monkeypatch.setenv("RHETORIC_CACHE", str(tmp_path))
    chiasmus.find(SPEECH, model="paper")
    monkeypatch.setattr(pipeline, "parse_passages", None)
    assert chiasmus.find(SPEECH, model="tag") and chiasmus.find(SPEECH)


def test_empty_missing_and_binary_files(tmp_path):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "binary.txt").write_bytes(bytes(range(256)) * 20)
    assert chiasmus.find(tmp_path / "empty.txt") == chiasmus.find_in_text("", model="paper") == []
    for name in ("missing.txt", "binary.txt"):
        with pytest.raises(UserError, match=name):
            chiasmus.find(tmp_path / name)


def test_two_words_repeated_thousands_of_times():
    hits = chiasmus.find_in_text("love hate " * 4000 + f"\n\n{WORK}", top=3)
    assert words_of(hits[0]) == "Work rest rest work"
    assert hits[1].score < 0


def test_a_window_with_too_many_candidates_is_refused_with_its_line():
    cycle = " ".join(f"{letter}ox" for letter in "bcdfghjklmnpqrstvwz") + " "
    with pytest.raises(UserError, match=r"line 3: .* more than .* candidates; use a narrower window"):
        chiasmus.find_in_text("A title\n\n" + cycle * 50, window=100)


def test_the_spacy_component_finds_what_the_command_finds(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("chiasmus")
    nlp.to_disk(tmp_path)
    text = f"It rained.\n\n{KING} We work to\nrest and rest to work."
    doc = spacy.load(tmp_path)(text)
    doc = spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes())
    hits = chiasmus.find_in_text(text, top=None)
    assert {span.text for span in doc.spans["chiasmus"]} == {
        "king’s a fool, and the fool’s a king",
        "work to\nrest and rest to work",
    }
    assert list(doc.spans["chiasmus"].attrs["scores"]) == [hit.score for hit in hits]
    assert [span.text for span in doc.spans["chiasmus_words"]] == [
        word.text for hit in hits for word in hit.words
    ]
    assert len(nlp("").spans["chiasmus"]) == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("He liv'd to love, and lov'd to live.", "liv'd love lov'd live"),
        ("Thou giuest to take, and tak'st to giue.", "giuest take tak'st giue"),
        ("I spent money, and now does money spend me.", "spent money money spend"),
        (
            "The mill is old,\nThe tide takes back the shore, the shore the tide,\nAnd all is cold.",
            "tide shore shore tide",
        ),
        ("Loose the rope there! Thou wilt not, wilt thou? Pull harder.", None),
        (
            "ACT I\n\nANNA. Go. [She sees him, he sees her.]\n\nBORIS. No.\n\nANNA. So.\n\nBORIS. Ay.",
            None,
        ),
    ],
)
def test_what_is_counted_in_verse_and_drama(text, words):
    assert [words_of(hit) for hit in chiasmus.find_in_text(text, top=None)] == [words] * bool(words)


def test_an_elided_word_scores_as_if_spelt_out():
    elided, spelt = (
        chiasmus.find_in_text(f"He {one} to love, and loved to live.")[0] for one in ("liv'd", "lived")
    )
    assert elided.score == pytest.approx(spelt.score, abs=1.5)  # The parser sees the spelling.
