"""Vectors for stretches of text from a frozen pretrained encoder, each computed once and cached."""

import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from rhetoric.errors import UserError
from rhetoric.system.cache import entry_path
from rhetoric.system.storage import digest

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

    from ssn_jax.network.transformer import Transformer

ENCODERS = {
    "mpnet": ("sentence-transformers/all-mpnet-base-v2", "e8c3b32edf5434bc2275fc9bab85f82640a19130"),
    "roberta": ("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b"),
}
LAYERS = (2, 4, 6, 8, 10, 12)  # All are cached together, so a sweep over layers encodes nothing twice.
_OPENING_ID, _CLOSING_ID = 0, 2  # <s> and </s> in both vocabularies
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
    from ssn_jax.network.transformer import ROW_TOKENS

    tokenizer, transformer = load_encoder(encoder)
    room = ROW_TOKENS - 2
    spans_by_ids: dict[tuple[int, ...], list[tuple[Span, slice]]] = defaultdict(list)
    for span in spans:
        # RoBERTa joins a space to the word after it, and spells a word differently without one.
        text, end = " " + span.text, span.end_char + 1
        start = len(text[: span.start_char + 1].rstrip(" "))
        before, inside, after = (
            tokenizer.encode(piece, add_special_tokens=False).ids
            for piece in (text[:start], text[start:end], text[end:])
        )
        if not inside:
            raise UserError(
                f"No word lies at characters {span.start_char} to {span.end_char} of {span.text!r}."
            )
        ids = before + inside + after
        first = max(0, min(len(before) - room // 2, len(ids) - room))
        place = len(before) - first + 1
        spans_by_ids[_OPENING_ID, *ids[first : first + room], _CLOSING_ID].append(
            (span, slice(place, place + len(inside)))
        )
    texts = list(spans_by_ids)
    for index, states in transformer.hidden_states(texts, LAYERS):
        for span, tokens in spans_by_ids[texts[index]]:
            yield span, states[:, tokens].mean(axis=1).astype(np.float16).tobytes()


@cache
def load_encoder(encoder: str) -> tuple["CompiledTokenizer", "Transformer"]:
    """The tokenizer and weights, downloaded from Hugging Face on first use."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    from ssn_jax.network.transformer import Transformer

    repository, revision = ENCODERS[encoder]
    try:
        vocabulary, weights = (
            hf_hub_download(repository, name, revision=revision)
            for name in ("tokenizer.json", "model.safetensors")
        )
    except (LocalEntryNotFoundError, HfHubHTTPError) as error:
        raise UserError(
            f"{repository}: could not be downloaded from Hugging Face; connect, or point HF_HOME at a copy "
            "of the cache of a machine that has it"
        ) from error
    tokenizer = Tokenizer.from_file(vocabulary)
    tokenizer.padding = tokenizer.truncation = None
    return tokenizer.compile(), Transformer.from_weights(load_file(weights))
