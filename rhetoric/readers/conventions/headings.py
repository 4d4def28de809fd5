"""From headings to places: which are parts, chapters, sections, acts and scenes."""

import math
import re
from collections import Counter
from collections.abc import Iterator

from rhetoric.readers.conventions.paragraphs import Paragraph
from rhetoric.readers.extract import Heading
from rhetoric.text.locations import Place

KIND_OF_DIVISION = {
    "volume": "volume",
    **dict.fromkeys(("book", "part"), "part"),
    **dict.fromkeys(("chapter", "canto", "letter", "stave", "sonnet", "psalm", "lecture"), "chapter"),
    **dict.fromkeys(("epistle", "satire", "eclogue", "elegy", "dialogue"), "chapter"),
    "section": "section",
    "act": "act",
    "scene": "scene",
}
# A new division ends those below it.
_BELOW = {
    "work": ("volume", "part", "chapter", "section", "act", "scene", "speaker"),
    "volume": ("part", "chapter", "section", "act", "scene", "speaker"),
    "part": ("chapter", "section", "act", "scene", "speaker"),
    "chapter": ("section", "act", "scene", "speaker"),
    "section": ("speaker",),
    "act": ("section", "scene", "speaker"),
    "scene": ("section", "speaker"),
}
_UNITS = (
    "one|two|three|four|five|six|seven|eight|nine|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth"
)
_NUMBER = (
    rf"\d{{1,4}}(?:\.\d+)*|(?-i:[IVXLC]{{1,9}}|[ivxl]{{1,6}})"
    r"|(?:the\s+)?(?:(?:twen|thir|for|fif|six|seven|eigh|nine)"
    rf"(?:tieth|ty(?:[- ](?:{_UNITS}))?)|(?:ten|eleven|(?:thir|four|fif|six|seven|eigh|nine)teen)(?:th)?"
    rf"|twelve|twelfth|last|{_UNITS})"
)
NUMBERED = re.compile(
    rf"[#*_= ]*(?P<word>(?-i:(?=[A-Z]))(?:{'|'.join(KIND_OF_DIVISION)}|chap\.|vol\.))"
    rf"[^\S\n]+(?P<number>{_NUMBER})\b"
    r"""(?![’',])(?=[^\S\n]*(?:$|[-.:–—_*=]|(?-i:[A-Z"“‘(\[])))""",
    re.IGNORECASE | re.MULTILINE,
)
BARE_NUMBER = re.compile(r"(?P<number>[IVXLC]{1,9}|\d{1,3})\.?")
NUMBER_AND_NAME = re.compile(r"(?:[IVXLC]{1,9}|\d{1,3})\. ")
FIRST = re.compile(r"(?:the\s+)?(?:1|i|one|first)", re.IGNORECASE)
_NAMED = re.compile(
    r"(?:(?:the|an?)\s+)?(?:\w+['’]s\s+)?(?:preface|foreword|introduction|prologue|epilogue|afterword|conclusion"
    r"|dedication|advertisement|appendix|variations?|footnotes)(?:\s+\w{1,4}|\s+(?:to|by)\s+[\w\s.]{1,50})?\.?",
    re.IGNORECASE,
)
ORDINAL = re.compile(
    r"(?:the )?(?:first|second|third|fourth|fifth) (act|book|part|series|volume)\.?", re.IGNORECASE
)
SCENE_OF_ACT = re.compile(rf"[\s.,:;–—-]*scene\s+({_NUMBER})\b", re.IGNORECASE)
NOT_A_TITLE = re.compile(r"(?:the )?end\W*|finis\W*|(?:table of )?contents\W*", re.IGNORECASE)
_NOTE_MARK = re.compile(r"\[\d+\]")
MAX_HEADING_CHARS, MAX_TITLE_CHARS = 160, 80
# Between a title and its first division.
_MOST_SUBTITLE_CHARS, _MOST_FRONT_CHARS = 120, 6000


def is_named(name: str) -> bool:
    """Such as "Preface"."""
    return bool(_NAMED.fullmatch(_NOTE_MARK.sub("", name)))


def title_among(headings: list[Heading], paragraphs: list[Paragraph]) -> Heading | None:
    """A first heading larger than the others; or one that opens a text, alone or on a title page."""
    if not headings or NUMBERED.match(headings[0].text) or ORDINAL.fullmatch(headings[0].text):
        return None
    first, *others = headings
    if first.level:
        return first if others and all(not 0 < other.level <= first.level for other in others) else None
    if paragraphs[0].start != first.start or is_named(first.text) or BARE_NUMBER.fullmatch(first.text):
        return None
    return first if not others or paragraphs[1].end - paragraphs[1].start < MAX_TITLE_CHARS else None


def heading_places(headings: list[Heading]) -> Iterator[Place]:
    headings = [heading for heading in headings if not NOT_A_TITLE.fullmatch(heading.text)]
    numbered = [NUMBERED.match(heading.text) for heading in headings]
    kinds = [
        match and KIND_OF_DIVISION.get(match["word"].lower().replace("vol.", "volume"), "chapter")
        for match in numbered
    ]
    chapter_level = _chapter_level(headings, kinds)
    # If the next numbered division carries on the count, a title was inside the last one.
    is_inside, carries_on = [], False
    for match in reversed(numbered):
        is_inside.append(carries_on)
        carries_on = not FIRST.fullmatch(match["number"]) if match else carries_on
    is_inside.reverse()

    last_numbered: str | None = None
    work: Heading | None = None
    part: Heading | None = None
    for index, (heading, match, kind) in enumerate(zip(headings, numbered, kinds, strict=True)):
        name = _NOTE_MARK.sub("", heading.text)[:MAX_HEADING_CHARS]
        below = "chapter" if last_numbered in (None, "volume", "part") else "section"
        following = headings[index + 1] if index + 1 < len(headings) else None
        between = following.start - heading.end if following else math.inf
        heads_more = between < _MOST_SUBTITLE_CHARS
        above = max((one.prominence for one in (work, part) if one), default=0)
        ended: tuple[str, ...] = ()
        if match:
            last_numbered = kind
            part = heading if kind == "part" else part
            if kind in ("act", "scene"):
                name = (
                    match["number"]
                    if BARE_NUMBER.fullmatch(match["number"].upper())
                    else match[0].strip("#*_= ")
                )
        elif ordinal := ORDINAL.fullmatch(name):
            kind = KIND_OF_DIVISION.get(ordinal[1].lower(), "volume")
        elif heading.level:
            kind = ("part", "chapter", "section")[1 + min(max(heading.level - chapter_level, -1), 1)]
            if following and kinds[index + 1] == "part" and following.level > heading.level:
                kind, work = "work", heading  # One poem of a collection, with books of its own.
            elif work and heading.level <= work.level:
                work, ended = None, ("work", "part")
        elif is_named(name):
            if work and work is not headings[index - 1] and heading.prominence >= work.prominence:
                work, ended = None, ("work",)
            kind, ended, last_numbered = "chapter", (*ended, *["part"] * (work is None)), None
        elif BARE_NUMBER.fullmatch(name) or NUMBER_AND_NAME.match(name):
            starts_count = heads_more and following and FIRST.fullmatch(following.text.partition(".")[0])
            kind = "part" if starts_count and below == "chapter" else below
        elif (below == "section" and is_inside[index] and not work) or heading.prominence < above:
            kind = below
        else:  # A title of the top rank: that of a story, or of a work with divisions of its own.
            has_divisions = following and (
                (kinds[index + 1] and between < _MOST_FRONT_CHARS)
                or (heads_more and following.prominence < heading.prominence)
            )
            kind, work = ("work", heading) if has_divisions else ("chapter", None)
            ended, last_numbered, part = ("work", "volume", "part"), None, None
        assert kind
        if kind == "act" and index and is_named(headings[index - 1].text):
            ended = ("chapter",)  # A play is no part of its preface.
        yield from (Place(heading.start, lower, None) for lower in (*ended, *_BELOW[kind]))
        yield Place(heading.start, kind, name)
        if match and kind == "act" and (scene := SCENE_OF_ACT.match(heading.text, match.end())):
            yield Place(heading.start, "scene", scene[1])


def _chapter_level(headings: list[Heading], kinds: list[str | None]) -> int:
    """The level of headings that call themselves chapters or acts, or else the top one below any parts."""
    pairs = [(heading.level, kind) for heading, kind in zip(headings, kinds, strict=True) if heading.level]
    if named := Counter(level for level, kind in pairs if kind in ("chapter", "act")):
        return named.most_common(1)[0][0]
    part_level = max((level for level, kind in pairs if kind in ("volume", "part")), default=0)
    return min((level for level, _ in pairs if level > part_level), default=part_level)
