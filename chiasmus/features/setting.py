"""Our features for literature: lines of verse, dialogue, and the passage round a figure."""

import numpy as np
from numpy.typing import NDArray

from chiasmus.features.crossings import CONTEXT_TOKENS, Crossings, Stretch, feature, length
from chiasmus.features.surface import bare_inversion, names, pronouns, two_content_words
from rhetoric.text.arrays import Indices, Mask
from rhetoric.text.word_classes import Kind

_NEW_LINE = Kind.LINE_START | Kind.PARAGRAPH_START | Kind.OUTSIDE
_PLAIN_LETTERS, _LONG_LETTERS = 5, 9
_CASES = ("i we he she they thou", "me us him her them thee")
_OLD_WORDS = "thou thee thy thine ye hath doth art shall nor o unto"
_REPORTING = "say says said saith ask asks asked answer answered answereth reply replied told tell cried"


def _passage(c: Crossings) -> Stretch:
    return c.a - CONTEXT_TOKENS, c.a2 + 1 + CONTEXT_TOKENS


def _opens_line(c: Crossings, token: Indices) -> Mask:
    """But for two small words."""
    opens, is_clear = c.is_(Kind.LINE_START, token), np.ones(len(token), bool)
    for step in (1, 2):
        is_clear &= ~c.is_(Kind.CONTENT, token - step)
        opens |= is_clear & c.is_(Kind.LINE_START, token - step)
    return opens


def _closes_line(c: Crossings, token: Indices) -> Mask:
    return c.is_(_NEW_LINE, token + 1) | (~c.is_(Kind.WORD, token + 1) & c.is_(_NEW_LINE, token + 2))


def _leaves_line(c: Crossings, half: Stretch) -> Mask:
    return c.count(Kind.LINE_START, (half[0], half[1] + 1)) > 0


@feature(+1, "it is in verse")
def in_verse(c: Crossings) -> NDArray:
    return c.count(Kind.LINE_START, _passage(c)) > 0


@feature(+1, "it lies within one line of verse")
def in_one_line(c: Crossings) -> NDArray:
    return in_verse(c) & (c.count(Kind.LINE_START, (c.a + 1, c.a2 + 1)) == 0)


@feature(+1, "the figure fills its line, or its lines")
def fills_lines(c: Crossings) -> NDArray:
    return _opens_line(c, c.a) & _closes_line(c, c.a2)


@feature(-1, "a half runs over the end of a line")
def half_leaves_line(c: Crossings) -> NDArray:
    return _leaves_line(c, c.left).astype(np.int8) + _leaves_line(c, c.right)


@feature(-1, "{A} opens its line both times, or closes it both times")
def same_end_of_lines(c: Crossings) -> NDArray:
    opens = _opens_line(c, c.a) & _opens_line(c, c.a2) & _leaves_line(c, c.right)
    return opens | (_closes_line(c, c.a) & _closes_line(c, c.a2))


@feature(-1, "it is in a stage direction")
def in_direction(c: Crossings) -> NDArray:
    return c.count(Kind.DIRECTION, (c.a, c.a2 + 1)) > 0


@feature(-1, "a new speech or paragraph begins between the halves")
def new_speech(c: Crossings) -> NDArray:
    return c.count(Kind.PARAGRAPH_START, (c.b + 1, c.b2 + 1)) > 0


@feature(+1, "the next speech or paragraph turns two words of substance round")
def retort(c: Crossings) -> NDArray:
    return new_speech(c) & two_content_words(c)


@feature(-1, "the words only report who spoke to whom")
def reports_speech(c: Crossings) -> NDArray:
    return (pronouns(c) > 0) & (c.count(c.among(_REPORTING), (c.a - 2, c.a2 + 3)) > 1)


@feature(-1, "small words change places only to ask, as in “you won't, will you?”")
def tag_question(c: Crossings) -> NDArray:
    is_asked = c.count(c.among("?"), (c.a2, c.a2 + 4)) > 0
    is_small = ~c.is_(Kind.CONTENT, c.a) & ~c.is_(Kind.CONTENT, c.b)
    return is_asked & is_small & (length(c.right) <= 1) & (c.count(Kind.AUXILIARY, (c.b2 - 1, c.a2 + 1)) > 0)


@feature(-1, "one half is a question, which the other echoes or answers")
def echoed_question(c: Crossings) -> NDArray:
    return c.count(c.among("?"), (c.b, c.a2 + 3)) == 1


@feature(-1, "{A} or {B} is a pronoun that keeps its case, and so its role")
def pronoun_keeps_case(c: Crossings) -> NDArray:
    cases = list(map(c.among, _CASES))
    return np.sum([case[one] & case[other] for case in cases for one, other in ((c.a, c.a2), (c.b, c.b2))], 0)


@feature(+1, "two pronouns change places, with nothing new in the second half")
def pure_pronoun_swap(c: Crossings) -> NDArray:
    is_bare = (c.count(Kind.CONTENT, c.right) <= c.shared_content) & (c.count(Kind.CONTENT, c.centre) == 0)
    return (pronouns(c) == 2) & is_bare


@feature(+1, "a person and a thing change places")
def pronoun_and_content(c: Crossings) -> NDArray:
    return (pronouns(c) == 1) & (c.is_(Kind.CONTENT, c.a) | c.is_(Kind.CONTENT, c.b))


@feature(+1, "the one who is acted on acts in turn, as in “helps me, I help”")
def reciprocal(c: Crossings) -> NDArray:
    is_tight = (length(c.left) <= 2) & (length(c.right) <= 2) & (c.count(Kind.PAUSE, c.left, c.right) == 0)
    subject, other = map(c.among, _CASES)
    pairs = (c.a, c.a2), (c.a2, c.a), (c.b, c.b2), (c.b2, c.b)
    return pronoun_and_content(c) & is_tight & np.any([subject[one] & other[two] for one, two in pairs], 0)


@feature(+1, "a pronoun changes sides round {A} and {B} too")
def mirrored_pronoun(c: Crossings) -> NDArray:
    """As in "we shape tools, and tools shape us"."""
    return two_content_words(c) & c.is_(Kind.PRONOUN, c.a - 1) & c.same(c.a - 1, c.a2 + 1)


@feature(-1, "two weightier words cross inside these")
def weightier_inside(c: Crossings) -> NDArray:
    """The same figure, marked by its pronouns."""
    has_inner = c.is_(Kind.CONTENT, c.a + 1) & c.same(c.a + 1, c.a2 - 1) & (length(c.left) > 0)
    return c.is_(Kind.PRONOUN, c.a) & c.is_(Kind.CONTENT, c.b) & has_inner


@feature(+1, "the word that led to {B} now leads to {A}")
def markers_exchanged(c: Crossings) -> NDArray:
    """Articles are passed over: "for" in "for the king"."""
    first, second = (token - 1 - c.is_(Kind.ARTICLE, token - 1) for token in (c.b, c.a2))
    return c.same(first, second) & c.is_(Kind.WORD, first) & (length(c.left) > 0)


@feature(-1, "{B} is only doubled within one phrase, as in “day by day”")
def doubled(c: Crossings) -> NDArray:
    is_unanswered = length(c.left) + length(c.right) > 2 * c.shared_in_halves + 1
    return (length(c.centre) <= 2) & (c.count(Kind.PAUSE, c.centre) == 0) & is_unanswered


@feature(-1, "the second {A} leads straight on to a new word")
def chain(c: Crossings) -> NDArray:
    """As in "Anna taught Boris, and Boris taught Clara"."""
    after = c.a2 + 1 + c.is_(Kind.ARTICLE, c.a2 + 1)
    is_new = c.is_(Kind.CONTENT, after) & ~c.same(after, c.a - 1) & ~c.same(after, c.b + 1)
    return is_new & (c.count(Kind.CONTENT, c.right) == 0)


@feature(-1, "a name is handed on from one clause to the next, as in a genealogy")
def name_handed_on(c: Crossings) -> NDArray:
    return (names(c) == 1) & (length(c.centre) <= 4) & bare_inversion(c)


@feature(+1, "two named people or places change roles")
def two_names(c: Crossings) -> NDArray:
    return names(c) == 2


@feature(-1, "{A} or {B} comes up often in this passage, so they may cross by chance")
def topic_words(c: Crossings) -> NDArray:
    return np.log1p((c.words.uses_nearby[c.candidates[:2]] - 2).clip(0)).sum(axis=0)


@feature(-1, "{A} and {B} are long words, as the terms of a subject often are")
def long_words(c: Crossings) -> NDArray:
    return np.log2(
        ((c.words.end[c.candidates] - c.words.start[c.candidates]).mean(axis=0) / _PLAIN_LETTERS).clip(1)
    )


@feature(-1, "the passage has long words, as official prose does")
def official_style(c: Crossings) -> NDArray:
    is_long = (c.gather(c.words.end - c.words.start) >= _LONG_LETTERS) & (c.kinds & int(Kind.WORD) != 0)
    return np.log1p(c.count(is_long, _passage(c)))


@feature(+1, "the passage is in an old or solemn style, which favours the figure")
def old_style(c: Crossings) -> NDArray:
    return c.count(c.among(_OLD_WORDS), _passage(c)) > 0


@feature(+1, "a comparison sets the halves against each other")
def comparison(c: Crossings) -> NDArray:
    return c.count(c.among("as than so"), c.centre) > 0


@feature(+1, "a semicolon or a colon balances the halves")
def semicolon(c: Crossings) -> NDArray:
    return c.count(c.among("; :"), c.centre) > 0
