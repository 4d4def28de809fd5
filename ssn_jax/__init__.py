"""Metaphor detection with the Supervised Similarity Network (Rei et al. 2017).

`score(phrases)` scores pairs; `find(paths)` and `find_in_text(text)` return the best metaphors as records.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ssn_jax.finder import MetaphorDetector, find, find_in_text
    from ssn_jax.scoring import score

__all__ = ["MetaphorDetector", "find", "find_in_text", "score"]


def __getattr__(name: str) -> Any:
    # Loaded on first use: `metaphor --help` imports this package, and so does every spaCy pipeline.
    if name not in __all__:
        raise AttributeError(f"module 'ssn_jax' has no attribute {name!r}")
    return getattr(import_module("ssn_jax.scoring" if name == "score" else "ssn_jax.finder"), name)
