"""The chiasmus rankers: the built-in ones, and users' weights files."""

from pathlib import Path

from chiasmus.features import FEATURES
from rhetoric.ranking.weights import Family, Ranker, load_weights

RANKERS = Family(
    "chiasmus", tuple(FEATURES), Path(__file__).parent / "resources" / "rankers", ("lemma", "root")
)


def load_ranker(model: str | Path) -> Ranker:
    """A built-in ranker by name, a weights file, or the folder of a `chiasmus.tune` run."""
    return load_weights(RANKERS, model)
