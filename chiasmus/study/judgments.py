"""Verdicts on candidates, and reading those that Dubremetz and Nivre published."""

import enum
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from lxml.etree import _Element

from rhetoric.readers.europarl import read_xml
from rhetoric.text.normalising import letters_of
from rhetoric.text.words import Words


class Verdict(enum.IntEnum):
    UNJUDGED = 0
    TRUE = 1
    FALSE = 2
    DUPLICATE = 3  # The passage of a true or borderline figure, with the wrong words.
    BORDERLINE = 4


# The token indices of A, B, B' and A'.
Place = tuple[int, ...]

_CATEGORIES = {
    "True": Verdict.TRUE,
    "Borderline": Verdict.BORDERLINE,
    "Duplicate": Verdict.DUPLICATE,
    "DuplicateOfBorderline": Verdict.DUPLICATE,
}
# The authors' tokeniser writes brackets as -LRB- and the like, and line ends as ##N##.
_ESCAPES = re.compile(r"-[LR][RSC]B-|##N##")
_STEP_BACK_LETTERS = 400


def read_judgments(path: Path, words: Words) -> Iterator[tuple[Place | None, Verdict]]:
    """Each judged candidate with its place among `words`, or None where it is not in our cut of the corpus.

    The file's offsets point into a text that was not published. They give the order of the passages and
    the places of B and B' within each, and a passage is then found by its letters.
    """
    spelled = [letters_of(spelling) for spelling in words.spelling.values]
    letters = "".join([spelled[i] for i in words.spelling.ids.tolist()])
    ends = np.cumsum(np.array([len(spelling) for spelling in spelled], np.int32)[words.spelling.ids])
    items = [
        (item, category.get("name")) for category in read_xml(path).iter("category") for item in category
    ]
    cursor = 0
    for item, category in sorted(items, key=lambda entry: int(entry[0].find("wA").get("begA"))):
        extract, context = (letters_of(_ESCAPES.sub(" ", item.findtext(tag))) for tag in ("extract", "cont"))
        start = letters.find(context, cursor)
        start = letters.find(context) if start < 0 else start
        if start >= 0:
            cursor = max(start - _STEP_BACK_LETTERS, 0)
            start += context.find(extract)
        else:
            start = letters.find(extract, cursor)
        offsets = [start + offset for offset in _letters_before_each_word(item, extract)]
        place = tuple(np.searchsorted(ends, offsets, side="right").tolist())
        yield (place if start >= 0 else None), _CATEGORIES.get(category, Verdict.FALSE)


def _letters_before_each_word(item: _Element, extract: str) -> list[int]:
    """How many of the extract's letters come before A, B, B' and A'."""
    characters = [letters_of(character) for character in item.findtext("sent").replace("##N##", "\n")]
    before = np.cumsum([0, *map(len, characters)])
    a = np.searchsorted(before, "".join(characters).find(extract), side="right") - 1
    places = {**item.find("wA").attrib, **item.find("wB").attrib}
    starts = np.array([int(places[f"beg{word}"]) for word in "ABCD"])
    return (before.take(a + starts - starts[0], mode="clip") - before[a]).tolist()
