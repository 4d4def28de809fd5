"""The lines and paragraphs of a text, which every search for a convention of print starts from."""

import re
from typing import NamedTuple

_BLANK_LINES = re.compile(r"\n(?:[^\S\n]*+\n)++[^\S\n]*+")
_SENTENCE_END = re.compile(r"""[.!?:;…*][\])"'’”_*\d]*\Z|[\])"”]\Z""")


class Paragraph(NamedTuple):
    start: int
    end: int
    blank_lines_before: int


def with_newlines(text: str) -> str:
    """The text with every line end as "\\n" and all offsets as they were."""
    if "\r" not in text:
        return text
    return text.replace("\r\r\n", "  \n").replace("\r\n", " \n").replace("\r", "\n")


def find_paragraphs(text: str) -> list[Paragraph]:
    """Runs of lines between blank ones, without the space around them. The first counts as set well apart."""
    paragraphs, start, blank_lines = [], len(text) - len(text.lstrip()), 9
    for gap in _BLANK_LINES.finditer(text, start):
        end = gap.start()
        while end > start and text[end - 1].isspace():
            end -= 1
        paragraphs.append(Paragraph(start, end, blank_lines))
        start, blank_lines = gap.end(), gap[0].count("\n") - 1
    if rest := len(text[start:].rstrip()):
        paragraphs.append(Paragraph(start, start + rest, blank_lines))
    return paragraphs


def ends_sentence(text: str, end: int) -> bool:
    """Whether a sentence or clause closes just before `end`."""
    return bool(_SENTENCE_END.search(text[max(end - 8, 0) : end]))


def runs_on(text: str, end: int, start: int) -> bool:
    """Whether what stops at `end` clearly carries on at `start`."""
    return not ends_sentence(text, end) and text[start : start + 1].islower()
