"""A guess may add a place, but never costs the author a word; and what was not read is reported."""

import io
import zipfile

import docx
import pytest
from reportlab.pdfgen.canvas import Canvas

from rhetoric.errors import UserError
from rhetoric.readers import document_from_bytes, read_document
from rhetoric.readers.sources import list_sources
from rhetoric.text.document import Document
from rhetoric.text.locations import describe_location
from rhetoric.text.quoting import quotation

FIGURE = "We work to rest and rest to work."
TEI = '<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>{}</body></text></TEI>'


def read(content, name="a.txt"):
    return document_from_bytes(content.encode() if isinstance(content, str) else content, name)


def cited(document, words="We work"):
    return describe_location(document.locate(document.text.rindex(words)), document.title)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"It took ~5 days. {FIGURE} For 2~3 weeks."),
        ("a.md", f"The copy reads <plaintext> here.\n\n{FIGURE}"),
        ("a.md", f"He wrote <name illegible> and <script> there.\n\n{FIGURE}"),
        ("a.txt", f"On books\n\nThe end of Project Gutenberg was often foretold.\n\n{FIGURE}"),
        ("a.md", "[Anna]: Hello\n\n[Boris]: Goodbye"),
        ("a.txt", f"{FIGURE}\n\nThe end of Project Gutenberg's first decade brought ten books."),
        ("a.txt", "Problem: the mill.\n\nSolution: rest.\n\nProblem: the race.\n\nSolution: work."),
        ("a.txt", "BEAUTY: A truth.\n\nLOVE: A war.\n\nWORK: A rest."),
        ("a.txt", "Rain. It had not stopped.\n\nMud. It lay there.\n\nRain. It came in.\n\nMud. It stuck."),
        ("a.txt", "London. It had not stopped.\n\nParis. The sun lay there.\n\n" * 4 + "So."),
        ("a.txt", "PEACE. We want it.\n\nBREAD. We need it.\n\n" * 2 + "So."),
        ("a.txt", "First: the mill.\n\nSecondly: the race.\n\nFirst: the wheel.\n\nSecondly: the stone."),
    ],
)
def test_every_word_stays(name, text):
    document = read(text, name)
    assert document.normal == text and not document.places("speaker")


def test_poems_that_share_a_title_are_not_speakers():
    poems = [
        f"{title}\n\n\nThe day is long,\nThe night is short,\nWe work to rest.\n"
        for title in ("NOON", "DUSK") * 2
    ]
    document = read("\n\n\n".join(poems))
    assert document.normal.count("DUSK") == 2 and cited(document).endswith("DUSK, line 3")


def test_a_stage_direction_keeps_its_names_and_has_no_speaker():
    document = read(
        TEI.format(f"<sp><speaker>Anna</speaker><p>{FIGURE}</p><stage>Boris leaves.</stage></sp>"), "a.xml"
    )
    places = [document.locate(document.text.index(words)).get("speaker") for words in ("We", "Boris leaves")]
    assert places == ["Anna", None]


def test_an_illegible_letter_shows():
    assert read(TEI.format('<p>the ta<gap extent="1 letter"/>k</p>'), "a.xml").normal == "the ta•k"


def test_an_initial_drawn_as_a_picture_joins_its_word():
    assert read(f'<html><p><img alt="W" src="w.png">{FIGURE[1:]}</p></html>', "a.html").normal == FIGURE


@pytest.mark.parametrize(
    ("name", "page"), [("a.html", "<html><p>{}</p></html>"), ("a.xml", TEI.format("<p>{}</p>"))]
)
def test_a_raised_letter_is_a_note_mark_unless_it_ends_an_abbreviation(name, page):
    assert (
        read(page.format("M<sup>r</sup> Lee works<sup>a</sup> to rest<sup>iv</sup>."), name).normal
        == "Mr Lee works to rest."
    )


def test_a_raised_note_number_leaves_its_word():
    page = Canvas(file := io.BytesIO())
    line = page.beginText(72, 700)
    for text, size, rise in [("We work to rest", 12, 0), ("1", 7, 5), (" and rest to work.", 12, 0)]:
        line.setFont("Times-Roman", size)
        line.setRise(rise)
        line.textOut(text)
    page.drawText(line)
    page.save()
    assert read(file.getvalue(), "a.pdf").normal == FIGURE


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.srt",
            "1\n00:00:01,000 --> 00:00:02,000\n<i>We work to rest</i>\n\n"
            "2\n00:00:02,100 --> 00:00:04,000\nand rest to work.\n",
        ),
        ("a.vtt", f"WEBVTT\n\n00:01.000 --> 00:02.000\n{FIGURE}\n"),
        (
            "a.vtt",
            "WEBVTT\n\nNOTE a\n\n00:01.000 --> 00:02.000\nWe work to rest\n\n"
            "NOTE b\n\nc\n00:02.000 --> 00:03.000\nand rest to work.\n",
        ),
    ],
)
def test_subtitles_are_speech_with_times(name, text):
    assert ((document := read(text, name)).normal, cited(document)) == (FIGURE, "0:00:01")


@pytest.mark.parametrize(
    ("text", "advice"),
    [("\\documentclass{book}\nWe work.", "pandoc"), ('{"text": "We work."}', "files cannot be read")],
)
def test_latex_and_json_are_refused_under_any_name(text, advice):
    with pytest.raises(UserError, match=advice):
        read(text)


@pytest.mark.parametrize(
    "content",
    [
        TEI.format('<p>Some.</p><include xmlns="http://www.w3.org/2001/XInclude" href="b.xml"/>'),
        "<html><img src=a></html>",
    ],
)
def test_an_unread_part_is_named_and_the_status_is_1(run_module, tmp_path, content):
    (tmp_path / "a.xml").write_text(content)
    assert (
        "not all read: a.xml: "
        in run_module("rhetoric", "find", "a.xml", "--figures=epizeuxis", ok=False).stderr
    )


def test_an_unpacked_epub_is_one_work(tmp_path):
    files = {
        "META-INF/container.xml": "<container><rootfiles>"
        '<rootfile full-path="a.opf"/></rootfiles></container>',
        "a.opf": '<package><manifest><item id="a" href="a.html" media-type="application/xhtml+xml"/>'
        '</manifest><spine><itemref idref="a"/></spine></package>',
        "a.html": f"<html><p>{FIGURE}</p></html>",
    }
    with zipfile.ZipFile(io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
        archive.extractall(book := tmp_path / "Mill.epub")
    assert list_sources(tmp_path).files == list_sources(book).files == [str(book)]
    assert read_document(book).normal == FIGURE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_our_own_results_are_never_read_as_works(run_module, tmp_path, encoding):
    (tmp_path / "a.txt").write_text("Never, never! We work.")
    for index, options in enumerate(
        ["--format=text", "--format=csv", "--format=html", "--format=jsonl", "--per-work"]
    ):
        done = run_module("rhetoric", "find", "a.txt", "--figures=epizeuxis", options)
        (tmp_path / f"notes{index}.txt").write_text(done.stdout, encoding)
    assert list_sources(tmp_path).files == [str(tmp_path / "a.txt")]


def test_verse_is_cited_by_its_line_in_its_book():
    verse = "The morning broke upon the hill,\nAnd men were gathered at the gate,\nWe work to rest again.\n"
    assert cited(read(f"BOOK I.\n\n{verse}\n\nBOOK II.\n\n{verse}")) == "BOOK II, line 3"


def test_volumes_keep_chapters_apart():
    volume = f'<div type="group"><div type="chapter"><head>CHAPTER I.</head><p>{FIGURE}</p></div></div>'
    assert cited(read(TEI.format(volume * 2), "a.xml")) == "volume 2, CHAPTER I, file line 1"


def test_a_style_derived_from_a_heading_is_a_heading():
    book = docx.Document()
    book.styles.add_style("Chapter Head", 1).base_style = book.styles["Heading 1"]
    for heading, text in [("The Frost", "The mill stood idle."), ("The Thaw", FIGURE)]:
        book.add_paragraph(heading, "Chapter Head")
        book.add_paragraph(text)
    book.save(file := io.BytesIO())
    assert cited(read(file.getvalue(), "a.docx")) == "The Thaw, paragraph 1"


def test_directions_without_brackets_have_no_speaker():
    play = (
        "ACT I\n\nANNA. Go. (Boris rises.) Go on.\n\nBORIS. I go. Exit Boris.\n\nANNA crosses the room.\n\n"
    )
    document = read(play + "ANNA. Stay (if you can).\n\nBORIS. No.")
    found = [document.normal[start:end] for start, end in document.directions.T]
    assert found == ["(Boris rises.)", "Exit Boris.", "ANNA crosses the room."]


@pytest.mark.parametrize(
    ("name", "page"),
    [
        ("a.html", '<p>We work to rest <span class="note">A note.</span> and rest to work.</p>'),
        (
            "a.html",
            '<div>We work<a href="#n">a</a> to rest<aside>So.</aside> and rest<sup>1a</sup> to work.</div>',
        ),
        ("a.html", '<div class="imprint"><p><b class="big">W</b>\nork to rest and rest to work.</p></div>'),
        ("a.xml", TEI.format('<p><hi rend="dropcap">W</hi>\ne work to rest and rest to work.</p>')),
        ("a.md", f"| |\n|--|\n| | {FIGURE} |"),
        ("a.srt", f"1\n00:00:01 --> 00:00:02\n{FIGURE}\n"),
    ],
)
def test_notes_initials_and_times_leave_the_sentence_whole(name, page):
    assert read(page, name).normal.removeprefix("We ").lower().startswith(FIGURE.removeprefix("We "))


def test_a_lettered_note_that_runs_over_a_page_stays_out_of_the_sentence():
    canvas = Canvas(pdf := io.BytesIO())
    pages = [("We work", " to rest", "a The bridge was rebuilt"), ("and rest", "", "after the flood.")]
    for opening, rest, note in pages:
        text = canvas.beginText(50, 700)
        text.textLines("It was a long day at the mill and\nnobody had much to say of it but")
        text.textOut(opening if rest else "")
        for size, rise, piece in [(7, 5, "a"), (12, 0, rest)] * bool(rest):
            text.setFont("Helvetica", size)
            text.setRise(rise)
            text.textOut(piece)
        canvas.drawText(text)
        canvas.setFont("Helvetica", 8)
        canvas.drawString(50, 60, note)
        canvas.showPage()
    canvas.drawString(50, 700, "that we rest to work.")
    canvas.save()
    normal = read(pdf.getvalue(), "a.pdf").normal
    assert "We work to rest" in normal and "of it but that we rest to work." in normal
    assert normal.index("bridge") > normal.index("rest to work") < normal.index("flood")


PROSE = "It was a long day at the mill, and nobody had much to say."


@pytest.mark.parametrize(
    ("parts", "citation"),
    [
        ([PROSE, "\n\n\nOf Mills", PROSE, "\n\n\nOf Rest and Work"], "Of Rest and Work"),
        ([PROSE, "\n\n\nTHE MILL", "\n\n\nSpring", PROSE, "\n\n\nThe Flood"], "THE MILL, The Flood"),
        ([PROSE, "\n\n\nTHE MILL", "\n\n\nSpring", PROSE, "\n\n\nTHE FORGE"], "THE FORGE"),
        (
            ["Book the First", "\n\n\nI. Spring", PROSE, "\n\n\nII. The Flood"],
            "Book the First, II. The Flood",
        ),
        ([PROSE, "\n\n\nII", "Of the Flood"], "II. Of the Flood"),
        ([PROSE, "* * * * *", "ON A MILL.[12]", "ARGUMENT."], "ON A MILL"),
        (
            ["CHAPTER 1.", PROSE, "CHAPTER 2.", f"BOOK I. (Wheels) The\n{PROSE}\n{PROSE}", "CHAPTER 3."],
            "CHAPTER 3",
        ),
    ],
)
def test_titles_are_found_by_the_space_round_them(parts, citation):
    assert cited(read("\n\n".join([*parts, FIGURE]))).rpartition(", file line")[0] == citation


def test_numbers_of_verses_are_neither_counted_nor_quoted():
    document = read("\n\n".join(f"1:{verse} We work," for verse in range(1, 9)))
    assert document.word_count == 16
    assert quotation(document, (0, 26), (4, 25), "") == "We work, We work,"


STANZA = "The wheel went round,\nThe race ran down,\nAnd all was ground,"
LONG_LINES = "The miller sat beside the door and watched the water go by,\nAnd nobody came."


@pytest.mark.parametrize(
    ("name", "text", "citation"),
    [
        ("a.txt", f"{STANZA}\n\n{LONG_LINES}\n\nSo it went.\n\n{STANZA}\nWe work", "line 10"),
        (
            "a.txt",
            f"A motto,\nIn two lines.\n\n{STANZA}\nWe work,\nAnd rest,     5\n{STANZA}\nSo,\nSo.     10",
            "line 4",
        ),
        (
            "a.txt",
            f"{PROSE}\n\n\n\nThe Mill\n\n1\n{STANZA}\n\n2\n{STANZA}\nWe work",
            "The Mill, section 2, line 7",
        ),
        (
            "a.html",
            "<h2>Poems</h2><p>a<br>b<br>c</p><h2>On Mills</h2><p>We work<br>and rest</p>",
            "On Mills, line 1",
        ),
        (
            "a.html",
            "<h2>Odes</h2><p>a</p><h2>Mills</h2><h3>Book I</h3><p>We work</p>",
            "Mills, Book I, file line 1",
        ),
        (
            "a.xml",
            TEI.format(
                "<sp><l>a</l><floatingText><body><div><l>b</l></div></body></floatingText><l>We work</l></sp>"
            ),
            "line 3",
        ),
    ],
)
def test_lines_are_counted_as_an_edition_counts_them(name, text, citation):
    assert cited(read(text, name)) == citation


def test_a_speaker_is_named_though_the_play_is_named_for_her():
    assert describe_location({"speaker": "Anna", "verse": 3}, "Anna") == "Anna, Anna, line 3"


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("‘Go, he’s late.", "‘Go, he’s late.’"),
        ("Late!’ she said.", "‘Late!’ she said."),
        ("The boys’ mill.",) * 2,
    ],
)
def test_single_quotation_marks_are_balanced(text, quoted):
    assert quotation(Document.from_text(text), (0, len(text)), (0, 3), text) == quoted
