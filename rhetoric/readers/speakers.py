"""Speaker labels in plays and transcripts that have no markup for them."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from rhetoric.document import Place
from rhetoric.readers.headings import NUMBERED
from rhetoric.readers.paragraphs import ends_sentence
from rhetoric.rewriting import Edit

_WORD = r"(?:(?:M[RrSs]{1,2}|D[Rr]|S[Tt])\.|[A-ZÀ-Þ](?:[^\W_]|['’-]){0,24}+)"
_LABEL = re.compile(
    rf"""\n[^\S\n]*+(?P<label>
        (?:[\[(]?\d{{1,2}}:\d\d(?::\d\d)?[\])]?[ ]+)?[_*]{{0,2}}
        (?P<name>(?:\d[ ])?{_WORD}(?:[ ](?:{_WORD}|of|the|and|\d{{1,2}})){{0,3}})[_*]{{0,2}}
        (?:[ ]?[(\[][^()\[\]\n]{{1,80}}[)\]])?
        (?:(?P<mark>[:.])[_*]{{0,2}}(?=\s) | (?=\t) | (?=[^\S\n]*+\n))
    )(?P<space>\s*+)(?=\S)""",
    re.VERBOSE,
)
# Words that open a line with a stop or a colon after them, and are not names.
_NOT_A_NAME = re.compile(
    r"yes|no|oh|ah|well|why|what|good|indeed|nothing|never|mrs?|ms|dr|st|notes?|example|warning|source|title"
    r"|author|date|subject|see|ps|nb|fig|figure|table|chapter|step|contents|preface|appendix|(?-i:[IVXL]+)"
    r"|(?:enter|exit|exeunt)\b.*|(?=.* ).*\b(?:to|is|are|was|we|you|it|not|in|for|be)\b.*|i .*",
    re.IGNORECASE,
)
_MAX_SPEECH_CHARS = 6000


class _Turn(NamedTuple):
    start: int
    speech: int
    name: str
    style: str
    is_attached: bool  # Its speech follows with no blank line between.


def speaker_labels(text: str) -> Iterator[Edit | Place]:
    """Labels count only where they take turns: several of one style, close together, and recurring."""
    by_style: dict[str, list[_Turn]] = {}
    for turn in _candidates(text):
        by_style.setdefault(turn.style, []).append(turn)
    for style, turns in by_style.items():
        counts = Counter(turn.name for turn in turns)
        # A name that speaks once is taken on trust only in the styles that prose does not use.
        turns = [turn for turn in turns if counts[turn.name] > 1 or (style != "Name." and turn.is_attached)]
        for scene in _scenes(turns):
            if _is_dialogue(text, scene, style):
                for turn in scene:
                    yield Edit(turn.start, turn.speech, "\n\n")
                    yield Place(turn.start, "speaker", turn.name)
                if len(text) - scene[-1].speech > _MAX_SPEECH_CHARS:
                    end = text.find("\n\n", scene[-1].speech, scene[-1].speech + _MAX_SPEECH_CHARS)
                    yield Place(end if end > 0 else scene[-1].speech + _MAX_SPEECH_CHARS, "speaker", None)


def _candidates(text: str) -> Iterator[_Turn]:
    text = f"\n{text}"  # Which puts all offsets out by one.
    matches, at = [], 0
    while match := _LABEL.search(text, at):
        matches.append(match)
        at = match.end("label")
    starts = {match.start("label") for match in matches if match["name"].isupper() and "\n" in match["space"]}
    for match in matches:
        name, mark, space = match["name"], match["mark"], match["space"]
        if _NOT_A_NAME.fullmatch(name.rstrip(".")) or NUMBERED.match(name):
            continue
        if match.end() in starts or not (mark or name.isupper()):
            continue
        # A name at the start of a line in mid-sentence was only wrapped there.
        before = text[max(match.start() - 40, 0) : match.start()]
        kept = before.rstrip()
        opens = (
            not kept
            or "\n" in before[len(kept) :]
            or ends_sentence(kept, len(kept))
            or kept.endswith(("--", "—"))
        )
        if (
            opens
            or (name.isupper() and (mark != "." or space.count("\n") == 1))
            or (mark == ":" and not kept[-1].isalpha())
            or kept.isupper()
        ):
            style = ("NAME" if name.isupper() else "Name") + (":" if mark == ":" else ".")
            yield _Turn(match.start("label") - 1, match.end() - 1, name, style, space.count("\n") < 2)
        elif mark == ":":  # Transcripts often have no stops. Whether such names recur decides.
            yield _Turn(match.start("label") - 1, match.end() - 1, name, "Name:", False)


def _scenes(turns: list[_Turn]) -> Iterator[list[_Turn]]:
    first = 0
    for index in range(1, len(turns) + 1):
        if index == len(turns) or turns[index].start - turns[index - 1].start > _MAX_SPEECH_CHARS:
            yield turns[first:index]
            first = index


def _is_dialogue(text: str, scene: list[_Turn], style: str) -> bool:
    counts = Counter(turn.name for turn in scene)
    recurring = sum(count for count in counts.values() if count > 1)
    if len(counts) < 2:
        return False
    if style == "NAME:":
        return True
    changes = sum(one.name != other.name for one, other in pairwise(scene))
    if 2 * recurring <= len(scene) or 2 * changes < len(scene):
        return False
    if style == "Name.":  # A one-word sentence looks the same, so most paragraphs must have a label.
        paragraphs = len(re.findall(r"\n\s*\n", text[scene[0].start : scene[-1].start]))
        return len(scene) >= 4 and 2 * len(scene) > paragraphs + 1
    return True
