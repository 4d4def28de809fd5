"""Cuts text into passages, the sentence-sized units that are parsed and cached."""

import functools
import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

# Longer passages are cut at their best pause. Nearly every real sentence is shorter, and the parser's
# memory grows with the length of what it is given.
MAX_PASSAGE_CHARS = 2000

_BREAK = re.compile(
    r"""[.?!]
        (?<!\b[A-Z]\.) (?<!\b(?:Mr|Dr|St|Ms|No|Mt|Jr|Sr|vs|cf)\.)
        (?<!\b(?:Mrs|Rev|Gen|Col|Hon|Art)\.) (?<!\b(?:Capt|Prof)\.)
        ["')\]]{0,3} (\ ) (?=["'(\[]{0,3}[A-Z])
      | \n\n""",
    re.VERBOSE,
)
_PAUSES = (". ", "? ", "! ", "; ", ": ", ", ", " ")


@functools.lru_cache(maxsize=1)  # A detector asks again for each round of parsing.
def split_passages(text: str) -> NDArray[np.int64]:
    """The (start, end) offsets of each passage, shaped (passages, 2).

    A passage ends at a paragraph break or at a clear sentence end. The cut depends on a few characters
    around it alone, so a sentence is parsed alike wherever it stands.
    """
    spans: list[tuple[int, int]] = []
    start = 0
    for found in _BREAK.finditer(text):
        spans.extend(_bounded(text, start, found.start(1 if found[1] else 0)))
        start = found.end()
    spans.extend(_bounded(text, start, len(text)))
    passages = np.array(spans, np.int64).reshape(-1, 2)
    passages.flags.writeable = False
    return passages


def _bounded(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > MAX_PASSAGE_CHARS:
        limit = start + MAX_PASSAGE_CHARS
        for pause in _PAUSES:
            if (at := text.rfind(pause, start + MAX_PASSAGE_CHARS // 4, limit)) >= 0:
                yield start, at + len(pause) - 1
                start = at + len(pause)
                break
        else:
            yield start, limit
            start = limit
    if end > start:
        yield start, end
