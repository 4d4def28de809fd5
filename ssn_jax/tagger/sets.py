"""What a tagger can train on, by the names that `tagger.passes` takes."""

from collections.abc import Callable

from ssn_jax.data import live, marked, vua
from ssn_jax.data.marked import Passage

LABELLED: dict[str, Callable[[], list[Passage]]] = {
    "vua": lambda: [sentence.passage for sentence in vua.vua("train")],
    "live": lambda: live.labelled("train"),
    "cardillo": marked.cardillo,
    "meta4xnli": marked.meta4xnli,
}
# These need a teacher.
UNLABELLED: dict[str, Callable[[], list[Passage]]] = {
    "library": live.unlabelled,
    "lcc": lambda: list(map(Passage, marked.lcc_sentences())),
    "msd": marked.msd,
}
