"""Users' lists and tables of pairs, with or without labels and a header."""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from rhetoric.errors import UserError
from rhetoric.readers.tables import Header, Row, find_header, read_table
from rhetoric.render.records import printable
from rhetoric.review.labels import Label, read_labels
from ssn_jax.data.inflection import lemmas_of, noun_form, word_form
from ssn_jax.figure import METAPHOR
from ssn_jax.pairs import RELATIONS, Pair

_COLUMNS = {
    "label": ("label", "gold", "class", "metaphorical", "metaphor", "is_metaphor", "figurative", "y"),
    "word": ("word", "word1", "w1", "adjective", "adj", "verb", "adjective or verb", "modifier", "first"),
    "noun": ("noun", "word2", "w2", "arg1", "head", "second", "object", "subject"),
    "subject": ("subject",),
    "phrase": ("phrase", "pair", "expression", "text"),
    "relation": ("relation", "rel"),
    "sentence": ("sentence", "context"),
    "index": ("word_index", "verb_idx", "verb_index", "v_index", "w_index", "target_index", "index", "idx"),
    "words": ("words",),
    "source": ("source",),
}
# In what `metaphor score` wrote, "label" is the model's verdict. It is read only if the user gave no other.
_OF_SCORES = _COLUMNS | {"label": ("given_label", *_COLUMNS["label"][1:]), "score": (), "unknown": ()}
_LABELS = {
    **dict.fromkeys(
        ("y", "yes", "true", "m", "met", "metaphor", "metaphorical", "metaphoric", "figurative"), 1
    ),
    **dict.fromkeys(("n", "no", "false", "l", "lit", "literal", "non-metaphor"), 0),
}
_RELATIONS = {
    **dict.fromkeys(("adjective", "adj", "an", "amod", "adjective-noun"), "adjective"),
    **dict.fromkeys(("subject", "subj", "sv", "vs", "nsubj", "verb-subject"), "subject"),
    **dict.fromkeys(("object", "obj", "vo", "io", "dobj", "verb-object"), "object"),
}
_POSSESSIVES = {"my", "your", "his", "her", "its", "our", "their", "one's", "someone's"}
_SMALL_WORDS = {"a", "an", "the", "to", "this", "that", "these", "those"} | _POSSESSIVES
_PUNCTUATION = ".,;:!?'\"‘“”()[]*_"

_TITLE_ROWS = 5
# What a column of words may be called: by a name for words, or in a way that no English word is spelt.
_HEADING = re.compile(
    r"(?i).*[\d_/(].*|(?:\w+ )?(?:word|term|target|source|lemma|token|item|column|predicate|argument"
    r"|vehicle|tenor|topic|adjective|verb|noun|modifier|head|attribute|property|concept|epithet"
    r"|thing|[a-z])s?(?: \w)?"
)

Cells = dict[str, str]


class Typed(NamedTuple):
    """A row's phrase as it was typed, its pair, and its other cells by their headings."""

    phrase: str
    pair: Pair
    others: Cells


def pair_from_phrase(phrase: str) -> Pair:
    """The pair in "Bitter memories", "to swallow one's pride" or, with its relation, "soar price subject"."""
    cells = _by_position(phrase.split(), None, labelled=False)
    return Pair(*_two_words(cells["phrase"]), _RELATIONS.get(cells.get("relation", "").lower()))


def read_pairs(path: Path | str, *, encoding: str | None = None) -> list[Typed]:
    """Labels are kept where they are given."""
    return list(_pairs(path, read_table(path, encoding=encoding, aliases=_COLUMNS), labelled=False))


def read_labelled_pairs(path: Path | str) -> list[Pair]:
    """Pairs to train or test on: a table, `label word1 word2` lines, or labels saved from the review page."""
    rows = read_table(path, aliases=_COLUMNS)
    if find_header(rows, _COLUMNS, required=("label", "words", "source")):
        decided = (
            label
            for label in read_labels(path, [METAPHOR])
            if label.figure == METAPHOR.name and label.label in ("true", "false")
        )
        pairs = [
            _from_review(label)
            for label in decided
            if label.relation in (None, *RELATIONS) and len(label.words) > 1
        ]
    else:
        pairs = [typed.pair for typed in _pairs(path, rows, labelled=True)]
    if unplaced := [pair for pair in pairs if pair.sentence and " " in pair.sentence and not pair.span]:
        print(
            printable(
                f"{path}: {len(unplaced):,} sentences do not show their word, and are not read; "
                f"the first is that of "
                f"{unplaced[0].phrase!r}. Give each word's place in a column headed 'index', counting from 0"
            ),
            file=sys.stderr,
        )
    if not pairs:
        raise UserError(f"{path}: no labelled pairs; write one on each line, as in: 1 bitter memory")
    return pairs


def _from_review(label: Label) -> Pair:
    """The vehicle's main word and the topic. A metaphor that lies in a noun makes no pair."""
    word, *_, noun = label.words
    return Pair(
        word_form(word, label.relation),
        noun_form(noun),
        label.relation,
        label.text,
        label.marks[0],
        int(label.label == "true"),
    )


def _pairs(path: Path | str, rows: Sequence[Row], *, labelled: bool) -> Iterator[Typed]:
    literal_marks = set()
    for line, cells, others in _records(path, rows, labelled):
        place = f"{path}, line {line}"
        if cells.get("subject"):
            if cells.get("noun"):
                raise UserError(
                    f"{place}: both a subject and an object; give one noun a row, and its relation"
                )
            cells |= {"noun": cells["subject"], "relation": "subject"}
        phrase = (
            f"{cells['word']} {cells['noun']}" if "word" in cells and "noun" in cells else cells["phrase"]
        )
        if cells.get("word") and cells.get("noun"):
            word, noun = (" ".join(_bare_words(cells[name], 1)) or cells[name] for name in ("word", "noun"))
        else:
            word, noun = _two_words(phrase, f"{place}: ")
        label = _label(cells.get("label", ""))
        if labelled and label is None:
            found = (
                f"the label {cells['label'][:30]!r} is not understood" if cells.get("label") else "no label"
            )
            raise UserError(f"{place}: {found}; write 1 for metaphorical or 0 for literal")
        if labelled and label == 0 and not cells["label"].isalpha():
            literal_marks.add(cells["label"].startswith("-"))
            if len(literal_marks) > 1:
                raise UserError(
                    f"{place}: both 0 and -1 are labels; use 0 for literal, and drop unlabelled rows"
                )
        relation = _RELATIONS.get(cells.get("relation", "").lower())
        if cells.get("relation") and not relation:
            raise UserError(
                f"{place}: the relation {cells['relation'][:30]!r} is not one of {', '.join(RELATIONS)}"
            )
        sentence = cells.get("sentence") or None
        span = _span(word, sentence, cells.get("index", ""))
        yield Typed(phrase, Pair(word, noun, relation, sentence, span, label), others)


def _bare_words(text: str, wanted: int) -> list[str]:
    """In lower case, without the punctuation round them or any spare articles and possessives."""
    words = [word.strip(_PUNCTUATION) for word in text.lower().replace("’", "'").split()]
    return [word for word in words if word and (len(words) <= wanted or word not in _SMALL_WORDS)]


def _two_words(phrase: str, place: str = "") -> tuple[str, str]:
    if len(words := _bare_words(phrase, 2)) != 2:
        raise UserError(
            f"{place}{phrase.strip()[:60]!r} is not a pair; give the adjective or verb, then the noun"
        )
    return words[0], words[1]


def _label(cell: str) -> int | None:
    try:
        return {1.0: 1, 0.0: 0, -1.0: 0}.get(float(cell.replace(",", ".")))
    except ValueError:
        return _LABELS.get(cell.lower())


def _span(word: str, sentence: str | None, index: str) -> tuple[int, int] | None:
    """Where the word stands in its sentence, in any inflection. `index` counts what lies between spaces."""
    tokens = list(re.finditer(r"\S+", sentence or ""))
    lemmas = {word, word_form(word, "object"), word_form(word, "adjective")}
    wanted = int(index) if re.fullmatch(r"\d{1,6}", index) else None
    fitting = [
        (at, (token.start() + found.start(), token.start() + found.end()))
        for at, token in enumerate(tokens)
        for found in (*re.finditer(r"\w+(?:-\w+)+", token[0]), *re.finditer(r"\w+", token[0]))
        if not lemmas.isdisjoint(lemmas_of(found[0]))
    ]
    if fitting:  # The nearest, since some files count from 1.
        return min(fitting, key=lambda fit: abs(fit[0] - (wanted or 0)))[1]
    if " " in word and (found := re.search(rf"\b{re.escape(word)}\b", sentence or "", re.IGNORECASE)):
        return found.span()
    return tokens[wanted].span() if wanted is not None and wanted < len(tokens) else None


def _records(path: Path | str, rows: Sequence[Row], labelled: bool) -> Iterator[tuple[int, Cells, Cells]]:
    columns = _OF_SCORES if find_header(rows, _OF_SCORES, required=("score", "unknown")) else _COLUMNS
    header = find_header(rows, columns, required=("word", "noun")) or find_header(
        rows, columns, required=("phrase",)
    )
    # "head word" or "second phrase" in a list is a pair, not a header.
    if header and not _is_data(rows, header.line, len(header.columns)):
        if labelled and "label" not in header.columns:
            raise UserError(f"{path}, line {header.line}: no column is headed 'label'; add or rename one")
        return _with_others(header, rows)
    if not header and (partial := find_header(rows[:_TITLE_ROWS], _COLUMNS)):
        lacking, at = (
            {"word", "noun"} - partial.columns.keys(),
            [row.line for row in rows].index(partial.line),
        )
        others = set(range(len(rows[at].cells))) - set(partial.columns.values())
        if (
            len(lacking) == 1
            and _is_heading(rows[at], partial)
            and not _is_data(rows, partial.line, len(partial.columns))
        ):
            if len(others) != 1 or (labelled and "label" not in partial.columns):
                missing = "label" if len(others) == 1 else lacking.pop()
                raise UserError(
                    f"{path}, line {partial.line}: no column is headed {missing!r}; add or rename one"
                )
            return _with_others(
                replace(partial, columns=partial.columns | {lacking.pop(): others.pop()}), rows
            )
    if rows and len(rows[0].cells) > 1 and _names_columns(rows[0]):
        rows = rows[1:]
    elif _may_be_header(rows):
        raise UserError(
            f"{path}, line {rows[0].line}: this may be a header or a pair; "
            "head the columns 'word' and 'noun', or write the pair in lower case"
        )
    label_at = _label_place([_words(row) for row in rows])
    if label_at is not None:
        rows = [
            *dropwhile(lambda row: _is_title(row, rows[-1], label_at), rows[:_TITLE_ROWS]),
            *rows[_TITLE_ROWS:],
        ]
    read = ((row.line, _by_position(_words(row), label_at, labelled)) for row in rows)
    return ((line, cells, {"label": cells["label"]} if "label" in cells else {}) for line, cells in read)


def _with_others(header: Header, rows: Sequence[Row]) -> Iterator[tuple[int, Cells, Cells]]:
    """A column with no heading, or the same as an earlier one, is named by its number."""
    headings = next(row.cells for row in rows if row.line == header.line)
    pair = ("word", "noun") if {"word", "noun"} <= header.columns.keys() else ("phrase",)
    used = {header.columns.get(name) for name in (*pair, "subject", "relation")}
    width = max(len(row.cells) for row in (*header.rows, Row(0, headings)))
    names = [*headings, *[""] * (width - len(headings))]
    columns = {
        name if name and name not in names[:at] else f"{name or 'column'} {at + 1}": at
        for at, name in enumerate(names)
        if at not in used
    }
    for (line, cells), (_, others) in zip(
        header.records(), replace(header, columns=columns).records(), strict=True
    ):
        yield line, cells, others


def _is_heading(row: Row, partial: Header) -> bool:
    """One known heading may be a word of a pair, as in "first,light"."""
    return len(partial.columns) > 1 or _names_columns(row)


def _names_columns(row: Row) -> bool:
    return all(_HEADING.fullmatch(cell) and _label(cell) is None for cell in row.cells)


def _may_be_header(rows: Sequence[Row]) -> bool:
    """In a table of two columns, a first row that alone has capitals."""
    capitalised = [row for row in rows if all(cell[:1].isupper() for cell in row.cells)]
    return len(rows) > 2 and all(len(row.cells) == 2 for row in rows) and capitalised == [rows[0]]


def _words(row: Row) -> list[str]:
    return " ".join(row.cells).split()


def _is_data(rows: Sequence[Row], line: int, columns_named: int) -> bool:
    cells = next(row.cells for row in rows if row.line == line)
    titles = [row for row in rows if row.line < line]
    is_labelled_row = any(cell in ("0", "1") for cell in cells)
    return is_labelled_row or (columns_named < 3 and any(len(row.cells) >= len(cells) > 1 for row in titles))


def _label_place(rows: Sequence[list[str]]) -> int | None:
    """Without a header, the label comes first (the authors' format) or after the two words."""
    counts = {at: sum(len(words) > 2 and _label(words[at]) is not None for words in rows) for at in (0, 2)}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] and 2 * counts[best] >= len(rows) - 2 else None


def _is_title(row: Row, typical: Row, label_at: int) -> bool:
    """A row above the labelled ones that could not be one of them with its label missing or mistyped."""
    words = _words(row)
    if len(words) > label_at and (_label(words[label_at]) is not None or words[label_at].isdigit()):
        return False
    is_heading = len(words) > max(label_at, 2) and words[label_at].lower() in _COLUMNS["label"]
    return (
        is_heading or len(words) not in (2, len(_words(typical))) or len(row.cells) < len(typical.cells) - 1
    )


def _by_position(words: list[str], label_at: int | None, labelled: bool) -> Cells:
    cells = {}
    if len(words) > 2 and (label_at is not None or labelled):
        cells["label"] = words.pop(label_at or 0)
    if (
        len(words) == 3
        and words[2].lower() in _RELATIONS
        and _SMALL_WORDS.isdisjoint(map(str.lower, words[:2]))
    ):
        cells["relation"] = words.pop()
    return {**cells, "phrase": " ".join(words)}
