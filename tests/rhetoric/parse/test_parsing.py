from itertools import pairwise

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from rhetoric.parse import cached, pipeline
from rhetoric.parse.cached import MODEL, parse
from rhetoric.parse.tokens import STRING_FIELDS, Tokens
from rhetoric.pretrained import spacy_model_path
from rhetoric.text.passages import MAX_PASSAGE_CHARS, split_passages

SENTENCES = [
    '"Mr. Lowe didn\'t see me," she said.',
    "The geese were bought by J. Finch!",
    "Had he taken them?",
]
TEXT = " ".join(SENTENCES)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RHETORIC_CACHE", str(tmp_path))
    return tmp_path / "parses"


def as_lists(tokens):
    return {
        name: getattr(tokens, name).tolist() for name in (*STRING_FIELDS, "start", "end", "head", "sentence")
    }


def test_passages_end_at_sentences_and_paragraphs_but_not_at_abbreviations():
    text = f"A title\n\n{TEXT}"
    assert [text[start:end] for start, end in split_passages(text)] == ["A title", *SENTENCES]


@given(
    st.lists(
        st.tuples(st.sampled_from(["word ", "x", "End. ", "\n\n", ", "]), st.integers(1, 900)), max_size=6
    )
)
def test_passages_are_bounded_and_lose_only_white_space(runs):
    text = "".join(piece * count for piece, count in runs)
    passages = split_passages(text).tolist()
    assert all(0 < end - start <= MAX_PASSAGE_CHARS for start, end in passages)
    assert all(first[1] <= second[0] for first, second in pairwise(passages))
    assert "".join("".join(text[start:end] for start, end in passages).split()) == "".join(text.split())


def test_the_quick_pipeline_gives_what_stock_spacy_gives():
    nlp = spacy.load(spacy_model_path(MODEL), exclude=["ner"])
    stock = Tokens.join(
        [Tokens.from_doc(doc) for doc in nlp.pipe(SENTENCES)], [TEXT.index(s) for s in SENTENCES]
    )
    tokens = parse(TEXT)
    assert as_lists(tokens) == as_lists(stock)
    assert TEXT[slice(*tokens.sentence_span(tokens.word.tolist().index("geese")))] == SENTENCES[1]


def test_no_passage_is_parsed_twice_and_the_order_of_asking_does_not_matter(monkeypatch, cache):
    whole, seen, real = as_lists(parse(TEXT)), [], pipeline.parse_passages
    next(cache.iterdir()).write_bytes(b"damaged")

    def recording(model, passages, starts):
        seen.extend(passages)
        return real(model, passages, starts)

    monkeypatch.setattr(pipeline, "parse_passages", recording)
    part = parse(TEXT, spans=np.array([[TEXT.index("geese"), TEXT.index("geese") + 1]]))
    assert " ".join(part.word.tolist()) == "The geese were bought by J. Finch !"
    assert as_lists(parse(TEXT)) == as_lists(parse(TEXT)) == whole
    assert seen == [SENTENCES[1], SENTENCES[0], SENTENCES[2]]


def test_chunks_and_workers_do_not_change_the_parse(monkeypatch, cache):
    whole = as_lists(parse(TEXT))
    monkeypatch.setattr(cached, "_MAX_CHUNK_CHARS", 40)
    monkeypatch.setattr(cached, "_WORKER_START_CHARS", 1)
    assert as_lists(parse(TEXT, workers=2)) == whole
    assert len(list(cache.iterdir())) == 1 + len(SENTENCES)


def test_white_space_is_never_a_token():
    assert len(parse("")) == len(parse(" \n\n \n")) == 0
    assert parse("Dogs  bark\n loudly").word.tolist() == ["Dogs", "bark", "loudly"]
