"""The headings of a text that has no markup for them, found by their wording and the space round them."""

import re

from rhetoric.readers.conventions.headings import (
    BARE_NUMBER,
    FIRST,
    KIND_OF_DIVISION,
    MAX_HEADING_CHARS,
    MAX_TITLE_CHARS,
    NOT_A_TITLE,
    NUMBER_AND_NAME,
    NUMBERED,
    ORDINAL,
    SCENE_OF_ACT,
    is_named,
)
from rhetoric.readers.conventions.paragraphs import Paragraph
from rhetoric.readers.extract import Heading

_UNFINISHED = (" OF", " THE", " AND", " A", " IN", " TO", " ON", ",")
_RULE = re.compile(r"(?:\* *){3,}")
# Editions put these between a poem's title and its first line.
_BEFORE_POEM = re.compile(r"(?:the )?(?:argument|advertisement)\W*", re.IGNORECASE)
_MINOR_WORDS = re.compile(r"\b(?:with|from|into|upon|over|under|through|about|that|[^\W\d_]{1,3})\b|['’-]\w+")
# Blank lines above a title, and above one of the top rank.
_APART, _FAR_APART = 3, 4


def headings_by_layout(text: str, paragraphs: list[Paragraph]) -> list[Heading]:
    """Paragraphs such as "CHAPTER IV. The Flood" and "Preface", and titles that are set well apart."""
    headings: list[Heading] = []
    run_in, above, end_above, gap_below_rule = set(), "", 0, 0
    for start, end, blank_lines in paragraphs:
        words = " ".join(text[start : min(end, start + 2 * MAX_HEADING_CHARS)].split())
        last = headings[-1] if headings and headings[-1].end == end_above else None
        gap = max(blank_lines, gap_below_rule * words.isupper())
        prominence = 2 * min(gap, _FAR_APART) + words.isupper()
        if NUMBERED.match(text, start, min(end, start + MAX_HEADING_CHARS)):
            if found := _numbered_heading(text, start, end):
                headings.append(found._replace(prominence=prominence))
                if text[found.end : end].strip():
                    run_in.add(start)
        elif end == paragraphs[-1].end or (_BEFORE_POEM.fullmatch(words) and above.isupper()):
            pass
        elif last and gap < _APART and _names(last, words):
            joint = ". " if BARE_NUMBER.fullmatch(last.text) else " "
            headings[-1] = last._replace(
                end=end, text=last.text.rstrip("." * (joint == ". ")) + joint + words
            )
        elif (
            is_named(words)
            or ORDINAL.fullmatch(words)
            or (words.isupper() and BARE_NUMBER.fullmatch(words))
            or (gap >= _APART - bool(words.isupper() and NUMBER_AND_NAME.match(words)) and _is_a_title(words))
        ):
            headings.append(Heading(start, end, words, 0, prominence))
        above, end_above, gap_below_rule = words, end, _FAR_APART * bool(_RULE.fullmatch(words))
    # Where most headings stand alone, a paragraph that opens with "BOOK I." only cites one.
    if 2 * len(run_in) < sum(bool(NUMBERED.match(one.text)) for one in headings):
        headings = [heading for heading in headings if heading.start not in run_in]
    return _without_contents(text, headings)


def _numbered_heading(text: str, start: int, end: int) -> Heading | None:
    """Its text may follow with no blank line between, and its name may be on the next line."""
    numbered = NUMBERED.match(text, start, min(end, start + MAX_HEADING_CHARS))
    lines = text[start : min(end, start + 3 * MAX_HEADING_CHARS)].split("\n")
    if not numbered or sum(bool(NUMBERED.match(line.strip())) for line in lines) > 2:
        return None  # A table of contents.
    name = lines[0]
    if scene := SCENE_OF_ACT.match(text, numbered.end(), end):
        name = text[start : scene.end()]
    elif len(lines) == 2 and len(lines[1]) < MAX_TITLE_CHARS / 2 and lines[1].lstrip()[:1].islower():
        return Heading(start, end, " ".join(text[start:end].split()), 0)  # Its name was wrapped.
    elif (len(lines) == 2 and len(lines[1].strip()) < MAX_TITLE_CHARS and _is_a_name(lines[1])) or (
        len(lines) > 2 and name.rstrip().endswith(_UNFINISHED) and lines[1].isupper()
    ):
        name += f"\n{lines[1]}"
    if len(name) > MAX_HEADING_CHARS or not (len(lines) == 1 or _is_a_name(name[numbered.end() - start :])):
        name = numbered[0]
    return Heading(start, start + len(name), " ".join(name.split()).strip("#*_= "), 0)


def _without_contents(text: str, headings: list[Heading]) -> list[Heading]:
    """Drop each run of chapter headings with no text under them, but for a first chapter that follows it."""
    runs: list[list[Heading]] = []
    for heading in headings:
        last = runs[-1][-1] if runs else None
        follows = last is not None and not text[last.end : heading.start].strip()
        this, before = NUMBERED.match(heading.text), last and NUMBERED.match(last.text)
        if (
            follows
            and this
            and before
            and this["word"] == before["word"]
            and not FIRST.fullmatch(this["number"])
        ):
            runs[-1].append(heading)
        else:
            runs.append([heading])
    return [heading for run in runs if len(run) < 3 for heading in run]


def _is_a_name(line: str) -> bool:
    """In capitals or title case, or not a sentence."""
    words = re.findall(r"[^\W\d_]{4,}", line)
    return all(word[0].isupper() for word in words) and (
        len(words) > 1 or not line.rstrip().endswith((",", "?"))
    )


def _names(heading: Heading, words: str) -> bool:
    """Whether a line is the name of the "CHAPTER IV" or the bare number above it, or the rest of a name."""
    if not _is_a_title(words) or is_named(words) or NUMBER_AND_NAME.match(f"{words} "):
        return False
    if (numbered := NUMBERED.match(heading.text)) is None:
        return bool(BARE_NUMBER.fullmatch(heading.text)) or heading.text.endswith(_UNFINISHED[:-1])
    is_unfinished = not heading.text[numbered.end() :].strip(".:") or heading.text.endswith(_UNFINISHED)
    return is_unfinished and KIND_OF_DIVISION.get(numbered["word"].lower()) == "chapter"


def _is_a_title(words: str) -> bool:
    """In capitals; or in title case, and not punctuated as a sentence."""
    if len(words) <= 3 or words[0] in "\"“'‘([" or not words[0].isalnum() or NOT_A_TITLE.fullmatch(words):
        return False
    if words.partition(" (")[0].isupper():
        return len(words) <= MAX_HEADING_CHARS and words[-1] not in "?!"
    major = re.findall(r"[^\W\d_]+", _MINOR_WORDS.sub("", words))
    is_title_case = bool(major) and not words[0].islower() and all(word[0].isupper() for word in major)
    return is_title_case and len(words) <= MAX_TITLE_CHARS and words[-1].isalnum() and words[:3] != "By "
