"""Between a tagger in Flax and its file, which ONNX Runtime runs."""

import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import jax
import numpy as np
import onnx

from rhetoric.system.storage import atomic_path
from ssn_jax.network.bases import BASES
from ssn_jax.network.to_onnx import params_of, to_onnx
from ssn_jax.tagger.model import FORMAT, HEADER, Tagger
from ssn_jax.tagger.network import Row, TaggerNetwork
from ssn_jax.tagger.settings import TaggerSettings


def save_tagger(
    settings: TaggerSettings, params: Mapping[str, Any], thresholds: Mapping[str, float], path: Path
) -> None:
    """The graph reads one sentence. The file holds only what was trained: the embeddings stay the base's."""
    network: Any = TaggerNetwork(replace(settings, bfloat16=False))
    pieces, words = jax.export.symbolic_shape("pieces, words")
    embeddings = jax.ShapeDtypeStruct((pieces, BASES[settings.encoder].width), np.float32)
    inputs = {
        "tokens": embeddings,
        "positions": embeddings,
        "pooling": jax.ShapeDtypeStruct((words, pieces), np.float32),
        "numbers": jax.ShapeDtypeStruct((words,), np.int32),
    }

    def apply(params: Mapping[str, Any], *row: jax.Array) -> Any:
        return network.apply({"params": params}, Row(*row)).decided()

    model = to_onnx(apply, params, inputs, eight_bits=settings.eight_bits)
    # The names of the models that it came from are paths on this machine, and of no use elsewhere.
    kept = asdict(replace(settings, start=None, teacher=None))
    header = {"format": FORMAT, "settings": kept, "thresholds": dict(thresholds)}
    onnx.helper.set_model_props(model, {HEADER: json.dumps(header)})
    with atomic_path(path) as temporary:
        temporary.write_bytes(model.SerializeToString())


def flax_params(tagger: Tagger) -> dict[str, Any]:
    """The parameters of `TaggerNetwork(tagger.settings)`."""
    return params_of(onnx.load_from_string(tagger.path.read_bytes()))
