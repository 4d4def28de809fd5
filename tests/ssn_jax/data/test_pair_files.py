import openpyxl
import pytest
from openpyxl import Workbook

from rhetoric.errors import UserError
from ssn_jax.data.pair_files import read_labelled_pairs, read_pairs
from ssn_jax.pairs import Pair

EXPECTED = [Pair("bitter", "memory", label=1), Pair("stale", "crêpe", label=0), Pair("head", "word", label=1)]

FORMS = {
    "the authors' format": "1 bitter memory\n0 stale crêpe\n1 head word\n",
    "tabs, label last": "bitter\tmemory\t1\nstale\tcrêpe\t0\nhead\tword\t1",
    "phrase and label": "Bitter Memory,metaphorical\nSTALE crêpe,Literal\nhead word,Metaphorical\n",
    "numbers as spreadsheets format them": "1,00;bitter;memory\n0E+00;stale;crêpe\n1.0;head;word\n",
    "untidy cells": "word,noun,label\nbitter,memory.,metaphoric\nstale,the crêpe,-1\nhead,word,1\n",
    "header": "label,word,noun\n1,bitter,memory\n0,stale,crêpe\n1,head,word\n",
    "other headings": "id;Noun;Adj;Metaphorical?\n7;memory;bitter;y\n\n8;crêpe;stale;n\n9;word;head;y\n",
    "title": "My pairs\n\nPhrase,Gold\r\nbitter memory,TRUE\r\nstale crêpe,FALSE\r\nhead word,TRUE\r\n,\r\n",
    "title, no header": "My pairs\n1,bitter,memory\n0,stale,crêpe\n1,head,word\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_pairs(tmp_path, form, encoding):
    (tmp_path / "pairs.txt").write_bytes(FORMS[form].encode(encoding))
    assert read_labelled_pairs(tmp_path / "pairs.txt") == EXPECTED


def test_workbook(tmp_path):
    book = openpyxl.Workbook()
    for pair in EXPECTED:
        book.active.append([pair.word, pair.noun, float(pair.label)])
    book.save(tmp_path / "pairs.xlsx")
    assert read_labelled_pairs(tmp_path / "pairs.xlsx") == EXPECTED


def test_a_list_keeps_phrases_as_typed_and_reads_relations(tmp_path):
    (tmp_path / "list.txt").write_text("Bitter Memory\nswallow pride VO\nhead word\n")
    assert [one[:2] for one in read_pairs(tmp_path / "list.txt")] == [
        ("Bitter Memory", Pair("bitter", "memory")),
        ("swallow pride", Pair("swallow", "pride", "object")),
        ("head word", Pair("head", "word")),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no labelled pairs"),
        ("1x bitter memory\n1 sour grape\n0 red car\n", "line 1: the label '1x'"),
        ("bitter,memory,trope\nsour,grape,0\nred,car,0\n", "line 1: the label 'trope'"),
        ("1 bitter memory\n0 sour grape\n-1 red car\n", "line 3: both 0 and -1"),
        ("word1,word2,literal\nred,car,1\n", "line 1: no column is headed 'label'"),
        ("subject,verb,object,label\nfear,freeze,blood,1\n", "line 2: both a subject and an object"),
        ("label,word,relation\n1,bitter,adjective\n", "line 1: no column is headed 'noun'"),
        ("bitter memory\nsour grape\n", "line 1: no label"),
        ("1 bitter memory\n2 sour grape\n0 red car\n", "line 2: the label '2'"),
        ("1 bitter memory\n1 very sour grape\n", "line 2: 'very sour grape' is not a pair"),
        ("word,noun,label,relation\nbitter,memory,1,adverb\n", "line 2: the relation 'adverb'"),
        ("word,noun,label\nbitter,,1\n", "line 2: 'bitter' is not a pair"),
        ("bitter,memory,\nsour,grape,1\nred,car,0\n", "line 1: no label"),
    ],
)
def test_bad_rows_are_named(tmp_path, content, message):
    (tmp_path / "pairs.csv").write_text(content)
    with pytest.raises(UserError, match=message):
        read_labelled_pairs(tmp_path / "pairs.csv")


@pytest.mark.parametrize("header", ["word,target", "term_a,term_b", "Source,Target", "adjective,thing,rel"])
def test_a_header_is_never_scored(tmp_path, header):
    (path := tmp_path / "a.csv").write_text(f"{header}\nbitter,memory\n")
    assert [pair.phrase for _, pair, _ in read_pairs(path)] == ["bitter memory"]


def test_a_missing_column_is_named(tmp_path):
    (path := tmp_path / "a.csv").write_text("word,relation\nfrosty,adjective\n")
    with pytest.raises(UserError, match="no column is headed 'noun'"):
        read_pairs(path)


def test_a_workbook_with_pairs_on_two_sheets_is_refused(tmp_path):
    book = Workbook()
    for sheet in (book.active, book.create_sheet("More")):
        sheet.append(["bitter", "memory"])
    book.save(path := tmp_path / "a.xlsx")
    with pytest.raises(UserError, match="'More' both hold rows"):
        read_pairs(path)


def test_a_word_is_found_in_its_sentence_by_lemma_or_index_and_the_rest_reported(tmp_path, capsys):
    rows = [
        "It shook the market.,",
        "They shake hands and shake markets.,4",
        "It rocked the market.,1",
        "It fell down.,",
    ]
    (path := tmp_path / "a.csv").write_text(
        "label,word,noun,sentence,index\n" + "".join(f"1,shake,market,{row}\n" for row in rows)
    )
    assert [pair.span for pair in read_labelled_pairs(path)] == [(3, 8), (21, 26), (3, 9), None]
    assert "1 sentences do not show their word" in capsys.readouterr().err


def test_a_first_row_that_alone_has_capitals_is_not_scored_as_a_pair(tmp_path):
    (path := tmp_path / "a.csv").write_text("Quality,Bearer\nbitter,memory\nsweet,tea\n")
    with pytest.raises(UserError, match="line 1: this may be a header"):
        read_pairs(path)
