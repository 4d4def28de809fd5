"""One form for a text, however it was saved or typeset.

The normal form has ASCII quotes, " -- " for every dash, "..." for every ellipsis, composed accents,
no ligatures, emphasis marks or invisible characters, single spaces, and "\\n\\n" between
paragraphs. A single line end is a space. Case, spelling and other punctuation stay as written.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from rhetoric.hyphenation import hyphenation_edits
from rhetoric.rewriting import Edit, Rewrite, rewrite

_Edits = Iterator[tuple[int, int, str]]

_CHARACTERS = {
    **dict.fromkeys("‘’‚‛′ʼʻ´‹›", "'"),
    **dict.fromkeys("“”„‟″«»", '"'),
    **dict.fromkeys("‐‑−", "-"),
    **dict.fromkeys("—―⸺⸻", "--"),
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
_UNUSUAL = re.compile(r"[^\t-\r -~][\u0300-\u036f]*")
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
_SPACE = re.compile(r"\s(?:\s+|(?<! )|(?=[,;:!?](?!\w))|(?<!(?s:..))|\Z)")
_NOT_LETTERS = re.compile(r"[^A-Za-z0-9]+")
_TIGHT = re.compile(r"[,;:!?](?!\w)")


def normalise(text: str, omitted: Iterable[Edit] = ()) -> tuple[str, tuple[Rewrite, ...]]:
    """The normal form of `text`, less what a reader `omitted`, and the passes that made it.

    The first two passes, omissions and hyphenation, leave the author's own characters as they are.
    """
    text, first = rewrite(text, sorted(omitted))
    passes = [first]
    for find_edits in (hyphenation_edits, _character_edits, _mark_edits, _space_edits):
        text, done = rewrite(text, find_edits(text))
        passes.append(done)
    return text, tuple(passes)


def letters_of(text: str) -> str:
    """Only the unaccented letters and digits of the normal form, in lower case: what survives any resaving."""
    if not text.isascii():
        text, _ = rewrite(text, _character_edits(text))
    return _NOT_LETTERS.sub("", text).lower()


def _character_edits(text: str) -> _Edits:
    for match in _UNUSUAL.finditer(text):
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
    category = unicodedata.category(character[0])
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


def _space_edits(text: str) -> _Edits:
    for match in _SPACE.finditer(text):
        start, end = match.span()
        form = space_form(match[0])
        if start == 0 or end == len(text) or (form == " " and _TIGHT.match(text, end)):
            form = ""
        yield start, end, form


@lru_cache(maxsize=1024)
def space_form(space: str) -> str:
    """A paragraph break for white space that holds a blank line, and otherwise one space."""
    # "\r\r\n" is one line end, converted twice.
    line_ends = space.count("\n") or space.count("\r")
    return "\n\n" if line_ends > 1 else " "
