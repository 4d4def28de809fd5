"""Metaphors in running text by the pair model: the pairs of a parse, scored and ranked."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from rhetoric.figures import Figure
from rhetoric.hits import Hit, Reason, make_hit
from rhetoric.parse.cached import PARSER_KEY, parse
from rhetoric.parse.tokens import Tokens
from rhetoric.system.storage import digest
from rhetoric.text.arrays import Indices, Mask
from rhetoric.text.document import Document
from rhetoric.topics import ANY_TOPIC, Topics
from ssn_jax.data.extraction import distinct_pairs, extract_links
from ssn_jax.figure import METAPHOR
from ssn_jax.model import Model
from ssn_jax.pairs import RELATIONS, Pair
from ssn_jax.scoring import ModelName, model_file, named_model

Scores = NDArray[np.float64]

# Each earlier use of the same adjective or verb takes this share off a hit's lead over the threshold.
_WORD_WEAR = 0.1

_READINGS = {
    "adjective": "“{word}” said of “{noun}”",
    "subject": "“{word}” with the subject “{noun}”",
    "object": "“{word}” with the object “{noun}”",
}


@dataclass(frozen=True)
class Ranking:
    """A text's pairs, best first. Row i is the tokens `word[i]` and `noun[i]`, read as `pairs[pair[i]]`.

    `probability` is the model's score. `score` is that, less what repeats have cost it. A row is an `aside`
    if its verb is counted with its other noun.
    """

    pairs: list[Pair]
    word: Indices
    noun: Indices
    pair: Indices
    probability: Scores
    score: Scores
    aside: Mask


def rank_tokens(tokens: Tokens, model: Model, threshold: float) -> Ranking:
    """Pairs with a word that the model does not know are left out."""
    links = extract_links(tokens)
    pairs, pair_of_link = distinct_pairs(tokens, links)
    unknown = model.cannot_read({word for pair in pairs for word in (pair.word, pair.noun)})
    known = np.array([unknown.isdisjoint((pair.word, pair.noun)) for pair in pairs], bool)[pair_of_link]
    word, noun, relation, pair = (
        column[known] for column in (links.word, links.noun, links.relation, pair_of_link)
    )
    probability = model.score(pairs).astype(float).round(4)[pair]
    # "Fear froze his blood" is one metaphor, not two: the object stands for it, and the subject falls short.
    reaches = probability >= threshold
    has_object_hit = np.isin(word, word[reaches & (relation == RELATIONS.index("object"))])
    aside = reaches & has_object_hit & (relation == RELATIONS.index("subject"))
    score = np.where(aside, (probability * threshold * 0.99).round(4), probability)
    word_of_pair = np.unique([one.word for one in pairs], return_inverse=True)[1]
    counted = reaches & ~aside
    score[counted] = discount_repeats(score[counted], pair[counted], word_of_pair[pair[counted]], threshold)
    order = np.argsort(-score, kind="stable")
    return Ranking(pairs, *(column[order] for column in (word, noun, pair, probability, score, aside)))


def discount_repeats(scores: Scores, pairs: Indices, words: Indices, threshold: float) -> Scores:
    """Keep one worn phrase, or one word, from filling the top of the list.

    The k-th use of a pair keeps 1/k of its lead over the threshold, and less again for each stronger hit with
    the same adjective or verb. Nothing crosses the threshold, so the counts of hits are not touched.
    """
    order = np.argsort(-scores, kind="stable")
    kept = np.empty(len(order))
    kept[order] = 1 / (1 + _earlier_equals(pairs[order])) / (1 + _WORD_WEAR * _earlier_equals(words[order]))
    return np.maximum((threshold + (scores - threshold) * kept).round(4), threshold)


def _earlier_equals(values: Indices) -> Indices:
    order = np.argsort(values, kind="stable")
    counts = np.empty(len(values), int)
    counts[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    return counts


@dataclass(frozen=True)
class PairDetector:
    """`model` is "pairs", a run's folder or a model file."""

    model: ModelName
    threshold: float
    about: Topics = ANY_TOPIC
    figure: ClassVar[Figure] = METAPHOR

    @property
    def key(self) -> str:
        return digest(model_file(self.model), PARSER_KEY, self.about)

    def rank(self, tokens: Tokens) -> Ranking:
        return rank_tokens(tokens, named_model(self.model), self.threshold)

    def find(self, document: Document, *, top: int, workers: int) -> list[Hit]:
        tokens = parse(document.normal, workers=workers)
        ranking = self.rank(tokens)
        uses = np.bincount(ranking.pair)
        hits = []
        rows = np.flatnonzero(tokens.word.apply(self.about.include)[ranking.noun])
        for row in rows[: max(top, np.count_nonzero(ranking.score[rows] >= self.threshold))]:
            words, pair = (ranking.word[row], ranking.noun[row]), ranking.pair[row]
            spans = [(tokens.start[token], tokens.end[token]) for token in words]
            passage, reasons = tokens.sentence_span(*sorted(words)), _reasons(ranking, row, uses[pair])
            hits.append(
                make_hit(
                    document,
                    METAPHOR.name,
                    ranking.score[row],
                    spans,
                    METAPHOR.roles,
                    passage,
                    reasons,
                    ranking.pairs[pair].relation,
                )
            )
        return hits


def _reasons(ranking: Ranking, row: int, uses: int) -> list[Reason]:
    pair, probability = ranking.pairs[ranking.pair[row]], ranking.probability[row]
    reading = _READINGS[str(pair.relation)].format(word=pair.word, noun=pair.noun)
    reasons = [Reason("pair", f"{reading} scores {probability:.2f} as a metaphor", probability, probability)]
    cost = round(ranking.score[row] - probability, 4)
    if ranking.aside[row]:
        reasons.append(Reason("aside", "this verb is counted with its object", 1, cost))
    elif cost:
        worn = f"the work has this pair {uses} times" if uses > 1 else f"“{pair.word}” is in other hits too"
        reasons.append(Reason("repeats", worn, uses, cost))
    return reasons
