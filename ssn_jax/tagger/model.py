"""A saved tagger, run by ONNX Runtime. Nothing here waits for JAX."""

import functools
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
from tqdm import tqdm

from rhetoric.errors import UserError, newer_format
from rhetoric.system.storage import digest
from ssn_jax.network.bases import BASES, ROW_TOKENS, Base
from ssn_jax.tagger.sentences import Sentences, Tags
from ssn_jax.tagger.settings import TaggerSettings

FORMAT = 1
HEADER = "rhetoric"
TAGGER_FILE = "tagger.onnx"
SHIPPED_TAGGER = Path(__file__).parents[1] / "resources" / TAGGER_FILE

_SENTENCES_PER_JOB = 32
_NUMBERS = np.arange(ROW_TOKENS, dtype=np.int32)


@dataclass(frozen=True, eq=False)
class Tagger:
    """`thresholds` has one for each kind of metaphor. `key` names the weights, for caches."""

    path: Path
    settings: TaggerSettings
    thresholds: dict[str, float]
    key: str
    session: onnxruntime.InferenceSession

    @property
    def base(self) -> Base:
        return BASES[self.settings.encoder]

    def tag(self, sentences: Sentences, workers: int = 1) -> Tags:
        """Each sentence is run by itself on one thread. Its eight-bit scales are thus its own, and its scores
        depend on neither its neighbours nor `workers`."""
        tags, tokens, positions = (
            Tags.empty(len(sentences.words)),
            self.base.token_table,
            self.base.position_table,
        )

        def run(first: int) -> None:
            for sentence in range(first, min(first + _SENTENCES_PER_JOB, len(sentences))):
                ids, pooling = sentences.encode(sentence)
                row = {
                    "tokens": tokens[ids],
                    "positions": positions[: len(ids)],
                    "pooling": pooling,
                    "numbers": _NUMBERS[: len(pooling)],
                }
                tags.fill(sentences.edges[sentence], *self.session.run(None, row))

        jobs, pool = range(0, len(sentences), _SENTENCES_PER_JOB), ThreadPoolExecutor(workers)
        try:
            for _ in tqdm(pool.map(run, jobs), "reading", len(jobs), delay=3, leave=False, disable=None):
                pass
        finally:
            pool.shutdown(cancel_futures=True)
        return tags


def tagger_file(name: str | Path) -> Path | None:
    """The file of "default", of a run's folder, or the one named. None if that is no tagger."""
    path = SHIPPED_TAGGER if name == "default" else Path(name).expanduser()
    path = path / TAGGER_FILE if path.is_dir() else path
    return path.absolute() if path.suffix == ".onnx" and path.is_file() else None


def load_tagger(name: str | Path = "default") -> Tagger:
    """Loaded once, and again if its file changes."""
    if (path := tagger_file(name)) is None:
        raise UserError(f"{name}: no tagger here; give 'default', or the folder of a run that trained one")
    return _load(path, path.stat().st_mtime_ns)


@functools.lru_cache(2)
def _load(path: Path, _version: int) -> Tagger:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    onnxruntime.disable_telemetry_events()
    content = path.read_bytes()
    try:
        session = onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
        header = json.loads(session.get_modelmeta().custom_metadata_map[HEADER])
    except Exception as error:  # ONNX Runtime's errors have no common class.
        raise UserError(f"{path}: damaged, or not a tagger of ours; copy or make it again") from error
    if header["format"] > FORMAT:
        raise newer_format(path, header["format"])
    settings = TaggerSettings(**header["settings"])
    return Tagger(
        path, settings, header["thresholds"], digest(content, BASES[settings.encoder].revision), session
    )
