"""A saved model's scores on labelled sets: the work of `python -m ssn_jax.evaluate`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from rhetoric.errors import UserError
from rhetoric.runs.results import Row
from rhetoric.text.normalising import letters_of
from ssn_jax.analysis.metrics import THRESHOLD, measure
from ssn_jax.analysis.predictions import save_examples
from ssn_jax.data import vua
from ssn_jax.data.datasets import named_pairs
from ssn_jax.data.marked import Mark, Passage
from ssn_jax.model import Model
from ssn_jax.pairs import Pair
from ssn_jax.scoring import named_model
from ssn_jax.tagger.evaluation import marked_scores
from ssn_jax.tagger.model import Tagger, load_tagger, tagger_file
from ssn_jax.views.contextual import in_sentence


def evaluate(model: str, sets: Sequence[str], kind: str | None, folder: Path) -> list[Row]:
    """A row for each set. Its examples go to predictions/NAME.csv in the folder."""
    loaded = load_tagger(model) if model != "pairs" and tagger_file(model) else named_model(model)
    if kind and isinstance(loaded, Model):
        raise UserError(f"{model}: a pair model does not tell live metaphors from others; leave out --kind")
    examples = {
        name: _vua20() if name == "vua20" else named_pairs(name, "test", "DATA", "vua20") for name in sets
    }
    rows, uses = [], Counter[str]()
    for given, pairs in examples.items():
        uses[stem := Path(given).stem] += 1
        name = f"{stem}-{uses[stem]}" if uses[stem] > 1 else stem
        if isinstance(loaded, Tagger):
            scores, threshold = _tagged(loaded, pairs, kind or "all"), loaded.thresholds[kind or "all"]
        else:
            scores, threshold = _scored(loaded, pairs, given), THRESHOLD
        save_examples(pairs, scores, folder, name, threshold)
        metrics = measure(scores >= threshold, np.array([pair.label for pair in pairs]))
        rows.append({"name": name, "items": len(pairs)} | {key: float(one) for key, one in metrics.items()})
        if isinstance(loaded, Model):
            rows[-1]["unknown_words"] = len(loaded.unknown_words([pair for pair in pairs if pair.noun]))
    return rows


def _vua20() -> list[Pair]:
    """Every content word of VUA's test texts."""
    pairs = []
    for sentence in vua.vua("test"):
        text = sentence.text
        offsets = [at for at, character in enumerate(text) for _ in letters_of(character)]
        for token in sentence.tokens:
            if "all_pos" in token.scored and token.place[0] < token.place[1]:
                start, end = offsets[token.place[0]], offsets[token.place[1] - 1] + 1
                pairs.append(Pair(text[start:end].lower(), "", None, text, (start, end), int(token.metaphor)))
    return pairs


def _scored(model: Model, pairs: Sequence[Pair], name: str) -> np.ndarray:
    if model.settings.needs_nouns and not all(pair.noun for pair in pairs):
        raise UserError(f"{name}: its words have no nouns, which this model needs; try --model default")
    return model.score(pairs)


def _tagged(tagger: Tagger, pairs: Sequence[Pair], kind: str) -> np.ndarray:
    """A pair with no sentence is read in a short clause."""
    passages = []
    for text, start, end in map(in_sentence, pairs):
        place = len(letters_of(text[:start])), len(letters_of(text[:end]))
        passages.append(Passage(text, [Mark((place,), {})]))
    return marked_scores(tagger, passages, kind)
