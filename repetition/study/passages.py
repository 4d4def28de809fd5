"""Random passages of the library and of Europarl, model-labelled in full for all six figures.

In resources/labels.tsv, `anaphora 12-80` is a figure from the passage's letter 12 up to its letter 80.
"""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rhetoric.review.anchoring import Letters
from rhetoric.review.stand_off import find_stretches, read_library_work, stand_off_rows
from rhetoric.system.downloads import record_input
from rhetoric.text.arrays import Indices
from rhetoric.text.document import Document, Span

LABELS = Path(__file__).parent / "resources" / "labels.tsv"


@dataclass(frozen=True)
class LabelledWork:
    """`document` keeps only the labelled passages. The spans of `figures` are in its normal form."""

    name: str
    document: Document
    figures: dict[str, Indices]


def labelled_works() -> list[LabelledWork]:
    return [_work(name, rows) for name, rows in stand_off_rows(record_input(LABELS)).items()]


def _work(name: str, rows: list[dict[str, str]]) -> LabelledWork:
    whole = read_library_work(name)
    stretches, letters = list(find_stretches(rows, whole)), Letters(whole)
    edges = [0, *(edge for stretch in stretches for edge in stretch.span), len(whole.normal)]
    document = whole.without(
        (start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end
    )
    figures: dict[str, list[Span]] = defaultdict(list)
    for stretch in stretches:
        for figure, span in map(str.split, filter(None, stretch.cells["figures"].split(";"))):
            first, last = (stretch.start + int(letter) for letter in span.split("-"))
            figures[figure].append(document.to_normal(*whole.to_text(*letters.span(first, last))))
    return LabelledWork(name, document, {figure: np.array(spans) for figure, spans in figures.items()})
