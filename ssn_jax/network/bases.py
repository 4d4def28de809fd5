"""The published text encoders that we build on, and the parts of them that are never trained."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import CompiledTokenizer, Tokenizer

from rhetoric.pretrained import hub_file, loading

ROW_TOKENS = 128  # The most pieces that an encoder reads at once.

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Base:
    """`marks` are the ids that open and close a text. Positions count from `first_position`."""

    repository: str
    revision: str
    layers: int
    width: int
    marks: tuple[int, int] = (0, 2)
    first_position: int = 2
    epsilon: float = 1e-5
    heads: int = 12
    distance_buckets: int = 0

    @functools.cached_property
    def tokenizer(self) -> CompiledTokenizer:
        with loading(path := self._file("tokenizer.json").resolve()):
            tokenizer = Tokenizer.from_file(str(path))
        tokenizer.padding = tokenizer.truncation = None
        return tokenizer.compile()

    @functools.cached_property
    def token_table(self) -> Floats:
        return self.tensors("word_embeddings")["embeddings.word_embeddings.weight"]

    @functools.cached_property
    def position_table(self) -> Floats:
        table = self.tensors("position_embeddings")["embeddings.position_embeddings.weight"]
        types = self.tensors("token_type_embeddings").values()
        return table[self.first_position :][:ROW_TOKENS] + sum(vectors[0] for vectors in types)

    def tensors(self, part: str = "") -> dict[str, Floats]:
        """The published weights whose names hold `part`."""
        path = self._file("model.safetensors")
        with loading(path.resolve()), safe_open(path, "numpy") as file:
            return {
                name.removeprefix("roberta."): file.get_tensor(name)
                for name in file.offset_keys()
                if part in name
            }

    def _file(self, name: str) -> Path:
        return hub_file(self.repository, self.revision, name)


BASES = {
    "mpnet": Base(
        "sentence-transformers/all-mpnet-base-v2",
        "e8c3b32edf5434bc2275fc9bab85f82640a19130",
        12,
        768,
        distance_buckets=32,
    ),
    "roberta": Base("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b", 12, 768),
    "minilm": Base(
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        6,
        384,
        marks=(101, 102),
        first_position=0,
        epsilon=1e-12,
    ),
}


def pack(lengths: Sequence[int]) -> list[list[int]]:
    """Texts end to end in rows of ROW_TOKENS, so that one compiled shape wastes almost nothing on padding.

    Row after row is filled with the longest text that still fits.
    """
    waiting: list[list[int]] = [[] for _ in range(ROW_TOKENS + 1)]
    for index, length in enumerate(lengths):
        waiting[length].append(index)
    rows = []
    while any(waiting):
        row, room = [], ROW_TOKENS
        for length in range(ROW_TOKENS, 0, -1):
            while waiting[length] and length <= room:
                row.append(waiting[length].pop())
                room -= length
        rows.append(row)
    return rows
