"""Text to tokens, for any length of text, parsing no passage twice.

Each passage is parsed by itself, so its parse does not depend on what else is parsed, or on how many
processes share the work. The cache has one entry for each chunk, a run of several hundred passages, which
fills as they are asked for.
"""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from rhetoric.parse.tokens import STRING_FIELDS, Tokens
from rhetoric.pretrained import MODEL_VERSION, spacy_model_path
from rhetoric.system.cache import entry_path, load_entry, save_entry
from rhetoric.system.storage import digest
from rhetoric.system.workers import map_locally
from rhetoric.text.arrays import Indices, Mask, covered
from rhetoric.text.columns import Column
from rhetoric.text.passages import split_passages

MODEL = "en_core_web_sm"
# Goes into every cache key that depends on a parse.
PARSER_KEY = f"{MODEL}-{MODEL_VERSION} spacy-{version('spacy').rpartition('.')[0]}"

_MEAN_CHUNK_PASSAGES = 1024
_MAX_CHUNK_CHARS = 200_000
# A worker takes as long to start as this much text takes to parse.
_WORKER_START_CHARS = 200_000
_NUMBER_FIELDS = ("start", "end", "head", "sentence")


@dataclass(frozen=True)
class _Chunk:
    text: str
    passages: NDArray[np.int64]  # offsets in the chunk's text
    wanted: Mask
    entry: Path


def parse(text: str, *, workers: int = 1, spans: Indices | None = None) -> Tokens:
    """Tags, lemmas and dependencies of `text`, usually a document's normal form.

    With `spans`, an array of (start, end) character offsets, only the passages that they touch are parsed and
    returned. Up to `workers` processes share the work, if there is enough of it.
    """
    passages = split_passages(text)
    wanted = np.ones(len(passages), bool) if spans is None else touched_passages(passages, spans)
    starts, chunks = [], []
    for first, last in pairwise(_chunk_edges(text, passages)):
        if wanted[first:last].any():
            start, end = int(passages[first, 0]), int(passages[last - 1, 1])
            own_text, own_passages = text[start:end], passages[first:last] - start
            entry = entry_path("parses", __name__, digest(PARSER_KEY, own_text, own_passages))
            starts.append(start)
            chunks.append(_Chunk(own_text, own_passages, wanted[first:last], entry))

    parts, unfinished = {}, {}
    for index, chunk in enumerate(chunks):
        parsed, tokens = _load(chunk)
        if missing_chars := int(np.diff(chunk.passages[chunk.wanted & ~parsed]).sum()):
            unfinished[index] = missing_chars
        else:
            parts[index] = _wanted_part(chunk, tokens)
    if unfinished:
        finished = _finish_all([chunks[index] for index in unfinished], list(unfinished.values()), workers)
        parts.update(zip(unfinished, finished, strict=True))
    return Tokens.join([parts[index] for index in range(len(chunks))], starts)


def touched_passages(passages: Indices, spans: Indices) -> Mask:
    """Which passages overlap any of the (start, end) spans."""
    first = np.searchsorted(passages[:, 1], spans[:, 0], side="right")
    after = np.searchsorted(passages[:, 0], spans[:, 1], side="left")
    return covered(len(passages), first, after)


def _chunk_edges(text: str, passages: NDArray[np.int64]) -> Iterator[int]:
    """Edges fall where the words say, so that editing a book leaves most of its chunks as they were."""
    opened_at = None
    for index, (start, end) in enumerate(passages.tolist()):
        if (
            opened_at is None
            or end - opened_at > _MAX_CHUNK_CHARS
            or (start - opened_at > _MAX_CHUNK_CHARS // 10 and _ends_chunk(text[start:end]))
        ):
            opened_at = start
            yield index
    yield len(passages)


def _ends_chunk(passage: str) -> bool:
    return zlib.crc32(passage.encode(errors="surrogatepass")) % _MEAN_CHUNK_PASSAGES == 0


def _finish_all(chunks: list[_Chunk], missing_chars: list[int], workers: int) -> Iterator[Tokens]:
    model_path = spacy_model_path(MODEL)
    workers = min(workers, len(chunks), sum(missing_chars) // _WORKER_START_CHARS)
    if workers > 1:
        results = map_locally(_finish, [(chunk, model_path) for chunk in chunks], workers)
    else:
        results = (_finish(chunk, model_path) for chunk in chunks)
    with tqdm(
        total=sum(missing_chars),
        desc="parsing",
        unit="char",
        unit_scale=True,
        delay=3,
        leave=False,
        disable=None,
    ) as progress:
        for tokens, chars in zip(results, missing_chars, strict=True):
            progress.update(chars)
            yield tokens


def _finish(chunk: _Chunk, model_path: Path) -> Tokens:
    """Parses the wanted passages that the chunk's cache entry lacks, and adds them to it."""
    from rhetoric.parse.pipeline import parse_passages

    parsed, tokens = _load(chunk)
    if missing := chunk.passages[chunk.wanted & ~parsed].tolist():
        texts = [chunk.text[start:end] for start, end in missing]
        tokens = Tokens.join(
            [tokens, parse_passages(model_path, texts, [start for start, _ in missing])], [0, 0]
        )
        tokens = tokens.take(np.argsort(tokens.start, kind="stable"))
        _save(chunk, parsed | chunk.wanted, tokens)
    return _wanted_part(chunk, tokens)


def _wanted_part(chunk: _Chunk, tokens: Tokens) -> Tokens:
    if chunk.wanted.all():
        return tokens
    passage = np.searchsorted(chunk.passages[:, 0], tokens.start, side="right") - 1
    return tokens.take(np.flatnonzero(chunk.wanted[passage]))


def _save(chunk: _Chunk, parsed: Mask, tokens: Tokens) -> None:
    columns: list[Column] = [getattr(tokens, name) for name in STRING_FIELDS]
    table = np.stack(
        [*(getattr(tokens, name) for name in _NUMBER_FIELDS), *(column.ids for column in columns)]
    )
    strings = np.frombuffer(json.dumps([column.values for column in columns]).encode(), np.uint8)
    save_entry(chunk.entry, {"parsed": parsed, "table": table, "strings": strings})


def _load(chunk: _Chunk) -> tuple[Mask, Tokens]:
    """Which passages the cache holds, and their tokens. A damaged entry holds none."""
    if (entry := load_entry(chunk.entry)) is None:
        return np.zeros(len(chunk.passages), bool), Tokens.from_rows([])
    numbers, ids = np.split(entry["table"], [len(_NUMBER_FIELDS)])
    columns = map(Column, ids, map(tuple, json.loads(entry["strings"].tobytes())))
    fields: dict[str, Any] = dict(zip(_NUMBER_FIELDS + STRING_FIELDS, [*numbers, *columns], strict=True))
    return entry["parsed"], Tokens(**fields)
