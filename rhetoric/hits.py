"""What a detector reports."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from rhetoric.system.limits import STANDARD_INPUT
from rhetoric.text.document import Document
from rhetoric.text.locations import Location, describe_location
from rhetoric.text.quoting import quotation

# How much is kept on each side of a passage, for the review page.
_CONTEXT_CHARS = 160
# A "sentence" can be a whole unpunctuated book; a passage stops this far from the figure's words.
_PASSAGE_MARGIN_CHARS = 400


@dataclass(frozen=True)
class Word:
    """One word of a figure, `document.text[start:end]`, and its role in the figure."""

    text: str
    start: int
    end: int
    role: str


@dataclass(frozen=True)
class Reason:
    """One part of a score.

    Attributes:
        name: The feature's name; "base" is the part that every hit starts from.
        text: What it means here, in words that a reader knows.
        value: The feature's value.
        contribution: What it added to the score; negative if it counted against.
    """

    name: str
    text: str
    value: float
    contribution: float


@dataclass(frozen=True)
class Hit:
    """One figure in one work.

    Attributes:
        text: The passage, in the author's own characters, unwrapped.
        location: Where the figure's first word is.
        words: In the figure's own order, which need not be that of the text.
        marks: The span of each word in `text`.
        breaks: Where each later line of verse begins in `text`.
        before, after: A little of what surrounds the passage.
        position: How far through the work the figure is, from 0 to 1.
        quotation: The passage, cut to the figure's neighbourhood and ready to paste.
        title: The work's, if it states one.
        rank: Its place in the finished ranking of its figure, from 1; detectors leave it at 0.
    """

    figure: str
    score: float
    source: str
    text: str
    location: Location
    words: tuple[Word, ...]
    reasons: tuple[Reason, ...] = ()
    relation: str | None = None
    marks: tuple[tuple[int, int], ...] = ()
    breaks: tuple[int, ...] = ()
    before: str = ""
    after: str = ""
    position: float = 0.0
    quotation: str = ""
    title: str | None = None
    rank: int = 0

    @property
    def citation(self) -> str:
        """Its place in words."""
        return describe_location(self.location, name_of(self.source, self.title))

    @property
    def quoted_words(self) -> tuple[str, ...]:
        """The words as the passage has them, whole even if a line end broke one."""
        return tuple(self.text[start:end] for start, end in self.marks)

    def to_record(self, *, explain: bool = False) -> dict[str, Any]:
        """The public record: one line of JSONL output."""
        record: dict[str, Any] = {
            "figure": self.figure,
            "rank": self.rank,
            "score": self.score,
            "source": self.source,
            "text": self.text,
            "quotation": self.quotation,
            "citation": self.citation,
            "location": self.location,
            "words": [asdict(word) for word in self.words],
        }
        if self.relation is not None:
            record["relation"] = self.relation
        if explain:
            record["reasons"] = [asdict(reason) for reason in self.reasons]
        return record

    def to_json(self) -> dict[str, Any]:
        """Every field, for `from_json`."""
        return vars(self) | {
            "words": [vars(word) for word in self.words],
            "reasons": [vars(reason) for reason in self.reasons],
        }

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Hit":
        nested = {
            "words": tuple(Word(**word) for word in fields["words"]),
            "reasons": tuple(Reason(**reason) for reason in fields["reasons"]),
            "marks": tuple((start, end) for start, end in fields["marks"]),
            "breaks": tuple(fields["breaks"]),
        }
        return cls(**{**fields, **nested})


def name_of(source: str, title: str | None) -> str:
    """What a work is called in a citation."""
    return title or ("standard input" if source == STANDARD_INPUT else Path(source).name)


def make_hit(
    document: Document,
    figure: str,
    score: float,
    word_spans: Sequence[tuple[int, int]],
    roles: Sequence[str],
    passage_span: tuple[int, int],
    reasons: Iterable[Reason] = (),
    relation: str | None = None,
) -> Hit:
    """Build a hit from spans of `document.normal`. The passage grows to hold all the words."""
    normal = document.normal
    first = int(min(start for start, _ in word_spans))
    last = int(max(end for _, end in word_spans))
    start, end = _trim(normal, min(passage_span[0], first), max(passage_span[1], last), first, last)
    in_normal = start, end
    outer = _trim(normal, 0, len(normal), start, end, _CONTEXT_CHARS)
    is_cut = outer[0] > 0, outer[1] < len(normal)
    verses = document.verse_starts[slice(*document.verse_starts.searchsorted([start + 1, end]))].tolist()
    wanted = outer, (start, end), *word_spans, *((at, at + 1) for at in verses)
    starts, ends = document.spans_to_text(*zip(*wanted, strict=True))
    outer, (start, end), *spans = zip(starts.tolist(), ends.tolist(), strict=True)
    spans, breaks = spans[: len(word_spans)], [at for at, _ in spans[len(word_spans) :]]

    cuts = sorted({start, end, *breaks, *(offset for span in spans for offset in span)})
    passage, moved = "", {cuts[0]: 0}
    for piece_start, piece_end in pairwise(cuts):
        passage += document.quote(piece_start, piece_end)
        moved[piece_end] = len(passage)
    return Hit(
        figure=figure,
        score=float(score),
        source=document.source,
        text=passage,
        location=document.locate(min(spans)[0]),
        words=tuple(Word(document.text[a:b], a, b, role) for (a, b), role in zip(spans, roles, strict=True)),
        reasons=tuple(Reason(r.name, r.text, float(r.value), float(r.contribution)) for r in reasons),
        relation=relation,
        marks=tuple((moved[a], moved[b]) for a, b in spans),
        breaks=tuple(moved[at] for at in breaks),
        before="… " * is_cut[0] + document.quote(outer[0], start),
        after=document.quote(end, outer[1]) + " …" * is_cut[1],
        position=first / len(normal),
        quotation=quotation(document, in_normal, (first, last), passage),
        title=document.title,
    )


def split_at_marks(text: str, marks: Sequence[tuple[int, int]]) -> Iterator[tuple[str, int | None]]:
    """A passage in pieces, each with its word's index in the figure, or None if it lies between the words."""
    copied, first_use = 0, {mark: index for index, mark in reversed(list(enumerate(marks)))}
    for (start, end), index in sorted(first_use.items()):
        yield text[copied:start], None
        yield text[start:end], index
        copied = end
    yield text[copied:], None


def _trim(
    normal: str, start: int, end: int, first: int, last: int, margin: int = _PASSAGE_MARGIN_CHARS
) -> tuple[int, int]:
    """Cut a span at spaces to within `margin` of first..last, with no space at either end."""
    if start < first - margin:
        space = normal.find(" ", first - margin, first)
        start = first if space < 0 else space
    if end > last + margin:
        end = max(normal.rfind(" ", last, last + margin), last)
    while start < first and normal[start].isspace():
        start += 1
    while end > last and normal[end - 1].isspace():
        end -= 1
    return int(start), int(end)
