from dataclasses import replace

import jax
import numpy as np
import optax
import pytest

from ssn_jax.analysis.metrics import measure
from ssn_jax.data.splits import Fold
from ssn_jax.network.epoch import Data, Learner
from ssn_jax.network.module import Network
from ssn_jax.network.sparse import SparseLearner
from ssn_jax.network.training import Job, initial_params, train
from ssn_jax.settings import NetworkSettings, TrainingSettings
from ssn_jax.views import per_pair, take

RANDOM = np.random.default_rng(0)
FIRST, SECOND = RANDOM.normal(size=(2, 200, 6)) * 3
LABELS = (FIRST[:, 0] + SECOND[:, 1] + RANDOM.normal(size=200) > 0).astype(np.float32)
INPUTS = [(per_pair(FIRST), per_pair(SECOND))]
FOLD = Fold(np.arange(101), np.arange(101, 150), np.arange(150, 200))
NETWORK = NetworkSettings(mapping_size=16, hidden_size=8)
TRAINING = TrainingSettings(batch_size=8, patience=8, max_epochs=40)
START = initial_params(0, Network(NETWORK).init(jax.random.key(0), take(INPUTS, [0])))


def run(seeds, training=TRAINING, fold=FOLD, labels=LABELS):
    jobs = [Job(seed, fold) for seed in seeds]
    done = dict(train(NETWORK, training, INPUTS, labels, jobs))
    return {seed: done[place] for place, seed in enumerate(seeds)}


@pytest.fixture(scope="module")
def together():
    return run([0, 1, 2, 3, 4])


def test_sparse_epochs_match_a_plain_optax_loop_including_the_short_last_batch():
    learner = SparseLearner(NETWORK, TRAINING)
    state = learner.start(START, jax.random.PRNGKey(0))
    optimiser = optax.adadelta(1.0, rho=0.95, eps=1e-6)

    @jax.jit
    def step(params, averages, inputs, batch, labels):
        def loss(params):
            errors = labels - learner.score(params, inputs, batch)
            return (errors**2 * (abs(errors) > 0.4)).sum(), (abs(errors) > 0.4).sum()

        gradient, active = jax.grad(loss, has_aux=True)(params)
        updates, averages = optimiser.update(gradient, averages, params)
        return optax.apply_updates(params, updates), averages, active

    params, averages, counts, epoch = (
        state.params,
        optimiser.init(state.params),
        set(),
        jax.jit(learner.epoch),
    )
    for _ in range(25):
        state, _ = epoch(state, Data(INPUTS, LABELS), np.append(np.arange(101), [-1] * 19).reshape(-1, 8))
        for batch in np.split(np.arange(101), range(8, 101, 8)):
            params, averages, active = step(params, averages, INPUTS, batch, LABELS[batch])
            counts.add(int(active))
    assert {0, 1, 2, 8} <= counts, "every branch of the sparse step should have run"
    jax.tree.map(lambda a, b: np.testing.assert_allclose(a, b, atol=1e-4), state.params, params)


def test_seeds_learn_and_differ(together):
    assert np.mean([measure(one.test_scores, LABELS[FOLD.test])["f1"] for one in together.values()]) > 75
    assert len({one.test_scores.tobytes() for one in together.values()}) == 5


def test_a_seed_alone_gives_the_same_bits(together):
    np.testing.assert_array_equal(run([3])[3].test_scores, together[3].test_scores)


def test_vmapped_seeds_as_on_a_gpu_agree_with_one_per_core(together):
    for seed, trained in run([0, 1, 2, 3, 4], replace(TRAINING, vmap=3)).items():
        assert trained.dev_f1_curve == together[seed].dev_f1_curve
        np.testing.assert_allclose(trained.test_scores, together[seed].test_scores, atol=1e-3)


def test_each_seed_stops_by_itself_and_keeps_its_best_epoch(together):
    assert len({len(one.dev_f1_curve) for one in together.values()}) > 1
    learner = Learner(NETWORK, TRAINING)
    for one in together.values():
        assert one.best_epoch == np.argmax(one.dev_f1_curve) + 1
        assert len(one.dev_f1_curve) == min(one.best_epoch + 8, 40)
        assert measure(one.dev_scores, LABELS[FOLD.dev])["f1"] == max(one.dev_f1_curve)
        np.testing.assert_allclose(learner.score(one.params, INPUTS, FOLD.dev), one.dev_scores, atol=1e-5)
        np.testing.assert_allclose(learner.score(one.params, INPUTS, FOLD.test), one.test_scores, atol=1e-5)


def test_test_labels_have_no_say(together):
    flipped = LABELS.copy()
    flipped[FOLD.test] = 1 - flipped[FOLD.test]
    np.testing.assert_array_equal(run([0], labels=flipped)[0].test_scores, together[0].test_scores)


def test_refit_trains_on_the_development_pairs_for_the_best_number_of_epochs():
    training = replace(TRAINING, patience=2)
    plain, refitted = (run([0], replace(training, refit=refit))[0] for refit in (False, True))
    assert 1 < refitted.best_epoch == plain.best_epoch < len(plain.dev_f1_curve)
    fixed = replace(training, min_epochs=plain.best_epoch, max_epochs=plain.best_epoch)
    on_both = run([0], fixed, Fold(np.arange(150), FOLD.dev, FOLD.test))[0]
    np.testing.assert_array_equal(refitted.test_scores, on_both.test_scores)
    assert not np.allclose(refitted.test_scores, plain.test_scores)


@pytest.mark.parametrize(
    ("changes", "optimiser"),
    [
        (
            {"optimiser": "adam", "learning_rate": 0.01, "options": {"b1": 0.5}},
            optax.adam(0.01, b1=0.5, eps=1e-6),
        ),
        ({"optimiser": "adagrad", "learning_rate": 0.1}, optax.adagrad(0.1, eps=1e-6)),
        (
            {"optimiser": "sgd", "learning_rate": 0.1, "schedule": "linear", "decay_epochs": 2},
            optax.sgd(lambda step: 0.1 * (1 - (step + 0.5) / 8)),
        ),
    ],
)
def test_other_optimisers_and_schedules_match_optax_with_cross_entropy(changes, optimiser):
    learner, batches = (
        Learner(NETWORK, replace(TRAINING, loss="cross_entropy", **changes)),
        np.arange(32).reshape(4, 8),
    )
    state, params, own = learner.start(START, jax.random.PRNGKey(0)), START, optimiser.init(START)

    @jax.jit
    @jax.grad
    def gradient(params, views, labels):
        logits = Network(NETWORK).apply(params, views, method="logits")
        return optax.sigmoid_binary_cross_entropy(logits, labels).sum()

    for _ in range(2):
        state, _ = jax.jit(learner.epoch)(state, Data(INPUTS, LABELS), batches)
        for batch in batches:
            updates, own = optimiser.update(gradient(params, take(INPUTS, batch), LABELS[batch]), own)
            params = optax.apply_updates(params, updates)
    jax.tree.map(lambda a, b: np.testing.assert_allclose(a, b, atol=1e-4), state.params, params)
