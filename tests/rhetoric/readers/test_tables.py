import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rhetoric.errors import UserError
from rhetoric.readers.tables import Row, find_header, read_table

ALIASES = {"phrase": ("pair", "word pair"), "label": ("metaphorical?",)}
RECORDS = [{"phrase": "stale cliché", "label": "1"}, {"phrase": "red apple", "label": "0"}]


@pytest.fixture
def table(tmp_path):
    def read(content, encoding="utf-8"):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode(encoding))
        return read_table(path)

    return read


def records(rows):
    return [cells for _, cells in find_header(rows, ALIASES, required=["phrase"]).records()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "content",
    [
        "phrase,label\nstale cliché,1\nred apple,0",
        "Word_Pair;Metaphorical;weight\r\nstale cliché;1;0,5\r\nred apple;0;0,25\r\n",
        "label\tphrase\r1\tstale cliché\r0\tred apple\r",
        "sep=;\r\nphrase;label\r\nstale cliché;1\r\nred apple;0\r\n",
        "My pairs, second try\nExported today\n\nphrase;label\n;\nstale cliché;1\n\nred apple;0\n;\n",
        ',,\n,"phrase" , "label",\n,"stale\xa0cliché" , 1 ,\n,red apple,0,,\n',
        "# a comment; another\nphrase,label\nstale cliché,1\nphrase,label\nred apple,0\n",
        "| phrase | label |\n|---|---:|\n| stale cliché | 1 |\n| red apple | 0 |\n",
        'phrase   label\n"stale cliché"  1\n  "red apple"  0 \n',
    ],
)
def test_a_table_reads_alike_however_it_was_saved(table, content, encoding):
    assert records(table(content, encoding)) == RECORDS


def test_lines_are_those_of_the_file(table):
    assert table('a,b\n\n"two\nlines",c\nd,e\n') == [
        Row(1, ("a", "b")),
        Row(3, ("two\nlines", "c")),
        Row(5, ("d", "e")),
    ]
    assert table("1 bitter memory\n0 red\tapple\n1 dark mood\n")[1] == Row(2, ("0", "red", "apple"))
    assert table("") == table("\ufeff") == table("\n\n") == []
    assert find_header(table("bitter,memory\n"), ALIASES) is None


def test_an_open_quotation_mark_swallows_no_rows(table):
    assert [row.cells for row in table('a\t"Go on\nb\tc\n')] == [("a", '"Go on'), ("b", "c")]
    with pytest.raises(UserError, match="line 3: a quotation mark"):
        table('a,b\nc,d\n"e,f\ng,h\ni,j\n')


cells = st.text("ab ,;\t\"'é", min_size=0, max_size=8).map(lambda text: f"x{text}y")


@given(st.lists(st.tuples(cells, cells, cells), max_size=5), st.sampled_from(",;\t"))
def test_what_a_spreadsheet_writes_is_read_back(tmp_path_factory, rows, delimiter):
    rows = [("one", "two", "three"), *rows]
    csv.writer(sheet := io.StringIO(), delimiter=delimiter).writerows(rows)
    path = tmp_path_factory.mktemp("table") / "table.csv"
    path.write_bytes(sheet.getvalue().encode())
    assert [row.cells for row in read_table(path)] == rows


def test_a_workbook_is_read_from_the_sheet_that_has_the_header(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the data"])
    sheet = book.create_sheet("Pairs")
    for row in [["Pairs"], [], [None, "Pair", "label"], [None, "stale cliché", 1.0], [None, "red apple ", 0]]:
        sheet.append(row)
    book.save(path := tmp_path / "pairs.xlsx")
    rows = read_table(path, aliases=ALIASES)
    assert (records(rows), rows[-1].line) == (RECORDS, 5)
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(UserError, match=r"pairs\.xlsx: damaged"):
        read_table(path)
