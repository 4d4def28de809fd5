import csv
import math
import re

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from rhetoric.errors import UserError
from rhetoric.figures import Figure
from rhetoric.review import labels
from rhetoric.review.agreement import agreement, cohens_kappa
from rhetoric.review.anchoring import anchor_labels, labelled_documents, names_work
from rhetoric.review.labels import VERDICTS, passage_cells
from rhetoric.text.document import Document

HEADER = ["source", "line", "label", "words", "marked", "format"]
MARKED = "“The [[king]]’s a [[fool]], and the [[fool]]’s a [[king]],” said the café’s owner."
PASSAGE = MARKED.replace("[[", "").replace("]]", "")
ROW = ["books/mill.txt", 3, "true", "king | fool | fool | king", MARKED, 1]
FIGURES = [Figure("chiasmus", tuple("ABBA"), size=4), Figure("metaphor", ("vehicle", "topic"))]


def read_labels(path, figures=FIGURES):
    return labels.read_labels(path, figures)


def save(path, rows, *, encoding="utf-8", delimiter=","):
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return path


def changed(**cells):
    return [cells.get(name, cell) for name, cell in zip(HEADER, ROW, strict=True)]


def words_at(document, anchored):
    return [(document.normal[start:end], start) for start, end in anchored.spans]


@pytest.mark.parametrize(
    ("encoding", "delimiter", "cells"),
    [
        ("utf-8-sig", ",", {}),
        ("cp1252", ";", {"label": "WAHR", "format": "1,00"}),
        ("utf-16", "\t", {"label": "TRUE", "line": "3.0"}),
        ("ascii", ",", {"label": " t "}),
        ("xlsx", "", {"label": True}),
    ],
)
def test_a_label_survives_a_spreadsheet_and_a_new_edition(tmp_path, encoding, delimiter, cells):
    rows = [["My labels"], HEADER[::-1], changed(**cells)[::-1], changed(label="")[::-1]]
    if encoding == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path := tmp_path / "labels.xlsx")
    else:
        path = save(tmp_path / "labels.csv", rows, encoding=encoding, delimiter=delimiter)
    [label] = read_labels(path)
    assert (label.label, label.words, label.line, label.figure) == (
        "true",
        ("king", "fool", "fool", "king"),
        3,
        "chiasmus",
    )
    edition = Document.from_text("A king. 'The _king's_ a fool; and the\nfool's a KING!' cried a man.")
    [anchored], lost = anchor_labels([label], edition)
    assert (words_at(edition, anchored), lost) == (
        [("king", 13), ("fool", 22), ("fool", 36), ("KING", 45)],
        [],
    )
    assert anchor_labels([label], Document.from_text("The king is a fool.")) == ([], [label])


def test_a_passage_that_occurs_twice_is_told_by_its_line(tmp_path):
    document = Document.from_text(f"{PASSAGE}\n\n{PASSAGE}\n\n{PASSAGE}")
    [anchored], _ = anchor_labels(read_labels(save(tmp_path / "a.csv", [HEADER, ROW])), document)
    assert anchored.spans[0][0] == len(PASSAGE) + 2 + 5


def test_rows_written_by_hand_need_no_marks(tmp_path):
    rows = [
        ["File", "Passage", "Words", "Verdict"],
        ["a.txt", "Work! We work to rest and rest to work.", "work rest rest work", "yes"],
        ["a.txt", "The memory was bitter.", "bitter, memory", "literal"],
    ]
    crossing, pair = read_labels(save(tmp_path / "a.csv", rows))
    assert [start for start, _ in crossing.marks] == [9, 17, 26, 34]
    assert (pair.figure, pair.label, pair.marks) == ("metaphor", "false", ((15, 21), (4, 10)))


@given(st.lists(st.text('[]=-"| a\n', max_size=4), min_size=3, max_size=3), st.booleans())
def test_marks_are_read_back_whatever_surrounds_them(tmp_path_factory, gaps, noun_first):
    text = f"So{gaps[0]}café{gaps[1]} dark{gaps[2]}."
    marks = [re.search(word, text).span() for word in ("café", "dark")][:: -1 if noun_first else 1]
    cells = passage_cells(text, marks) | {"source": "a.txt", "label": "true"}
    [label] = read_labels(save(tmp_path_factory.mktemp("labels") / "a.csv", [cells, cells.values()]))
    assert label.words == tuple(text[start:end] for start, end in marks)
    document = Document.from_text(text)
    [anchored], _ = anchor_labels([label], document)
    assert tuple(word for word, _ in words_at(document, anchored)) == label.words


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([HEADER, changed(label="ture")], "line 2: the label 'ture' is not one of"),
        ([HEADER, changed(format=2)], "line 2: format 2 is newer"),
        ([HEADER, changed(marked="The [[king]] is gone.")], "line 2: the passage does not show"),
        ([HEADER, ROW, changed(label="false")], "line 3: false here, but the same hit is true on line 2"),
        ([[*HEADER, "figure"], [*ROW, "Metaphor"]], "line 2: this labels a metaphor"),
        ([HEADER, changed(words="", marked="[[dark]] [[mood]]")], "line 2: the passage does not show"),
        ([["phrase", "label"], ["dark mood", 1]], "not a labels file"),
    ],
)
def test_bad_labels_are_named(tmp_path, rows, message):
    with pytest.raises(UserError, match=message):
        read_labels(save(tmp_path / "a.csv", rows), FIGURES[:1])


def test_works_are_found_after_a_move(tmp_path):
    moved = read_labels(save(tmp_path / "a.csv", [HEADER, changed(source="C:\\Users\\me\\books\\mill.txt")]))
    with pytest.raises(UserError, match=r"a\.csv, line 2: cannot find the work"):
        list(labelled_documents(moved))
    (tmp_path / "mill.txt").write_text("Other words.")
    with pytest.raises(UserError, match="this passage is not in"):
        list(labelled_documents(moved))
    (tmp_path / "mill.md").write_text(PASSAGE)
    [(document, [anchored])] = labelled_documents(moved, [tmp_path / "mill.md"])
    assert words_at(document, anchored)[0] == ("king", 5)


def test_kappa_by_hand(tmp_path):
    # They agree on 3 of the 4 that both labelled; by chance, on (2 * 1 + 2 * 3) / 16 = 1/2.
    def reader(name, verdicts):
        rows = [changed(label=verdict, marked=f"{n} {MARKED}") for n, verdict in enumerate(verdicts)]
        return read_labels(save(tmp_path / name, [HEADER, *rows[:: -1 if name == "a.csv" else 1]]))

    result = agreement(reader("a.csv", "ttffb"), reader("b.csv", "tfff"))
    assert (result.shared, result.agreed, result.kappa) == (4, 3, 0.5)
    assert math.isnan(cohens_kappa(["true"], ["true"]))
    with pytest.raises(UserError, match="no hit was labelled by both"):
        agreement(reader("a.csv", ["t"]), reader("b.csv", ["", "t"]))


@given(st.lists(st.tuples(st.sampled_from(VERDICTS), st.sampled_from(VERDICTS))))
def test_kappa_matches_scikit_learn(pairs):
    first, second = zip(*pairs, ("true", "false"), strict=True)
    assert cohens_kappa(first, second) == pytest.approx(cohen_kappa_score(first, second))


@given(st.integers(1, 20).flatmap(lambda count: st.permutations(range(count))))
def test_a_figure_may_have_one_word_or_twenty_in_any_order(tmp_path_factory, order):
    text = " and ".join(f"w{number}x" for number in range(len(order)))
    marks = tuple(re.search(f"w{number}x", text).span() for number in order)
    cells = passage_cells(text, marks) | {"source": "a.txt", "label": "true", "figure": "metaphor"}
    [label] = read_labels(save(tmp_path_factory.mktemp("labels") / "a.csv", [cells, cells.values()]))
    assert (label.figure, label.marks) == ("metaphor", marks)


def test_a_row_that_could_label_two_figures_is_refused(tmp_path):
    with pytest.raises(UserError, match="add a column headed 'figure'"):
        read_labels(save(tmp_path / "a.csv", [HEADER, ROW]), [Figure("one", ("a",)), Figure("other", ("a",))])


def written_label(path, source, marked, **more):
    cells = {"label": "true", "source": source, "marked": marked, **more}
    path.write_text(",".join(cells) + "\n" + ",".join(cells.values()), "utf-8")
    return read_labels(path, [Figure("shout", ("word",))])[0]


def test_a_name_is_the_same_with_its_accents_apart(tmp_path):
    assert names_work(written_label(tmp_path / "l.csv", "caf\u00e9.txt", "[[No]]"), "cafe\u0301.txt")


def test_labels_stay_with_their_own_folder_wherever_the_command_runs(tmp_path, monkeypatch):
    for folder in "ab":
        (tmp_path / "books" / folder).mkdir(parents=True)
        (tmp_path / "books" / folder / "speech.txt").touch()
    label = written_label(tmp_path / "l.csv", "a/speech.txt", "[[No]]")
    monkeypatch.chdir(tmp_path / "books" / "b")
    assert [names_work(label, source) for source in ("speech.txt", "../a/speech.txt")] == [False, True]


def test_a_label_is_found_when_a_spreadsheet_saved_a_long_s_as_a_question_mark(tmp_path):
    document = Document.from_text("The maſter ſerves the houſe, and the houſe the maſter.")
    label = written_label(tmp_path / "l.csv", "a.txt", "The [[ma?ter]] [[?erves]] the hou?e and the hou?e")
    [found], _ = anchor_labels([label], document)
    assert [document.normal[start:end] for start, end in found.spans] == ["master", "serves"]
