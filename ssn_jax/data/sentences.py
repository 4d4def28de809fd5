"""Data sets whose labels are on words in sentences. Where the network needs a noun, the parser finds it."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from rhetoric.parse.cached import parse
from rhetoric.system.accelerator import usable_cores
from ssn_jax.data.extraction import distinct_pairs, extract_links
from ssn_jax.data.marked import read_rows
from ssn_jax.data.splits import Corpus
from ssn_jax.pairs import Pair


def token_span(sentence: str, place: int) -> tuple[str, tuple[int, int]]:
    """A tokenised sentence with single spaces, and the characters of its token at `place`."""
    tokens = sentence.split()
    start = sum(len(token) + 1 for token in tokens[:place])
    return " ".join(tokens), (start, start + len(tokens[place]))


def vua_verbs(part: str) -> list[Pair]:
    """The verbs of "train", "val" or "test", with no nouns. Only the test file is valid UTF-8."""
    return [
        Pair(row["verb"], "", None, *token_span(row["sentence"], int(row["verb_idx"])), int(row["label"]))
        for row in read_rows(f"vua-verb/VUA_formatted_{part}.csv", "utf-8" if part == "test" else "latin-1")
    ]


def vua() -> Corpus:
    """Most of the published development verbs share a sentence with training, so we hold out our own."""
    return Corpus(vua_verbs("train") + vua_verbs("val"), test=vua_verbs("test"), dev_size=1500)


def trofi() -> Corpus:
    """Each verb with its object. Despite the header, the object is in the column named `verb`."""
    rows = read_rows("trofi-x/TroFi-X_formatted_svo.csv", "latin-1")
    pairs = (Pair(row["verb_stem"], row["verb"].lower(), "object", label=int(row["label"])) for row in rows)
    return Corpus(list(dict.fromkeys(pairs)))


def lcc() -> Corpus:
    """The pairs in which LCC's marked word is the adjective or verb."""

    def read(part: str) -> list[Pair]:
        marked = [
            Pair("", "", None, *token_span(row["text"], first), int(row["label"] == "Metaphor"))
            for row in read_rows(f"lcc/{part}.csv")
            for first, end in [json.loads(row["span1"])]
            if end == first + 1
        ]
        return with_nouns(marked)

    return Corpus(read("train"), test=read("test"))


def joined(marked: Sequence[Pair]) -> tuple[str, list[int]]:
    """The distinct sentences as the paragraphs of one text, and where each marked word begins in it."""
    sentences = list(dict.fromkeys(str(pair.sentence) for pair in marked))
    start_of = dict(
        zip(sentences, accumulate((len(text) + 2 for text in sentences), initial=0), strict=False)
    )
    return "\n\n".join(sentences), [
        start_of[str(pair.sentence)] + (pair.span or (0, 0))[0] for pair in marked
    ]


def with_nouns(marked: Sequence[Pair]) -> list[Pair]:
    """Each marked word with its object, or failing that another noun. Words with neither are left out."""
    text, starts = joined(marked)
    tokens = parse(text, workers=usable_cores())
    places = np.searchsorted(tokens.start, starts, side="right") - 1
    links = extract_links(tokens)
    pairs, pair_of_link = distinct_pairs(tokens, links)
    objects_last = np.argsort(links.relation, kind="stable")
    pair_at = {int(links.word[link]): pairs[pair_of_link[link]] for link in objects_last}
    return [
        replace(pair_at[place], sentence=one.sentence, span=one.span, label=one.label)
        for one, place in zip(marked, places.tolist(), strict=True)
        if place in pair_at
    ]
