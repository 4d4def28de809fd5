"""Training, development and test examples: shuffled once, shared by all systems and seeds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rhetoric.errors import UserError
from ssn_jax.pairs import Pair
from ssn_jax.settings import DataSettings


@dataclass(frozen=True)
class Corpus:
    """A data set as its makers divided it. Missing parts are held out from `train`."""

    train: Sequence[Pair]
    dev: Sequence[Pair] = ()
    test: Sequence[Pair] = ()
    dev_size: int | None = None
    folds: int | None = None


@dataclass(frozen=True, eq=False)
class Fold:
    """Places in `Split.pairs`."""

    train: np.ndarray
    dev: np.ndarray
    test: np.ndarray


@dataclass(frozen=True, eq=False)
class Split:
    pairs: list[Pair]
    folds: list[Fold]

    @property
    def labels(self) -> np.ndarray:
        return np.array([pair.label for pair in self.pairs], np.float32)

    def pooled(self, part: str) -> np.ndarray:
        """The "dev" or "test" examples of all folds, one fold after another."""
        return np.concatenate([getattr(fold, part) for fold in self.folds])


def make_split(corpus: Corpus, extras: Sequence[Sequence[Pair]], settings: DataSettings) -> Split:
    """Divide the corpus and add the extra training sets, each shuffled, in the order given.

    No pair or sentence of a fold's development or test part is in its training part, in any inflection or
    spelling. The exception is `keep_overlap`, which leaves a public corpus's own parts as published.
    """
    parts = [corpus.train, corpus.dev, corpus.test, *extras]
    pairs = [pair for part in parts for pair in part]
    pool, dev, test, *extra = np.split(np.arange(len(pairs)), np.cumsum([len(part) for part in parts])[:-1])
    identities = _Identities(pairs)
    random = np.random.default_rng(settings.split_seed)
    groups = identities.groups(random.permutation(pool))
    count = settings.folds or (None if settings.dev_file or settings.test_file else corpus.folds)
    if count and len(test):
        raise UserError(f"data.folds={count}: this data set has its own test set; leave data.folds unset")
    dev_size = settings.dev_size or corpus.dev_size
    if count:
        folds = _cross_validation(groups, count, dev_size, settings.tuning)
    else:
        folds = [_hold_out(groups, dev, test, dev_size, settings.tuning, identities)]
    additions = [random.permutation(examples) for examples in extra]
    as_published = settings.keep_overlap and not (settings.file or settings.dev_file or settings.test_file)

    def finish(fold: Fold) -> Fold:
        held = np.concatenate([fold.dev, fold.test, test, _absent(pool, fold)])
        train = fold.train if as_published else identities.apart_from(fold.train, held)
        for addition in additions:
            fresh = identities.apart_from(addition, held)
            seen = {(pairs[place].phrase, pairs[place].sentence) for place in train}
            repeated = np.array(
                [(pairs[place].phrase, pairs[place].sentence) in seen for place in fresh], bool
            )
            train = np.concatenate([train, fresh[~repeated]])
        if settings.unseen_words:
            tested = {pairs[place].word_family for place in fold.test}
            train = train[np.array([pairs[place].word_family not in tested for place in train], bool)]
        train = train[: settings.train_size]
        train = np.concatenate([train, *[train[train < len(pool)]] * (settings.repeat - 1)])
        return Fold(_balanced(train, pairs) if settings.balance else train, fold.dev, fold.test)

    split = Split(pairs, [finish(fold) for fold in folds])
    _require_both_classes(split, settings.file or settings.name)
    return split


def _balanced(train: np.ndarray, pairs: Sequence[Pair]) -> np.ndarray:
    metaphorical = np.array([pairs[place].label == 1 for place in train], bool)
    rarer, commoner = sorted((train[metaphorical], train[~metaphorical]), key=len)
    return np.concatenate([commoner, np.resize(rarer, len(commoner))]) if len(rarer) else train


def _absent(pool: np.ndarray, fold: Fold) -> np.ndarray:
    """The examples that `data.tuning` has put away: extra sets must not bring them back."""
    return np.setdiff1d(pool, np.concatenate([fold.train, fold.dev, fold.test]))


class _Identities:
    """Which examples share a pair or a sentence."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self.names = [pair.identities for pair in pairs]

    def apart_from(self, examples: np.ndarray, others: np.ndarray) -> np.ndarray:
        taken = {name for place in others for name in self.names[place]}
        return examples[np.array([taken.isdisjoint(self.names[place]) for place in examples], bool)]

    def groups(self, examples: np.ndarray) -> list[list[int]]:
        """Examples that are linked, directly or through others, in order of first appearance."""
        holders: dict[str, list[int]] = {}
        for place in examples.tolist():
            for name in self.names[place]:
                holders.setdefault(name, []).append(place)
        groups, placed = [], set()
        for start in examples.tolist():
            group, waiting = [], [start]
            while waiting:
                if (place := waiting.pop()) not in placed:
                    placed.add(place)
                    group.append(place)
                    waiting += [other for name in self.names[place] for other in holders.pop(name, [])]
            if group:
                groups.append(group)
        return groups


def _flat(groups: Sequence[Sequence[int]]) -> np.ndarray:
    return np.array([place for group in groups for place in group], int)


def _take(groups: list[list[int]], size: int, barred: frozenset[int] = frozenset()) -> np.ndarray:
    """Remove whole groups from the front until they hold `size` examples, and return those."""
    taken: list[int] = []
    left = []
    for group in groups:
        if len(taken) + len(group) <= size and barred.isdisjoint(group):
            taken += group
        else:
            left.append(group)
    groups[:] = left
    return np.array(taken, int)


def _hold_out(
    groups: list[list[int]],
    dev: np.ndarray,
    test: np.ndarray,
    dev_size: int | None,
    tuning: bool,
    identities: _Identities,
) -> Fold:
    pool = _flat(groups)
    share = max(len(pool) // 6, 1)
    # A development pair that is also a test pair would let early stopping see the test set.
    dev = identities.apart_from(dev, test)
    barred = frozenset(np.setdiff1d(pool, identities.apart_from(pool, np.concatenate([test, dev]))).tolist())
    test = test if len(test) else _take(groups, share, barred)
    dev = dev if len(dev) else _take(groups, dev_size or share, barred)
    if tuning:
        test = _take(groups, share, barred)
    return Fold(_flat(groups), dev, test)


def _cross_validation(groups: list[list[int]], count: int, dev_size: int | None, tuning: bool) -> list[Fold]:
    blocks: list[list[list[int]]] = [[] for _ in range(count)]
    sizes = np.zeros(count, int)
    for group in groups:
        blocks[sizes.argmin()].append(group)
        sizes[sizes.argmin()] += len(group)
    folds = []
    for place in range(count):
        test, *rest = blocks[place:] + blocks[:place]
        if tuning:
            test = rest.pop()
        remaining = [group for block in rest for group in block]
        dev = _take(remaining, dev_size or len(_flat(rest[0])))
        folds.append(Fold(_flat(remaining), dev, _flat(test)))
    return folds


def _require_both_classes(split: Split, source: str) -> None:
    labels = split.labels
    for fold in split.folds:
        for name, part in (("training", fold.train), ("development", fold.dev)):
            if len(set(labels[part])) < 2 or not len(fold.test):
                raise UserError(
                    f"{source}: the {name} part ({len(part)} pairs) needs pairs of both classes, "
                    "and some must be left to test on; add pairs, or change data.dev_size or "
                    "data.train_size. No pair of data.dev_file or data.test_file is trained on"
                )
