"""Undo the hyphens that a typesetter put at line ends, and keep those that the author wrote."""

import re
import string
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from rhetoric.text.dictionary import is_english_word
from rhetoric.text.rewriting import Edit

# Soft hyphens, and the "not" sign that OCR prints for them, are always the typesetter's.
_SOFT = "\xad¬"
_LINE_END = r"[^\S\r\n]*(?:\r\n?|\n)[^\S\r\n]*"
_BREAK = re.compile(rf"[-‐‑{_SOFT}](?<=\w.){_LINE_END}(?=(\w{{1,40}}))")
_BLOCK = re.compile(r".{1,1000000}\S*", re.DOTALL)
_LAST_WORD = re.compile(r"\w+$")
_LONGEST_WORD = 40
_AROUND_WORDS = string.punctuation + "‘’“”«»—–…"


def hyphenation_edits(text: str) -> Iterator[Edit]:
    """Close up each word that is broken over two lines: "imagi-/nation", "saddle-/galled"."""
    spellings = _Spellings(text)
    for match in _BREAK.finditer(text):
        start, end = match.span()
        last = _LAST_WORD.search(text[max(start - _LONGEST_WORD, 0) : start])
        left, right = last[0] if last else "", match[1]
        if text[start] in _SOFT:
            yield Edit(start, end, "")
        elif spellings.is_suspended(left, right) and text[match.end(1) : match.end(1) + 1] != "-":
            continue
        else:
            yield Edit(start if spellings.is_one_word(left, right) else start + 1, end, "")


class _Spellings:
    """How words are spelt: in this text where it shows, and otherwise in a dictionary."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _words(self) -> set[str]:
        words: set[str] = set()
        for block in _BLOCK.finditer(self._text):  # A list of all the words would be several times the text.
            words.update(block[0].split())
        # Pairs, so that "mother-in-law" vouches for "mother-in" and "in-law".
        found: set[str] = set()
        for word in words:
            for piece in re.split(r"--+|[—–]", _plain(word)):
                parts = piece.strip(_AROUND_WORDS).split("-")
                found.update(parts, map("-".join, pairwise(parts)))
        return found

    def has(self, spelling: str) -> bool:
        return _plain(spelling) in self._words

    def is_suspended(self, left: str, right: str) -> bool:
        """As in "pre- and post-war", where the hyphen has a space after it."""
        return right in ("and", "or") and not (self.has(left + right) or _in_dictionary(left + right))

    def is_one_word(self, left: str, right: str) -> bool:
        if not (left[-1:].isalpha() and right[0].isalpha()):
            return False
        if right[0].isupper() and not left.isupper():
            return False
        if self.has(f"{left}-{right}"):
            return False
        if self.has(left + right) or _in_dictionary(left + right):
            return True
        return not (_in_dictionary(left) and _in_dictionary(right))


def _plain(word: str) -> str:
    return unicodedata.normalize("NFKC", word).lower().replace("‐", "-").strip("_")


def _in_dictionary(word: str) -> bool:
    return is_english_word(_plain(word))
