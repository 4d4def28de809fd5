import io
import sys
import textwrap
import zipfile
import zlib

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

from rhetoric.errors import UserError
from rhetoric.readers import document_from_bytes, document_from_text, read_document
from rhetoric.system import limits
from rhetoric.text.locations import describe_location

FIGURE = "We work to rest and rest to work."


def read(content, name="a.txt"):
    return document_from_bytes(content.encode() if isinstance(content, str) else content, name)


def where(document, words="We work"):
    at = document.normal.index(words)
    return document.locate(document.to_text(at, at + 1)[0])


def tei(body, doctype=""):
    return (
        f'{doctype}<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt>'
        f"<title>The Mill</title>"
        f"</titleStmt></fileDesc></teiHeader>\n<text><body>{body}</body></text></TEI>"
    )


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def epub(*chapters, extra=()):
    # Named and stored in the reverse of their reading order.
    names = [f"part {len(chapters) - index}.xhtml" for index in range(len(chapters))]
    items = "".join(f'<item id="c{i}" href="{name.replace(" ", "%20")}"/>' for i, name in enumerate(names))
    spine = "".join(f'<itemref idref="c{index}"/>' for index in range(len(names)))
    links = "".join(f'<a href="{name}">Listed {index + 1}</a>' for index, name in enumerate(names))
    pages = {
        f"book/{n}": f"<html><head><title/></head><body>{c}</body></html>"
        for n, c in zip(names, chapters, strict=True)
    }
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book/book.opf"/></container>',
            "book/book.opf": f"<package><metadata><title>The Mill</title></metadata>"
            f'<manifest>{items}<item id="nav" '
            f'href="nav.xhtml" properties="nav"/></manifest><spine>'
            f'<itemref idref="nav"/>{spine}</spine></package>',
            "book/nav.xhtml": f"<html><body><h1>Contents</h1><nav>{links}</nav></body></html>",
            **dict(sorted(pages.items())),
            **dict(extra),
        }
    )


def pdf(pages, head=None, first_number=None, **options):
    data = io.BytesIO()
    canvas = Canvas(data, **options)
    for index, lines in enumerate(pages):
        if head:
            canvas.drawString(72, 800, head)
        for row, line in enumerate(lines):
            canvas.drawString(72, 750 - 14 * row, line)
        if first_number:
            canvas.drawString(300, 40, str(first_number + index))
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def test_gutenbergs_words_are_left_out_and_the_authors_kept():
    book = (
        "The Project Gutenberg eBook of The Mill\r\n\r\nTitle: The Mill\r\n\r\n"
        "*** START OF THE PROJECT GUTENBERG EBOOK THE\r\nMILL ***\r\n\r\nProduced by volunteers\r\n\r\n"
        "We work[1] to rest [Pg 12]and rest\r\n[Illustration: A mill]\r\nto work.\r\n\r\n"
        "[Footnote 1: So he said.]\r\n\r\n"
        "End of Project Gutenberg's The Mill\r\n\r\n"
        "*** END OF THE PROJECT GUTENBERG EBOOK THE MILL ***\r\n\r\nLicence.\r\n\r\n"
    )
    document = read(book)
    assert document.text == book
    assert document.normal == f"{FIGURE}\n\nSo he said."
    assert (document.title, where(document), where(document, "and")["page"]) == ("The Mill", {"line": 10}, 12)
    assert read(book * 2).normal == "\n\n".join([document.normal] * 2)
    assert read(book[book.index("We work") :]).normal == document.normal


@pytest.mark.parametrize(
    "text",
    [
        "Produced by long rains, the flood came.\n\nProject Gutenberg has the book.",
        "Yes. I think so.\n\nNo. I do not.\n\nYes. You do.\n\nNo. Never.",
        "Love: a fever.\n\nMarriage: its cure.\n\nDebt: a friend.",
        "WORK TO REST.\n\nREST TO WORK.\n\nWORK TO REST.\n\nREST TO WORK.",
        "ART. One thing.\n\nART. Another.\n\nART. A third.\n\nSIGNED. Both.",
        "He waited.\n\n12\n\nShe came.\n\n13\n\nThey left.\n\n14\n\nIt ended.",
        "LIVE AND LEARN: learn and live.\n\nEAT WELL: well eat.",
        "Beauty: truth in bloom.\n\nTruth: beauty in root.\n\nBeauty: a lie.\n\nTruth: a bore.",
        "LOVE OF POWER\n\nThe power of love.\n\nPOWER OF LOVE\n\nMore.\n\n" * 2 + "End.",
        "Dear Anna:\n\nCome.\n\nYours,\n\nBORIS.\n\nDear Boris:\n\nNo.\n\nYours,\n\nANNA.\n\n" * 2 + "End.",
        "LETTER I\n\nCome.\n\nBORIS.\n\nLETTER II\n\nNo.\n\nANNA.\n\n" * 2 + "LETTER V",
        "They shouted\n\nALL FOR ONE, ONE FOR ALL!\n\nand went on.\n\n" * 2 + "End.",
        "Keep a < b and c > d; <b>bold</b> is a tag.",
    ],
)
def test_prose_that_resembles_a_convention_is_kept(text):
    assert read(text).normal == text


@pytest.mark.parametrize(
    "label",
    [
        "{}: ",
        "{}. ",
        "{}\n",
        "{}.\n",
        "{}\n\n",
        "  {}.  ",
        "_{}._ ",
        "**{}:** ",
        "{} (aside): ",
        "[00:12] {}: ",
        "{}  0:12\n",
        "{}:",
        "{} — ",
        "{}.--",
    ],
)
@pytest.mark.parametrize("names", [("ANNA", "BORIS"), ("MRS. ANNA", "FIRST MAN"), ("Mr. McCOY", "The CHAIR")])
def test_speaker_labels_are_locations_and_not_text(label, names):
    anna, boris = names
    lines = ["Is it late?", "The post has come.", FIGURE, "Shut the door."]
    turns = [label.format(name) + line for name, line in zip((anna, boris, boris, anna), lines, strict=True)]
    document = read("ACT II\n\nSCENE 3. A kitchen.\n\n" + "\n\n".join(turns))
    assert document.normal.split("\n\n")[2:] == lines
    assert where(document) | {"line": 0} == {"line": 0, "act": "II", "scene": "3", "speaker": boris}


def speeches(text):
    document = read(text)
    return [(where(document, speech).get("speaker"), speech) for speech in document.normal.split("\n\n")]


@pytest.mark.parametrize(
    "speech",
    [
        "I.",
        "NEVER.",
        "O.\nBoris.",
        "STOP THIEF.\nHe runs.",
        "LAW OF LOVE\nLOVE OF LAW\nSo it reads.",
        "Read it.\nLAW AND ORDER: order and law.",
        "My rule.\nWork: that is rest. Rest: that is work.",
        "Love.\nDeath.\nCome.\nLove.\nDeath.\nGo.",
    ],
)
@pytest.mark.parametrize("label", ["{}.\n", "{}:\n", "{}\n"])
def test_a_speech_that_looks_like_a_label_is_kept(speech, label):
    turns = [("ANNA", "Late?"), ("BORIS", "Yes, very."), ("ANNA", speech), ("BORIS", "Shut it.")]
    play = "\n\n".join(label.format(name) + words for name, words in turns)
    assert speeches(play) == [(name, words.replace("\n", " ")) for name, words in turns]


def test_indented_short_labels_need_no_stop_before_them_and_may_speak_once():
    play = (
        "  Ann. We work to rest, and\n  Bor. Rest to work,\n    Anna. Or so\n    they say\n"
        "  Ann. Hush,\n    Anna. Hush!\n  Ghost. Mark me.\n  1. Clown. Dig.\n  Bor. Go."
    )
    assert speeches(play) == [
        ("Ann", "We work to rest, and"),
        ("Bor", "Rest to work, Anna. Or so they say"),
        ("Ann", "Hush, Anna. Hush!"),
        ("Ghost", "Mark me."),
        ("1. Clown", "Dig."),
        ("Bor", "Go."),
    ]


def test_a_speaker_who_is_also_spoken_of_keeps_his_label():
    play = "OLD MAN. Pity an old man.\n\nANNA. Sit, old man.\n\n" * 3
    assert read(play).normal == "\n\n".join(["Pity an old man.", "Sit, old man."] * 3)


def test_directions_beside_a_label_are_kept():
    play = (
        "ANNA [rising] Late?\n\nBORIS (with a sour smile). Yes.\n\nBORIS. Go.\n\n"
        "ANNA and BORIS. So.\n\nANNA. No."
    )
    assert speeches(play) == [
        (None, "[rising] Late?"),  # Cited from its first word, and nobody speaks a direction.
        (None, "(with a sour smile)"),
        ("BORIS", "Yes."),
        ("BORIS", "Go."),
        ("ANNA and BORIS", "So."),
        ("ANNA", "No."),
    ]


@pytest.mark.parametrize(
    ("heading", "cited"),
    [
        ("ACT II\nSCENE 3. A room in the mill.", "act II, scene 3, file line 4"),
        ("ACT THE THIRD", "ACT THE THIRD, file line 3"),
        ("SECOND ACT", "SECOND ACT, file line 3"),
    ],
)
def test_acts_are_cited_however_they_are_headed(heading, cited):
    assert describe_location(where(read(f"{heading}\n\n{FIGURE}"))) == cited


def test_a_refrain_or_a_year_that_ends_a_page_is_kept():
    poem = "\f".join(
        f"The {word} came\nand the {word} went\nwith no {word} left\nand all for one\n"
        for word in ("sea", "sun", "cat")
    )
    assert read(poem).normal.count("all for one") == 3
    assert "in 1914." in read("It began\nlate in\n1914.\n\fIt ended.").normal


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(
            ("a.html", f"<p>One<{tag}>two<p>{FIGURE}")
            for tag in ("title", "nav", "del", "iframe src=x", "a class=fnanchor")
        ),
        ("a.html", f"<header>{FIGURE}</header><p>One"),
        ("a.html", f"<div><p>One</p><footer>{FIGURE}</footer></div>"),
        ("a.md", f"Of the <script> tag.\n\n{FIGURE}"),
        ("a.md", f"One.\n\n[^uncited]: {FIGURE}"),
        ("a.md", f"One.[^1]\n\n[^1]: A note.\n\nTwo.[^1]\n\n[^1]: {FIGURE}"),
        ("a.md", f"---\nMotto: none.\n\n{FIGURE}\n\n---\n\nEnd."),
    ],
)
def test_loose_markup_hides_no_text(name, text):
    assert FIGURE in read(text, name).normal.split("\n\n")


def test_a_sites_header_and_footer_are_left_out():
    page = f'<header><a href="/">Home</a></header><p>{FIGURE}</p><footer>© A. Miller</footer>'
    assert read(page, "a.html").normal == FIGURE


def test_tei_stage_directions_keep_their_places():
    document = read(
        tei(
            f"<stage>Enter Anna.</stage><sp><speaker>ANNA, <stage>aside</stage></speaker><p>{FIGURE}</p></sp>"
        ),
        "a.xml",
    )
    assert document.normal == f"Enter Anna.\n\n{FIGURE}\n\naside"
    assert (where(document, "Enter").get("speaker"), where(document)["speaker"]) == (None, "ANNA")


@pytest.mark.parametrize("mark", [":", "."])
def test_transcripts_with_one_turn_a_line(mark):
    document = read(f"Anna{mark} Is it late?\nBoris{mark} It is.\nBoris{mark} {FIGURE}\nAnna{mark} Go.")
    assert document.normal == f"Is it late?\n\nIt is.\n\n{FIGURE}\n\nGo."
    assert where(document) == {"line": 3, "speaker": "Boris"}


@pytest.mark.parametrize(
    "text",
    [
        "<We work,> he said, <and it's done.> She said <no> and <yes>.",
        "<The boys' hats are wet,> she said. <At the 'ouse.> The girls' were not.",
        "'Tis the boys' turn; give 'em time, as in '98.",
        "<It runs on.\n\n<And ends -- > he said. <(So.)>",
        'He said, "She cried <Stop!> and left."',
    ],
)
def test_single_quotation_marks_read_as_double_and_apostrophes_stay(text):
    assert read(text.replace("<", "‘").replace(">", "’")).normal == text.replace("<", '"').replace(">", '"')


def test_speeches_that_break_off():
    document = read(f"ANNA.\nIf only\nBORIS.\nNo, but--\nANNA. {FIGURE}\nBORIS.\nTrue.")
    assert document.normal == f"If only\n\nNo, but --\n\n{FIGURE}\n\nTrue."


def test_a_table_of_contents_opens_no_chapter():
    document = read(
        f"Chapter 1. Race\n\nChapter 2. Wheel\n\nChapter 3. Flood\n\n{FIGURE}\n\nChapter 1. Race\n\nGo."
    )
    assert (where(document), where(document, "Go")["chapter"]) == ({"line": 7}, "Chapter 1. Race")


def test_chapters_and_stories_in_plain_text():
    document = read(
        "TALES\n\nby A. Miller\n\n\n\nTHE MILL\n\nBOOK I\n\nCHAPTER I\nThe Race\n\nWater ran.\n\n"
        f"CHAPTER II.\n\nTHE WHEEL\n\nChapter 3 of his book was dull.\n\n{FIGURE}\n\n\n\n"
        f"THE FORGE\n\nIron rang."
    )
    assert document.title == "TALES"
    assert where(document, "Water")["chapter"] == "CHAPTER I The Race"
    assert where(document) == {
        "line": 22,
        "work": "THE MILL",
        "part": "BOOK I",
        "chapter": "CHAPTER II. THE WHEEL",
    }
    assert where(document, "Iron") == {"line": 28, "chapter": "THE FORGE"}


@pytest.mark.parametrize(
    "text",
    [
        "We work to\n\nrest and rest\n\nto work.",
        "We work to rest        5\nand rest to work.      10\n",
        "We work to\n\n12  THE MILL\n\nrest and rest\n\n14  THE MILL\n\nto work.",
        "THE MILL\n\nWe work to\n\n1\n\fTHE MILL\n\nrest and re-\n\n2\n\fTHE MILL\n\nst to work.\n\n3\n\f",
    ],
)
def test_page_furniture_in_plain_text(text):
    assert read(text).normal == FIGURE


def test_markdown():
    document = read(
        "---\ntitle: The Mill\nauthor: A. Miller\n---\n\n# One\n\nFirst.\n\n"
        "```python\nprint(1)\n```\n\n# Two\n\n"
        "> Then:\n> We *work*[^n] to [rest](http://example.org/rest_work) "
        "<!-- hm -->and ![a mill](m.png)rest\n"
        "> to **work**.\n\n```\nA verse.\n```\n\n[^n]: A note.\n",
        "a.md",
    )
    assert document.normal == f"One\n\nFirst.\n\nTwo\n\nThen: {FIGURE}\n\nA verse.\n\nA note."
    assert (document.title, where(document)) == ("The Mill", {"line": 17, "chapter": "Two"})
    assert where(document, "A verse")["line"] == 21


@pytest.mark.parametrize("name", ["a.html", "a.txt", "-"])
def test_html(name):
    document = read(
        "<!DOCTYPE html><title>The Mill</title><style>p {}</style><nav>Home</nav>\n<h1>The Mill</h1>"
        "<h2>The Race</h2><p>One<td>cell<td>more\n<!-- a\ncomment --><script>\nlet a</script>\n"
        '<h2>The Wheel</h2><p><span class="pagenum">[Pg 7]</span>Then\n\n'
        '<span class="cap">W</span>e&nbsp;work'
        '<sup><a href="#n1">1</a></sup> to <span class="sidenote">A gloss.</span>rest<br>\nand <i>rest</i> '
        "<span hidden>not</span>to work.<br>\n<br>Next &amp; last.</body></html>After.",
        name,
    )
    assert document.normal.split("\n\n") == [
        *("The Mill", "The Race", "One", "cell", "more", "The Wheel"),
        *(f"Then {FIGURE}", "A gloss.", "Next & last.After."),
    ]
    assert (document.title, where(document)) == ("The Mill", {"line": 8, "chapter": "The Wheel", "page": 7})


def test_markup_is_read_in_the_encoding_that_it_declares():
    page = '<html><meta charset="{}"><p>“Café” ‰'
    for declared, actual in [("macintosh", "mac-roman"), ("iso-8859-1", "cp1252"), ("iso-8859-1", "utf-8")]:
        assert read(page.format(declared).encode(actual), "a.html").text == "“Café” ‰"


def test_lines_are_right_far_down_a_long_file():
    for name, text in [("a.html", "{}"), ("a.xml", tei("{}").replace("\n", ""))]:
        assert where(read(text.format("<p>Line.</p>\n" * 70_000 + f"<p>{FIGURE}</p>"), name)) == {
            "line": 70_001
        }


def test_tei_drama():
    document = read(
        tei(
            '<div type="act" n="2"><div type="scene" n="1"><castList><castItem>ANNA</castItem></castList>\n'
            "<sp><speaker>ANNA</speaker><l>Is it late?</l></sp>\n<sp><speaker>BORIS.</speaker>"
            "<p>No.</p></sp>\n"
            '<sp who="#boris"><speaker>BORIS</speaker><l n="10">Well,</l><pb n="33"/><fw>THE MILL</fw>\n'
            "<l>We work to rest <stage>Sits.</stage></l><l>and rest to work.</l></sp>\n"
            '<sp who="#anna"><p>Go.</p></sp></div></div><p>Curtain.</p>'
        ),
        "a.xml",
    )
    assert document.normal == f"Is it late?\n\nNo.\n\nWell, {FIGURE}\n\nSits.\n\nGo.\n\nCurtain."
    assert where(document) == {
        "line": 6,
        "act": "2",
        "scene": "1",
        "speaker": "BORIS",
        "page": 33,
        "verse": 11,
    }
    assert where(document, "Go")["speaker"] == "anna"
    assert where(document, "Curtain") == {"line": 7, "page": 33}
    assert document.title == "The Mill"


@pytest.mark.parametrize(
    "paragraph",
    [
        "We w<choice>\n<sic>i</sic>\n<corr>o</corr>\n</choice>rk to rest and rest to work.",
        "We <del>toil</del><add>work</add> to <app><rdg>sleep</rdg><lem>rest</lem></app> and rest to work.",
        'We wo-\n  <lb break="no"/>rk to<lb/>rest and re<g ref="char:EOLhyphen"/>st to work.',
        'We wo-<pb n="2" break="no"/><fw>MILL</fw><lb break="no"/>rk to rest and rest to work.',
        'We work<note type="editorial">A pun.</note> to&nbsp;rest <!-- check -->and <hi>rest</hi> to work.',
        "".join(f"<w>{word}</w>" for word in FIGURE[:-1].split()) + "<pc>.</pc>",
    ],
)
def test_tei_gives_the_reading_text(paragraph):
    document = read(tei(f'<div type="chapter" n="4"><p>{paragraph}</p></div>'), "a.xml")
    assert (document.normal, where(document)["chapter"]) == (FIGURE, "4")


def test_other_xml_keeps_its_text():
    play = (
        f"<PLAY><SPEECH><SPEAKER>ANNA</SPEAKER><LINE>{FIGURE}</LINE></SPEECH>"
        f"<EN>Some <B>bo</B>ld.</EN></PLAY>"
    )
    assert read(play, "a.xml").normal == f"{FIGURE}\n\nSome bold."
    speech = "<en>We <a> <b>work</b> </a> <a>to</a> rest and rest to work.</en>"
    debate = read(f'<doc><Speaker name="Chair">{speech}</Speaker><desc>Calm.</desc></doc>', "a.xml")
    assert (debate.normal, where(debate)["speaker"]) == (f"{FIGURE}\n\nCalm.", "Chair")


def test_entities_are_neither_expanded_nor_fetched(tmp_path):
    secret = tmp_path / "other.txt"
    secret.write_text("private")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    doctype = f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{laughs}<!ENTITY file SYSTEM "{secret.as_uri()}">]>'
    document = read(tei(f'<p n="&e12;">&e12; &file; {FIGURE}</p>', doctype), "a.xml")
    assert (document.text, document.normal) == (f"&e12; &file; {FIGURE}", FIGURE)


def test_epub():
    document = read(
        epub(
            '<h2>The Race</h2><p>First.<a epub:type="noteref" href="n.xhtml#a">a</a></p>',
            f'<p>Second.</p><span epub:type="pagebreak" title="9"/><p>{FIGURE}</p>',
        ),
        "a.epub",
    )
    assert document.normal == f"The Race\n\nFirst.\n\nSecond.\n\n{FIGURE}"
    assert document.title == "The Mill"
    assert where(document) == {"line": 7, "chapter": "Listed 2", "page": 9, "paragraph": 2}


def test_wrapped_text_pasted_into_word():
    word = docx.Document()
    for line in ("We work to", "rest and rest", "to work.", "So it goes."):
        word.add_paragraph(line)
    word.save(data := io.BytesIO())
    assert read(data.getvalue(), "a.docx").normal == f"{FIGURE}\n\nSo it goes."


def test_docx():
    word = docx.Document()
    word.sections[0].header.paragraphs[0].text = "A running head"
    word.add_heading("The Mill", 0)
    word.add_heading("The Wheel", 1)
    word.add_table(1, 1).cell(0, 0).text = "A cell."
    paragraph = word.add_paragraph("We wo")
    paragraph.add_run("rk").italic = True
    paragraph.add_run(" hidden").font.hidden = True
    paragraph.add_run("\tto\nrest CHANGES to work.")
    word.save(data := io.BytesIO())
    with zipfile.ZipFile(data) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    files["word/document.xml"] = files["word/document.xml"].replace(
        b"CHANGES",
        b'</w:t><w:footnoteReference w:id="2"/></w:r><w:del><w:r><w:delText>or sleep</w:delText>'
        b"</w:r></w:del>"
        b"<w:ins><w:r><w:t>and rest</w:t></w:r></w:ins><w:r><w:instrText>PAGE</w:instrText><w:t>",
    )
    files["word/footnotes.xml"] = '<notes><footnote id="2"><p><r><t>A note.</t></r></p></footnote></notes>'
    document = read(zipped(files), "a.docx")
    assert document.normal == f"The Mill\n\nThe Wheel\n\nA cell.\n\n{FIGURE}\n\nA note."
    assert (document.title, where(document)) == (
        "The Mill",
        {"line": 7, "chapter": "The Wheel", "paragraph": 2},
    )


@pytest.mark.parametrize("head", ["THE MILL", "Fools for kings, kings for fools."])
def test_pdf_sentences_run_on_under_running_heads(head):
    pages = [
        ["CHAPTER 1", "", "The water ran all day and", "all night."],
        ["It was his imagi-", "nation that said so. We work to", "rest and re-"],
        ["st to work. So it goes", "at the mill."],
    ]
    document = read(pdf(pages, head, first_number=41), "a.pdf")
    assert document.normal.split("\n\n") == [
        "CHAPTER 1",
        "The water ran all day and all night.",
        f"It was his imagination that said so. {FIGURE} So it goes at the mill.",
    ]
    assert where(document) == {"line": 3, "chapter": "CHAPTER 1", "printed_page": 42, "page": 2}


def test_pdf_keeps_refrains_and_headings_at_page_edges():
    pages = [
        [f"CHAPTER {n}", "", f"The {word} came in.", "It left.", FIGURE]
        for n, word in enumerate(("sea", "sun", "cat"), 1)
    ]
    document = read(pdf(pages), "a.pdf")
    assert (document.normal.count(FIGURE), document.normal.count("CHAPTER")) == (3, 3)
    assert where(document, "cat") == {"line": 2, "chapter": "CHAPTER 3", "page": 3}


LOCK = {"META-INF/encryption.xml": '<e><CipherReference URI="book/part%201.xhtml"/></e>'}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", bytes(range(256)) * 9, "binary"),
        ("a.pdf", pdf([[]]), "OCR"),
        ("a.pdf", pdf([[FIGURE]], encrypt="word"), "password"),
        ("a.pdf", pdf([[FIGURE]])[:400], "not a sound PDF"),
        ("a.epub", epub("<p>Text.</p>")[:300], "damaged"),
        ("a.epub", epub("<p>Text.</p>", extra=LOCK), "copy protection"),
        ("a.docx", b"plain text", "not a sound DOCX"),
        ("a.doc", b"{\\rtf1 text}", "save it as DOCX"),
        ("a.xml", tei("<p>\nText.</l>"), "line 3: not well-formed"),
        ("a.xml", tei("<hi>" * 3000 + "</hi>" * 3000), "nest deeper"),
        ("a.html", "<div>" * 3000 + FIGURE, "nest deeper"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_bad_files_get_one_line(name, content, message):
    with pytest.raises(UserError, match=rf"^{name}.*{message}") as caught:
        read(content, name)
    assert "\n" not in str(caught.value)


def test_deep_nesting_below_the_limit_is_read():
    assert read("<font>" * 2000 + FIGURE, "a.html").normal == FIGURE


def test_sizes_past_the_limits_are_refused_unread(tmp_path, monkeypatch):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(limits.MAX_TEXT_BYTES + 1)
    with pytest.raises(UserError, match="limit of 200 MB"):
        read_document(tmp_path / "huge.txt")
    monkeypatch.setattr(limits, "MAX_PAGES", 2)
    with pytest.raises(UserError, match="limit of 2 pages"):
        read(pdf([[FIGURE]] * 3), "a.pdf")
    monkeypatch.setattr(limits, "MAX_TEXT_BYTES", 100_000)
    with pytest.raises(UserError, match="unpacks to more"):
        read(epub(" " * 60_000, " " * 60_000), "a.epub")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_a_pdf_that_unpacks_past_the_limit_ends_only_its_own_process(monkeypatch):
    monkeypatch.setattr(limits, "MAX_PDF_MEMORY_BYTES", 60_000_000)
    assert read(pdf([[FIGURE]]), "a.pdf").normal == FIGURE
    page = zlib.compress(b" " * 80_000_000, 1)
    with pytest.raises(UserError, match="limit of 60 MB"):
        read(
            b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Kids[3 0 R]/Count 1>>endobj\n"
            b"3 0 obj<</Type/Page/Contents 4 0 R>>endobj\n4 0 obj<</Filter/FlateDecode/Length %d>>stream\n"
            b"%b\nendstream endobj\ntrailer<</Root 1 0 R>>" % (len(page), page),
            "a.pdf",
        )


SAMPLES = {
    "a.epub": epub(f"<h1>One</h1><p>{FIGURE}</p>"),
    "a.xml": tei(f'<div type="act"><sp><speaker>A</speaker><l n="1">{FIGURE}</l></sp></div>').encode(),
    "a.html": f"<h1>One</h1><p class='pagenum'>1<br>{FIGURE}<sup>2</sup>".encode(),
}


@pytest.mark.parametrize("name", SAMPLES)
@given(place=st.floats(0, 1), length=st.integers(0, 9), patch=st.binary(max_size=3))
def test_damage_gives_a_document_or_a_message(name, place, length, patch):
    data = SAMPLES[name]
    at = int(place * len(data))
    try:
        assert read(data[:at] + patch + data[at + length :], name).source == name
    except UserError as error:
        assert str(error).startswith(name)


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("We ask for bread, said the man from\nLeeds to the council.", 0),
        ("For love of thee I went\nAnd for thy love I stay", 2),
        ("the tide goes out\nthe boats lie down\nthe gulls walk in", 3),
        (
            "THE FIRST CLERK. I know very well where he lives. He lives in\nLeeds.\n\n"
            "THE SECOND CLERK. Then I shall write to him tonight, dear Mr.\nHolt.\n\n" * 3,
            0,
        ),
        (textwrap.fill("THE COUNCIL MET AT NOON AND SAT UNTIL THE LAMPS WERE LIT, " * 6, 70), 0),
    ],
)
def test_wrapped_prose_is_not_verse(text, lines):
    assert len(document_from_text(text).line_breaks) == lines
