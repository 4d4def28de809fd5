"""The review page in a real browser."""

import re
from dataclasses import dataclass, replace

import pytest
from playwright.sync_api import expect

from rhetoric.corpus import find_in_files
from rhetoric.figures import Figure
from rhetoric.hits import Reason, make_hit
from rhetoric.render.html import table_page
from rhetoric.render.page import review_page
from rhetoric.review.labels import read_labels
from tests.browsing import press_save

HOSTILE = '=1+1 <img src=x onerror="document.title=1"></script><!-- {{ 7 }}, '
LINES = {
    "mill.txt": [
        f"{HOSTILE}KINGS love FOOLS, FOOLS love KINGS.",
        "We WORK to REST and REST to WORK at the café.",
    ],
    "forge.txt": ["We EAT to LIVE and LIVE to EAT.", "A BITTER MEMORY."],
}
PLAY = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body><div type="act" n="1"><div type="scene" n="2">
<stage>Enter Anna 𝄞 and Boris.</stage>
<sp><speaker>Anna</speaker><l n="4">We SOW the CORN<note>A gloss.</note> all day,</l>
<l n="5">and CORN we SOW all night.</l></sp>
<sp><speaker>Boris</speaker>
<p>The tide takes the shore, and the shore the tide. We MEND to WEAR, and WEAR to MEND.</p></sp>
</div></div></body></text></TEI>"""


@dataclass(frozen=True)
class Capitals:
    """Each paragraph's words in capitals are a figure, which scores the length of the first."""

    figure = Figure("chiasmus", ("A", "B", "B'", "A'"), 4, relations={"adjective": "describes"})
    threshold = 4.0
    key = "capitals"

    def find(self, document, *, top, workers):
        hits = []
        for paragraph in re.finditer(".+", document.normal):
            spans = [
                word.span() for word in re.compile("[A-Z]{3,}").finditer(document.normal, *paragraph.span())
            ]
            if not spans:
                continue
            score = spans[0][1] - spans[0][0] if len(spans) == 4 else 1
            reasons = [
                Reason("a", "the words are long", 1, score + 1),
                Reason("b", "they <b>shout</b>", 1, -1),
            ]
            roles, relation = (self.figure.roles, None) if len(spans) == 4 else ("AB", "adjective")
            hits.append(
                make_hit(document, "chiasmus", score, spans, roles, paragraph.span(), reasons, relation)
            )
        return hits


@pytest.fixture
def show(context, tmp_path, monkeypatch):
    """Search the works and open their page. No page may raise an error or ask for any other file."""
    monkeypatch.setenv("RHETORIC_CACHE", str(tmp_path / "cache"))
    for name, lines in LINES.items():
        (tmp_path / name).write_text("\n\n".join(lines), encoding="utf-8")
    (tmp_path / "play.xml").write_text(PLAY, encoding="utf-8")
    faults = []

    def show(name="page.html", works=LINES, **options):
        path = tmp_path / name
        path.write_text(
            review_page(find_in_files([tmp_path / work for work in works], Capitals(), **options)), "utf-8"
        )
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on(
            "request", lambda request: request.url.startswith(path.as_uri()) or faults.append(request.url)
        )
        page.goto(path.as_uri())
        return page

    show.context = context
    yield show
    assert faults == []


def labels_on(page):
    return page.evaluate("hits.map(hit => cardOf(hit).dataset.label)")


def ranks_on(page):
    return page.locator("article:visible .rank b").all_inner_texts()


def save(page, path):
    save.name = press_save(page, path)
    return read_labels(path, [Capitals.figure], notes=True)


def test_hits_are_drawn_explained_and_stay_text(show):
    page = show()
    first = page.locator("#hit-1")
    assert page.title() == "Chiasmus in 2 works"
    assert first.locator(".passage").inner_text() == LINES["mill.txt"][0]
    assert first.locator(".crossing span").all_inner_texts() == ["KINGS", "FOOLS", "FOOLS", "KINGS"]
    assert first.locator("summary").inner_text() == "For: the words are long. Against: they <b>shout</b>."
    assert page.locator("#hit-2 cite").inner_text() == "mill.txt, file line 3"
    assert page.locator("#hit-4 .link").get_attribute("aria-label") == "BITTER describes MEMORY"


def test_a_bar_leads_to_its_passages_and_back_returns(show):
    page = show()
    page.fill("#search", "live")
    first, second = page.locator(".strip button").all()  # The other two are below the threshold.
    assert first.bounding_box()["x"] < second.bounding_box()["x"]
    second.click()
    assert ranks_on(page) == ["2"] and page.locator("article.current").get_attribute("id") == "hit-2"
    page.go_back()
    expect(page.locator("article:visible .rank b")).to_have_text(["3"])
    assert page.input_value("#search") == "live"
    assert [bar.is_enabled() for bar in show(top=1).locator(".strip button").all()] == [True, False]


def test_keyboard_labels_survive_a_reload_and_are_saved(show, tmp_path):
    page = show()
    page.keyboard.type("tdzbjkn")
    page.keyboard.type("=fine, but dull\n")
    page.keyboard.press("Control+f")
    page.keyboard.type("fu")
    page.reload()
    assert labels_on(page) == ["true", "borderline", "false", ""]
    assert page.locator(".confirmed").all_inner_texts() == ["1", "0"]
    saved = save(page, tmp_path / "labels.csv")
    assert [(label.label, label.text, label.note) for label in saved] == [
        ("true", LINES["mill.txt"][0], ""),
        ("borderline", LINES["mill.txt"][1], ""),
        ("false", LINES["forge.txt"][0], "=fine, but dull"),
    ]
    assert "\"'=1+1" in (tmp_path / "labels.csv").read_text("utf-8")


def test_labels_carry_over_to_other_pages_tabs_and_not_other_readers(show):
    short, long = show("short.html", top=1), show("long.html")
    short.keyboard.press("t")
    expect(long.locator("#hit-1")).to_have_attribute("data-label", "true")
    long.select_option("#reader", "2")
    long.keyboard.type("ff")
    assert labels_on(long) == ["false", "false", "", ""]
    long.select_option("#reader", "1")
    assert labels_on(long) == ["true", "", "", ""]


def test_a_labels_file_is_shown_and_none_of_it_is_lost_on_saving(show, tmp_path):
    page = show()
    page.keyboard.type("tbt")
    save(page, path := tmp_path / "labels.csv")
    path.write_bytes(
        path.read_bytes().replace(b"borderline", b"duplicate")
    )  # Edited later, in a spreadsheet.
    page = show(top=2, labels=read_labels(path, [Capitals.figure]))
    assert labels_on(page) == ["true", "duplicate"]
    page.locator("#hit-1 [value=false]").click()
    page.reload()
    assert page.locator(".confirmed").all_inner_texts() == ["0", "1"]
    assert [label.label for label in save(page, tmp_path / "again.csv")] == ["false", "duplicate", "true"]


def test_another_readers_file_stays_his_and_disputes_show(show, tmp_path):
    page = show()
    page.on("dialog", lambda dialog: dialog.accept("Ben"))
    page.click("#rename")
    page.keyboard.type("ft")
    his = save(page, tmp_path / "ben.csv")
    assert {label.reader for label in his} == {"Ben"} and save.name == "chiasmus-labels-ben.csv"
    page.evaluate("localStorage.clear()")  # From here on it is her browser.
    page.close()
    show().keyboard.type("tt")
    page = show("both.html", labels=his)
    assert labels_on(page) == ["true", "true", "", ""]
    assert page.locator(".others:visible").all_inner_texts() == ["Disputed. Ben: false", "Ben: true"]
    assert page.locator(".confirmed").all_inner_texts() == ["1", "0"]
    hers = save(page, tmp_path / "hers.csv")
    assert [label.label for label in hers] == ["true", "true"] and hers[0].reader.startswith("Reader 1 (")
    page.select_option("#by-label", "disputed")
    assert ranks_on(page) == ["1"]
    with page.expect_navigation():  # From within, so that it cannot overtake the page's own history entry.
        page.evaluate("location.reload()")
    assert ranks_on(page) == ["1"]


def test_an_older_file_never_hides_a_correction_and_notes_alone_are_kept(show, tmp_path):
    page = show()
    page.keyboard.type("tjnask\n")
    old = save(page, tmp_path / "old.csv")
    page.locator("#hit-1 [value=false]").click()
    (tmp_path / "old.csv").touch()
    assert labels_on(show("again.html", labels=old))[0] == "false"
    page.evaluate(
        "Object.keys(localStorage).forEach(key => key.includes(':names:') || localStorage.removeItem(key))"
    )
    assert show("third.html", labels=old).locator("#hit-3 .note").input_value() == "ask"


def test_a_save_that_lacks_labels_has_another_name(show, tmp_path):
    (page := show()).keyboard.type("ttt")
    save(page, tmp_path / "all.csv")
    whole = save.name
    assert len(save(show("short.html", top=1), tmp_path / "part.csv")) == 1
    assert save.name == whole.replace(".csv", "-only-1-in-2-works.csv")


def test_a_tab_keeps_its_reader(show):
    first, second = show("first.html"), show("second.html")
    second.select_option("#reader", "2")
    first.reload()
    assert (first.input_value("#reader"), second.input_value("#reader")) == ("1", "2")


def test_keys_and_clicks_label_only_what_the_reader_means(show):
    page = show()
    page.set_viewport_size({"width": 1000, "height": 400})
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    page.keyboard.press("f")
    page.focus("#by-work")
    page.keyboard.type("forge.txt")
    assert labels_on(page) == [""] * 4 and ranks_on(page) == ["3", "4"]
    page.locator("#hit-3 blockquote").click()
    page.keyboard.type("tnsure\n")
    assert page.locator("#hit-3 .note").input_value() == "sure"
    page.select_option("#by-work", "")
    page.select_option("#by-label", "")
    page.locator("#hit-1 [value=false]").dblclick()
    assert labels_on(page) == ["false", "", "true", ""]


def test_search_filters_and_order(show):
    page = show()
    page.keyboard.type("/CAFE tf")
    assert (ranks_on(page), labels_on(page)) == ([], [""] * 4)
    page.fill("#search", 'cafe "work to"')
    assert ranks_on(page) == ["2"]
    page.fill("#search", "")
    for menu, choice, ranks in [
        ("work", "1", "34"),
        ("score", "strong", "12"),
        ("relation", "adjective", "4"),
    ]:
        page.select_option(f"#by-{menu}", choice)
        assert ranks_on(page) == list(ranks)
        page.select_option(f"#by-{menu}", "")
    page.select_option("#by-label", "")
    page.locator("#hit-1 blockquote").click()
    page.keyboard.type("tt")
    assert ranks_on(page) == ["3", "4"]
    page.select_option("#by-label", "true")
    assert ranks_on(page) == ["1", "2"]


def test_a_browser_that_keeps_nothing_says_so(show, tmp_path):
    show.context.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    page = show()
    page.keyboard.press("t")
    assert page.locator("#no-storage").is_visible()
    assert len(save(page, tmp_path / "labels.csv")) == 1


def test_phone_and_print(show):
    page = show()
    page.set_viewport_size({"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    page.locator("#hit-1 [value=true]").click()
    assert page.locator("#hit-1 [value=true]").bounding_box()["height"] >= 40
    if page.context.browser.browser_type.name == "firefox":
        return  # Its driver cannot show a page as printed.
    page.emulate_media(media="print")
    assert not page.locator("#tools").is_visible()
    assert page.locator("#hit-1 .printed").inner_text() == "Labelled true."


def test_a_table_of_records_stays_text(show):
    page = show.context.new_page()
    page.set_content(
        table_page("Scores", ["phrase", "score"], [{"phrase": HOSTILE, "score": 0.5}, {"score": None}])
    )
    assert page.locator("td").all_text_contents() == [HOSTILE, "0.500", "", ""]


def select_text(page, words):
    assert page.evaluate("words => find(words)", words)


def test_the_reading_view_sets_out_a_play_with_its_figures_in_place(show):
    page = show(works=["play.xml"], full_text=True)
    assert page.locator("#text h2").all_inner_texts() == ["act 1, scene 2"]
    assert page.locator("#text i").first.inner_text() == "Enter Anna 𝄞 and Boris."
    speeches = page.locator("#text [data-speaker]")
    assert [one.get_attribute("data-speaker") for one in speeches.all()] == ["Anna", "Boris"]
    assert page.locator("#text [data-number='5']").inner_text() == "and CORN we SOW all night."
    assert " ".join(page.locator("#text mark").all_inner_texts()) == "SOW CORN CORN SOW MEND WEAR WEAR MEND"
    page.locator("#text mark").nth(5).click()
    page.keyboard.press("t")
    assert page.locator("#text mark[data-label=true]").all_inner_texts() == ["MEND", "WEAR", "WEAR", "MEND"]
    page.select_option("#by-speaker", "Anna")
    assert page.locator("#text mark:not(.off)").all_inner_texts() == ["SOW", "CORN", "CORN", "SOW"]
    page.click("#view")
    assert (
        page.locator("#hits .passage").inner_text() == "We SOW the CORN all day,\nand CORN we SOW all night."
    )
    page.go_back()
    expect(page.locator("#text")).to_be_visible()


def test_choosing_a_work_narrows_the_other_menus_to_it(show):
    page = show(works=["mill.txt", "play.xml"])
    offered = page.locator("#by-speaker option:not([hidden])")
    assert offered.all_text_contents()[1:] == ["Anna (1)", "Boris (1)"]
    page.select_option("#by-work", "0")
    assert offered.count() == 1
    page.select_option("#by-work", "1")
    assert offered.all_text_contents()[1:] == ["Anna (1)", "Boris (1)"]


def test_a_missed_figure_is_added_saved_counted_and_shown_again(show, tmp_path):
    page = show(works=["play.xml"], full_text=True)
    select_text(page, "ide takes the shore, and the shore the ti")
    for word, nth in [("tide", 0), ("shore", 0), ("shore", 1), ("tide", 1)]:
        expect(page.locator("#add")).to_be_disabled()
        page.locator("#choices label", has_text=word).nth(nth).click()
    page.click("#add")
    page.reload()
    assert page.locator("#text mark[data-label=true]").all_inner_texts() == ["tide", "shore", "shore", "tide"]
    (label,) = save(page, tmp_path / "labels.csv")
    assert (label.label, label.words) == ("true", ("tide", "shore", "shore", "tide"))
    assert find_in_files(tmp_path / "play.xml", Capitals(), labels=[label]).works[0].confirmed == 1
    for full_text in (True, False):  # It is one figure, though both the browser and the file have it.
        again = show("again.html", ["play.xml"], full_text=full_text, labels=[label])
        assert again.locator(".confirmed").inner_text() == "1"
        assert len(save(again, tmp_path / "again.csv")) == 1
    page.locator("#text mark", has_text="shore").first.click()
    page.keyboard.press("u")
    assert (
        page.locator("#text mark:not(.off)").count() == 8 and page.locator(".confirmed").inner_text() == "0"
    )


def test_a_long_list_is_drawn_a_page_at_a_time(show, tmp_path):
    (tmp_path / "long.txt").write_text("\n\n".join(f"WORK to REST {n}, REST to WORK." for n in range(250)))
    page = show(works=["long.txt"], top=None)
    page.click("#pages [value='1']")
    assert ranks_on(page) == [str(rank) for rank in range(101, 201)]
    page.keyboard.type("kt")
    assert labels_on(page)[98:101] == ["", "true", ""] and ranks_on(page)[0] == "101"
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("article").count() == 250


def test_a_saved_file_reads_the_same_after_libreoffice_has_saved_it_again(show, libreoffice, tmp_path):
    (page := show()).keyboard.type("tfbn=so; “odd”\n")
    saved = save(page, tmp_path / "labels.csv")
    workbook = libreoffice(
        tmp_path / "labels.csv", "xlsx", "--infilter=CSV:44,34,76"
    )  # UTF-8, as its dialog offers
    for path in (workbook, libreoffice(workbook, "csv:Text - txt - csv (StarCalc):59,34,1")):  # Windows-1252
        again = read_labels(path, [Capitals.figure], notes=True)
        assert [replace(label, file=saved[0].file) for label in again] == saved and len(saved) == 3


def test_a_group_leads_to_its_passages_and_the_title_names_what_was_left_out(show, tmp_path):
    (tmp_path / "facts.csv").write_text("file,kind\n" + "".join(f"{name},<b>{name[0]}\n" for name in LINES))
    page = show(by="kind,word", metadata=tmp_path / "facts.csv", where="kind!=none")
    assert page.title() == "Chiasmus in 2 works (kind!=none)"
    assert page.locator("#groups table").count() == 2
    row = page.locator("#groups tbody tr", has=page.locator("button")).first
    assert row.locator("button").inner_text() == "<b>m"
    row.locator("button").click()
    assert len(ranks_on(page)) == int(row.locator("[data-name=hits]").inner_text()) > 0
    assert set(page.evaluate("shown.map(hit => data.works[hit.work].name)")) == {"mill.txt"}
