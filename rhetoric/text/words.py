"""A text's tokens, found without spaCy and cut as the paper's tokeniser cuts them.

Hyphenated words stay whole, clitics are split off, and white space takes no position.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rhetoric.text.arrays import Mask, covered, ranges
from rhetoric.text.columns import Column
from rhetoric.text.dictionary import modern_spelling
from rhetoric.text.document import Document
from rhetoric.text.normalising import letters_of
from rhetoric.text.stems import root, stem
from rhetoric.text.word_classes import Kind, kinds_of

_CLITIC = r"(?i:n't|'(?:s|re|ve|ll|d|m))\b"
# After any other word, 'd is the ending of "lov'd".
_TAKES_WOULD = r"(?i:i|you|he|she|it|we|they|who|that|there|what|where|how|why|thou|ye)'"
# A dot stands for an illegible letter.
_LETTERS = r"(?:[•●]*[^\W_][\u0300-\u036f•●]*)+(?!(?i:(?<=n)'t\b))"  # Gives back the n of "n't".
_TOKEN = re.compile(
    rf"""(?i:can(?=not\b))
       | (?:Mrs?|Ms|Dr|St|Prof|Rev|Capt)\. | (?:[A-Za-z]\.){{2,}} | [B-HJ-NP-Z]\.$
       | (?<=\w){_CLITIC}
       | (?!{_TAKES_WOULD})[^\W\d_]+'d\b
       | \d+(?:[.,:]\d+)+
       | {_LETTERS}(?:(?!{_CLITIC})[-']{_LETTERS})*
       | -- | \.\.\. | \S""",
    re.VERBOSE,
)
_NEARBY_TOKENS = 150
# Words of today that, among old spellings, are nearly always other words.
_LOOK_ALIKES = {"wee": "we", "doe": "do", "bee": "be"}
_BLOCK_CHARS = 1 << 20


@dataclass(frozen=True)
class Words:
    """Tokens as arrays: character offsets, spellings and `Kind` flags. `lower` is in today's spelling."""

    start: NDArray[np.int32]
    end: NDArray[np.int32]
    spelling: Column
    lower: Column
    kinds: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.start)

    def has(self, kind: Kind) -> Mask:
        return self.kinds & int(kind) != 0

    @cached_property
    def letters_before(self) -> NDArray[np.int64]:
        """The count of `letters_of` the text before each token, and after the last. No resaving moves it."""
        return np.append(0, np.cumsum(self.spelling.apply(lambda word: len(letters_of(word)), np.int64)))

    @cached_property
    def stem(self) -> Column:
        return self.lower.map(stem)

    @cached_property
    def root(self) -> Column:
        return self.stem.map(root)

    @cached_property
    def uses_nearby(self) -> NDArray[np.intp]:
        """How often each token's root comes within 150 tokens of it, with no divider between."""
        places = _places(self.kinds)
        uses = self.root.ids * (places.max(initial=0) + _NEARBY_TOKENS + 1) + places
        order = np.argsort(uses)
        counts, uses = np.empty(len(self), np.intp), uses[order]
        counts[order] = uses.searchsorted(uses + _NEARBY_TOKENS, "right") - uses.searchsorted(
            uses - _NEARBY_TOKENS
        )
        return counts


def _places(kinds: NDArray[np.int32]) -> NDArray[np.intp]:
    """Each token's place, counted so that nothing across a divider is nearby."""
    return np.arange(len(kinds)) + _NEARBY_TOKENS * np.cumsum(kinds & int(Kind.OUTSIDE) != 0)


def split_words(normal: str) -> Words:
    """The tokens of a document's normal form."""
    # Each distinct run of characters between spaces is tokenised once.
    runs = Column.join([Column.of(block.replace("\n", " ").split(" ")) for block in _blocks(normal)])
    run_chars = runs.apply(len, np.int32)
    run_start = np.cumsum(run_chars + 1, dtype=np.int32) - run_chars - 1
    pieces = [[(m.start(), m[0]) for m in _TOKEN.finditer(run)] for run in runs.values]
    first_piece = np.cumsum([0, *map(len, pieces)], dtype=np.int32)
    run, piece = ranges(first_piece[runs.ids], first_piece[runs.ids + 1])

    offset = np.array([at for found in pieces for at, _ in found], np.int32)[piece]
    spelling = Column.of(token for found in pieces for _, token in found).take(piece)
    start = run_start[run] + offset
    lower = spelling.map(lambda token: modern_spelling(token.lower()))
    kinds = spelling.apply(lambda token: kinds_of(token, modern_spelling(token.lower())), np.int32)
    lower = _read_look_alikes(spelling, lower, kinds)
    # The two line ends of a paragraph break leave an empty run between them.
    kinds[(offset == 0) & ((run == 0) | (run_chars[run - 1] == 0))] |= Kind.PARAGRAPH_START
    kinds[kinds & int(Kind.OUTSIDE) != 0] = Kind.OUTSIDE
    return Words(start, start + spelling.apply(len, np.int32), spelling, lower, kinds)


def _read_look_alikes(spelling: Column, lower: Column, kinds: NDArray[np.int32]) -> Column:
    """With "doe" as "do" near an early u for v, unless an article shows it is the deer. Mends `kinds`."""
    after_article = np.roll(kinds & int(Kind.ARTICLE) != 0, 1)
    at = np.flatnonzero(lower.isin(_LOOK_ALIKES) & ~after_article)
    if not len(at):
        return lower
    is_old = spelling.apply(
        lambda token: modern_spelling(token.lower()).count("v") > token.lower().count("v")
    )
    places = _places(kinds)
    first, last = places[is_old].searchsorted([places[at] - _NEARBY_TOKENS, places[at] + _NEARBY_TOKENS])
    at = at[first < last]
    today = lower.take(at).compact().map(_LOOK_ALIKES.__getitem__)
    kinds[at] = today.apply(lambda word: kinds_of(word, word), np.int32)
    both = Column.join([lower, today])
    both.ids[at] = both.ids[len(kinds) :]
    return both.take(slice(len(kinds)))


def words_of(document: Document) -> Words:
    """The tokens of a document, which know its lines of verse and stage directions."""
    words = split_words(document.normal)
    opening = np.searchsorted(words.start, document.verse_starts)
    words.kinds[opening[opening < len(words)]] |= Kind.LINE_START
    words.kinds[covered(len(words), *np.searchsorted(words.start, document.directions))] |= Kind.DIRECTION
    return words


def _blocks(normal: str) -> Iterator[str]:
    """The text cut at spaces, so that only one block's words are ever held as strings."""
    start = 0
    while (end := normal.find(" ", start + _BLOCK_CHARS)) >= 0:
        yield normal[start:end]
        start = end + 1
    yield normal[start:]
