"""A tagger's weights in full precision, as a run keeps them for evaluating, distilling and training on."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from flax.traverse_util import flatten_dict, unflatten_dict

from rhetoric.errors import UserError, newer_format
from rhetoric.system.storage import load_arrays, save_arrays
from ssn_jax.tagger.settings import TaggerSettings

FORMAT = 1
WEIGHTS_FILE = "tagger.npz"


@dataclass(frozen=True)
class Weights:
    settings: TaggerSettings
    params: dict[str, Any]


def save_weights(weights: Weights, path: Path) -> None:
    header = json.dumps({"format": FORMAT, "tagger": asdict(weights.settings)})
    save_arrays(path, {"header": np.array(header), **flatten_dict(weights.params, sep="/")})


def load_weights(name: str | Path) -> Weights:
    path = Path(name).expanduser()
    path = path / WEIGHTS_FILE if path.is_dir() else path
    arrays = load_arrays(path)
    header = json.loads(str(arrays.pop("header", "{}")))
    if "tagger" not in header:
        raise UserError(f"{path}: not a tagger; name the folder of a run that trained one")
    if header["format"] > FORMAT:
        raise newer_format(path, header["format"])
    return Weights(TaggerSettings(**header["tagger"]), unflatten_dict(arrays, sep="/"))
