"""The detectors behind `metaphor find`, the Python functions and the spaCy component."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rhetoric.corpus import Paths, hits_in_files, hits_in_text
from rhetoric.errors import UserError
from rhetoric.figures import Detector
from rhetoric.hits import Hit
from rhetoric.topics import Topics
from ssn_jax.tagger.finder import TaggerDetector
from ssn_jax.tagger.model import load_tagger, tagger_file
from ssn_jax.tagger.settings import KINDS


def load_detector(
    model: str | Path = "default",
    threshold: float | None = None,
    *,
    kind: str | None = None,
    about: str | Iterable[str] | None = None,
) -> Detector:
    """
    Args:
        model: "default" for the tagger, "pairs" for the pair model, or a run's folder or model file.
        threshold: By default the model's own for that kind.
        kind: For a tagger: "live" (the default), or "all" for every metaphorical content word.
        about: Keep only the metaphors that are said of these words.
    """
    if threshold is not None and not 0 <= threshold <= 1:
        raise UserError(f"the threshold must be between 0 and 1, not {threshold}")
    if kind not in (None, *KINDS):
        raise UserError(f"the kind must be {' or '.join(KINDS)}, not {kind}")
    topics, kind_or_live = Topics.of(about), kind or "live"
    # The names of built-in models stay names, since a cluster's nodes may have them in other folders.
    found = model if model in ("default", "pairs") else Path(model).expanduser().absolute()
    if model != "pairs" and tagger_file(model):
        own = load_tagger(model).thresholds[kind_or_live]
        return TaggerDetector(found, own if threshold is None else threshold, kind_or_live, topics)

    from ssn_jax.pair_finder import PairDetector
    from ssn_jax.scoring import named_model

    own = named_model(model).find_threshold
    if kind:
        raise UserError(f"{model}: a pair model does not tell live metaphors from others; leave out --kind")
    return PairDetector(found, own if threshold is None else threshold, topics)


def find(
    paths: Paths,
    *,
    model: str | Path = "default",
    top: int | None = 20,
    threshold: float | None = None,
    kind: str | None = None,
    about: str | Iterable[str] | None = None,
    **options: Any,
) -> list[Hit]:
    """`rhetoric.find` for metaphor alone, with the options of `load_detector`."""
    return hits_in_files(paths, [load_detector(model, threshold, kind=kind, about=about)], top=top, **options)


def find_in_text(text: str, *, top: int | None = 20, **options: Any) -> list[Hit]:
    """The best metaphors in a string. Offsets point into it. `top=None` gives all from the threshold up."""
    return hits_in_text(text, [load_detector(**options)], top=top)
