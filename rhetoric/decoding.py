"""Bytes to text, for every file that a user brings."""

import codecs
import re

from rhetoric.errors import UserError

# Text files hold no control characters but tab, line ends, form feed, escape and the DOS end mark.
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_SAMPLE_CHARS = 8192


def check_encoding(name: str) -> str:
    """Return the name of a text encoding, or say that there is none by that name."""
    try:
        b"a".decode(codecs.lookup(name).name, "ignore")
    except (LookupError, ValueError):
        raise UserError(
            f"{name!r} is not a text encoding; try utf-8, utf-16, windows-1252 or mac-roman"
        ) from None
    return name


def decode(data: bytes, source: str, *, encoding: str | None = None) -> str:
    """Decode UTF-8, Windows-1252, or UTF-16 or UTF-32 with a byte-order mark.

    The mark is dropped and nothing else changes, line ends included. `source` names the data in
    messages.
    """
    if encoding is None:
        from bs4.dammit import UnicodeDammit

        decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
        text = decoded.unicode_markup or ""
        expected = decoded.original_encoding in (None, "windows-1252") or str(
            decoded.original_encoding
        ).startswith("utf-")
        if decoded.contains_replacement_characters or not expected:
            raise _not_text(source)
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
