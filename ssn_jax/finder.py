"""Metaphors in running text: the pairs of a parse, scored and ranked."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rhetoric.document import Document
from rhetoric.errors import UserError
from rhetoric.hits import Hit, Reason, make_hit
from rhetoric.parsing import PARSER_KEY, parse
from rhetoric.storage import digest
from rhetoric.tokens import Indices, Tokens
from ssn_jax.extraction import distinct_pairs, extract_links
from ssn_jax.model import Model
from ssn_jax.pairs import Pair
from ssn_jax.scoring import ModelName, model_file, named_model

# Each earlier use of the same adjective or verb takes this share off a hit's lead over the threshold.
_WORD_WEAR = 0.1

_READINGS = {
    "adjective": "“{word}” said of “{noun}”",
    "subject": "“{word}” with the subject “{noun}”",
    "object": "“{word}” with the object “{noun}”",
}


@dataclass(frozen=True)
class Candidates:
    """One row for each adjective or verb, with its most metaphorical pair, in text order.

    `word` and `noun` are token indices, and `pair` indexes the list of distinct pairs.
    """

    word: Indices
    noun: Indices
    pair: Indices
    probability: NDArray[np.float64]


def score_tokens(tokens: Tokens, model: Model) -> tuple[Candidates, list[Pair]]:
    """Pairs with a word that the model does not know are left out."""
    links = extract_links(tokens)
    pairs, pair_of_link = distinct_pairs(tokens, links)
    unknown = model.cannot_read({word for pair in pairs for word in (pair.word, pair.noun)})
    known = np.array([unknown.isdisjoint((pair.word, pair.noun)) for pair in pairs], bool)
    probability = model.score(pairs).astype(float).round(4)[pair_of_link]
    order = np.lexsort((-probability, links.word))
    order = order[known[pair_of_link[order]]]
    best = order[np.diff(links.word[order], prepend=-1) != 0]
    return Candidates(links.word[best], links.noun[best], pair_of_link[best], probability[best]), pairs


def discount_repeats(candidates: Candidates, pairs: list[Pair], threshold: float) -> NDArray[np.float64]:
    """Scores that keep one worn phrase, or one word, from filling the top of the list.

    The k-th use of a pair keeps 1/k of its lead over the threshold, and less again for each stronger hit with
    the same adjective or verb. Nothing crosses the threshold, so the counts of hits are not touched.
    """
    order = np.argsort(-candidates.probability, kind="stable")
    word_of_pair = np.unique([pair.word for pair in pairs], return_inverse=True)[1]
    kept = np.empty(len(order))
    pair = candidates.pair[order]
    kept[order] = 1 / (1 + _earlier_equals(pair)) / (1 + _WORD_WEAR * _earlier_equals(word_of_pair[pair]))
    lead = np.maximum(candidates.probability - threshold, 0)
    scores = (candidates.probability - lead * (1 - kept)).round(4)
    return np.where(
        candidates.probability >= threshold, np.maximum(scores, threshold), candidates.probability
    )


def _earlier_equals(values: Indices) -> Indices:
    order = np.argsort(values, kind="stable")
    counts = np.empty(len(values), int)
    counts[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    return counts


@dataclass(frozen=True)
class MetaphorDetector:
    """`model` is "default", a run's folder or a model file. `threshold` is the model's own unless given."""

    model: ModelName
    threshold: float
    key: str
    name: str = "metaphor"

    @classmethod
    def load(cls, model: ModelName = "default", threshold: float | None = None) -> "MetaphorDetector":
        if threshold is not None and not 0 <= threshold <= 1:
            raise UserError(f"the threshold must be between 0 and 1, not {threshold}")
        own_threshold = named_model(model).find_threshold
        path = model_file(model)
        return cls(
            model if model == "default" else path.absolute(),
            own_threshold if threshold is None else threshold,
            digest(path, PARSER_KEY),
        )

    def find(self, document: Document, *, top: int, workers: int) -> list[Hit]:
        tokens = parse(document.normal, workers=workers)
        candidates, pairs = score_tokens(tokens, named_model(self.model))
        scores = discount_repeats(candidates, pairs, self.threshold)
        listed = np.argsort(-scores, kind="stable")[: max(top, np.count_nonzero(scores >= self.threshold))]
        uses = np.bincount(candidates.pair)
        hits = []
        for row in listed:
            word, noun, pair, probability = (
                getattr(candidates, field.name)[row] for field in fields(candidates)
            )
            hits.append(
                make_hit(
                    document,
                    scores[row],
                    [(tokens.start[token], tokens.end[token]) for token in (word, noun)],
                    tokens.sentence_span(min(word, noun), max(word, noun)),
                    _reasons(pairs[pair], probability, scores[row], uses[pair]),
                    pairs[pair].relation,
                )
            )
        return hits


def _reasons(pair: Pair, probability: float, score: float, uses: int) -> list[Reason]:
    reading = _READINGS[str(pair.relation)].format(word=pair.word, noun=pair.noun)
    reasons = [Reason("pair", f"the model's score for {reading}", probability, probability)]
    if score < probability:
        worn = f"the work uses this pair {uses} times" if uses > 1 else f"“{pair.word}” is in other hits too"
        reasons.append(Reason("repeats", worn, uses, round(score - probability, 4)))
    return reasons


def find(
    paths: str | Path | Iterable[str | Path],
    *,
    model: ModelName = "default",
    top: int | None = 20,
    threshold: float | None = None,
    **options: Any,
) -> list[Hit]:
    """The best metaphors in files and folders, as `metaphor find` lists them.

    `top=None` gives all that reach the threshold. `options` go to `rhetoric.corpus.find_in_files`; call that
    with a `MetaphorDetector` for the table of works, or to go on past a file that cannot be read.
    """
    from rhetoric.corpus import find_in_files

    findings = find_in_files(paths, MetaphorDetector.load(model, threshold), top=top, **options)
    if findings.skipped:
        raise UserError(findings.skipped[0].reason)
    return findings.hits


def find_in_text(
    text: str, *, model: ModelName = "default", top: int | None = 20, threshold: float | None = None
) -> list[Hit]:
    """The best metaphors in a string. Offsets point into it. `top=None` gives all that reach the threshold."""
    if top is not None and top < 1:
        raise UserError(f"top must be at least 1, not {top}")
    hits = MetaphorDetector.load(model, threshold).find(Document.from_text(text), top=top or 0, workers=1)
    return [replace(hit, rank=rank) for rank, hit in enumerate(hits[:top], 1)]
