"""A tagger's scores on VUA, on our labels of live metaphors, and on sets that it never trained on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from rhetoric.runs.results import Row
from rhetoric.system.accelerator import usable_cores
from rhetoric.text.arrays import Mask
from ssn_jax.analysis.metrics import measure
from ssn_jax.data import live, marked, vua
from ssn_jax.data.marked import Passage
from ssn_jax.tagger.examples import Joined
from ssn_jax.tagger.grouping import find_metaphors, word_scores
from ssn_jax.tagger.model import Tagger
from ssn_jax.tagger.sentences import Tags

# The live threshold is the one that comes nearest to both of these on the development authors.
WANTED_PRECISION, WANTED_RECALL = 75, 70
_CUTS = np.arange(2, 99) / 100
ZERO_SHOT = {"moh_x": "moh-x/MOH-X_formatted_svo_cleaned.csv", "trofi": "trofi/TroFi_formatted_all3737.csv"}
# The best published for one model of roberta-base's size; docs/tagger.md names them.
_PUBLISHED_F1 = {"vua20": 73.5, "vua18": 79.2, "vua_verbs": 77.0, "moh_x": 79.2, "trofi": 62.0}


def read(tagger: Tagger, passages: Sequence[Passage]) -> tuple[Joined, Tags]:
    joined = Joined.of(passages, tagger.base)
    return joined, tagger.tag(joined.sentences, usable_cores())


@dataclass(frozen=True)
class WordScores:
    """For each labelled token, the best of the words that share its letters. `listed` is 0 but for hits."""

    tokens: list[vua.Token]
    genres: np.ndarray
    metaphor: np.ndarray
    listed: np.ndarray
    live: np.ndarray
    novelty: np.ndarray

    @classmethod
    def of(cls, tagger: Tagger, sentences: Sequence[vua.Sentence]) -> "WordScores":
        joined, tags = read(tagger, [Passage(sentence.text) for sentence in sentences])
        listed = word_scores(tags, joined.sentences.words, "all")
        table = np.stack([tags["metaphor"], listed, tags["live"], tags["novelty"]], axis=1)
        owned = [(index, token) for index, sentence in enumerate(sentences) for token in sentence.tokens]
        scores = [table[joined.words_at(index, token.place)].max(axis=0, initial=0) for index, token in owned]
        genres = np.array([sentences[index].genre for index, _ in owned])
        return cls([token for _, token in owned], genres, *np.transpose(scores))

    @property
    def labels(self) -> np.ndarray:
        return np.array([token.metaphor for token in self.tokens])

    def scored(self, name: str) -> Mask:
        return np.array([name in token.scored for token in self.tokens])

    def best_threshold(self) -> float:
        """The cut with the best F1 over content words."""
        content = self.scored("all_pos")
        return float(
            _CUTS[measure(self.listed[content] >= _CUTS[:, None], self.labels[content])["f1"].argmax()]
        )

    def row(self, name: str, threshold: float, among: Mask | slice, *, every_word: bool = False) -> Row:
        found, labels = (self.metaphor if every_word else self.listed)[among] >= threshold, self.labels[among]
        return _row(name, threshold, labels.size, **measure(found, labels))


@dataclass(frozen=True)
class FigureScores:
    """Hits, best first, against labelled figures. A hit finds a figure if they share a word of the vehicle.

    A figure is found once: a second hit on it is false. `grades` are 0 (false), 1 (faded) or 2 (live).
    `topics` says, where a live figure is found, whether its topic or its lack of one is right too.
    """

    scores: np.ndarray
    grades: np.ndarray
    topics: np.ndarray
    genres: np.ndarray
    live_genres: np.ndarray

    @classmethod
    def of(cls, joined: Joined, hits: Sequence[tuple[float, Sequence[int], int | None]]) -> "FigureScores":
        marks = [(index, mark) for index, passage in enumerate(joined.passages) for mark in passage.marks]
        marks_of: dict[int, list[int]] = {}
        for number, (index, mark) in enumerate(marks):
            for word in (word for place in mark.words for word in joined.words_at(index, place)):
                marks_of.setdefault(word, []).append(number)
        taken: set[int] = set()
        grades, topics = np.zeros(len(hits), int), np.zeros(len(hits), bool)
        for rank, (_, vehicle, topic) in enumerate(hits):
            if free := [
                number for word in vehicle for number in marks_of.get(word, ()) if number not in taken
            ]:
                taken.add(number := max(free, key=lambda number: marks[number][1].targets["live"]))
                index, mark = marks[number]
                grades[rank] = 1 + mark.targets["live"]
                topics[rank] = topic in joined.words_at(index, mark.topic) if mark.topic else topic is None
        genres = np.array([passage.group for passage in joined.passages])
        return cls(
            np.array([score for score, _, _ in hits]),
            grades,
            topics,
            genres[joined.passage_of_word[[vehicle[0] for _, vehicle, _ in hits]]],
            genres[[index for index, mark in marks if mark.targets["live"]]],
        )

    @classmethod
    def of_tagger(cls, tagger: Tagger, passages: Sequence[Passage]) -> "FigureScores":
        joined, tags = read(tagger, passages)
        found = find_metaphors(tags, joined.sentences.words, "live")
        return cls.of(joined, [(one.score, one.vehicle, one.topic) for one in found])

    def best_threshold(self) -> float:
        rows = map(partial(self.row, ""), _CUTS)
        return max(
            rows, key=lambda row: min(row["precision"] / WANTED_PRECISION, row["recall"] / WANTED_RECALL)
        )["threshold"]

    def row(self, name: str, threshold: float, genre: str | None = None) -> Row:
        own = (self.genres == genre) | (genre is None)
        hits, gold = (
            own & (self.scores >= threshold),
            int(((self.live_genres == genre) | (genre is None)).sum()),
        )
        right, count, found = (
            hits & (self.grades == 2),
            max(hits.sum(), 1),
            np.flatnonzero(self.grades[own] == 2),
        )
        return _row(
            name,
            threshold,
            gold,
            precision=100 * right.sum() / count,
            recall=100 * right.sum() / max(gold, 1),
            f1=200 * right.sum() / (count + gold),
            precision_with_faded=100 * (hits & (self.grades > 0)).sum() / count,
            average_precision=100 * (np.arange(1, len(found) + 1) / (found + 1)).sum() / max(gold, 1),
            topic_accuracy=100 * self.topics[right].sum() / max(right.sum(), 1),
        )


def develop(tagger: Tagger) -> tuple[dict[str, float], list[Row]]:
    """The threshold of each kind, chosen on the development texts and authors, and the scores there."""
    words, figures = (
        WordScores.of(tagger, vua.vua("dev")),
        FigureScores.of_tagger(tagger, live.labelled("dev")),
    )
    thresholds = {"all": words.best_threshold(), "live": figures.best_threshold()}
    rows = [
        words.row("vua_dev", thresholds["all"], words.scored("all_pos")),
        figures.row("live_dev", thresholds["live"]),
    ]
    return thresholds, rows


def vua_rows(tagger: Tagger, threshold: float) -> Iterator[Row]:
    from scipy.stats import spearmanr

    words = WordScores.of(tagger, vua.vua("test"))
    content = words.scored("all_pos")
    yield words.row("vua20", threshold, content)
    yield WordScores.of(tagger, vua.vua18_test()).row("vua18", threshold, slice(None), every_word=True)
    yield words.row("vua_verbs", threshold, words.scored("verb"))
    for genre in vua.GENRES:
        yield words.row(f"vua20_{genre.lower()}", threshold, content & (words.genres == genre))
    parts = np.array([token.part_of_speech for token in words.tokens])
    for part in ("noun", "adjective", "adverb"):
        yield words.row(f"vua20_{part}s", threshold, content & (parts == part))
    novelty = np.array([token.novelty for token in words.tokens], float)
    rated = ~np.isnan(novelty)
    for name in ("novelty", "live"):
        correlation = spearmanr(getattr(words, name)[rated], novelty[rated]).statistic
        yield {"name": f"novelty_by_{name}_output", "items": int(rated.sum()), "spearman": float(correlation)}


def marked_scores(tagger: Tagger, passages: Sequence[Passage], kind: str) -> np.ndarray:
    """For passages with one mark each: the best score of its words. A text that recurs is read once."""
    if not passages:
        return np.zeros(0)
    numbers = {text: number for number, text in enumerate(dict.fromkeys(one.text for one in passages))}
    joined, tags = read(tagger, list(map(Passage, numbers)))
    scores = tags["metaphor"] if kind == "all" else word_scores(tags, joined.sentences.words, kind)
    return np.array(
        [
            max(
                scores[joined.words_at(numbers[one.text], place)].max(initial=0)
                for place in one.marks[0].words
            )
            for one in passages
        ]
    )


def labels_row(tagger: Tagger, passages: Sequence[Passage], kind: str, name: str = "") -> Row:
    labels = np.array([one.marks[0].targets["metaphor" if kind == "all" else "live"] for one in passages])
    found = marked_scores(tagger, passages, kind) >= tagger.thresholds[kind]
    return _row(name, tagger.thresholds[kind], len(labels), **measure(found, labels))


def live_rows(tagger: Tagger, threshold: float) -> Iterator[Row]:
    """The test authors, and how well a second reading of their passages finds the figures of the first."""
    passages = live.labelled("test")
    figures = FigureScores.of_tagger(tagger, passages)
    yield figures.row("live_test", threshold)
    for genre in ("verse", "drama", "prose"):
        yield figures.row(f"live_test_{genre}", threshold, genre)
    joined = Joined.of(passages, tagger.base)
    second = [
        (
            1.0,
            [word for place in mark.words for word in joined.words_at(index, place)],
            next(iter(joined.words_at(index, mark.topic or (0, 0))), None),
        )
        for index, passage in enumerate(live.labelled("test", "second"))
        for mark in passage.marks
        if mark.targets["live"]
    ]
    agreement = FigureScores.of(joined, [hit for hit in second if hit[1]]).row("live_test_second_reading", 1)
    yield {name: value for name, value in agreement.items() if name not in ("threshold", "average_precision")}


def test_rows(tagger: Tagger) -> list[Row]:
    zero_shot = [
        labels_row(tagger, marked.marked_verbs(file), "all", name) for name, file in ZERO_SHOT.items()
    ]
    rows = [
        *vua_rows(tagger, tagger.thresholds["all"]),
        *zero_shot,
        *live_rows(tagger, tagger.thresholds["live"]),
    ]
    return [
        row | {"published_f1": _PUBLISHED_F1[row["name"]]} if row["name"] in _PUBLISHED_F1 else row
        for row in rows
    ]


def _row(name: str, threshold: float, items: int, **metrics: np.ndarray | float) -> Row:
    return {"name": name, "items": items, "threshold": float(threshold)} | {
        key: float(value) for key, value in metrics.items()
    }
