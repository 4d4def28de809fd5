"""Users' vectors: word2vec's text or binary, GloVe, or fastText's .vec. They may be gzipped."""

import codecs
import functools
import gzip
import io
import itertools
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from rhetoric.errors import UserError
from rhetoric.parse.word_vectors import WordVectors, index_words
from rhetoric.system.accelerator import usable_cores
from rhetoric.system.cache import cached_arrays, entry_path
from rhetoric.system.cache_size import mark_used
from rhetoric.system.downloads import record_input
from rhetoric.system.storage import Arrays, atomic_path, digest
from rhetoric.system.workers import map_locally

MAX_DIMENSIONS = 10_000
MAX_TABLE_BYTES = 16 << 30
_MAX_LINE_BYTES = 1 << 20
_BLOCK_WORDS = 4096
_FASTTEXT_MODEL = (793712314).to_bytes(4, "little")
_PARALLEL_BYTES = 50_000_000

Block = tuple[list[str], np.ndarray]


def read_vectors(path: Path) -> WordVectors:
    """The file's vectors. It is converted once, to a table in the cache that later runs map into memory."""
    status = path.stat()
    return _read(record_input(path.absolute()), status.st_mtime_ns, status.st_size)


@functools.lru_cache(maxsize=2)
def _read(path: Path, *_version: int) -> WordVectors:
    key = digest(path)
    table_path = entry_path("vector-files", __name__, key, ".f32")
    convert = functools.cache(lambda: _convert(path, table_path))
    index = cached_arrays("vector-files", key, convert)
    if not table_path.exists() or digest(table_path) != index["table_digest"]:
        index = convert()
    mark_used(table_path)
    table = np.memmap(table_path, "<f4", "r").reshape(-1, int(index["width"]))
    return WordVectors(key, table, index["sorted_hashes"], index["row_of_hash"])


def _convert(path: Path, table_path: Path) -> Arrays:
    words: list[str] = []
    table_path.parent.mkdir(parents=True, exist_ok=True)
    # The file has no name while it grows, so a killed process leaves nothing behind.
    with tempfile.TemporaryFile(dir=table_path.parent) as table:
        for block_words, vectors in _blocks(path):
            if not (finite := np.isfinite(vectors).all(axis=1)).all():
                word = block_words[finite.argmin()]
                raise UserError(f"{path}: the vector of {word!r} holds NaN or infinity; remove or mend it")
            words += block_words
            table.write(vectors.astype("<f4").tobytes())
            if table.tell() > MAX_TABLE_BYTES:
                raise UserError(f"{path}: over {MAX_TABLE_BYTES >> 30} GiB of vectors; keep fewer words")
        if not words:
            raise UserError(f"{path}: no vectors; each line should hold a word and then its numbers")
        table.seek(0)
        with atomic_path(table_path) as temporary, temporary.open("wb") as named:
            shutil.copyfileobj(table, named)
    sizes = {"width": np.array(vectors.shape[1]), "table_digest": np.array(digest(table_path))}
    return {**index_words(words, np.arange(len(words))), **sizes}


def _blocks(path: Path) -> Iterator[Block]:
    with path.open("rb") as raw:
        zipped = raw.peek(2).startswith(b"\x1f\x8b")
        stream: Any = gzip.GzipFile(fileobj=raw) if zipped else raw
        try:
            with io.BufferedReader(stream, 1 << 20) as file:
                yield from _blocks_of(path, file)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise UserError(f"{path}: the gzip file is cut short or damaged; download it again") from error


def _blocks_of(path: Path, file: io.BufferedReader) -> Iterator[Block]:
    head = file.peek(1 << 16)[: 1 << 16]
    if head.startswith(_FASTTEXT_MODEL):
        raise UserError(f"{path}: a whole fastText model, which cannot be read; give its .vec file")
    if (sizes := re.match(rb"(\d+) (\d+) *\r?\n", head)) and _is_binary(head[sizes.end() :]):
        file.read(sizes.end())
        yield from _binary_blocks(path, file, int(sizes[1]), _checked_width(path, int(sizes[2])))
    else:
        encoding = "utf-16" if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
        # word2vec cuts long words in the middle of a character, so a bad byte spoils only its own word.
        with io.TextIOWrapper(file, encoding, errors="replace") as text:
            yield from _text_blocks(path, text)


def _is_binary(entries: bytes) -> bool:
    """Raw floats are full of control bytes. Text may have one in a word, but spells its numbers out."""
    spelt_out = re.match(rb"[^\n]*?([ \t]+[-+.\deE]+){2}[ \t\r]*\n", entries)
    return not spelt_out and bool(re.search(rb"[\0-\x08\x0e-\x1f]", entries))


def _checked_width(path: Path, width: int) -> int:
    if not 2 <= width <= MAX_DIMENSIONS:
        raise UserError(
            f"{path}: not a word2vec or GloVe file; each line should hold a word "
            f"and then 2 to {MAX_DIMENSIONS:,} numbers, separated by spaces"
        )
    return width


def _binary_blocks(path: Path, file: io.BufferedReader, count: int, width: int) -> Iterator[Block]:
    entry = re.compile(rb"\n?([^ ]{0,1000}) (.{%d})" % (4 * width), re.DOTALL)
    pending, done = b"", 0
    while done < count:
        pending += file.read(1 << 22)
        entries, end = [], 0
        while match := entry.match(pending, end):
            entries.append(match.groups())
            end = match.end()
        if not entries:
            raise UserError(
                f"{path}: cut short or damaged after {done:,} of {count:,} words; download it again"
            )
        vectors = np.frombuffer(b"".join(numbers for _, numbers in entries), "<f4").reshape(-1, width)
        yield [word.decode(errors="replace") for word, _ in entries], vectors
        pending, done = pending[end:], done + len(entries)


def _text_blocks(path: Path, file: io.TextIOWrapper) -> Iterator[Block]:
    raw_lines = enumerate(iter(lambda: file.readline(_MAX_LINE_BYTES), ""), 1)
    # Only ASCII white space separates: a no-break space belongs to its word.
    lines = ((number, text) for number, line in raw_lines if (text := line.strip(" \t\n").replace("\t", " ")))
    if not (first := list(itertools.islice(lines, 2))):
        return
    sizes = re.fullmatch(r"(\d+) +(\d+)", first[0][1])
    if sizes:
        first.pop(0)
    width = _checked_width(path, int(sizes[2]) if sizes else len(re.findall(" +", first[0][1])))
    rest, done = itertools.chain(first, lines), 0
    blocks = iter(lambda: list(itertools.islice(rest, _BLOCK_WORDS)), [])
    # Reading numbers is nearly all the cost, and holds the GIL.
    jobs, is_large = ((path, block, width) for block in blocks), path.stat().st_size > _PARALLEL_BYTES
    parsed = (
        map_locally(_parse_lines, jobs, usable_cores()) if is_large else itertools.starmap(_parse_lines, jobs)
    )
    for words, vectors in parsed:
        yield words, vectors
        done += len(words)
    if sizes and done < int(sizes[1]):
        raise UserError(
            f"{path}: line 1 promises {int(sizes[1]):,} words but there are {done:,}; "
            "download the file again, or delete that line if you shortened the file"
        )


def _parse_lines(path: Path, lines: list[tuple[int, str]], width: int) -> Block:
    """Parse a block at once; halve it to get at any line that is out of the ordinary."""
    with suppress(ValueError):
        words, numbers = zip(*(text.split(" ", 1) for _, text in lines), strict=True)
        vectors = np.loadtxt(numbers, np.float32, comments=None, ndmin=2)
        if vectors.shape == (len(lines), width):
            return list(words), vectors
    if len(lines) > 1:
        halves = [
            _parse_lines(path, half, width) for half in (lines[: len(lines) // 2], lines[len(lines) // 2 :])
        ]
        return halves[0][0] + halves[1][0], np.vstack([halves[0][1], halves[1][1]])
    number, text = lines[0]
    fields = re.split(" +", text)
    # GloVe's 840B table has a few words with spaces in them, such as ". . .".
    if len(fields) > width and not any(
        re.fullmatch(r"-?\d*\.?\d+(e.*)?", field) for field in fields[1:-width]
    ):
        with suppress(ValueError):
            return [" ".join(fields[:-width])], np.array([fields[-width:]], np.float32)
    raise UserError(
        f"{path}, line {number}: expected a word and {width} numbers such as 0.25; mend or remove it"
    )
