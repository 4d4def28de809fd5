"""Bytes to text, for every file that a user brings."""

import codecs
import logging
import re

from rhetoric.errors import UserError

# Text files hold no control characters but tab, line ends, form feed, escape and the DOS end mark.
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_EMPTY = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SAMPLE_CHARS = 8192
_IGNORED = re.compile(r"iso.?8859.1$|latin.?1$|(us-)?ascii|utf", re.IGNORECASE)
_UTF8_PUNCTUATION = b"\xe2\x80"  # How curly quotes and dashes begin; "â€" in Windows-1252.

# It warns of the undecodable bytes that we go on to report.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def check_encoding(name: str) -> str:
    """Return the name of a text encoding, or say that there is none by that name."""
    try:
        b"a".decode(codecs.lookup(name).name, "ignore")
    except (LookupError, ValueError):
        raise UserError(
            f"{name!r} is not a text encoding; try utf-8, utf-16, windows-1252 or mac-roman"
        ) from None
    return name


def decode(data: bytes, source: str, *, encoding: str | None = None, markup: bool = False) -> str:
    """Decode UTF-8, Windows-1252, UTF-16 or UTF-32 with a byte-order mark, or what `markup` declares.

    The mark is dropped and nothing else changes, line ends included. `source` names the data in messages.
    """
    if encoding is None and data in _EMPTY:
        return ""
    if encoding is None:
        from bs4.dammit import EncodingDetector, UnicodeDammit

        declared = EncodingDetector.find_declared_encoding(data[:4096], is_html=True) if markup else None
        # As in browsers, Latin-1 means Windows-1252, and a declaration legible as ASCII is not UTF-16.
        tried = ["utf-8", *([declared] if declared and not _IGNORED.match(declared) else []), "windows-1252"]
        decoded = UnicodeDammit(data, user_encodings=tried)
        text, used = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
        is_guess = not (declared or used in tried or used.startswith("utf-"))
        if is_guess or decoded.contains_replacement_characters:
            raise _not_text(source)
        if used == "windows-1252" and (garbled := data.find(_UTF8_PUNCTUATION)) >= 0:
            line = data.count(b"\n", 0, garbled) + 1
            raise UserError(
                f"{source}, line {line}: UTF-8 here, but the file is cut short or mixes encodings; "
                "open it in an editor and save it as UTF-8"
            )
    else:
        try:
            text = data.decode(check_encoding(encoding)).removeprefix("\ufeff")
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise UserError(
                f"{source}, line {line}: not valid {encoding}; give another --encoding, or none"
            ) from None
    sample = text[:_SAMPLE_CHARS]
    if len(_CONTROL.findall(sample)) > len(sample) // 100:
        raise _not_text(source)
    return text


def _not_text(source: str) -> UserError:
    return UserError(
        f"{source}: this is a binary file, or text in an unusual encoding; "
        "save it as UTF-8 text, or name its encoding with --encoding"
    )
