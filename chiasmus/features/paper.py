"""The features of Dubremetz and Nivre: the shallow ones of 2015, then the syntactic ones of 2016.

The halves are the tokens between A and B and between B' and A'. The centre lies between B and B'.
"""

import numpy as np
from numpy.typing import NDArray

from chiasmus.features.crossings import CONTEXT_TOKENS, Crossings, feature, length
from rhetoric.text.arrays import Indices
from rhetoric.text.word_classes import Kind


@feature(-1, "strong punctuation separates {A} from {B}")
def hard_marks_in_halves(c: Crossings) -> NDArray:
    return c.count(Kind.HARD_MARK, c.left, c.right)


@feature(-1, "a comma separates {A} from {B}")
def commas_in_halves(c: Crossings) -> NDArray:
    return c.count(Kind.COMMA, c.left, c.right)


@feature(-1, "{A} is a very common word")
def a_is_stop_word(c: Crossings) -> NDArray:
    return c.is_(Kind.STOP, c.a)


@feature(-1, "{B} is a very common word")
def b_is_stop_word(c: Crossings) -> NDArray:
    return c.is_(Kind.STOP, c.b)


@feature(-1, "the two halves differ in length")
def length_difference(c: Crossings) -> NDArray:
    return np.abs(length(c.left) - length(c.right))


@feature(+1, "exactly the same words, or none, stand between {A} and {B} both times")
def identical_halves(c: Crossings) -> NDArray:
    return c.identical(c.gather(c.words.lower.ids), c.left, c.right)


@feature(-1, "the distance from the first {B} to the second")
def centre_distance(c: Crossings) -> NDArray:
    return c.b2 - c.b


@feature(-1, "strong punctuation divides the two halves")
def hard_marks_in_centre(c: Crossings) -> NDArray:
    return c.count(Kind.HARD_MARK, c.centre)


@feature(+1, "a conjunction joins the two halves")
def conjunction_in_centre(c: Crossings) -> NDArray:
    return c.count(Kind.CONJUNCTION, c.centre) > 0


@feature(+1, "the two halves share other words")
def shared_words(c: Crossings) -> NDArray:
    return c.shared_in_halves


@feature(+1, "shared words make up much of the two halves")
def shared_ratio(c: Crossings) -> NDArray:
    """Shared words / ((B - A) + (A' - B'))."""
    return c.shared_in_halves / (c.b - c.a + c.a2 - c.b2)


@feature(+1, "the figure turns on 'to', 'into' or 'from ... to'")
def to_frame(c: Crossings) -> NDArray:
    """A frame is "from" shortly before A or before B', and then "to" by the end of the context."""

    def in_both(kind: Kind) -> NDArray:
        return (c.count(kind, c.left) > 0) & (c.count(kind, c.right) > 0)

    froms = np.append(np.flatnonzero(c.kinds & int(Kind.FROM)), len(c.kinds))
    first_from = froms[np.searchsorted(froms, c.a - CONTEXT_TOKENS)]
    framed = (first_from < c.b2) & (c.count(Kind.TO, (first_from, c.a2 + CONTEXT_TOKENS)) > 0)
    return in_both(Kind.TO) | in_both(Kind.INTO) | framed


def _shared_ngrams(c: Crossings, size: int) -> NDArray:
    return c.shared(c.next_same_ngram(size), (c.a, c.b + 2 - size), (c.b2, c.a2 + 2 - size))


@feature(+1, "the two halves share two words in a row")
def shared_bigrams(c: Crossings) -> NDArray:
    return _shared_ngrams(c, 2)


@feature(+1, "the two halves share three words in a row")
def shared_trigrams(c: Crossings) -> NDArray:
    return _shared_ngrams(c, 3)


@feature(+1, "words that lead into the first half also lead into the second")
def lead_in_recurs(c: Crossings) -> NDArray:
    return c.shared(c.next_same, (c.a - CONTEXT_TOKENS, c.a), c.centre)


@feature(-1, "{A} or {B} occurs again inside the figure")
def further_repeats(c: Crossings) -> NDArray:
    return c.repeats[0] + c.repeats[1]


@feature(+1, "there is a negation in or near the figure")
def negation(c: Crossings) -> NDArray:
    """From five tokens before A to four after A', which is what the authors' published values show."""
    return c.count(Kind.NEGATION, (c.a - CONTEXT_TOKENS, c.a2 + CONTEXT_TOKENS)) > 0


@feature(+1, "all four words are the same part of speech", parsed_up_to=1)
def same_tag(c: Crossings) -> NDArray:
    classes = c.syntax.word_class[c.candidates]
    return (classes == classes[:1]).all(axis=0)


def _shared_labels(c: Crossings, one: Indices, other: Indices) -> NDArray:
    first, second = c.syntax.labels[:, one][:, None], c.syntax.labels[:, other][None]
    return ((first == second) & (first >= 0)).sum(axis=(0, 1))


@feature(+1, "the second {A} takes the grammatical role of the first {B}", parsed_up_to=3)
def same_dep_b_a2(c: Crossings) -> NDArray:
    return _shared_labels(c, c.candidates[1], c.candidates[3])


@feature(+1, "the second {B} takes the grammatical role of the first {A}", parsed_up_to=3)
def same_dep_a_b2(c: Crossings) -> NDArray:
    return _shared_labels(c, c.candidates[0], c.candidates[2])


@feature(-1, "{A} has the same grammatical role both times", parsed_up_to=3)
def same_dep_a_a2(c: Crossings) -> NDArray:
    return _shared_labels(c, c.candidates[0], c.candidates[3])


@feature(-1, "{B} has the same grammatical role both times", parsed_up_to=3)
def same_dep_b_b2(c: Crossings) -> NDArray:
    return _shared_labels(c, c.candidates[1], c.candidates[2])
