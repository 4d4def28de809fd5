"""The parts of a work that `--where` keeps, and its words and hits in each group of `--by`."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np

from rhetoric.errors import UserError
from rhetoric.figures import TOPIC
from rhetoric.hits import Hit
from rhetoric.readers.collections import field_name
from rhetoric.text.dictionary import modern_spelling
from rhetoric.text.document import Document
from rhetoric.text.locations import DIVISIONS, Location, describe_location

Facts = Mapping[str, str]
Values = tuple[str, ...]

# Fields that change within a work, and those that belong to a hit. Any other is a fact about the work.
PLACES = (*(kind for kind in DIVISIONS if kind != "work"), "speaker", "aside")
OF_HITS = ("word", TOPIC, "relation")
# The field that tells one volume's chapter 1 from another's.
WITHIN = "within"
_CONDITION = re.compile(r"\s*([^=!]+?)\s*(!?)=\s*(.*?)\s*")


@dataclass(frozen=True)
class Condition:
    """`speaker=ANNA|BORIS`, or `chapter!=*preface*`. Case does not matter, nor a full stop at the end."""

    field: str
    patterns: tuple[str, ...]
    negated: bool
    text: str  # As the user typed it.

    @classmethod
    def of(cls, text: str) -> "Condition":
        if not (found := _CONDITION.fullmatch(text)):
            raise UserError(
                f"--where {text}: write a part of a work or a fact about it, as in speaker=ANNA or year=19*"
            )
        return cls(field_name(found[1]), tuple(map(_plain, found[3].split("|"))), bool(found[2]), text)

    def holds(self, facts: Facts, location: Location) -> bool:
        value = str(facts.get(self.field, location.get(self.field, "")))
        names = [value]
        if self.field == "work":  # A file, or one of the works that are collected in it.
            path = Path(value)
            names += path.name, path.stem, path.name.partition("#")[0], str(location.get("work", value))
        fits = any(
            _plain(name) == one or fnmatchcase(_plain(name), one) for name in names for one in self.patterns
        )
        return fits != self.negated


@dataclass(frozen=True)
class Tally:
    """One work's words, by the fields that are not a hit's own; and its hits, by figure and all fields."""

    words: Counter[Values]
    hits: Counter[tuple[str, Values]]
    confirmed: Counter[tuple[str, Values]]


def fields_of(by: str | Iterable[str]) -> tuple[str, ...]:
    """One work's chapter 1 is not another's, so a division brings the larger ones with it."""
    fields = [
        field_name(name) for given in ([by] if isinstance(by, str) else by) for name in given.split(",")
    ]
    implied = ["work", WITHIN] * any(name in DIVISIONS[1:] for name in fields) + ["act"] * ("scene" in fields)
    at = next((at for at, name in enumerate(fields) if name in DIVISIONS[1:]), 0)
    return tuple(filter(None, dict.fromkeys([*fields[:at], *implied, *fields[at:]])))


def facts_of(document: Document, given: Facts) -> dict[str, str]:
    return {"title": document.title or "", **document.facts, **given, "work": document.source}


def fits(where: Sequence[Condition], facts: Facts, location: Location) -> bool:
    return all(one.holds(facts, location) for one in where)


def count_words(
    document: Document, facts: Facts, by: Sequence[str], where: Sequence[Condition]
) -> Counter[Values]:
    """The words that fit `where`, by the fields that are not a hit's own."""
    named = {*by, *(one.field for one in where), *(DIVISIONS if WITHIN in by else ())}
    kinds = [kind for kind in ("work", *PLACES) if kind in named and document.places(kind)]
    fields = [name for name in by if name in facts or name not in OF_HITS]
    words: Counter[Values] = Counter()
    for span, location in document.stretches(kinds):
        if fits(where, facts, location):
            words[_values(fields, facts, location)] += int(
                np.diff(document.word_starts.searchsorted(span))[0]
            )
    return +words


def count_hits(hits: Iterable[Hit], facts: Facts, by: Sequence[str]) -> Counter[tuple[str, Values]]:
    return Counter((hit.figure, group_of(hit, facts, by)) for hit in hits)


def group_of(hit: Hit, facts: Facts, by: Sequence[str]) -> Values:
    """A hit belongs where its first word is."""
    return _values(by, facts, hit.location | (_of_hit(hit) if set(by) & set(OF_HITS) else {}))


def _values(fields: Sequence[str], facts: Facts, location: Location) -> Values:
    if WITHIN in fields:
        smallest = max((DIVISIONS.index(name) for name in fields if name in DIVISIONS), default=0)
        larger = [
            kind
            for kind in DIVISIONS[:smallest]
            if kind in location and (kind == "work" or kind not in fields)
        ]
        # A poem is also the chapter or section of its name.
        own = [
            kind
            for kind in ("chapter", "section")
            if "poem" in fields and location.get(kind) == location.get("poem")
        ]
        location = location | {
            WITHIN: describe_location({kind: location[kind] for kind in larger if kind not in own})
        }
    return tuple(str(facts.get(name) or location.get(name, "")) for name in fields)


def words_and_topics(hit: Hit) -> tuple[list[str], list[str]]:
    """A figure's own words, and those that it is said of, in lower case and today's spelling."""
    both: tuple[list[str], list[str]] = [], []
    for quoted, word in zip(hit.quoted_words, hit.words, strict=True):
        both[word.role == TOPIC].append(
            " ".join(map(modern_spelling, quoted.lower().replace("’", "'").split()))
        )
    return both


def _of_hit(hit: Hit) -> Location:
    words, topics = words_and_topics(hit)
    return {"word": "".join(words[:1]), TOPIC: "".join(topics[:1]), "relation": hit.relation or ""}


def _plain(text: str) -> str:
    return field_name(text).rstrip(".")
