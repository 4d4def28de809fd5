"""From tagged words to metaphors. What makes one figure never depends on the threshold."""

from dataclasses import dataclass

import numpy as np

from rhetoric.text.word_classes import Kind
from rhetoric.text.words import Words
from ssn_jax.network.bases import Floats
from ssn_jax.tagger.sentences import Tags

# Of a live metaphor's score, this share is its chance of being striking, and the rest that of being live.
STRIKING_SHARE = 0.3
LEAST_SCORE = 0.02  # No word below this is even a candidate.
_MEMBER_SHARE = 0.4  # A figure's other words score at least this share of its best one.
_MOST_LIKELY_OTHER = 0.9


@dataclass(frozen=True)
class Metaphor:
    """Words by their indices. `vehicle` has the main word first; `best` is the one that gave the score."""

    score: float
    best: int
    vehicle: tuple[int, ...]
    topic: int | None


def word_scores(tags: Tags, words: Words, kind: str) -> Floats:
    """0 for all but nouns, verbs, adjectives and adverbs."""
    live = (1 - STRIKING_SHARE) * tags["live"] + STRIKING_SHARE * tags["striking"]
    is_content = words.has(Kind.WORD) & (tags.classes[:, 0] < _MOST_LIKELY_OTHER)
    return np.where(is_content, live if kind == "live" else tags["metaphor"], 0).astype(np.float32)


def find_metaphors(tags: Tags, words: Words, kind: str) -> list[Metaphor]:
    """Best first. For "all", each word stands alone; for "live", words with one main word are one figure."""
    scores = word_scores(tags, words, kind).astype(float).round(4)
    candidates = np.flatnonzero(scores >= LEAST_SCORE)
    ranked = candidates[np.argsort(-scores[candidates], kind="stable")].tolist()
    topics, mains = tags.pointers.T.tolist()
    groups: list[list[int]] = []
    group_of: dict[int, list[int]] = {}
    for word in ranked:
        linked = (word, mains[word]) if kind == "live" else (word,)
        group = next((group_of[other] for other in linked if other in group_of), [])
        if not group:
            groups.append(group)
        group.append(word)
        for other in linked:
            group_of.setdefault(other, group)

    def metaphor(group: list[int]) -> Metaphor:
        best = group[0]
        members = [word for word in group if scores[word] >= _MEMBER_SHARE * scores[best]]
        main = mains[best] if mains[best] in members else best
        named = (
            topics[word] for word in (main, best) if topics[word] != word and topics[word] not in members
        )
        topic = next((word for word in named if words.kinds[word] & Kind.WORD), None)
        return Metaphor(float(scores[best]), best, (main, *sorted(set(members) - {main})), topic)

    return list(map(metaphor, groups))
