"""The result of a search: ranked hits, and a count and rate for each work."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rhetoric.figures import Figure
from rhetoric.groups import Facts, Tally
from rhetoric.hits import Hit
from rhetoric.review.labels import Label, verdicts_of
from rhetoric.text.layout import Layout

RATE_WORDS = 100_000
SPREAD_BINS = 40


@dataclass(frozen=True)
class Work:
    """One figure in one work. No count depends on how many hits are listed, or on other works.

    Attributes:
        hits: How many reach the detector's threshold.
        confirmed: How many figures, whatever their scores, are true for every reader who labelled them.
            None if no labels were given.
        spread: The hits in each of `SPREAD_BINS` equal parts of the work.
    """

    source: str
    title: str | None
    figure: str
    words: int
    hits: int
    confirmed: int | None
    spread: tuple[int, ...]

    def to_record(self) -> dict[str, Any]:
        record: dict[str, Any] = {
            "source": self.source,
            "title": self.title,
            "figure": self.figure,
        }
        return record | rate_columns(self.words, self.hits, self.confirmed)


@dataclass(frozen=True)
class Skipped:
    """A file, or a part of one, that could not be searched, and one line that says why."""

    source: str
    reason: str


@dataclass(frozen=True)
class Findings:
    """
    Attributes:
        figures, thresholds: Those that were searched for, by name.
        hits: One figure's after another's, each best first.
        works: One row for each work and figure, with the works in the order given.
        skipped: The files that could not be searched.
        limits: What `--where` and `--about` asked for, in words.
        facts: What is known of each work, by its source.
        by, tallies: The fields to count by, and each work's counts.
        fields_of_hits: Those that describe a hit, where no fact about a work has the same name.
        unread: The parts of the other files that may hold text and were not read.
        layouts: Each work in full, by its source, if that was asked for.
        labels: The readers' labels of each hit, by its figure and rank.
        unlisted_labels: All the other labels that were given.
        lost_labels: Those of them whose passage is in none of the works.
    """

    figures: dict[str, Figure]
    thresholds: dict[str, float]
    hits: list[Hit]
    works: list[Work]
    skipped: list[Skipped]
    limits: list[str]
    facts: dict[str, Facts]
    by: Sequence[str]
    fields_of_hits: set[str]
    tallies: list[Tally]
    unread: list[Skipped]
    layouts: dict[str, Layout]
    labels: dict[tuple[str, int], list[Label]]
    unlisted_labels: list[Label]
    lost_labels: list[Label]

    @property
    def scope(self) -> str:
        """For the end of a title."""
        return f" ({'; '.join(self.limits)})" if self.limits else ""

    def facts_about(self, hit: Hit) -> dict[str, str]:
        """What is known of its work, beyond the file and the title that its citation gives."""
        known = self.facts[hit.source]
        return {name: value for name, value in known.items() if value and name not in ("work", "title")}

    def labels_of(self, hit: Hit) -> list[Label]:
        return self.labels.get((hit.figure, hit.rank), [])

    def is_disputed(self, hit: Hit) -> bool:
        return len(verdicts_of(self.labels_of(hit))) > 1

    def label_of(self, hit: Hit) -> Label | None:
        """One that speaks for all its readers, if they agree. It may be a note alone."""
        given = [] if self.is_disputed(hit) else self.labels_of(hit)
        return max(given, key=lambda label: bool(label.label), default=None)

    def is_counted(self, hit: Hit) -> bool:
        return hit.score >= self.thresholds[hit.figure]


def bin_of(hit: Hit) -> int:
    return int(hit.position * SPREAD_BINS)


def rate_columns(words: int, hits: int, confirmed: int | None) -> dict[str, Any]:
    columns: dict[str, Any] = {"words": words, "hits": hits}
    columns |= zip(("rate", "rate_low", "rate_high"), rate(hits, words), strict=True)
    if confirmed is not None:
        names = ("confirmed", "confirmed_rate", "confirmed_rate_low", "confirmed_rate_high")
        columns |= zip(names, (confirmed, *rate(confirmed, words)), strict=True)
    return columns


def rate(count: int, words: int) -> tuple[float | None, float | None, float | None]:
    """The rate per 100,000 words with its exact (Garwood) 95% Poisson interval, sound for 0 and 1 too."""
    if not words:
        return None, None, None
    from scipy.special import gammaincinv

    low, high = gammaincinv(count, 0.025) if count else 0, gammaincinv(count + 1, 0.975)
    per_word = RATE_WORDS / words
    return round(count * per_word, 4), round(float(low) * per_word, 4), round(float(high) * per_word, 4)
