"""One form for a text, however it was saved or typeset.

The normal form has ASCII quotes, " -- " for every dash, "..." for every ellipsis, composed accents,
no ligatures, emphasis marks or invisible characters, single spaces, and "\\n\\n" between
paragraphs. A single line end is a space. Case, spelling and other punctuation stay as written.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from rhetoric.text.hyphenation import hyphenation_edits
from rhetoric.text.rewriting import Edit, Rewrite, rewrite, rewrite_spans

# Parts two stretches of text that have nothing to do with each other. No feature looks as far as its length.
DIVIDING_MARK = "\ufffc"
DIVIDER = f"\n\n{' '.join(DIVIDING_MARK * 8)}\n\n"

_Edits = Iterator[tuple[int, int, str]]

_CHARACTERS = {
    **dict.fromkeys("‘’‚‛′ʼʻ´‹›", "'"),
    **dict.fromkeys("“”„‟″«»", '"'),
    **dict.fromkeys("‐‑−", "-"),
    **dict.fromkeys("—―⸺⸻", "--"),
    **dict.fromkeys(f"∣{DIVIDING_MARK}", ""),  # The first marks a line end in transcriptions of early print.
    "‒": "–",
    "æ": "ae",
    "œ": "oe",
    "Æ": "Ae",
    "Œ": "Oe",
    "\x85": "\n",
    "\u2028": "\n",
    "\u2029": "\n\n",
}
# Superscripts and fractions: their compatibility forms would join the word or number beside them.
_NOTE_MARKS = frozenset("⁰¹²³⁴⁵⁶⁷⁸⁹")
_ASCII = bytes(range(128))
_CONTROLS = frozenset(map(chr, [*range(32), 127]))
# Each pattern opens with a set of characters, which lets the engine skip ahead between matches.
_MARKS = re.compile(
    r"""[-–_*`'.](?:
        (?P<dash>(?<=-)-+ | (?<=–)(?!(?<=\d.)\d)[-–]* | (?<=-)(?<!\S.)(?!\S))
      | (?P<hyphen>(?<=–))
      | (?P<emphasis>(?<=_)_*)
      | (?P<stars>(?<=\*)\**)
      | (?P<double>(?<=`)` | (?<=')'(?!'))
      | (?P<single>(?<=`))
      | (?P<ellipsis>(?<=\.)(?:[ \t]*+(?:(?:\r*\n|\r)[ \t]*+)?\.){2,})
    )""",
    re.VERBOSE,
)
_MARK_FORMS = {
    "dash": " -- ",
    "hyphen": "-",
    "emphasis": "",
    "stars": "",
    "double": '"',
    "single": "'",
    "ellipsis": " ... ",
}
_NOT_LETTERS = re.compile(r"[^A-Za-z0-9]+")
_GAPS = np.array(["", " ", "\n\n"], object)
_IS_TIGHT = np.array([chr(code) in ",;:!?" for code in range(256)])
_IS_WORD = np.array([chr(code).isalnum() for code in range(256)])


def normalise(text: str, omitted: Iterable[Edit] = ()) -> tuple[str, tuple[Rewrite, ...]]:
    """The normal form of `text`, less what a reader `omitted`, and the passes that made it.

    The first two passes, omissions and hyphenation, leave the author's own characters as they are.
    """
    text, cut = rewrite(text, sorted(omitted))
    text, joined = rewrite(text, hyphenation_edits(text))
    text, characters = _plain_characters(text)
    text, marks = rewrite(text, _mark_edits(text))
    text, spaces = _plain_spaces(text)
    return text, (cut, joined, characters, marks, spaces)


def letters_of(text: str) -> str:
    """The unaccented letters and digits of the normal form, in lower case: what survives any resaving."""
    if not text.isascii():
        text, _ = _plain_characters(text)
    return _NOT_LETTERS.sub("", text).lower()


def _plain_characters(text: str) -> tuple[str, Rewrite]:
    # Looking only for characters that change keeps a text in another script from costing a step a letter.
    present = set(_CONTROLS)
    if not text.isascii():
        present.update(
            text.encode(errors="surrogatepass").translate(None, _ASCII).decode(errors="surrogatepass")
        )
    changes = {one: plain for one in present if (plain := _plain_character(one)) != one}
    # A swap of one character for another moves no offset, so the commonest need no edits.
    for one in changes.keys() & _CHARACTERS.keys():
        if len(changes[one]) == 1:
            text = text.replace(one, changes.pop(one))
    return rewrite(text, _character_edits(text, "".join(sorted(changes))))


def _character_edits(text: str, changing: str) -> _Edits:
    for match in re.finditer(rf"[{re.escape(changing)}\u0300-\u036f][\u0300-\u036f]{{0,9}}", text):
        start, end = match.span()
        if "\u0300" <= text[start] <= "\u036f" and start and text[start - 1].isalpha():
            start -= 1  # An accent that was saved apart from its letter.
        found = text[start:end]
        if (plain := _plain_character(found)) != found:
            yield start, end, plain


@lru_cache(maxsize=4096)
def _plain_character(character: str) -> str:
    if character in _CHARACTERS:
        return _CHARACTERS[character]
    if character in "\t\n\v\f\r":
        return character
    category = unicodedata.category(character[0])
    if category == "Zs":
        return " "
    if category in ("Cc", "Cf", "Cs") or character in _NOTE_MARKS:
        return ""
    return character if category in ("No", "So") else unicodedata.normalize("NFKC", character)


def _mark_edits(text: str) -> _Edits:
    for match in _MARKS.finditer(text):
        start, end = match.span()
        if match.lastgroup == "stars":
            around = (text[start - 1 : start] or " ") + (text[end : end + 1] or " ")
            if around.isspace() or around.isalnum():  # "* * *" and "d**n" are not emphasis.
                continue
        yield start, end, _MARK_FORMS[str(match.lastgroup)]


def _plain_spaces(text: str) -> tuple[str, Rewrite]:
    """`space_form` for all runs of white space at once; none at the ends, or before a comma and its kin."""
    # The only control characters left are white space. Marks at the ends save the bounds checks.
    codes = np.frombuffer(f"#{text}##".encode("ascii", "replace"), np.uint8)
    is_space = codes <= ord(" ")
    starts, ends = (np.flatnonzero(is_space[1:] != is_space[:-1]) + 1).reshape(-1, 2).T
    is_tight = _IS_TIGHT[codes[ends]] & ~_IS_WORD[codes[ends + 1]]
    # A "?" here may stand for a character outside ASCII.
    doubtful = np.flatnonzero(is_tight & (codes[ends] == ord("?")))
    is_tight[doubtful] = [text[end - 1] == "?" for end in ends[doubtful].tolist()]
    is_outer = (starts == 1) | (ends == len(text) + 1)
    changed = (ends - starts > 1) | is_tight | is_outer
    starts, ends, is_tight, is_outer = starts[changed], ends[changed], is_tight[changed], is_outer[changed]

    feeds, returns = (
        np.diff(np.flatnonzero(codes == ord(line_end)).searchsorted([starts, ends]), axis=0)[0]
        for line_end in "\n\r"
    )
    gaps = np.select([is_outer, np.where(feeds, feeds, returns) > 1, is_tight], [0, 2, 0], 1)
    for space in "\t\n\v\f\r":
        text = text.replace(space, " ")
    return rewrite_spans(text, np.stack([starts, ends]) - 1, _GAPS[gaps].tolist())


@lru_cache(maxsize=1024)
def space_form(space: str) -> str:
    """A paragraph break for white space that holds a blank line, and otherwise one space."""
    # "\r\r\n" is one line end, converted twice.
    line_ends = space.count("\n") or space.count("\r")
    return "\n\n" if line_ends > 1 else " "
