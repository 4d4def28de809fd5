"""Files to documents. A reader extracts a format's text; `conventions` then treats all of them alike."""

import io
import re
import zipfile
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from rhetoric.errors import UserError
from rhetoric.readers.conventions import finish
from rhetoric.readers.extract import Extract
from rhetoric.system.decoding import decode
from rhetoric.system.limits import MAX_FILE_BYTES, MAX_TEXT_BYTES, Archive, check_size, read_bytes
from rhetoric.text.document import Document

# Each format is a module of `formats` with an `extract` function, imported when it is needed.
SUFFIXES = {
    **dict.fromkeys((".txt", ".text", ""), "plain"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".xml", ".tei"), "tei"),
    **dict.fromkeys((".srt", ".vtt"), "subtitles"),
    ".epub": "epub",
    ".docx": "docx",
    ".pdf": "pdf",
}
# Documents that cannot be read, and the way to a format that can.
UNREAD_FORMATS = {
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages"), "save it as DOCX or plain text"),
    **dict.fromkeys((".mobi", ".azw", ".azw3"), "convert it to EPUB"),
    **dict.fromkeys((".zip", ".gz"), "unpack it first"),
    **dict.fromkeys((".tex", ".latex"), "convert it first, as with: pandoc FILE -o book.md"),
    **dict.fromkeys((".json", ".ipynb"), "save its texts as JSONL or CSV, a work in each row"),
}
_OPENING = re.compile(
    r"\s*(?P<xml><\?xml[^>]*>\s*)?(?:<!--.*?-->\s*|<\?[^>]*>\s*)*+"
    r"(?:(?P<html><(?:!doctype\s+)?html\b)|(?P<tei><(?:!doctype\s+)?(?:\w+:)?tei(?:corpus)?\b))?",
    re.IGNORECASE | re.DOTALL,
)


_SIGNS = {
    ".tex": re.compile(
        r"(?:\s*%.*\n)*\s*\\(?:documentclass|documentstyle|begin\{document\}|chapter\{|section\{)"
    ),
    ".json": re.compile(r'''\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*"[^"\n]*"\s*,\s*"'''),
}
_SUBTITLES = re.compile(r"\s*(?:WEBVTT\b|\d+\s+\d\d?:\d\d:\d\d(?:[,.]\d+)? +--> )")
_PICTURES_AND_FONTS = re.compile(r".*\.(?:jpe?g|png|gif|webp|[ot]tf|woff2?|mp[34])", re.IGNORECASE)


def read_document(path: str | Path, *, encoding: str | None = None) -> Document:
    """Read a work from a file, or from standard input for "-"."""
    return document_from_bytes(read_work(path), str(path), encoding=encoding)


def document_from_text(text: str, source: str = "<text>") -> Document:
    """A string, read as a plain-text file with the same content would be."""
    return finish(Extract(text), source)


def read_work(path: str | Path) -> bytes:
    """A work's bytes, refused unread if there are too many for its format."""
    if is_unpacked_epub(Path(path)):
        return _packed(Path(path))
    may_hold_pictures = SUFFIXES.get(Path(path).suffix.lower()) in ("epub", "docx", "pdf")
    return read_bytes(path, MAX_FILE_BYTES if may_hold_pictures else MAX_TEXT_BYTES)


def is_unpacked_epub(path: Path) -> bool:
    """Apple Books keeps each book as a folder."""
    return (path / "META-INF" / "container.xml").is_file()


def _packed(folder: Path) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for path in sorted(folder.rglob("*")):
            if path.is_file() and not path.is_symlink() and not _PICTURES_AND_FONTS.fullmatch(path.name):
                check_size(packed.tell() + path.stat().st_size, folder)
                archive.writestr(zipfile.ZipInfo(path.relative_to(folder).as_posix()), path.read_bytes())
    return packed.getvalue()


def document_from_bytes(data: bytes, source: str, *, encoding: str | None = None) -> Document:
    """The content decides the format where it shows one, and otherwise the name in `source` does."""
    document = finish(_extract(data, source, encoding), source)
    # A blank file has nothing to lose.
    if not document.word_count and not document.unread and data.strip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe"):
        return replace(document, unread=["it gave no words; if it has text, save that as a plain-text file"])
    return document


def _extract(data: bytes, source: str, encoding: str | None) -> Extract:
    def read_as(format: str, content: object) -> Extract:
        return import_module(f"{__name__}.formats.{format}").extract(content, source)

    suffix = Path(source).suffix.lower()
    named = SUFFIXES.get(suffix, "plain")
    if not data:
        return Extract("")
    if data.startswith(b"%PDF-"):
        return read_as("pdf", data)
    if data.startswith(b"PK\x03\x04"):
        archive = Archive(data, source)
        if "META-INF/container.xml" in archive.names:
            return read_as("epub", archive)
        if any(name.startswith("word/") for name in archive.names):
            return read_as("docx", archive)
    if unread := ".rtf" if data.startswith(b"{\\rtf") else suffix if suffix in UNREAD_FORMATS else None:
        raise UserError(f"{source}: {unread} files cannot be read; {UNREAD_FORMATS[unread]}")
    if data.startswith(b"PK\x03\x04") and named == "plain":
        raise UserError(
            f"{source}: a spreadsheet or archive, not a document; save its text as a plain-text file"
        )
    if named == "pdf":
        return read_as("pdf", data)
    if named in ("epub", "docx"):
        raise UserError(
            f"{source}: not a sound {named.upper()} file, or locked by a password; export it again"
        )

    check_size(len(data), source)
    text = decode(data, source, encoding=encoding, markup=named in ("html", "tei"))
    if unread := next((name for name, sign in _SIGNS.items() if sign.match(text, 0, 4096)), None):
        raise UserError(f"{source}: {unread} files cannot be read; {UNREAD_FORMATS[unread]}")
    if _SUBTITLES.match(text, 0, 200):
        named = "subtitles"
    opening = _OPENING.match(text[:4096])
    if opening and opening.lastgroup and (opening.lastgroup != "xml" or named == "plain"):
        named = "html" if opening.lastgroup == "html" else "tei"
    return Extract(text) if named == "plain" else read_as(named, text)
