"""Deliberate figures, such as a handbook collects. No ranker learns from these."""

import re
from pathlib import Path

import pytest

import rhetoric
from repetition.detector import PATTERNS


def is_found(line, figure):
    """Whether a counted hit has two or more of its parts inside one pair of brackets."""
    marked = re.finditer(r"\[[^]]*\]", line)
    spans = [(one.start() - 2 * nth, one.end() - 2 * nth - 2) for nth, one in enumerate(marked)]
    hits = rhetoric.find_in_text(re.sub(r"[][]", "", line), figures=figure, top=None)
    return any(
        sum(start <= word.start < end for word in hit.words) > 1 for hit in hits for start, end in spans
    )


@pytest.mark.parametrize("line_end", ["\n", " / "])
@pytest.mark.parametrize("figure", PATTERNS)
def test_most_deliberate_figures_are_counted(figure, line_end):
    lines = (Path(__file__).parent / "examples" / f"{figure}.txt").read_text("utf-8").splitlines()[1:]
    found = sum(is_found(line.replace(" / ", line_end), figure) for line in lines)
    print(f"{figure}: {found} of {len(lines)}")
    assert found >= 0.85 * len(lines)
