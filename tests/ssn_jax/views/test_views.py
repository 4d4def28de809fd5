import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rhetoric.errors import UserError
from ssn_jax.data.datasets import DATA_SETS, load_split
from ssn_jax.data.sentences import token_span, with_nouns
from ssn_jax.data.splits import Corpus
from ssn_jax.network.bases import ROW_TOKENS, pack
from ssn_jax.pairs import Pair
from ssn_jax.scoring import named_model
from ssn_jax.settings import DataSettings, EncoderSettings, NetworkSettings, SystemSettings, TrainingSettings
from ssn_jax.system import run_system
from ssn_jax.views import encode, fit_views, frozen, take
from ssn_jax.views.contextual import in_frame
from ssn_jax.views.frozen import Span, encode_spans

SENTENCE = "She swallowed her pride and knocked."
# The first values of layer 12 for "swallowed", from the transformers library in PyTorch.
REFERENCE = {"mpnet": [0.0226, -0.0908, -0.0415, 0.0611], "roberta": [0.038, 0.0326, 0.1134, -0.1864]}


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RHETORIC_CACHE", str(tmp_path))
    return tmp_path / "encodings"


@pytest.mark.parametrize("name", REFERENCE)
def test_encoders_match_the_reference_whatever_is_packed_beside_the_text(name, own_cache):
    long_text = "word " * 400 + "end"
    spans = [Span("Other words first.", 0, 5), Span(SENTENCE, 4, 13), Span(long_text, 2000, 2003)]
    vectors = encode_spans(spans, encoder=name, layers=[12])
    assert vectors[1, 0, :4] == pytest.approx(REFERENCE[name], abs=2e-3)
    assert vectors.shape == (3, 1, 768) and np.isfinite(vectors).all()


def test_encodings_are_reused_and_a_damaged_one_is_made_again(own_cache, monkeypatch):
    asked = []

    def count_letters(spans, _):
        asked.extend(spans)
        return ((span, np.full(12, len(span.text), np.float16).tobytes()) for span in spans)

    def run():
        return encode_spans([Span("one", 0, 3), Span("three", 0, 5)], encoder="mpnet", layers=[6]).tolist()

    monkeypatch.setattr(frozen, "_encode", count_letters)
    assert run() == run() == [[[3, 3]], [[5, 5]]] and len(asked) == 2
    (path,) = own_cache.iterdir()
    with closing(sqlite3.connect(path)) as store, store:
        store.execute("UPDATE spans SET vector = zeroblob(24) WHERE text = 'one'")
    assert run() == [[[3, 3]], [[5, 5]]] and len(asked) == 3
    path.write_bytes(b"no database" * 100)
    assert run() == [[[3, 3]], [[5, 5]]] and len(asked) == 5


@given(st.lists(st.integers(1, ROW_TOKENS)))
def test_packing_places_every_text_once_within_the_row(lengths):
    rows = pack(lengths)
    assert sorted(index for row in rows for index in row) == list(range(len(lengths)))
    assert all(sum(lengths[index] for index in row) <= ROW_TOKENS for row in rows)


@pytest.mark.parametrize("relation", ["adjective", "subject", "object", None])
def test_frames_point_at_the_words_even_when_the_frame_holds_them_too(relation):
    word, noun = in_frame(Pair("will", "the", relation))
    assert [span.text[span.start_char : span.end_char] for span in (word, noun)] == ["will", "the"]


def test_a_joined_view_is_its_parts_side_by_side():
    pairs = [Pair("eat", "fire", "object"), Pair("eat", "fire", "subject"), Pair("cold", "tea")]
    apart, joined = (
        SystemSettings(views=views) for views in (["skipgram", "relation"], ["skipgram+relation"])
    )
    parts, (whole,) = (take(encode(one, fit_views(one), pairs), slice(None)) for one in (apart, joined))
    for side in (0, 1):
        np.testing.assert_array_equal(whole[side], np.hstack([part[side] for part in parts]))
    with pytest.raises(UserError, match="one of skipgram"):
        fit_views(SystemSettings(views=["skipgram+colour"]))


def test_the_shipped_concreteness_needs_no_ratings_file(monkeypatch, tmp_path):
    monkeypatch.setenv("RHETORIC_DATA", str(tmp_path))
    model = named_model("default")
    ((_, nouns),) = take(
        encode(model.settings, model.fitted, [Pair("a", "teapot"), Pair("a", "irony")]), slice(None)
    )
    teapot, irony = 3 + nouns[:, 300] / 2
    assert teapot > 4.3 and irony < 2.3


def test_marked_verbs_get_their_objects():
    marked = [
        Pair("", "", None, *token_span(" The  storm wrecked our plans .", 2), 1),
        Pair("", "", None, *token_span("It rained .", 1), 0),
    ]
    assert with_nouns(marked) == [
        Pair("wreck", "plan", "object", "The storm wrecked our plans .", (10, 17), 1)
    ]


def test_repeating_and_balancing_add_no_new_pair():
    plain = DataSettings(extra=["running_text"])
    once, more = (load_split(one) for one in (plain, replace(plain, repeat=3, balance=True)))
    before, after = once.folds[0].train, more.folds[0].train
    assert set(before) == set(after) and more.labels[after].mean() == 0.5
    own_literal = before[(before < 602) & (once.labels[before] == 0)]
    assert set(np.bincount(after)[own_literal]) == {3}


def test_regularised_training_learns_and_the_saved_model_gives_its_scores():
    training = TrainingSettings(dropout=0.3, smoothing=0.8, margin=0.0, min_epochs=4, max_epochs=4)
    settings = SystemSettings(
        seeds=1,
        reuse=False,
        views=["skipgram+relation", "skipgram"],
        data=DataSettings(repeat=3),
        network=NetworkSettings(mapping_size=40),
        training=training,
    )
    result = run_system(settings)
    assert result.row()["f1"] > 80 and result.best_epochs.tolist() == [4]
    test = [result.split.pairs[place] for place in result.split.pooled("test")]
    assert result.model.score(test) == pytest.approx(result.predictions.scores[0], abs=1e-5)


def test_unseen_words_keeps_every_test_word_out_of_training():
    split = load_split(DataSettings(extra=["model_labelled"], unseen_words=True))
    train, test = ({split.pairs[place].word for place in split.pooled(part)} for part in ("train", "test"))
    assert len(train) > 1000 and train.isdisjoint(test)


def test_the_phrase_and_context_views_read_the_words_in_their_surroundings(own_cache, monkeypatch):
    few = Corpus(load_split(DataSettings()).pairs[:60])
    monkeypatch.setitem(DATA_SETS, "model_labelled", lambda: few)
    settings = SystemSettings(views=["phrase", "context"], encoder=EncoderSettings([2], [], dimensions=8))
    pairs = [
        Pair("swallow", "pride", "object", SENTENCE, (4, 13)),
        Pair("swallow", "pride", "object", "Kings swallow pride.", (6, 13)),
        Pair("swallow", "pill", "object"),
    ]
    (word, noun), (in_place, alone) = take(encode(settings, fit_views(settings), pairs), np.arange(3))
    assert word.shape == noun.shape == in_place.shape == (3, 8)
    assert np.array_equal(word[0], word[1]) and not np.allclose(word[0], word[2])  # It sees the noun alone.
    assert not np.allclose(in_place[0], in_place[1]) and np.array_equal(in_place[2], word[2])
    assert np.array_equal(alone[0], alone[2]) and not np.allclose(alone[2], in_place[2])
