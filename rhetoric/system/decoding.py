"""Bytes to text, for every file that a user brings."""

import logging
import re
import unicodedata

from rhetoric.errors import UserError

# Text files hold no control characters but tab, line ends, form feed, escape and the DOS end mark.
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_SAMPLE_CHARS = 8192
# Pages that declare these are, if they are not UTF-8, in Windows-1252.
_MISDECLARED = re.compile(r"iso.?8859.1$|latin.?1$|(us-)?ascii|utf")
_GARBLED_PUNCTUATION = "â€"  # A curly quote or dash in UTF-8, read as Windows-1252.

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # It warns of what we go on to report.


def check_encoding(name: str) -> str:
    """Return the name of a text encoding, or say that there is none by that name."""
    try:
        b"a".decode(name, "ignore")
    except (LookupError, ValueError):
        raise UserError(f"{name!r} is not a text encoding; try utf-8, utf-16 or mac-roman") from None
    return name


def decode(data: bytes, source: str, *, encoding: str | None = None, markup: bool = False) -> str:
    """Decode UTF-8, Windows-1252, UTF-16 or UTF-32 with a byte-order mark, or what `markup` declares.

    The mark is dropped and nothing else changes, line ends included. `source` names the data in messages.
    """
    if encoding:
        try:
            return data.decode(check_encoding(encoding)).removeprefix("\ufeff")
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise UserError(f"{source}, line {line}: not valid {encoding}; give another --encoding") from None
    from bs4.dammit import EncodingDetector, UnicodeDammit

    declared = markup and EncodingDetector.find_declared_encoding(data[:4096], is_html=True)
    legacy = declared if declared and not _MISDECLARED.match(declared) else "windows-1252"
    decoded = UnicodeDammit(data, user_encodings=["utf-8", legacy])
    text = decoded.unicode_markup or ""
    if len(_CONTROL.findall(text, 0, _SAMPLE_CHARS)) > min(len(text), _SAMPLE_CHARS) // 100:
        raise UserError(
            f"{source}: a binary file, or UTF-16 with no byte-order mark; "
            "save it as UTF-8, or give --encoding utf-16-le"
        )
    if decoded.original_encoding != "utf-8" and _GARBLED_PUNCTUATION in text:
        raise UserError(f"{source}: UTF-8 that is cut short or mixed with another encoding; save it as UTF-8")
    return text


def plain_name(name: str) -> str:
    """A file's name as all systems agree on it. macOS takes accents apart."""
    return unicodedata.normalize("NFC", name).casefold()
