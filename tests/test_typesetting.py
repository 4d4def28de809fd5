"""How a text was saved changes neither its figures nor their scores: both real detectors, from real files."""

import pytest

import chiasmus
import ssn_jax
from rhetoric.readers import read_document
from rhetoric.text.normalising import letters_of

WORK = "We work to rest and rest to work."
KING = "\"The king's a fool, and the fool's a king.\""
CURLY = "“The king’s a fool, and the fool’s a king.”"
FIRE = "A fiery imagination -- he said -- swallowed his pride."


@pytest.fixture
def find(tmp_path):
    def find(detector, content, name="a.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        hits, text = detector.find(path, top=3, workers=1), read_document(path).text
        assert all(text[word.start : word.end] == word.text for hit in hits for word in hit.words)
        return [
            (tuple(map(letters_of, hit.quoted_words)), pytest.approx(hit.score, abs=1e-4)) for hit in hits
        ]

    return find


@pytest.mark.parametrize(
    ("detector", "clean", "saved", "name"),
    [
        (chiasmus, WORK, "We work to\r\nrest and rest\r\nto work.", "a.txt"),
        *((chiasmus, KING, CURLY.encode(encoding), "a.txt") for encoding in ("utf-8", "utf-16", "cp1252")),
        (chiasmus, "Work to rest, rest to work.", "\ufeffWork to rest, rest to work.", "a.txt"),
        (chiasmus, f'"{WORK}"', f"‘{WORK}’", "a.txt"),
        (chiasmus, WORK, "We _work_ to rest and *rest* to work.", "a.txt"),
        (chiasmus, WORK, "> We **work** to [rest](work.html) and rest\n> to work.", "a.md"),
        (chiasmus, WORK, "<p>We <em>work</em> to&nbsp;rest<br>and rest to work.", "a.html"),
        (ssn_jax, FIRE, "A ﬁery imagi-\r\nnation—he said—_swallowed_ his\r\npride.", "a.txt"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_saved_text_scores_as_its_clean_form(find, detector, clean, saved, name):
    assert find(detector, saved, name) == find(detector, clean) != []


def test_a_figure_after_a_million_characters_with_no_paragraph_break(find):
    filler = (
        "Long before dawn our small party had crossed two frozen rivers, climbed a steep ridge behind some "
        "ruined farm buildings, eaten cold mutton under dripping pines, then marched wearily onward through "
        "deep snow until darkness fell again. "
    ) * 4400
    assert len(filler) > 1_000_000
    assert find(chiasmus, filler + WORK)[0] == find(chiasmus, WORK)[0]


@pytest.mark.parametrize(
    ("name", "frame", "turn"),
    [
        ("a.xml", "<TEI><text><body>{}</body></text></TEI>", "<sp><speaker>{}</speaker><p>{}</p></sp>"),
        ("a.txt", "{}", "{}: {}\n"),
    ],
)
def test_speakers_taking_turns_are_no_chiasmus(find, name, frame, turn):
    turns = [("ANNA", "Tea?"), ("BORIS", "Please."), ("BORIS", "Look, snow."), ("ANNA", "Shut that door.")]
    assert find(chiasmus, frame.format("".join(turn.format(*one) for one in turns)), name) == []
