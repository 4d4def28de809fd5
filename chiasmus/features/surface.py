"""Our features that need no parse: which words cross, what joins them, and how the figure sits in its text.

A word's *phrase* is the word with the neighbours that are repeated along with it ("the rich man"). The two
*links* are what is left of the halves between the phrases: "of" and "of" in "the price of comfort, the
comfort of the price". Counts that can grow large enter as log(1 + count).
"""

import numpy as np
from numpy.typing import NDArray

from chiasmus.features.crossings import CONTEXT_TOKENS, Crossings, Stretch, feature, length
from rhetoric.text.arrays import Indices, Mask
from rhetoric.text.word_classes import Kind

_BREAK = Kind.PAUSE | Kind.OUTSIDE


def _of_both_words(c: Crossings, kind: Kind) -> NDArray:
    return c.is_(kind, c.a).astype(np.int8) + c.is_(kind, c.b)


def _pairs_that_differ(c: Crossings, values: Indices) -> NDArray:
    a, b, b2, a2 = values[c.candidates]
    return (a != a2).astype(np.int8) + (b != b2)


def _clause_ends_before(c: Crossings, token: Indices) -> Mask:
    return c.is_(_BREAK | Kind.PARAGRAPH_START, token)


@feature(0, "every criss-cross of two words starts from this score")
def base(c: Crossings) -> NDArray:
    return np.ones(len(c.a))


@feature(-1, "{A} or {B} is a purely grammatical word, such as 'the' or 'of'")
def grammar_words(c: Crossings) -> NDArray:
    return _of_both_words(c, Kind.GLUE)


@feature(-1, "{A} or {B} is an auxiliary verb")
def auxiliaries(c: Crossings) -> NDArray:
    return _of_both_words(c, Kind.AUXILIARY)


@feature(-1, "{A} or {B} is a preposition")
def prepositions(c: Crossings) -> NDArray:
    return _of_both_words(c, Kind.PREPOSITION)


@feature(-1, "{A} or {B} is a personal pronoun")
def pronouns(c: Crossings) -> NDArray:
    return _of_both_words(c, Kind.PRONOUN)


@feature(+1, "{A} or {B}, though very common, has a meaning of its own")
def common_content_words(c: Crossings) -> NDArray:
    """Stop words such as "make", "old" and "one"."""
    return np.sum([c.is_(Kind.STOP, token) & c.is_(Kind.CONTENT, token) for token in (c.a, c.b)], axis=0)


@feature(-1, "{A} or {B} is a number or an initial")
def numbers(c: Crossings) -> NDArray:
    return _of_both_words(c, Kind.NUMBER)


@feature(-1, "{A} or {B} is a name")
def names(c: Crossings) -> NDArray:
    """Capitalised both times: one capital may only open a sentence or a line of verse."""
    a, b, b2, a2 = (c.is_(Kind.CAPITAL, token) for token in (c.a, c.b, c.b2, c.a2))
    return (a & a2).astype(np.int8) + (b & b2)


@feature(+1, "{A} and {B} are small words of one kind, set against each other")
def matched_small_words(c: Crossings) -> NDArray:
    """Two prepositions, or two words such as "all" and "more"."""
    others = Kind.CONTENT | Kind.GLUE | Kind.AUXILIARY | Kind.NUMBER | Kind.PRONOUN
    return (_of_both_words(c, others) == 0) & (_of_both_words(c, Kind.PREPOSITION) != 1)


@feature(+1, "subject and object pronouns change places around the same word")
def pronoun_swap(c: Crossings) -> NDArray:
    """As in "I trust you, you trust me", and unlike the "I ... you ... you ... I" of most dialogue."""
    return (pronouns(c) == 2) & (c.shared_content > 0) & ~speaker_changes(c)


@feature(-1, "the pronouns change places only because the speaker changes")
def speaker_changes(c: Crossings) -> NDArray:
    """ "Did you call me?" "I called you": the same person calls both times."""
    return (pronouns(c) == 2) & (c.count(Kind.QUOTE | Kind.PARAGRAPH_START, (c.b + 1, c.b2 + 1)) > 0)


@feature(-1, "a pronoun crosses with no word of substance repeated beside it")
def bare_pronouns(c: Crossings) -> NDArray:
    return (pronouns(c) > 0) & (c.shared_content == 0)


@feature(-1, "{A} or {B} comes back in another inflection")
def changed_forms(c: Crossings) -> NDArray:
    return _pairs_that_differ(c, c.words.lower.ids)


@feature(-1, "{A} or {B} comes back only as a derived word")
def derived_forms(c: Crossings) -> NDArray:
    return _pairs_that_differ(c, c.words.stem.ids)


@feature(+1, "the same words join {A} and {B} both times")
def same_link(c: Crossings) -> NDArray:
    return c.identical(c.key, *c.links) & (length(c.links[0]) > 0)


@feature(+1, "the words that join {A} and {B} are largely the same")
def link_overlap(c: Crossings) -> NDArray:
    """Dice's coefficient of the two links."""
    return 2 * c.shared_in_links / np.maximum(length(c.links[0]) + length(c.links[1]), 1)


@feature(+1, "the two halves share a word of substance")
def shared_content_word(c: Crossings) -> NDArray:
    return c.shared(c.next_same_content, *c.links) > 0


@feature(+1, "other words of substance come back with {A} and {B}")
def echoed_content(c: Crossings) -> NDArray:
    before, after = (c.a - CONTEXT_TOKENS, c.b + 1), (c.b + 1, c.a2 + 1 + CONTEXT_TOKENS)
    return np.log1p((c.shared(c.next_same_content, before, after) - 2).clip(0))


@feature(+1, "the second half leaves the joining words to be understood")
def ellipsis(c: Crossings) -> NDArray:
    """As in "debt breeds silence, and silence debt": the second link is a shortened first."""
    first, second = (c.count(Kind.WORD, link) for link in c.links)
    shortened = (second < first) & (first <= second + 3) & (c.shared_in_links >= second)
    return shortened & (_of_both_words(c, Kind.CONTENT) == 2) & hinge(c) & closes_clause(c)


@feature(-1, "{A} and {B} stand side by side, as in a compound or a fixed phrase")
def no_link(c: Crossings) -> NDArray:
    return (length(c.links[0]) == 0).astype(np.int8) + (length(c.links[1]) == 0)


@feature(+1, "{A} and {B} simply change places, side by side both times")
def bare_inversion(c: Crossings) -> NDArray:
    return (length(c.left) == 0) & (length(c.right) == 0)


@feature(-1, "{A} and {B} are only items of a list")
def listed(c: Crossings) -> NDArray:
    def is_list(link: Stretch) -> Mask:
        joiners = c.count(Kind.AND_OR | Kind.COMMA, link)
        return (joiners > 0) & (joiners + c.count(Kind.ARTICLE, link) == length(link))

    return is_list(c.links[0]).astype(np.int8) + is_list(c.links[1])


@feature(-1, "the halves hold words that the other half does not answer")
def unanswered_words(c: Crossings) -> NDArray:
    return np.log1p(length(c.links[0]) + length(c.links[1]) - 2 * c.shared_in_links)


@feature(-1, "the halves hold words of substance that the other half does not answer")
def unanswered_content(c: Crossings) -> NDArray:
    return np.log1p(c.count(Kind.CONTENT, c.left, c.right) - 2 * c.shared_content)


@feature(-1, "one half is much longer than the other")
def imbalance(c: Crossings) -> NDArray:
    return np.abs(np.log((c.b - c.a + 1) / (c.a2 - c.b2 + 1)))


@feature(-1, "new matter comes between the two halves")
def new_content_in_centre(c: Crossings) -> NDArray:
    echoed = c.shared(c.next_same_content, (c.a - CONTEXT_TOKENS, c.a), c.centre)
    carried = c.shared(c.next_same_content, c.centre, (c.a2 + 1, c.a2 + 1 + CONTEXT_TOKENS))
    return np.log1p(np.maximum(c.count(Kind.CONTENT, c.centre) - echoed - carried, 0))


@feature(-1, "{B} is repeated at once, with nothing between")
def empty_centre(c: Crossings) -> NDArray:
    return length(c.centre) == 0


@feature(+1, "a pause or a conjunction marks the turn")
def hinge(c: Crossings) -> NDArray:
    return c.count(Kind.PAUSE | Kind.CLAUSE_LINK | Kind.CONTRAST, c.centre) > 0


@feature(+1, "a word of contrast, such as 'but' or 'rather', marks the turn")
def contrast(c: Crossings) -> NDArray:
    return c.count(Kind.CONTRAST, c.centre) > 0


@feature(+1, "one half is denied and the other asserted")
def one_half_denied(c: Crossings) -> NDArray:
    first, second = (c.count(Kind.NEGATION, half) > 0 for half in ((c.a - CONTEXT_TOKENS, c.b), (c.b, c.a2)))
    return first != second


@feature(-1, "the halves are divided by more than one pause")
def further_pauses_in_centre(c: Crossings) -> NDArray:
    pauses = c.count(Kind.PAUSE, c.centre) - c.count(Kind.QUOTE, c.centre)
    return np.log1p(np.maximum(pauses - 1, 0))


@feature(-1, "a sentence ends between the two halves")
def sentence_ends_in_centre(c: Crossings) -> NDArray:
    return c.count(Kind.SENTENCE_END, c.centre)


@feature(-1, "a half runs across a pause")
def broken_halves(c: Crossings) -> NDArray:
    return (c.count(Kind.PAUSE, c.left) > 0).astype(np.int8) + (c.count(Kind.PAUSE, c.right) > 0)


@feature(-1, "a half runs from one sentence, speech or paragraph into the next")
def half_leaves_sentence(c: Crossings) -> NDArray:
    ends = c.count(Kind.SENTENCE_END | Kind.QUOTE, c.left, c.right)
    return ends + c.count(Kind.PARAGRAPH_START, (c.a + 1, c.b + 1), (c.b2 + 1, c.a2 + 1)) > 0


@feature(-1, "a heading or an item of a list ends between the two halves")
def heading_in_centre(c: Crossings) -> NDArray:
    return (c.count(Kind.PARAGRAPH_START, (c.b + 1, c.b2 + 1)) > 0) & (c.count(Kind.PAUSE, c.centre) == 0)


@feature(-1, "a new clause begins inside one half only")
def lopsided_clause(c: Crossings) -> NDArray:
    return (c.count(Kind.CLAUSE_LINK, c.left) > 0) != (c.count(Kind.CLAUSE_LINK, c.right) > 0)


@feature(+1, "the figure closes its clause")
def closes_clause(c: Crossings) -> NDArray:
    return _clause_ends_before(c, c.a2 + 1 + c.phrases[1])


@feature(+1, "the figure closes its sentence")
def closes_sentence(c: Crossings) -> NDArray:
    return c.is_(Kind.SENTENCE_END | Kind.PARAGRAPH_START | Kind.OUTSIDE, c.a2 + 1 + c.phrases[1])


@feature(-1, "the first half is only the tail of a longer clause")
def long_lead_in(c: Crossings) -> NDArray:
    """Words of substance earlier in the clause, as far as the context reaches, that the centre lacks."""
    start = c.a
    for _ in range(CONTEXT_TOKENS):
        start = start - ~(c.is_(Kind.PARAGRAPH_START, start) | c.is_(_BREAK | Kind.CLAUSE_LINK, start - 1))
    return np.log1p(
        c.count(Kind.CONTENT, (start, c.a)) - c.shared(c.next_same_content, (start, c.a), c.centre)
    )


@feature(+1, "both {A} and {B} are words of substance")
def two_content_words(c: Crossings) -> NDArray:
    return _of_both_words(c, Kind.CONTENT) == 2


@feature(+1, "{A} and {B} stand close together both times, with only small words between")
def compact(c: Crossings) -> NDArray:
    short = (length(c.left) <= 3) & (length(c.right) <= 3)
    return (
        short
        & two_content_words(c)
        & (c.count(Kind.CONTENT | Kind.PAUSE | Kind.AND_OR, c.left, c.right) == 0)
    )


@feature(+1, "two words of substance are joined, with no pause in either half")
def unbroken(c: Crossings) -> NDArray:
    return two_content_words(c) & ~bare_inversion(c) & (c.count(Kind.PAUSE, c.left, c.right) == 0)


@feature(+1, "the first half closes its clause")
def first_half_closes(c: Crossings) -> NDArray:
    after = c.b + 1 + c.phrases[3]
    return _clause_ends_before(c, after) | c.is_(Kind.CLAUSE_LINK, after)


@feature(-1, "the sentence runs on to something new, as in a chain of causes")
def runs_on(c: Crossings) -> NDArray:
    """Words of substance in the rest of the clause, as far as the context reaches, that the centre lacks."""
    start = stop = c.a2 + 1
    for _ in range(CONTEXT_TOKENS):
        stop = stop + ~(_clause_ends_before(c, stop) | c.is_(Kind.CLAUSE_LINK, stop))
    return np.log1p(
        c.count(Kind.CONTENT, (start, stop)) - c.shared(c.next_same_content, c.centre, (start, stop))
    )


@feature(+1, "the same word leads into both halves")
def parallel_opening(c: Crossings) -> NDArray:
    before_a, _, before_b, _ = c.phrases
    first, second = c.a - 1 - before_a, c.b2 - 1 - before_b
    return c.same(first, second) & c.is_(Kind.WORD, first) & (second > c.b)


@feature(+1, "the same word follows both halves")
def parallel_close(c: Crossings) -> NDArray:
    _, after_a, _, after_b = c.phrases
    first, second = c.b + 1 + after_b, c.a2 + 1 + after_a
    return c.same(first, second) & c.is_(Kind.WORD, first) & (first < c.b2)


@feature(+1, "both halves open their clauses")
def halves_open_clauses(c: Crossings) -> NDArray:
    def opens(token: Indices) -> Mask:
        token = token - (c.is_(Kind.ARTICLE, token - 1) & ~c.is_(Kind.PARAGRAPH_START, token))
        return c.is_(Kind.PARAGRAPH_START, token) | c.is_(_BREAK | Kind.CLAUSE_LINK, token - 1)

    return opens(c.a) & opens(c.b2)


@feature(-1, "{A} or {B} is part of a longer phrase that is repeated unchanged")
def repeated_phrases(c: Crossings) -> NDArray:
    before_a, after_a, before_b, after_b = c.phrases
    a, b = (c.a - before_a, c.a + after_a + 1), (c.b - before_b, c.b + after_b + 1)
    own = _of_both_words(c, Kind.CONTENT)
    return np.log1p(c.count(Kind.CONTENT, a, b) - own)


@feature(-1, "these are inner words of a wider crossing")
def inside_wider_crossing(c: Crossings) -> NDArray:
    """The word before A returns just after A', as "work" does around "to rest, rest to"."""
    return c.same(c.a - 1, c.a2 + 1) & c.is_(Kind.WORD, c.a - 1) & ~c.is_(Kind.GLUE | Kind.AUXILIARY, c.a - 1)


@feature(+1, "a third word is mirrored between {A} and {B}")
def nested(c: Crossings) -> NDArray:
    """A C B ... B' C' A', with C next to A both times or next to B both times."""
    has_room = (length(c.left) > 0) & (length(c.right) > 0)
    beside_a = c.same(c.a + 1, c.a2 - 1) & c.is_(Kind.WORD, c.a + 1)
    beside_b = c.same(c.b - 1, c.b2 + 1) & c.is_(Kind.WORD, c.b - 1)
    return has_room & (beside_a | beside_b)


@feature(-1, "{A} and {B} also recur in their first order, as in a refrain")
def refrain(c: Crossings) -> NDArray:
    """B just before A or just after A', or A in the centre."""
    found = np.zeros(len(c.a), bool)
    for step in range(1, CONTEXT_TOKENS + 1):
        found |= c.same(c.a - step, c.b) | c.same(c.a2 + step, c.b)
    return found | (c.shared(c.next_same, (c.a, c.a + 1), c.centre) > 0)
