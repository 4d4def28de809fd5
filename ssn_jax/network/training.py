"""Trains many seeds, each stopping on its own development F1 and keeping its best epoch."""

import functools
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from typing import Any

import jax
import numpy as np

from rhetoric.system.accelerator import usable_cores
from ssn_jax.analysis.metrics import measure
from ssn_jax.data.splits import Fold
from ssn_jax.network import sparse
from ssn_jax.network.epoch import Data, Learner, Params
from ssn_jax.network.module import INIT_STD, Network
from ssn_jax.settings import NetworkSettings, TrainingSettings
from ssn_jax.views import Sides, take

# On an accelerator this many seeds are vmapped together. The width is fixed so that every seed
# runs the same compiled code, however many run beside it.
ACCELERATOR_LANES = 25

# Pairs are scored this many at a time: one compiled shape, and bounded memory, whatever their number.
SCORING_BLOCK = 100

# XLA would split each small operation over the cores. A whole seed on each core is twice as efficient.
_ONE_THREAD_PER_SEED = {"xla_disable_hlo_passes": "cpu-parallel-task-assigner"}


@dataclass(frozen=True, eq=False)
class Job:
    seed: int
    fold: Fold


@dataclass(frozen=True, eq=False)
class Trained:
    """One seed on one fold, at its best epoch. The curves have a value for each epoch run."""

    params: Params
    best_epoch: int
    dev_scores: np.ndarray
    test_scores: np.ndarray
    dev_f1_curve: list[float]
    loss_curve: list[float]


def train(
    network: NetworkSettings,
    training: TrainingSettings,
    inputs: Sequence[Sides],
    labels: np.ndarray,
    jobs: Sequence[Job],
) -> Iterator[tuple[int, Trained]]:
    """Yield each job's place and result as it finishes.

    `training.vmap` seeds run together, as lanes. Under vmap a stopped seed waits for the slowest, and every
    branch of the sparse step would run. So on a CPU the default is one seed on each core.
    """
    on_cpu = jax.default_backend() == "cpu"
    width = training.vmap or (1 if on_cpu else ACCELERATOR_LANES)
    kind = sparse.SparseLearner if width == 1 and sparse.is_exact_for(training) else Learner
    trainer = _Trainer(kind(network, training), width, inputs, labels)
    with ThreadPoolExecutor(usable_cores() if on_cpu else 1) as pool:
        starts = {
            pool.submit(trainer.run, jobs[start : start + width]): start
            for start in range(0, len(jobs), width)
        }
        try:
            for future in as_completed(starts):
                yield from enumerate(future.result(), starts.pop(future))
        finally:
            trainer.cancelled.set()
            pool.shutdown(cancel_futures=True)


def initial_params(seed: int, shapes: Params) -> Params:
    """As `Network.init` draws them, but in NumPy: JAX would take seconds to compile that."""
    random = np.random.default_rng([seed, 0])
    return jax.tree.map(
        lambda leaf: np.asarray(INIT_STD * random.standard_normal(leaf.shape), leaf.dtype), shapes
    )


def _over_lanes(
    function: Callable[..., Any], in_axes: tuple[int | None, ...], lanes: int, **options: Any
) -> Callable[..., Any]:
    """Compile a one-seed function for arguments and results with a leading axis of lanes."""

    @functools.wraps(function)
    def single(*arguments: Any) -> Any:
        # Under vmap, even of width 1, a branch would cost as much as all its alternatives.
        unstacked = [
            argument if axis is None else jax.tree.map(lambda leaf: leaf[0], argument)
            for argument, axis in zip(arguments, in_axes, strict=True)
        ]
        return jax.tree.map(lambda leaf: leaf[None], function(*unstacked))

    return jax.jit(
        single if lanes == 1 else jax.vmap(function, in_axes),
        compiler_options=_ONE_THREAD_PER_SEED,
        **options,
    )


@functools.cache
def _compiled(learner: Learner, lanes: int) -> tuple[Callable[..., Any], ...]:
    return (
        _over_lanes(learner.start, (0, 0), lanes),
        _over_lanes(learner.epoch, (0, None, 0), lanes, donate_argnums=0),
        _over_lanes(learner.score, (0, None, 0), lanes),
    )


class _Trainer:
    """Runs groups of jobs. Array shapes depend on the data set but not on the job, so one compilation serves
    every seed, fold and training size."""

    def __init__(self, learner: Learner, lanes: int, inputs: Sequence[Sides], labels: np.ndarray) -> None:
        self.settings, self.lanes, self.labels = learner.training, lanes, labels
        self.start, self.epoch, self.score = _compiled(learner, lanes)
        self.shapes = jax.eval_shape(Network(learner.network).init, np.zeros(2, np.uint32), take(inputs, [0]))
        self.data = jax.device_put(Data(list(inputs), labels))
        self.cancelled = threading.Event()

    def run(self, jobs: Sequence[Job]) -> list[Trained]:
        limits = [self.settings.max_epochs] * len(jobs)
        dev = [job.fold.dev for job in jobs]
        f1_curves: list[list[float]] = [[] for _ in jobs]
        loss_curves: list[list[float]] = [[] for _ in jobs]
        best: list[Any] = [None] * len(jobs)
        for epoch, params, losses in self._epochs(jobs, [job.fold.train for job in jobs], limits):
            for lane, scores in enumerate(self._scores(params, dev)):
                if epoch <= limits[lane]:
                    f1 = float(measure(scores, self.labels[dev[lane]])["f1"])
                    if f1 > max(f1_curves[lane][self.settings.min_epochs - 1 :], default=-1):
                        best[lane] = (epoch, scores, _lane(params, lane))
                        limits[lane] = min(epoch + self.settings.patience, self.settings.max_epochs)
                    f1_curves[lane].append(f1)
                    loss_curves[lane].append(float(losses[lane]))
        epochs, dev_scores, kept = map(list, zip(*best, strict=True))
        if self.settings.refit:
            whole = [np.concatenate([job.fold.train, job.fold.dev]) for job in jobs]
            for _, params, _ in self._epochs(jobs, whole, epochs):
                kept = [_lane(params, lane) for lane in range(len(jobs))]
        test_scores = self._scores(self._stacked(kept), [job.fold.test for job in jobs])
        return list(map(Trained, kept, epochs, dev_scores, test_scores, f1_curves, loss_curves))

    def _epochs(
        self, jobs: Sequence[Job], examples: Sequence[np.ndarray], limits: Sequence[int]
    ) -> Iterator[tuple[int, Params, np.ndarray]]:
        """Train each lane up to its limit, which the caller may move between epochs."""
        shufflers = [np.random.default_rng([job.seed, 1]) for job in jobs]
        starts = [(initial_params(job.seed, self.shapes), np.array([0, job.seed], np.uint32)) for job in jobs]
        state, epoch = self.start(*self._stacked(starts)), 0
        while epoch < max(limits):
            if self.cancelled.is_set():
                raise KeyboardInterrupt
            epoch += 1
            orders = [
                shuffler.permutation(own) if epoch <= limit else own[:0]
                for shuffler, own, limit in zip(shufflers, examples, limits, strict=True)
            ]
            size, count = self.settings.batch_size, len(self.labels)
            room = count * -(-max(map(len, examples)) // count)  # Repeated examples may need more.
            batches = self._padded(orders, room, size).reshape(self.lanes, -1, size)
            state, losses = self.epoch(state, self.data, batches)
            yield epoch, state.scoring_params, np.asarray(losses)

    def _scores(self, params: Params, examples: Sequence[np.ndarray]) -> list[np.ndarray]:
        padded = self._padded(examples, max(map(len, examples)), SCORING_BLOCK)
        blocks = [
            self.score(params, self.data.inputs, block)
            for block in np.hsplit(padded, padded.shape[1] // SCORING_BLOCK)
        ]
        return [scores[: len(own)] for scores, own in zip(np.hstack(blocks), examples, strict=False)]

    def _stacked(self, trees: list[Any]) -> Any:
        spare = trees[:1] * (self.lanes - len(trees))
        return jax.device_put(jax.tree.map(lambda *leaves: np.stack(leaves), *trees, *spare))

    def _padded(self, examples: Sequence[np.ndarray], length: int, multiple: int) -> np.ndarray:
        padded = np.full((self.lanes, -(-length // multiple) * multiple), -1, np.int32)
        for lane, own in enumerate(examples):
            padded[lane, : len(own)] = own
        return padded


def _lane(params: Params, lane: int) -> Params:
    return jax.tree.map(lambda leaf: np.array(leaf)[lane], params)
