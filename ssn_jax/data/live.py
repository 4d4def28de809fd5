"""Our model-labelled live metaphors: random sentences of the library, with every figure in them graded.

docs/tagger.md gives the grades. In resources/live/, `2m 4-9,0-4>11-17` is a figure of grade 2, a metaphor
(not a simile or a personification), whose words and then topic are those letters of the passage.
"""

import re
from pathlib import Path

from rhetoric.review.stand_off import (
    find_stretches,
    genre_of,
    library,
    part_of,
    read_library_work,
    stand_off_rows,
)
from rhetoric.system.downloads import record_input
from rhetoric.text.document import Document
from ssn_jax.data.marked import Mark, Passage, Place, lcc_sentences

LABELS = Path(__file__).parents[1] / "resources" / "live"
WEB_TEXT = "lcc/train.csv"
_KNOWN = {"noticeable": 1.0, "live": 1.0, "striking": 0.5}
_OPENING, _CLOSING = re.compile(r"[^\w\s]*\Z"), re.compile(r"[^\w\s]*")


def labelled(part: str, reading: str = "first") -> list[Passage]:
    """The passages of the "train", "dev" or "test" authors. The last two also have a "second" reading."""
    passages = []
    for work, rows in stand_off_rows(record_input(LABELS / f"{reading}.tsv")).items():
        if part_of(work) != part:
            continue
        document = (
            Document.from_text("\n\n".join(lcc_sentences())) if work == WEB_TEXT else read_library_work(work)
        )
        for stretch in find_stretches(rows, document):
            marks = [_mark(figure) for figure in stretch.cells["figures"].split(";") if figure]
            passages.append(
                Passage(_with_punctuation(document.normal, *stretch.span), marks, _KNOWN, genre_of(work))
            )
    return passages


def unlabelled() -> list[Passage]:
    """The training authors' works, whole."""
    return [Passage(read_library_work(work).normal) for work in library() if part_of(work) == "train"]


def _with_punctuation(normal: str, start: int, end: int) -> str:
    opening, closing = _OPENING.search(normal, max(start - 3, 0), start), _CLOSING.match(normal, end)
    assert opening and closing
    return normal[opening.start() : closing.end()]


def _mark(figure: str) -> Mark:
    grade, kind, (words, _, topic) = figure[0], figure[1], figure[3:].partition(">")
    targets = {name: float(int(grade) >= step) for step, name in enumerate(_KNOWN, 1)}
    targets |= {"simile": float(kind == "s"), "personification": float(kind == "p"), "metaphor": 1}
    return Mark(_places(words), targets, _places(topic)[-1] if topic else None, linked=True)


def _places(listed: str) -> tuple[Place, ...]:
    return tuple((int(start), int(end)) for start, end in re.findall(r"(\d+)-(\d+)", listed))
