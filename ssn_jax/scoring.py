"""Scores for pairs as people type them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from rhetoric.errors import UserError
from ssn_jax.analysis.metrics import THRESHOLD
from ssn_jax.data.pair_files import pair_from_phrase
from ssn_jax.model import MODEL_FILE, Model, load_model
from ssn_jax.pairs import RELATIONS, Pair
from ssn_jax.views.forms import as_read

SHIPPED_MODEL = Path(__file__).parent / "resources" / MODEL_FILE

ModelName = str | Path


@dataclass(frozen=True)
class Score:
    """One phrase's result.

    Attributes:
        phrase: As it was given.
        score: From 0 (literal) to 1 (metaphorical); None if a word is unknown.
        label: "metaphorical" at even odds or better, else "literal"; None if a word is unknown.
        word, noun, relation: The pair as the model read it.
        unknown: The words that the model has no vector for.
    """

    phrase: str
    score: float | None
    label: str | None
    word: str
    noun: str
    relation: str | None
    unknown: tuple[str, ...]

    def to_record(self) -> dict[str, Any]:
        return dict(vars(self))


def score(
    phrases: str | Iterable[str | Pair], *, relation: str | None = None, model: ModelName = "default"
) -> list[Score]:
    """Score phrases such as "bitter memories" or "swallowed her pride": the adjective or verb, then the noun.

    `relation` ("adjective", "subject" or "object") holds for the phrases that state none. `model` is a
    training run's folder or its model file.
    """
    given = [phrases] if isinstance(phrases, str) else phrases
    typed = [(one.phrase, one) if isinstance(one, Pair) else (one, pair_from_phrase(one)) for one in given]
    return score_typed(typed, named_model(model), relation=relation)


def score_typed(
    typed: Sequence[tuple[str, Pair]], model: Model, *, relation: str | None = None
) -> list[Score]:
    """Score (phrase as typed, pair) rows. A pair that recurs is scored once."""
    if relation is not None and relation not in RELATIONS:
        raise UserError(f"the relation {relation!r} is not one of {', '.join(RELATIONS)}")
    given = [
        replace(pair, relation=relation) if relation and not pair.relation else pair for _, pair in typed
    ]
    distinct = list(dict.fromkeys(given))
    read = dict(zip(distinct, as_read(model.settings, distinct), strict=True))
    unknown = model.cannot_read({word for pair in read.values() for word in (pair.word, pair.noun)})
    known = [pair for pair, form in read.items() if form.word not in unknown and form.noun not in unknown]
    score_of = dict(zip(known, model.score(known).astype(float).round(4).tolist(), strict=True))

    def result(phrase: str, pair: Pair) -> Score:
        form = read[pair]
        if (value := score_of.get(pair)) is None:
            missing = tuple(word for word in dict.fromkeys((form.word, form.noun)) if word in unknown)
            return Score(phrase, None, None, form.word, form.noun, form.relation, missing)
        label = "metaphorical" if value >= THRESHOLD else "literal"
        return Score(phrase, value, label, form.word, form.noun, form.relation, ())

    return [result(phrase, pair) for (phrase, _), pair in zip(typed, given, strict=True)]


def model_file(name: ModelName) -> Path:
    path = SHIPPED_MODEL if name in ("default", "pairs") else Path(name).expanduser()
    if not path.exists():
        raise UserError(
            f"{name}: no such model; give 'default', 'pairs', or the folder that a training run printed"
        )
    return path / MODEL_FILE if (path / MODEL_FILE).is_file() else path


def named_model(name: ModelName) -> Model:
    """The shipped model for "default", or the one in a file or a run's folder. Reloaded if it changes."""
    path = model_file(name)
    return _loaded(path, path.resolve(), path.stat().st_mtime_ns)


@lru_cache(4)
def _loaded(path: Path, *_version: object) -> Model:
    return load_model(path)
