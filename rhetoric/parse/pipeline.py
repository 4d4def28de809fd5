"""Runs spaCy's English model over passages, at about three times its stock speed."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.tokens import Doc
from thinc.api import NumpyOps
from threadpoolctl import threadpool_limits

from rhetoric.parse.tokens import Tokens
from rhetoric.pretrained import loading

_BATCH_PASSAGES = 64
# spaCy keeps every word that it has seen, so a pipeline that has seen this many is replaced by a fresh one.
_MAX_VOCABULARY = 300_000
_RULES = ("attribute_ruler", "lemmatizer")

_Analysis = tuple[int, int, int]  # spaCy's hashes of a word, its tag and its dependency label


class _Pipeline:
    def __init__(self, model_path: Path) -> None:
        with loading(model_path):
            self.nlp = spacy.load(model_path, exclude=["ner", "senter"])
        # NumPy's BLAS multiplies these matrices much faster than the BLIS build that thinc defaults to.
        ops = NumpyOps(use_blis=False)
        components: dict[str, Any] = dict(self.nlp.pipeline)
        for name in ("tok2vec", "tagger", "parser"):
            for layer in components[name].model.walk():
                layer.ops = ops
        # Matching these rules on every token takes a third of spaCy's time. All but a few, for slang and
        # "there is", look at one token, so those are applied once to each distinct analysis.
        ruler = components["attribute_ruler"]
        one_token = [
            rule for rule in ruler.patterns if all(len(pattern) == 1 for pattern in rule["patterns"])
        ]
        ruler.clear()
        ruler.add_patterns(one_token)
        self.described: dict[_Analysis, tuple[str, str, str, str, str]] = {}

    def describe(self, analyses: Iterable[_Analysis]) -> None:
        """Works out word, lemma, tag, part of speech and label for the analyses that are new."""
        new = sorted(set(analyses) - self.described.keys())
        if not new:
            return
        doc = Doc(self.nlp.vocab, words=[self.nlp.vocab.strings[word] for word, _, _ in new])
        for token, (_, tag, dep) in zip(doc, new, strict=True):
            token.tag, token.dep = tag, dep
        for name in _RULES:
            doc = self.nlp.get_pipe(name)(doc)
        for token, analysis in zip(doc, new, strict=True):
            self.described[analysis] = (token.text, token.lemma_, token.tag_, token.pos_, token.dep_)


_load = functools.cache(_Pipeline)


def parse_passages(model_path: Path, passages: Sequence[str], starts: Sequence[int]) -> Tokens:
    """Parses each passage by itself. `starts` gives the offset of each in the text that they came from."""
    if len(_load(model_path).nlp.vocab) > _MAX_VOCABULARY:
        _load.cache_clear()
    pipeline = _load(model_path)
    attributes: list[int | str] = ["ORTH", "TAG", "DEP", "IDX", "HEAD", "SENT_START"]
    # Batches of one length keep all of the parser's states busy until the last step.
    distinct = sorted(set(passages), key=lambda passage: (len(passage), passage))
    with threadpool_limits(1):
        docs = pipeline.nlp.pipe(distinct, batch_size=_BATCH_PASSAGES, disable=_RULES)
        arrays = {passage: doc.to_array(attributes) for passage, doc in zip(distinct, docs, strict=True)}
    table = np.concatenate([arrays[passage] for passage in passages])
    analyses = list(zip(*table[:, :3].T.tolist(), strict=True))
    pipeline.describe(analyses)
    offset, to_head, opens = table[:, 3:].astype(np.int64).T
    offset += np.repeat(starts, [len(arrays[passage]) for passage in passages])
    heads = np.arange(len(table)) + to_head
    rows = zip(offset.tolist(), analyses, heads.tolist(), (opens == 1).tolist(), strict=True)
    return Tokens.from_rows(
        [(at, *pipeline.described[analysis], head, first) for at, analysis, head, first in rows]
    )
