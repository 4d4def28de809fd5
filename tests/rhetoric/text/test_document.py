import re
import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rhetoric.errors import UserError
from rhetoric.hits import Hit, make_hit
from rhetoric.readers import document_from_bytes
from rhetoric.text.document import Document
from rhetoric.text.language import check_english
from rhetoric.text.locations import describe_location
from rhetoric.text.rewriting import Edit, rewrite

KING = "“The king’s a fool, and the fool’s a king.”"


@pytest.mark.parametrize(
    ("saved", "clean"),
    [
        ("We work to\r\nrest and rest\r\nto work.", "We work to rest and rest to work."),
        ("One.\r\rTwo\rlines.", "One.\n\nTwo lines."),
        ("One.\r\r\n\r\r\nTwo\r\r\nlines.", "One.\n\nTwo lines."),
        ("  One.\n \t\n\n   Two.\xa0 Three.\n", "One.\n\nTwo. Three."),
        ("\ufeffWork to rest, rest to work.", "Work to rest, rest to work."),
        (KING, "\"The king's a fool, and the fool's a king.\""),
        ("``Go,'' he said; «go».", '"Go," he said; "go".'),
        *((f"wait{dash}no", "wait -- no") for dash in ("—", " — ", "--", " -- ", "---", " – ", " - ", "—\n")),
        ("1896–98, a well‑known war", "1896-98, a well-known war"),
        *((f"Well{dots} go", "Well ... go") for dots in ("…", "...", " . . .", ". . . .")),
        ("a ﬁne ﬂow, ſo Cæsar said", "a fine flow, so Caesar said"),
        ("a cafe\u0301 with so\xadft sea\u200bts", "a café with soft seats"),
        ("_Work_ to *rest*, **rest\nto** __work__.", "Work to rest, rest to work."),
        ("d**n\n\n* * *\n\nMore", "d**n\n\n* * *\n\nMore"),
        ("the end² of it ; and why ?", "the end of it; and why?"),
        ("his imagi-\r\n   nation and col-\nour", "his imagination and colour"),
        ("a saddle-\ngalled donkey", "a saddle-galled donkey"),
        ("To-day, and again to-\nday", "To-day, and again to-day"),
        ("Kordofan, then Kordo-\nfan", "Kordofan, then Kordofan"),
        ("Anglo-\nEgyptian, 1896-\n98", "Anglo-Egyptian, 1896-98"),
        ("pre-\nand post-war", "pre- and post-war"),
        ("sad\xad\ndle", "saddle"),
    ],
)
def test_typesetting_does_not_change_the_normal_form(saved, clean):
    assert Document.from_text(saved).normal == clean
    assert Document.from_text(clean).normal == clean


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", [KING, "He said—“no”—", "£5—£6…", "café\r\n"])
def test_encodings_are_told_apart(text, encoding):
    assert document_from_bytes(text.encode(encoding), "a.txt").text == text


def test_other_encodings_are_named():
    assert document_from_bytes(KING.encode("mac-roman"), "a.txt", encoding="mac-roman").text == KING
    with pytest.raises(UserError, match=r"a\.txt: .*--encoding"):
        document_from_bytes(KING.encode("utf-16-le"), "a.txt")
    with pytest.raises(UserError, match=r"a\.txt, line 2: not valid utf-8"):
        document_from_bytes(b"one\ncaf\xe9 two", "a.txt", encoding="utf-8")


def test_utf8_that_was_cut_short_is_not_misread():
    with pytest.raises(UserError, match="cut short"):
        document_from_bytes(KING.encode()[:-1], "a.txt")


messy = st.lists(st.sampled_from([*"ab \n\r\t_*-.,—’ﬁ\xad\u0301\xa0…", "word", "\r\n"]), max_size=40).map(
    "".join
)


@given(messy)
def test_every_word_maps_to_text_that_reads_the_same(text):
    document = Document.from_text(text)
    assert not re.search(r"[^\S \n]|  | \n|\n |\n\n\n|(?<!\n)\n(?!\n)|\A\s|\s\Z", document.normal)
    for word in re.finditer("word", document.normal):
        start, end = document.to_text(*word.span())
        assert text[start:end] == "word"
        assert document.to_normal(start, end) == word.span()


@given(
    st.lists(
        st.tuples(st.text("abc", max_size=3), st.text("x", min_size=1, max_size=3), st.text("Y", max_size=4))
    )
)
def test_a_rewrite_maps_each_copied_character_to_itself(parts):
    text, edits = "", []
    for kept, old, new in parts:
        edits.append(Edit(len(text + kept), len(text + kept + old), new))
        text += kept + old
    result, done = rewrite(text, edits)
    assert result == "".join(kept + new for kept, _, new in parts)
    assert done.replay(text, 0)[0] == result
    old_places, new_places = (
        np.array([m.start() for m in re.finditer("[abc]", t)], int) for t in (text, result)
    )
    np.testing.assert_array_equal(done.backward(new_places, new_places + 1), (old_places, old_places + 1))
    np.testing.assert_array_equal(done.forward(old_places, old_places + 1), (new_places, new_places + 1))


@given(st.integers(12, 80), st.sampled_from(["\n", "\r\n", "\r"]), st.integers(0, 5))
def test_wrapping_changes_nothing(width, line_end, indent):
    paragraphs = [
        "It was Anna who said so: the saddle-galled donkey -- poor beast -- would not move. Boris. "
        "That was his name.",
        "We work to rest, and rest to work. Chapter 4 of the book says as much; so does the preface.",
    ]
    wrapped = "\n\n".join(textwrap.indent(textwrap.fill(one, width), " " * indent) for one in paragraphs)
    assert document_from_bytes(wrapped.replace("\n", line_end).encode(), "a.txt").normal == "\n\n".join(
        paragraphs
    )


def test_a_hit_quotes_the_authors_characters_and_points_into_the_file():
    text = "First.\r\n\r\nHis “imagi-\r\nnation”—it ﬂew\r\naway. Last."
    document = Document.from_text(text, "a.txt")
    spans = [re.search(word, document.normal).span() for word in ("imagination", "flew")]
    hit = make_hit(document, "pair", 1, spans, "ab", re.search("His.*away.", document.normal).span())
    assert hit.text == "His “imagination”—it ﬂew away."
    assert hit.quoted_words == ("imagination", "ﬂew")
    assert [text[word.start : word.end] for word in hit.words] == ["imagi-\r\nnation", "ﬂew"]
    assert (hit.before, hit.after, hit.location) == ("First.\n\n", " Last.", {"line": 3})
    assert Hit.from_json(hit.to_json()) == hit


def test_a_passage_is_bounded_in_text_with_no_sentences():
    document = Document.from_text("word " * 200_000 + "bitter memory" + " word" * 1000)
    at = document.normal.index("bitter")
    hit = make_hit(document, "pair", 1, [(at, at + 6), (at + 7, at + 13)], "ab", (0, len(document.normal)))
    assert len(hit.text) < 1000
    assert (hit.quoted_words, hit.words[0].start) == (("bitter", "memory"), 1_000_000)


def test_words_are_counted_without_marks():
    assert Document.from_text("Well—don’t * * * go … “to-day”, 1898.\n\nCafé").word_count == 6


def test_locations_read_as_citations():
    assert (
        describe_location({"line": 40, "speaker": "I", "act": "2", "scene": "i"})
        == "act 2, scene i, I, file line 40"
    )
    assert describe_location({"line": 9, "chapter": "The Flood", "paragraph": 3}) == "The Flood, paragraph 3"
    assert describe_location({"line": 9, "page": 2, "printed_page": 88}) == "p. 88, page 2 of the file"


@pytest.mark.parametrize(
    "sentence",
    [
        "Il faut que la route soit longue pour que le village nous paraisse grand, "
        "dit notre voisin en riant. ",
        "Der alte Mann war in der Stadt, also hat er die Hand des Kindes nicht halten wollen. ",
        "De man was in het huis en had de hond of de kat niet gezien, want het was donker. ",
        "El viento no deja dormir a los hombres del puerto cuando llega la noche larga. ",
        "Nauta puellam in villa videt et agricola in horto rosas portat. ",
        "Старый дом стоял у самой реки, и ветер гудел в его трубе. ",
        "老人坐在河边看着远处的山慢慢地想起了从前的日子。",
    ],
)
def test_other_languages_are_refused_from_200_words(sentence):
    check_english(Document.from_text(sentence * 3))
    with pytest.raises(UserError, match=r"a\.txt: this does not look like English"):
        check_english(Document.from_text(sentence * 25, "a.txt"))
    check_english(
        Document.from_text("They said that the road would be long, and it was. " * 40 + sentence * 10)
    )


def test_english_without_common_words_passes():
    assert check_english(Document.from_text("love hate " * 500)) is None
