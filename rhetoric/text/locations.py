"""Places in a work, and how they are cited."""

import re
import textwrap
from typing import NamedTuple

Location = dict[str, int | str]

# From the largest unit to the smallest.
DIVISIONS = ("work", "volume", "part", "chapter", "section", "poem", "act", "scene")
LOCATION_KINDS = (
    *DIVISIONS,
    "speaker",
    "aside",
    "time",
    "printed_page",
    "page",
    "paragraph",
    "verse",
    "line",
)
STAGE_DIRECTION = "stage direction"  # The name of one kind of aside. The other is "note".

_MOST_NAME_CHARS = 70
_NUMERAL = re.compile(r"[\d.]+|[IVXLC]+\.?|[ivxlc]+\.?")


class Place(NamedTuple):
    """From `start` on, the `kind` of location ("chapter", "page", ...) is `name`, or unknown."""

    start: int
    kind: str
    name: int | str | None


def describe_location(location: Location, title: str | None = None) -> str:
    """A location as one would cite it: "act 2, scene 1, ANNA, line 40", after the `title` if one is given.

    A bare "line" is always the line of an edition. The file's own is called so, and only where nothing
    better is known.
    """
    verse = str(location.get("verse", ""))
    # "1.2.7" and "5:20" hold their own act and scene, or chapter.
    left_out = {"act", "scene"} if verse.count(".") == 2 else {"chapter"} if ":" in verse else set()
    left_out |= (
        {"line", "paragraph"}
        if verse
        else {"line"}
        if {"paragraph", "time", "page"} & location.keys()
        else set()
    )
    act, scene = (_bare(str(location.get(kind, ""))) for kind in ("act", "scene"))
    left_out |= {"act"} if " " in act and scene.startswith(f"{act} ") else set()  # "Actus primus. Scaena 2"
    parts = [title] if title else []
    for kind in LOCATION_KINDS:
        if kind in location and kind not in left_out:
            is_poem = kind in DIVISIONS and location[kind] == location.get("poem")
            part = _describe("poem" if is_poem else kind, str(location[kind]), location)
            if kind == "speaker" or _bare(part) not in map(_bare, parts):
                parts.append(part)
    return ", ".join(parts)


def _describe(kind: str, name: str, location: Location) -> str:
    match kind:
        case "page" if "printed_page" in location:
            return f"page {name} of the file"
        case "page" | "printed_page":
            return f"p. {name}"
        case "verse":
            return name if re.search(r"\d[.:]\d", name) else f"line {name}"
        case "act" | "scene" if re.match(r"\[?\d", name):
            return f"{kind} {name.rstrip('.')}"
        case "line":
            return f"file line {name}"
        case "paragraph":
            return f"paragraph {name}"
        case "poem" if _NUMERAL.fullmatch(name) and "part" in location:
            return name.rstrip(".")  # A numbered book or part of a longer poem, as often as a poem.
    if len(name) > _MOST_NAME_CHARS:  # An early title page may be a paragraph.
        return textwrap.shorten(name, _MOST_NAME_CHARS, placeholder=" …")
    # Headings and speakers name themselves.
    return (
        f"{kind} {name.rstrip('.')}"
        if kind in DIVISIONS and _NUMERAL.fullmatch(name)
        else name.rstrip(".,;: ") or name
    )


def _bare(name: str) -> str:
    return re.sub(r"\W+", " ", name.casefold()).strip().removeprefix("the ")
