"""A text as a listener hears it: words, and the pauses between them."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from rhetoric.text.arrays import Indices, Mask, covered, running_total
from rhetoric.text.columns import Column
from rhetoric.text.dictionary import rarity
from rhetoric.text.document import Document
from rhetoric.text.word_classes import Kind
from rhetoric.text.words import words_of

# The strengths of a pause. No figure crosses a wall: the text's ends, or a part that was left out.
COMMA, CLAUSE, SENTENCE, PARAGRAPH, WALL = range(1, 6)
# Words of silence at each wall, so that a neighbour can be looked at without a check.
MARGIN = 16

_PAUSES = {
    ",": COMMA,
    '"': COMMA,
    **dict.fromkeys([";", ":", "--", "...", "(", ")"], CLAUSE),
    **dict.fromkeys(".?!", SENTENCE),
}


@dataclass(frozen=True, eq=False)
class Speech:
    """Arrays with an entry for each word. Numbers of verses and stage directions are not heard.

    Attributes:
        start, end: Offsets in the document's normal form.
        word: In lower case and today's spelling.
        key, root: Equal for equal words, and for forms of one word. Both are negative for what is no word.
        rarity: In powers of ten.
        pause: The strength of the pause before the word.
        new_line: Whether a line of verse begins with it.
        exclaimed: Whether an exclamation or question mark comes before it.
        quoted: Whether a quotation mark comes before it.
        uses_nearby: How often it comes in the passage round it.
    """

    start: Indices
    end: Indices
    word: Column
    key: Indices
    root: Indices
    rarity: NDArray[np.float32]
    kinds: Indices
    pause: Indices
    new_line: Mask
    exclaimed: Mask
    quoted: Mask
    uses_nearby: Indices

    def __len__(self) -> int:
        return len(self.start)

    def has(self, kind: Kind) -> Mask:
        return self.kinds & int(kind) != 0

    def among(self, listing: str) -> Mask:
        return self.word.isin(listing.split())

    @cached_property
    def content(self) -> Mask:
        return self.has(Kind.CONTENT) & ~self.among(_OLD_FUNCTION_WORDS)

    @cached_property
    def is_verse(self) -> Mask:
        """Whether a line begins within a few words."""
        lines = np.cumsum(self.new_line)
        return np.roll(lines, -MARGIN // 2) > np.roll(lines, MARGIN // 2)

    @cached_property
    def in_title(self) -> Mask:
        """Whether nine in ten of the full words of its paragraph have a capital."""
        paragraph = np.cumsum(self.pause >= PARAGRAPH)
        full, small = (np.bincount(paragraph, self.content & one) for one in (True, ~self.has(Kind.CAPITAL)))
        return (full > 10 * small)[paragraph]

    @cached_property
    def breaks(self) -> Mask:
        """Whether any pause or line end comes before the word."""
        return (self.pause > 0) | self.new_line

    @cached_property
    def shape(self) -> Indices:
        """Equal for words that could fill one slot in parallel phrases."""
        classes = Kind.PRONOUN | Kind.AUXILIARY | Kind.PREPOSITION | Kind.ARTICLE | Kind.CONJUNCTION
        return np.where(self.content, -1, self.kinds & int(classes))

    @cached_property
    def walls(self) -> Indices:
        return np.cumsum(self.pause == WALL)

    @cached_property
    def mirrored(self) -> "Speech":
        """Back to front, so that what ends a clause opens it."""
        gaps = {
            name: np.roll(getattr(self, name)[::-1], 1)
            for name in ("pause", "new_line", "exclaimed", "quoted")
        }
        gaps["new_line"] |= (gaps["pause"] >= PARAGRAPH) & self.is_verse[::-1]  # A poem's last line ends too.
        of_words = ("start", "end", "key", "root", "rarity", "kinds", "uses_nearby")
        backwards = {name: getattr(self, name)[::-1].copy() for name in of_words}
        return replace(self, word=self.word.take(slice(None, None, -1)), **backwards, **gaps)

    def phrase_around(self, at: Indices) -> tuple[Indices, Indices]:
        """Where each word's phrase starts, and where the next does."""
        starts = np.flatnonzero(self.breaks)
        following = np.searchsorted(starts, at, "right")
        return starts[following - 1], starts[following]

    def phrases(self, size: int, at: Indices) -> Indices:
        """Equal where the same `size` words begin, up to three, and negative where there are none."""
        keys = np.stack([self.key[at + step] for step in range(size)]).astype(np.int64)
        ids = np.ravel_multi_index(tuple(keys.clip(0)), (len(self.word.values),) * size)
        return np.where((keys < 0).any(axis=0) | (self.walls[at] != self.walls[at + size - 1]), -1, ids)


_OLD_FUNCTION_WORDS = "thine art yes like th whiles whilst ere"


@lru_cache(1)
def speech_of(document: Document) -> Speech:
    """The six figures share one."""
    words = words_of(document)
    has = words.has
    is_number = covered(len(words), *np.searchsorted(words.start, document.numbers))
    opens = has(Kind.PARAGRAPH_START | Kind.LINE_START) | np.roll(has(Kind.PAUSE), 1)
    before_capital = np.roll(words.spelling.apply(lambda word: word[0].isupper()), -1)
    is_figure = words.spelling.apply(lambda word: word[0].isdigit())
    is_number |= is_figure & opens & before_capital
    heard = np.flatnonzero(has(Kind.WORD) & ~has(Kind.DIRECTION) & ~is_number)
    # Capitals mean nothing in a text that has no other letters.
    texts = np.cumsum(has(Kind.OUTSIDE))
    is_shouted = np.bincount(texts, words.spelling.apply(lambda word: word != word.upper()))[texts] == 0
    kinds = words.kinds & ~(int(Kind.CAPITAL) * is_shouted).astype(np.int32)

    def before(marks: Mask) -> Mask:
        """Whether one of them lies after the last word, up to and with this one."""
        return np.diff(running_total(marks)[heard + 1], prepend=0) > 0

    strengths = words.spelling.apply(lambda word: _PAUSES.get(word, 0), np.int8)
    strengths[has(Kind.PARAGRAPH_START)], strengths[has(Kind.OUTSIDE)] = PARAGRAPH, WALL
    pause: Indices = np.array([before(strengths >= level) for level in range(COMMA, WALL + 1)]).sum(
        0, np.int8
    )
    pause[:1] = WALL
    walls = np.repeat([*np.flatnonzero(pause == WALL), len(heard)], MARGIN)

    def padded(values: NDArray, silence: int = 0) -> NDArray:
        return np.insert(values, walls, silence)

    # In a quotation, a slash between spaces stands for the end of a line.
    is_slash = words.spelling.isin("/") & (words.start > np.roll(words.end, 1))
    spelt = words.lower
    return Speech(
        padded(words.start[heard]),
        padded(words.end[heard]),
        Column(padded(spelt.ids[heard], len(spelt.values)), (*spelt.values, "")),
        padded(np.where(is_figure, -1, spelt.ids)[heard], -1),
        padded(np.where(is_figure, -1, words.root.ids)[heard], -1),
        padded(spelt.apply(rarity, np.float32)[heard]),
        padded(kinds[heard]),
        padded(pause, WALL),
        padded(before(has(Kind.LINE_START) | is_slash)),
        padded(before(words.spelling.isin("!?"))),
        padded(before(has(Kind.QUOTE))),
        padded(words.uses_nearby[heard]),
    )
