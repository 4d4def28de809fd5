"""Vectors for stretches of text from a frozen pretrained encoder, each computed once and cached."""

import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from rhetoric.errors import UserError
from rhetoric.system.cache import entry_path
from rhetoric.system.storage import digest
from ssn_jax.network.bases import BASES, ROW_TOKENS, Base, pack

ENCODERS = {name: BASES[name] for name in ("mpnet", "roberta")}
LAYERS = (2, 4, 6, 8, 10, 12)  # All are cached together, so a sweep over layers encodes nothing twice.
_BATCH_ROWS = 4
_SPANS_PER_COMMIT = 1000
_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS spans (text, start, end, checksum, vector, PRIMARY KEY (text, start, end))"
)


class Span(NamedTuple):
    """Some characters of a text, to be read in the context of the rest."""

    text: str
    start_char: int
    end_char: int


def encode_spans(spans: Sequence[Span], *, encoder: str, layers: Sequence[int]) -> NDArray[np.float32]:
    """The mean state of each span's tokens, as (spans, layers, width)."""
    if encoder not in ENCODERS:
        raise UserError(f"There is no encoder {encoder!r}; choose from {', '.join(ENCODERS)}.")
    if not layers or not set(layers) <= set(LAYERS):
        raise UserError(f"Encoder layers {list(layers)} are not offered; choose from {list(LAYERS)}.")
    path = entry_path("encodings", __name__, digest(ENCODERS[encoder]), ".sqlite")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        stored = _fetch_or_encode(path, set(spans), encoder)
    except sqlite3.OperationalError as error:
        raise UserError(
            f"{path}: {error}; make room there or set RHETORIC_CACHE to another folder."
        ) from error
    except sqlite3.DatabaseError:  # The file is damaged.
        path.unlink(missing_ok=True)
        stored = _fetch_or_encode(path, set(spans), encoder)
    kept = [LAYERS.index(layer) for layer in layers]
    vectors = [np.frombuffer(stored[span], np.float16).reshape(len(LAYERS), -1)[kept] for span in spans]
    return np.array(vectors, np.float32)


def _fetch_or_encode(path: Path, spans: set[Span], encoder: str) -> dict[Span, bytes]:
    with closing(sqlite3.connect(path, timeout=600)) as store:
        store.execute(_SCHEMA)
        stored = {}
        for span in spans:
            row = store.execute(
                "SELECT checksum, vector FROM spans WHERE (text, start, end) = (?, ?, ?)", span
            ).fetchone()
            if row and zlib.crc32(row[1]) == row[0]:
                stored[span] = row[1]
        if missing := sorted(spans - stored.keys()):
            unsaved = []
            progress = tqdm(_encode(missing, encoder), f"Encoding with {encoder}", len(missing), disable=None)
            for span, vector in progress:
                stored[span] = vector
                unsaved.append((*span, zlib.crc32(vector), vector))
                if len(unsaved) == _SPANS_PER_COMMIT or len(stored) == len(spans):
                    with store:
                        store.executemany("REPLACE INTO spans VALUES (?, ?, ?, ?, ?)", unsaved)
                    unsaved.clear()
    return stored


def _encode(spans: Sequence[Span], encoder: str) -> Iterator[tuple[Span, bytes]]:
    """Read each text once, however many spans it has; of a long one, only the part round the span."""
    base = ENCODERS[encoder]
    room = ROW_TOKENS - 2
    spans_by_ids: dict[tuple[int, ...], list[tuple[Span, slice]]] = defaultdict(list)
    for span in spans:
        # RoBERTa joins a space to the word after it, and spells a word differently without one.
        text, end = " " + span.text, span.end_char + 1
        start = len(text[: span.start_char + 1].rstrip(" "))
        before, inside, after = (
            base.tokenizer.encode(piece, add_special_tokens=False).ids
            for piece in (text[:start], text[start:end], text[end:])
        )
        if not inside:
            raise UserError(
                f"No word lies at characters {span.start_char} to {span.end_char} of {span.text!r}."
            )
        ids = before + inside + after
        first = max(0, min(len(before) - room // 2, len(ids) - room))
        place = len(before) - first + 1
        spans_by_ids[base.marks[0], *ids[first : first + room], base.marks[1]].append(
            (span, slice(place, place + len(inside)))
        )
    texts = list(spans_by_ids)
    for index, states in _hidden_states(base, texts):
        for span, tokens in spans_by_ids[texts[index]]:
            yield span, states[:, tokens].mean(axis=1).astype(np.float16).tobytes()


def _hidden_states(base: Base, texts: Sequence[Sequence[int]]) -> Iterator[tuple[int, NDArray[np.float32]]]:
    """Each text's index and its states in LAYERS, shaped (layers, tokens, width), in no fixed order."""
    rows = pack([len(ids) for ids in texts])
    for first in range(0, len(rows), _BATCH_ROWS):
        ids, positions, owners = np.zeros((3, _BATCH_ROWS, ROW_TOKENS), np.int32)
        places = []
        for row, members in enumerate(rows[first : first + _BATCH_ROWS]):
            end = 0
            for index in members:
                start, end = end, end + len(texts[index])
                ids[row, start:end] = texts[index]
                positions[row, start:end] = np.arange(end - start)
                owners[row, start:end] = index + 1
                places.append((index, row, slice(start, end)))
        states = _compiled(base)(base.token_table[ids] + base.position_table[positions], owners)
        kept = np.stack([states[layer - 1] for layer in LAYERS])
        for index, row, tokens in places:
            yield index, kept[:, row, tokens]


@cache
def _compiled(base: Base) -> Callable[..., Any]:
    import jax

    from ssn_jax.network.encoder import Encoder, published_params

    return partial(jax.jit(Encoder(base).apply), jax.device_put({"params": published_params(base)}))
