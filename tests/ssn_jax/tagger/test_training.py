from dataclasses import replace

import jax
import numpy as np
import pytest

from ssn_jax.data.marked import Mark, Passage
from ssn_jax.network.bases import BASES
from ssn_jax.network.encoder import Encoder, published_params
from ssn_jax.tagger import training
from ssn_jax.tagger.batches import inputs_of, plan
from ssn_jax.tagger.evaluation import FigureScores
from ssn_jax.tagger.examples import Examples, Joined
from ssn_jax.tagger.export import flax_params, save_tagger
from ssn_jax.tagger.model import load_tagger
from ssn_jax.tagger.network import TaggerNetwork
from ssn_jax.tagger.sentences import Sentences, Tags

TEXT = "Her memory was a locked orchard. The wind wrote its name on the water, and we went home."


def tag_in_jax(settings, params, sentences):
    """The Flax module's answers, with the sentences packed as they are in training."""
    tags = Tags.empty(len(sentences.words))
    for batch in plan([sentences], [1], 8, 0):
        row, slots = inputs_of(batch, [sentences], 8)
        outputs, classes, pointers = jax.device_get(
            TaggerNetwork(settings).apply({"params": params}, row).decided()
        )
        for place, _, words in slots:
            tags.fill(words.start, outputs[place], classes[place], pointers[place] - place[1].start)
    return tags


def test_the_encoder_matches_the_published_model():
    base, ids = BASES["minilm"], np.array([101, 2014, 3638, 2001, 2019, 15623, 1012, 102])
    read = Encoder(base).apply(
        {"params": published_params(base)}, base.token_table[ids] + base.position_table[:8]
    )
    # The first values for "memory" in "Her memory was an orchard.", from the transformers library in PyTorch.
    assert np.asarray(read[-1][2, :4]) == pytest.approx([0.3792, 0.3123, -0.7992, 0.2538], abs=1e-3)


def test_the_export_gives_the_flax_modules_answers_and_its_weights_back(tmp_path):
    shipped = load_tagger()
    settings, params = replace(shipped.settings, bfloat16=False, eight_bits=False), flax_params(shipped)
    save_tagger(settings, params, {"live": 0.5}, path := tmp_path / "tagger.onnx")
    sentences, saved = Sentences.of(TEXT, shipped.base), load_tagger(path)
    packed, exported = tag_in_jax(settings, params, sentences), saved.tag(sentences)
    assert exported.outputs == pytest.approx(packed.outputs, abs=1e-4)
    assert np.array_equal(exported.pointers, packed.pointers)
    assert shipped.tag(sentences).outputs == pytest.approx(packed.outputs, abs=0.15)  # In eight bits.
    assert jax.tree.all(jax.tree.map(np.array_equal, params, flax_params(saved)))


def test_a_stopped_run_goes_on_to_the_same_weights(monkeypatch):
    shipped = load_tagger()
    settings = replace(shipped.settings, bfloat16=False, frozen_layers=5, batch_rows=1)
    joined = Joined.of([Passage(TEXT)] * 5, shipped.base)
    sets, params = [Examples.of(joined, shipped.tag(joined.sentences))], flax_params(shipped)
    whole, losses = training.train(settings, sets, [3], params, seed=0, reuse=False)
    real, steps = training.inputs_of, []

    def stop_at_the_third(*args):
        steps.append(args)
        if len(steps) == 3:
            raise KeyboardInterrupt
        return real(*args)

    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(training, "inputs_of", stop_at_the_third)
    with pytest.raises(KeyboardInterrupt):
        training.train(settings, sets, [3], params, seed=0, reuse=False)
    resumed, again = training.train(settings, sets, [3], params, seed=0)
    assert len(steps) == len(losses) + 1 and np.array_equal(again, losses)
    assert jax.tree.all(jax.tree.map(np.array_equal, whole, resumed))


def test_figures_are_scored_as_worked_out_by_hand():
    # "locked orchard" is live and said of "memory"; "wrote" is faded; "home" is no figure.
    marks = [Mark(((13, 19), (19, 26)), {"live": 1.0}, (3, 9)), Mark(((33, 38),), {"live": 0.0})]
    joined = Joined.of([Passage(TEXT, marks, group="prose")], load_tagger().base)
    at = joined.sentences.words.lower.tolist().index
    hits = [
        (0.9, [at("home")], None),
        (0.8, [at("orchard")], at("memory")),
        (0.7, [at("locked")], None),
        (0.6, [at("wrote")], None),
    ]
    row = FigureScores.of(joined, hits).row("", 0.5)
    names = ("precision", "recall", "precision_with_faded", "average_precision", "topic_accuracy")
    assert [row[name] for name in names] == [25, 100, 50, 50, 100]
