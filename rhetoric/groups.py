"""The parts of a work that `--where` keeps, and its words and hits in each group of `--by`."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import groupby
from pathlib import Path

import numpy as np

from rhetoric.errors import UserError
from rhetoric.figures import TOPIC
from rhetoric.hits import Hit
from rhetoric.readers.collections import field_name
from rhetoric.text.dictionary import modern_spelling
from rhetoric.text.document import Document
from rhetoric.text.locations import DIVISIONS

Facts = Mapping[str, str]
Values = tuple[str, ...]

# Fields that change within a work, and those that belong to a hit. Any other is a fact about the work.
PLACES = (*(kind for kind in DIVISIONS if kind != "work"), "speaker", "aside")
OF_HITS = ("word", TOPIC, "relation")
_CONDITION = re.compile(r"\s*([^=!]+?)\s*(!?)=\s*(.*?)\s*")


@dataclass(frozen=True)
class Condition:
    """`speaker=ANNA|BORIS`, or `chapter!=*preface*`. Case does not matter, nor a full stop at the end."""

    field: str
    patterns: tuple[str, ...]
    negated: bool

    @classmethod
    def of(cls, text: str) -> "Condition":
        if not (found := _CONDITION.fullmatch(text)):
            raise UserError(
                f"--where {text}: write a part of a work or a fact about it, as in speaker=ANNA or year=19*"
            )
        return cls(field_name(found[1]), tuple(map(_plain, found[3].split("|"))), bool(found[2]))

    def holds(self, facts: Mapping[str, object]) -> bool:
        value = str(facts.get(self.field, ""))
        names = (
            (value, Path(value).name, Path(value).stem, Path(value).name.partition("#")[0])
            if self.field == "work"
            else (value,)
        )
        fits = any(
            _plain(name) == one or fnmatchcase(_plain(name), one) for name in names for one in self.patterns
        )
        return fits != self.negated


@dataclass(frozen=True)
class Tally:
    """One work's words, by the fields that are not a hit's own; and its hits, by figure and all fields."""

    words: Counter[Values]
    hits: Counter[tuple[str, Values]]


def fields_of(by: str | Iterable[str]) -> tuple[str, ...]:
    """One work's chapter 1 is not another's, so a division brings the work with it, and a scene its act."""
    fields = [
        field_name(name) for given in ([by] if isinstance(by, str) else by) for name in given.split(",")
    ]
    implied = ["work"] * any(name in DIVISIONS for name in fields) + ["act"] * ("scene" in fields)
    return tuple(filter(None, dict.fromkeys([*(name for name in implied if name not in fields), *fields])))


def facts_of(document: Document, given: Facts) -> dict[str, str]:
    return {"title": document.title or "", **document.facts, **given, "work": document.source}


def restrict(document: Document, facts: Facts, where: Sequence[Condition]) -> Document:
    """Without the parts in which some condition fails."""
    stretches = document.stretches(
        [one.field for one in where if one.field in PLACES and one.field not in facts]
    )
    runs = groupby(stretches, lambda stretch: all(one.holds({**stretch[1], **facts}) for one in where))
    left_out = [[span for span, _ in run] for is_kept, run in runs if not is_kept]
    return document.without((spans[0][0], spans[-1][1]) for spans in left_out) if left_out else document


def tally(document: Document, facts: Facts, hits: Iterable[Hit], by: Sequence[str]) -> Tally:
    def values(known: Mapping[str, object], fields: Iterable[str]) -> Values:
        return tuple(str(facts.get(name) or known.get(name, "")) for name in fields)

    words: Counter[Values] = Counter()
    for span, places in document.stretches([name for name in by if name in PLACES]):
        words[values(places, (name for name in by if name in facts or name not in OF_HITS))] += int(
            np.diff(document.word_starts.searchsorted(span))[0]
        )
    return Tally(+words, Counter((hit.figure, values({**hit.location, **_of_hit(hit)}, by)) for hit in hits))


def words_and_topics(hit: Hit) -> tuple[list[str], list[str]]:
    """A figure's own words, and those that it is said of, in lower case and today's spelling."""
    both: tuple[list[str], list[str]] = [], []
    for quoted, word in zip(hit.quoted_words, hit.words, strict=True):
        both[word.role == TOPIC].append(
            " ".join(map(modern_spelling, quoted.lower().replace("’", "'").split()))
        )
    return both


def _of_hit(hit: Hit) -> dict[str, str]:
    words, topics = words_and_topics(hit)
    return {"word": "".join(words[:1]), TOPIC: "".join(topics[:1]), "relation": hit.relation or ""}


def _plain(text: str) -> str:
    return field_name(text).rstrip(".")
