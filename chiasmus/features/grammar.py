"""Our features that read the parse. Those that speak for a figure are 0 or 1, which keeps ceilings low."""

import numpy as np
from numpy.typing import NDArray

from chiasmus.features.crossings import Crossings, feature, length
from chiasmus.features.paper import same_dep_a_b2, same_dep_b_a2
from rhetoric.text.arrays import Indices, Mask


def _governs(c: Crossings, one: Indices, other: Indices) -> Mask:
    """By sense: the verb governs in "news to tell" as in "tell news", though it hangs on the noun."""
    syntax = c.syntax
    clausal = [index for index, name in enumerate(syntax.label_names) if name in ("relcl", "acl")]
    down = (syntax.governor[other] == one) & ~np.isin(syntax.role[other], clausal)
    up = (syntax.governor[one] == other) & np.isin(syntax.role[one], clausal)
    return (down | up) & (syntax.partner[other] != syntax.partner[one])


def _related(c: Crossings, one: Indices, other: Indices) -> Mask:
    """One governs the other, governs its governor, or shares its governor."""
    up_one, up_other = c.syntax.governor[one], c.syntax.governor[other]
    close = (up_one == other) | (up_other == one) | (up_one == up_other)
    return close | (c.syntax.governor[up_one] == other) | (c.syntax.governor[up_other] == one)


@feature(+1, "one of the two words takes over the other's grammatical role", parsed_up_to=1)
def role_taken_over(c: Crossings) -> NDArray:
    """The paper's two positive dependency features, as one yes or no."""
    return same_dep_a_b2(c) + same_dep_b_a2(c) > 0


@feature(+1, "{A} and {B} exchange their grammatical roles", parsed_up_to=1)
def roles_exchanged(c: Crossings) -> NDArray:
    a, b, b2, a2 = c.syntax.role[c.candidates]
    return (a == b2) & (b == a2) & (a != b)


@feature(+1, "{A} or {B} is a subject in one half only", parsed_up_to=1)
def subject_changes(c: Crossings) -> NDArray:
    """One half for each of the two."""
    subjects = [index for index, name in enumerate(c.syntax.label_names) if name.startswith("nsubj")]
    a, b, b2, a2 = np.isin(c.syntax.role[c.candidates], subjects)
    return np.mean([a != a2, b != b2], axis=0)


@feature(+1, "{A} and {B} change places around the same governing word", parsed_up_to=1)
def same_governor(c: Crossings) -> NDArray:
    governors = c.syntax.governor[c.candidates]
    a, b, b2, a2 = c.syntax.lemma[governors]
    return (a == b2) & (b == a2) & (governors[0] != governors[2]) & (governors[1] != governors[3])


@feature(+1, "{A} governs {B} in one half, and {B} governs {A} in the other", parsed_up_to=1)
def government_reversed(c: Crossings) -> NDArray:
    a, b, b2, a2 = c.candidates
    return (_governs(c, a, b) & _governs(c, b2, a2)) | (_governs(c, b, a) & _governs(c, a2, b2))


@feature(-1, "the same word governs the other both times, so the sense is not reversed", parsed_up_to=1)
def government_kept(c: Crossings) -> NDArray:
    a, b, b2, a2 = c.candidates
    return (_governs(c, a, b) & _governs(c, a2, b2)) | (_governs(c, b, a) & _governs(c, b2, a2))


@feature(-1, "in one half or both, {A} and {B} have no close grammatical tie", parsed_up_to=2)
def unrelated_halves(c: Crossings) -> NDArray:
    a, b, b2, a2 = c.candidates
    return 2 - _related(c, a, b).astype(np.int8) - _related(c, b2, a2)


@feature(-1, "{A} and {B} are different parts of speech and do not exchange them", parsed_up_to=1)
def unlike_word_classes(c: Crossings) -> NDArray:
    """Zero for "a quiet quarrel, a quarrelling quiet", where each word takes the other's class."""
    a, b, b2, a2 = c.syntax.word_class[c.candidates]
    return (a != b2) & (b != a2)


@feature(+1, "the two halves have the same sequence of parts of speech", parsed_up_to=1)
def parallel_tags(c: Crossings) -> NDArray:
    alike = c.identical(c.gather(c.syntax.word_class), (c.a, c.b + 1), (c.b2, c.a2 + 1))
    return alike & (length(c.left) > 0)


@feature(-1, "{A} or {B} only modifies the word that is really repeated", parsed_up_to=2)
def not_phrase_heads(c: Crossings) -> NDArray:
    before_a, after_a, before_b, after_b = c.phrases

    def governed_within(token: Indices, before: Indices, after: Indices) -> Mask:
        away = c.syntax.governor[token] - token
        return (away != 0) & (-before <= away) & (away <= after)

    a, b = c.candidates[:2]
    return governed_within(a, before_a, after_a).astype(np.int8) + governed_within(b, before_b, after_b)
