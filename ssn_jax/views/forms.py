"""The one way in which a model reads a pair, whether it trains on it or scores it."""

from collections.abc import Sequence
from dataclasses import replace

from ssn_jax.data.inflection import is_clause, noun_form, word_form
from ssn_jax.pairs import Pair
from ssn_jax.settings import SystemSettings
from ssn_jax.views.embeddings import unknown_words


def as_read(settings: SystemSettings, pairs: Sequence[Pair]) -> Sequence[Pair]:
    """In dictionary forms, if the model takes those. A word whose form has no vector stays as it is."""
    if not settings.data.reads_lemmas:
        return pairs
    ordered = list(map(_in_order, pairs))
    forms = [(word_form(pair.word, pair.relation), noun_form(pair.noun)) for pair in ordered]
    unknown = set(unknown_words(settings.vectors, {word for form in forms for word in form}))
    return [
        Pair(
            pair.word if word in unknown else word,
            pair.noun if noun in unknown else noun,
            pair.relation,
            pair.sentence,
            pair.span,
            pair.label,
        )
        for pair, (word, noun) in zip(ordered, forms, strict=True)
    ]


def _in_order(pair: Pair) -> Pair:
    """People write a subject first: "hopes faded" is the pair "fade hope"."""
    if pair.relation in (None, "subject") and not pair.sentence and is_clause(pair.word, pair.noun):
        return replace(pair, word=pair.noun, noun=pair.word, relation="subject")
    return pair
