"""From headings to places: which are parts, chapters, sections, acts and scenes."""

import re
from collections import Counter
from collections.abc import Iterator

from rhetoric.readers.conventions.paragraphs import Paragraph, ends_sentence
from rhetoric.readers.extract import Heading
from rhetoric.text.locations import Place

KIND_OF_DIVISION = {
    "volume": "volume",
    **dict.fromkeys(("book", "part"), "part"),
    **dict.fromkeys(("chapter", "canto", "letter", "stave", "sonnet", "psalm", "lecture"), "chapter"),
    **dict.fromkeys(("epistle", "satire", "eclogue", "elegy"), "chapter"),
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
_BARE_NUMBER = re.compile(r"(?P<number>[IVXLC]{1,9}|\d{1,3})\.?")
_FIRST = re.compile(r"(?:the\s+)?(?:1|i|one|first)", re.IGNORECASE)
_NAMED = re.compile(
    r"(?:(?:the|an?)\s+)?(?:\w+['’]s\s+)?(?:preface|foreword|introduction|prologue|epilogue|afterword|conclusion"
    r"|dedication|advertisement|appendix)(?:\s+\w{1,4}|\s+(?:to|by)\s+[\w\s.]{1,50})?\.?",
    re.IGNORECASE,
)
_ORDINAL_ACT = re.compile(r"(?:the )?(?:first|second|third|fourth|fifth) act\.?", re.IGNORECASE)
_SCENE_OF_ACT = re.compile(rf"[\s.,:;–—-]*scene\s+({_NUMBER})\b", re.IGNORECASE)
_NOT_A_TITLE = re.compile(r"(?:the )?end\W*|finis\W*|(?:table of )?contents\W*", re.IGNORECASE)
_UNFINISHED = (" OF", " THE", " AND", " A", " IN", " TO", " ON", ",")
_MAX_HEADING_CHARS = 160
_MAX_TITLE_CHARS = 80


def headings_by_layout(text: str, paragraphs: list[Paragraph]) -> list[Heading]:
    """Short paragraphs such as "CHAPTER IV. The Flood", and titles in capitals that are set well apart."""
    headings = []
    for index, (start, end, blank_lines) in enumerate(paragraphs):
        if numbered := NUMBERED.match(text, start, min(end, start + _MAX_HEADING_CHARS)):
            lines = text[start : min(end, start + 3 * _MAX_HEADING_CHARS)].split("\n")
            if sum(bool(NUMBERED.match(line.strip())) for line in lines) > 2:
                continue  # A table of contents.
            # Its text may follow with no blank line between, and its name may be on the next line.
            name = lines[0]
            if scene := _SCENE_OF_ACT.match(text, numbered.end(), end):
                name = text[start : scene.end()]
            elif (len(lines) == 2 and len(lines[1].strip()) < _MAX_TITLE_CHARS and _is_a_name(lines[1])) or (
                len(lines) > 2 and name.rstrip().endswith(_UNFINISHED) and lines[1].isupper()
            ):
                name += f"\n{lines[1]}"
            if len(name) > _MAX_HEADING_CHARS or not (
                len(lines) == 1 or _is_a_name(name[numbered.end() - start :])
            ):
                name = numbered[0]
            headings.append(Heading(start, start + len(name), " ".join(name.split()).strip("#*_= "), 0))
        elif end - start <= _MAX_TITLE_CHARS and index + 1 < len(paragraphs):
            name = text[start:end]
            if headings and headings[-1].end == paragraphs[index - 1].end and _names(headings[-1], name):
                headings[-1] = headings[-1]._replace(
                    end=end, text=f"{headings[-1].text} {' '.join(name.split())}"
                )
            elif (
                _NAMED.fullmatch(name)
                or _ORDINAL_ACT.fullmatch(name)
                or (name.isupper() and _BARE_NUMBER.fullmatch(name))
            ):
                headings.append(Heading(start, end, name, 0))
            elif blank_lines > 2 and _is_a_title(name):
                headings.append(Heading(start, end, " ".join(name.split()), 0))
    return _without_contents(text, headings)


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
            and not _FIRST.fullmatch(this["number"])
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


def _names(heading: Heading, name: str) -> bool:
    """Whether a line in capitals is the name of the "CHAPTER IV" above it, or the rest of that name."""
    numbered = NUMBERED.match(heading.text)
    if numbered is None or KIND_OF_DIVISION.get(numbered["word"].lower()) != "chapter":
        return False
    is_unfinished = not heading.text[numbered.end() :].strip(".:") or heading.text.endswith(_UNFINISHED)
    return is_unfinished and _is_a_title(name.rstrip(".")) and not NUMBERED.match(name)


def _is_a_title(name: str) -> bool:
    is_sentence = name[0] in "\"“'‘([" or (ends_sentence(name, len(name)) and name[-1] not in '"”')
    return name.isupper() and len(name) > 3 and not is_sentence and not _NOT_A_TITLE.fullmatch(name)


def title_among(headings: list[Heading], paragraphs: list[Paragraph]) -> Heading | None:
    """A first heading larger than the others; or one that opens a text, alone or on a title page."""
    if not headings or NUMBERED.match(headings[0].text) or _ORDINAL_ACT.fullmatch(headings[0].text):
        return None
    first, *others = headings
    if first.level:
        return first if others and all(not 0 < other.level <= first.level for other in others) else None
    if (
        paragraphs[0].start != first.start
        or _NAMED.fullmatch(first.text)
        or _BARE_NUMBER.fullmatch(first.text)
    ):
        return None
    return first if not others or paragraphs[1].end - paragraphs[1].start < _MAX_TITLE_CHARS else None


def heading_places(headings: list[Heading]) -> Iterator[Place]:
    headings = [heading for heading in headings if not _NOT_A_TITLE.fullmatch(heading.text)]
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
        carries_on = not _FIRST.fullmatch(match["number"]) if match else carries_on
    is_inside.reverse()

    kind_of_bare_number = "section" if "chapter" in kinds else "chapter"
    in_numbered = False
    for index, (heading, match, kind) in enumerate(zip(headings, numbered, kinds, strict=True)):
        name = heading.text[:_MAX_HEADING_CHARS]
        ended: tuple[str, ...] = ()
        if match and kind in ("act", "scene"):
            name = (
                match["number"]
                if _BARE_NUMBER.fullmatch(match["number"].upper())
                else match[0].strip("#*_= ")
            )
        elif _ORDINAL_ACT.fullmatch(name):
            kind = "act"
        elif kind is None and heading.level:
            kind = (
                "part"
                if heading.level < chapter_level
                else "chapter"
                if heading.level == chapter_level
                else "section"
            )
        elif kind is None and _BARE_NUMBER.fullmatch(name):
            kind = kind_of_bare_number
        elif kind is None and in_numbered and is_inside[index] and not _NAMED.fullmatch(name):
            kind = "section"
        elif kind is None:  # A title of the top rank: that of a story, or of a work with chapters of its own.
            has_divisions = index + 1 < len(kinds) and kinds[index + 1] and not _NAMED.fullmatch(name)
            kind, ended = (
                "work" if has_divisions else "chapter",
                ("part",) if _NAMED.fullmatch(name) else ("work", "volume", "part"),
            )
            in_numbered = False
        if kind == "act" and index and _NAMED.fullmatch(headings[index - 1].text):
            ended = ("chapter",)  # A play is no part of its preface.
        in_numbered = in_numbered or match is not None
        yield from (Place(heading.start, below, None) for below in (*ended, *_BELOW[kind]))
        yield Place(heading.start, kind, name)
        if match and kind == "act" and (scene := _SCENE_OF_ACT.match(heading.text, match.end())):
            yield Place(heading.start, "scene", scene[1])


def _chapter_level(headings: list[Heading], kinds: list[str | None]) -> int:
    """The level of headings that call themselves chapters or acts, or else the top one below any parts."""
    pairs = [(heading.level, kind) for heading, kind in zip(headings, kinds, strict=True) if heading.level]
    if named := Counter(level for level, kind in pairs if kind in ("chapter", "act")):
        return named.most_common(1)[0][0]
    part_level = max((level for level, kind in pairs if kind in ("volume", "part")), default=0)
    return min((level for level, _ in pairs if level > part_level), default=part_level)
