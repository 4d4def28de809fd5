import jax
import jax.numpy as jnp
import numpy as np
import pytest
from flax.traverse_util import flatten_dict
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

import ssn_jax
from ssn_jax.analysis.metrics import measure
from ssn_jax.data.splits import Fold
from ssn_jax.network.cosine import best_cut, fit_cosine
from ssn_jax.network.epoch import Learner
from ssn_jax.network.recipes import example_losses
from ssn_jax.settings import NetworkSettings, TrainingSettings
from ssn_jax.views import per_pair, take

RANDOM = np.random.default_rng(0)
INPUTS = [tuple(per_pair(RANDOM.normal(size=(6, width)) * 3) for _ in "12") for width in (4, 7)]


def start(inputs, **network):
    learner = Learner(NetworkSettings(mapping_size=5, hidden_size=3, **network), TrainingSettings())
    params = ssn_jax.Network(learner.network).init(jax.random.key(1), take(inputs, [0]))
    return learner, jax.tree.map(np.asarray, params)


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def layer(weights, x):
    return x @ weights["kernel"] + weights["bias"]


def head(weights, phrase):
    return sigmoid(layer(weights["output"], np.tanh(layer(weights["hidden"], phrase))))[:, 0]


def test_fusion_follows_the_papers_equations():
    learner, params = start(INPUTS)
    scores = []
    for place, (first, second) in enumerate(INPUTS):
        weights, x1, x2 = params["params"][f"view{place}"], first.table, second.table
        z1 = np.tanh(layer(weights["map_first"], x1))
        z2 = np.tanh(layer(weights["map_second"], x2 * sigmoid(layer(weights["gate"], x1))))
        scores.append(head(weights, z1 * z2))
    share = sigmoid(params["params"]["fusion"][0])
    expected = share * scores[0] + (1 - share) * scores[1]
    np.testing.assert_allclose(learner.score(params, INPUTS, np.arange(6)), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("network", "phrase"),
    [
        ({"kind": "ffn"}, lambda a, b: np.hstack([a, b])),
        ({"gate": False, "mapping": False}, lambda a, b: a * b),
        ({"gate": False, "mapping": False, "combine": "add"}, lambda a, b: a + b),
        ({"gate": False, "mapping": False, "combine": "difference"}, lambda a, b: abs(a - b)),
    ],
)
def test_baseline_and_ablations_leave_out_what_they_say(network, phrase):
    learner, params = start(INPUTS[:1], **network)
    weights = params["params"]["view0"]
    assert set(weights) == {"hidden", "output"}
    expected = head(weights, phrase(*(side.table for side in INPUTS[0])))
    np.testing.assert_allclose(learner.score(params, INPUTS[:1], np.arange(6)), expected, atol=1e-6)


def test_every_parameter_starts_random_and_gets_a_gradient():
    learner, params = start(INPUTS)
    gradient = jax.jit(jax.grad(lambda p: learner.score(p, INPUTS, np.arange(6)).sum()))(params)
    assert all(np.all(leaf != 0) for leaf in flatten_dict(gradient).values())
    values = np.concatenate([leaf.ravel() for leaf in jax.tree.leaves(params)])
    assert values.all()
    assert values.std() == pytest.approx(0.1, abs=0.015)


def test_loss_ignores_errors_inside_the_margin():
    scores, labels = jnp.array([0.9, 0.55, 0.3, 0.8]), jnp.array([1.0, 1.0, 0.0, 0.0])
    np.testing.assert_allclose(
        example_losses(TrainingSettings(), lambda _: scores, labels), [0, 0.2025, 0, 0.64], atol=1e-6
    )
    np.testing.assert_allclose(
        example_losses(TrainingSettings(margin=0), lambda _: scores, labels),
        [0.01, 0.2025, 0.09, 0.64],
        atol=1e-6,
    )


def test_cross_entropy_still_learns_from_a_sure_mistake():
    def loss(logit):
        return example_losses(TrainingSettings(loss="cross_entropy"), {"logits": logit}.get, 1.0)

    assert jax.grad(loss)(-30.0) == pytest.approx(-1)


EXAMPLES = st.lists(st.tuples(st.integers(0, 10), st.booleans()), min_size=1, max_size=30)


@given(EXAMPLES)
def test_metrics_agree_with_scikit_learn(examples):
    scores, labels = np.array(examples).T
    ours = measure(scores / 10, labels)
    theirs = precision_recall_fscore_support(labels, scores >= 5, average="binary", zero_division=0)
    expected = [accuracy_score(labels, scores >= 5), *theirs[:3]]
    np.testing.assert_allclose(list(ours.values()), 100 * np.array(expected))


@given(EXAMPLES)
def test_best_cut_agrees_with_trying_every_cut(examples):
    values, labels = np.array(examples, float).T
    cut, f1 = best_cut(values, labels)
    assert f1 == pytest.approx(max(measure(values >= value, labels)["f1"] for value in values))
    assert f1 == pytest.approx(measure(values > cut, labels)["f1"])


def test_cosine_threshold_comes_from_the_development_pairs_alone():
    cosines = np.array([0.1, 0.2, 0.6, 0.9, 0.39, 0.41])
    first, second = np.tile([2.0, 0], (6, 1)), np.column_stack([cosines, np.sqrt(1 - cosines**2)])
    labels, fold = np.array([1.0, 1, 0, 0, 0, 1]), Fold(np.arange(0), np.arange(4), np.arange(4, 6))
    fitted = fit_cosine(NetworkSettings(kind="cosine"), [(per_pair(first), per_pair(second))], labels, fold)
    assert fitted.params["params"]["view0"]["threshold"] == pytest.approx(0.4)
    assert (fitted.test_scores >= 0.5).tolist() == [True, False]


@pytest.mark.parametrize("count", [1, 2])
def test_the_module_gives_logits_and_layer_m(count):
    views = [
        tuple(side) for side in np.random.default_rng(0).normal(size=(count, 2, 5, 4)).astype(np.float32)
    ]
    network = ssn_jax.Network(NetworkSettings(gate=False, mapping_size=3))
    params = network.init(jax.random.key(0), views)
    logits = network.apply(params, views, method="logits")
    np.testing.assert_allclose(jax.nn.sigmoid(logits), network.apply(params, views), atol=1e-6)
    layers = params["params"]["view0"]
    mapped = [
        np.tanh(side @ np.array(layers[name]["kernel"]) + np.array(layers[name]["bias"]))
        for side, name in zip(views[0], ("map_first", "map_second"), strict=True)
    ]
    np.testing.assert_allclose(
        network.apply(params, views, method="layer_m")[0], mapped[0] * mapped[1], atol=1e-6
    )
