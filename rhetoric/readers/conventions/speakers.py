"""Speaker labels in plays and transcripts that have no markup for them. In doubt, words stay in the text."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, zip_longest
from typing import NamedTuple

from rhetoric.readers.conventions.headings import NUMBERED
from rhetoric.readers.conventions.paragraphs import ends_sentence
from rhetoric.text.dictionary import is_english_word, is_ordinary_word
from rhetoric.text.locations import STAGE_DIRECTION, Place
from rhetoric.text.rewriting import Edit

_WORD = r"(?:(?:M[RrSs]{1,2}|D[Rr]|S[Tt])\.|[A-ZÀ-Þ](?:[^\W_]|['’]|-(?!-)){0,24}+)"
_TIME = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?[\])]?"
_LABEL = re.compile(
    rf"""\n(?P<indent>[^\S\n]*+)(?P<label>
        (?:{_TIME}[ ]+)?(?P<emphasis>[_*]{{0,2}})
        (?P<name>(?:\d\.?[ ])?{_WORD}(?:[ ](?:{_WORD}|of|the|and|\d{{1,2}}(?![\d:]\d))){{0,3}})[_*]{{0,2}}
        (?:[ ]?(?P<direction>[(\[][^()\[\]\n]{{1,80}}[)\]]))?
        (?:(?P<colon>:[_*]{{0,2}}(?=[\sA-Z]) | [ ]+{_TIME}:?(?=[^\S\n]*+\n))
          | (?P<stop>\.[_*]{{0,2}}(?=\s) | (?=[^\S\n]*+\n))
          | (?<=[A-Z]{{2}})(?:\.?[ ]?(?:--|[—–])|[ ]-(?=[ ])|(?=[ ]\[)) | (?=\t))
    )(?P<space>\s*+)(?=\S)""",
    re.VERBOSE,
)
# Words that open a line with a stop or a colon after them, and are not names.
_NOT_A_NAME = re.compile(
    r"yes|no|oh?|ah|well|why|what|good|indeed|nothing|never|mrs?|ms|dr|st|notes?|example|warning|source|title"
    r"|author|date|subject|see|ps|nb|fig|figure|table|chapter|step|contents|preface|appendix|(?-i:[IVXL]+)"
    r"|(?:first|second|third|four?th|fifth|sixth|seventh|last|final|next)(?:ly)?|again|thus|item|moral|query"
    r"|argument|advertisement|from|to|cc|sent|sir|(?:enter|exit|exeunt|dear|dearest|my|i)\b.*"
    r"|(?=.* ).*\b(?:to|is|are|was|we|you|it|not|in|for|be)\b.*",
    re.IGNORECASE,
)
_ACT_OR_SCENE = re.compile(r"^[\W_]*(?:(?:ACT|SCENE) +\w+|Exeunt)", re.MULTILINE)
_ENTERS = re.compile(r"^[\W_]*(?:Enter|Exit) [A-Z]", re.MULTILINE)
_TALK = re.compile(r"[?!]|\b(?:I|[Mm][ey]|[Yy]our?|[Tt]h(?:ou|ee|y))\b")
_ENTRANCE = r"(?:Enter|Re-enter|Exit|Exeunt)\b"
# What comes before a name that a stage direction wrapped on to a new line.
_IN_DIRECTION = re.compile(rf"(?:\[[^\[\]]*|(?:\A|\n)[ \t_]*{_ENTRANCE}[^.\n\]]*(?:\n[^.\n\]]+)*)\Z")
_DIRECTION = re.compile(
    rf"\[[^\[\]]{{1,3000}}\]|(?<=\n\n)[ \t_]*"
    rf"(?:{_ENTRANCE}(?: +(?:the|an?|two|three))?(?=[ _]*[A-Z.])(?:.+\n?)+|\([^()]+\)[._ ]*(?=\n\n|\Z))"
)
_LETTERS = re.compile(r"[^\W\d_]+")
_MAX_SPEECH_CHARS = 6000
_MAX_DOUBTFUL_TURNS = 2
_LEAST_TURNS_OF_WORDS = 6
_NEAR_CHARS = 200


class _Turn(NamedTuple):
    start: int
    speech: int
    name: str
    style: str
    margin: str  # Its indent and marks of emphasis.
    is_clear: bool  # Its layout shows it to be a label, even if the name speaks only once.
    direction: tuple[int, int] | None


def speaker_labels(text: str) -> Iterator[Edit | Place]:
    """Labels count only where they take turns: several of one style, close together, and recurring."""
    by_style: dict[str, list[_Turn]] = {}
    for turn in _candidates(text):
        by_style.setdefault(turn.style, []).append(turn)
    for style, turns in by_style.items():
        counts = Counter(turn.name for turn in turns)
        turns = [
            turn
            for turn in turns
            if (counts[turn.name] > 1 or turn.is_clear) and not _is_echoed(text, turn, counts[turn.name])
        ]
        for scene in _scenes(turns):
            if style == "Name.":  # A name that is set otherwise than the labels is part of a speech.
                [(margin, _)] = Counter(turn.margin for turn in scene).most_common(1)
                scene = [turn for turn in scene if turn.margin == margin]
            if _is_dialogue(text, scene, style):
                yield from _omissions(text, scene)


def _omissions(text: str, scene: list[_Turn]) -> Iterator[Edit | Place]:
    for turn in scene:
        edges = turn.start, *(turn.direction or ()), turn.speech
        yield from (Edit(start, end, "\n\n") for start, end in zip(edges[::2], edges[1::2], strict=True))
        yield Place(turn.start, "speaker", turn.name)
    directions = [turn.direction for turn in scene if turn.direction]
    names = "|".join(re.escape(name) for name in {turn.name for turn in scene})
    # "ANNA crosses the room." by itself; and within a speech, "(Boris rises.)" or a closing "Exit Boris."
    unbracketed = re.compile(
        rf"(?<=\n\n)[ \t_]*(?=[A-Z]{{2}})(?:{names}) (?!and )[a-z](?:.+\n?)+"
        rf"|\(_?(?=[A-Z])(?i:{names}|he|she|they|aside|to|\w+(?:ing|ly))\b[^()]{{0,300}}\)"
        r"|(?<=[.!?] )_?Ex(?:it|eunt)\b[^\n.]{0,60}\.?_?(?= *\n)"
    )
    reach = scene[0].start, scene[-1].speech + _MAX_SPEECH_CHARS
    directions += [
        match.span() for kind in (_DIRECTION, unbracketed) for match in kind.finditer(text, *reach)
    ]
    for start, end in _outermost(directions):
        yield from (Place(start, "aside", STAGE_DIRECTION), Place(end, "aside", None))
    if len(text) > (limit := scene[-1].speech + _MAX_SPEECH_CHARS):
        end = text.find("\n\n", scene[-1].speech, limit)
        yield Place(end if end > 0 else limit, "speaker", None)


def _outermost(spans: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    covered = 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= covered:
            yield start, (covered := end)


def _candidates(text: str) -> Iterator[_Turn]:
    text = f"\n{text}"  # Which puts all offsets out by one.
    last_set_off = None
    for match in _label_matches(text):
        name, gap = match["name"], match["space"].count("\n")
        above = text[max(match.start() - _NEAR_CHARS, 0) : match.start()]
        kept = above.rstrip()
        opens_paragraph = not kept or "\n" in above[len(kept) :]
        if gap > 1 and (kept.endswith(",") or NUMBERED.match(text, match.end())):
            continue  # A letter's signature.
        is_apart = gap > 2 or (gap > 1 and above[len(kept) :].count("\n") > 2)
        if (is_apart and not match["colon"]) or (match["stop"] and not gap and text[match.end()].isdigit()):
            continue  # A title set well apart, or an abbreviation such as "VER. 36".
        if not opens_paragraph and _IN_DIRECTION.search(above):
            continue
        line_above = kept.rpartition("\n")[2]
        is_set_off = bool(
            match["emphasis"]
            or len(match["indent"]) != len(line_above) - len(line_above.lstrip())
            or last_set_off == text.rfind("\n", 0, match.start())
        )
        last_set_off = match.start() if is_set_off else None
        # A name at the start of a line in mid-sentence was only wrapped there.
        opens = (
            opens_paragraph or ends_sentence(kept, len(kept)) or kept.endswith(("--", "—")) or kept.isupper()
        )
        is_capitals, is_clear = name.isupper() or name[-2:].isupper(), gap < 2
        if match["colon"]:  # Transcripts often have no stops. Whether such names recur decides.
            style = "NAME:" if is_capitals else "Name:"
            is_clear = is_clear and (opens or is_capitals or not kept[-1].isalpha())
        elif is_capitals and (opens or gap == 1 or not match["stop"]):
            style = "NAME."
        elif (
            (opens or is_set_off)
            if match["stop"] and not gap
            else opens_paragraph and (gap == 1 or match["stop"])
        ):
            style, is_clear = "Name.", is_set_off  # Prose has this style too.
        else:
            continue
        # One word in brackets is a tag, such as (CONT'D) or a party. More are a stage direction.
        start, end = match.span("direction")
        direction = (start - 1, end - 1) if " " in (match["direction"] or "") else None
        margin = match["indent"] + match["emphasis"]
        yield _Turn(match.start("label") - 1, match.end() - 1, name, style, margin, is_clear, direction)


def _label_matches(text: str) -> Iterator[re.Match[str]]:
    """Of two in a row, one is a heading or a speech. The label is the commoner, or else the lower."""
    matches, at = [], 0
    while match := _LABEL.search(text, at):
        at = match.end("label")
        if not (_NOT_A_NAME.fullmatch(match["name"].rstrip(".")) or NUMBERED.match(match["name"])):
            matches.append(match)
    counts = Counter(match["name"] for match in matches)
    speech = None
    for match, below in zip_longest(matches, matches[1:]):
        is_apart = match["space"].count("\n") > 1
        below_count = counts[below["name"]] if below and below.start("label") == match.end() else 0
        if match.start("label") == speech:
            speech = match.end() if below_count == 1 and not is_apart else None  # It goes on in capitals.
        elif not below_count or counts[match["name"]] > (below_count if is_apart else 1):
            speech = match.end()
            yield match


def _is_echoed(text: str, turn: _Turn, count: int) -> bool:
    """Whether a doubtful name's words come back as ordinary words: "LAW AND ORDER: order and law"."""
    words = _LETTERS.findall(turn.name.lower())
    if count > _MAX_DOUBTFUL_TURNS or (len(words) == 1 and not text[turn.speech].islower()):
        return False
    near = text[max(turn.start - _NEAR_CHARS, 0) : turn.speech + _NEAR_CHARS]
    if count == 1:
        near += " " + text[turn.speech : turn.speech + _NEAR_CHARS].lower()
    return len(turn.name) > 1 and set(words) <= set(_LETTERS.findall(near))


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
    changes = sum(one.name != other.name for one, other in pairwise(scene))
    if 2 * recurring <= len(scene) or 2 * changes < len(scene):
        return False
    is_set_off, is_play = any(turn.margin for turn in scene), _is_play(text)
    speeches = (text[turn.speech : turn.speech + _NEAR_CHARS].partition("\n\n")[0] for turn in scene)
    is_talk = 4 * sum(bool(_TALK.search(speech)) for speech in speeches) >= len(scene)
    are_words = not is_set_off and all(is_ordinary_word(name.lower()) for name in counts)
    are_nouns = all(is_english_word(f"{name.lower()}s") for name in counts) and not is_set_off
    if (are_words or are_nouns) and not (is_play or (is_talk and len(scene) >= _LEAST_TURNS_OF_WORDS)):
        return False  # "Problem:" and "Solution:" are headwords as likely as people.
    if style == "Name.":  # A one-word sentence looks the same, so most paragraphs must have a label.
        paragraphs = len(re.findall(r"\n\s*\n", text[scene[0].start : scene[-1].start]))
        is_regular = len(scene) >= 4 and 2 * len(scene) > paragraphs + 1
        return is_play if are_words else is_regular and (is_play or is_set_off or is_talk)
    return True


@lru_cache(1)
def _is_play(text: str) -> bool:
    return bool(_ACT_OR_SCENE.search(text)) or len(_ENTERS.findall(text)) > 1
