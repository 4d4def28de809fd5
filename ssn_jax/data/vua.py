"""The VU Amsterdam Metaphor Corpus, word by word, joined from the files that each hold a part of it."""

import ast
import functools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rhetoric.system.downloads import fetch
from rhetoric.text.normalising import letters_of
from ssn_jax.data.marked import Mark, Passage, Place, from_tokens, read_rows

GENRES = ("Academic", "Conversation", "Fiction", "News")
_PARTS_OF_SPEECH = {"N": "noun", "V": "verb", "AJ": "adjective", "AV": "adverb"}
_DEVELOPMENT_EVERY = 9  # Every ninth training text of each genre is held out.
# Dead metaphors say little of what a reader notices, so they count for less there than our own labels.
_KNOWN = {"metaphor": 1.0, "noticeable": 0.2, "live": 0.2}

_Key = tuple[str, str]


@dataclass
class Token:
    """`scored` names the shared task's lists that have it: "all_pos", "verb". `direct` is mostly a simile."""

    place: Place
    metaphor: bool
    scored: set[str] = field(default_factory=set)
    part_of_speech: str = ""
    direct: bool = False
    continues_unit: bool = False
    novelty: float | None = None


@dataclass(frozen=True)
class Sentence:
    text_id: str
    genre: str
    text: str
    tokens: Sequence[Token]

    @property
    def passage(self) -> Passage:
        marks = [Mark((token.place,), _targets(token)) for token in self.tokens if token.metaphor]
        return Passage(self.text, marks, _KNOWN, self.genre)


def vua(part: str) -> list[Sentence]:
    """The sentences of the "train", "dev" or "test" texts."""
    training, test = _corpus()
    if part == "test":
        return test
    texts = sorted({(sentence.genre, sentence.text_id) for sentence in training})
    held = {text for _, text in texts[_DEVELOPMENT_EVERY // 2 :: _DEVELOPMENT_EVERY]}
    return [sentence for sentence in training if (sentence.text_id in held) == (part == "dev")]


def vua18_test() -> list[Sentence]:
    """The test sentences that have a verb, in which every token is scored, function words and marks too."""
    sentences = []
    for row in read_rows("vua18/VUA_seq_formatted_test.csv"):
        # Whatever is outside ASCII was encoded twice. It is nearly always a dash or a quotation mark.
        text, places = from_tokens(
            token.encode("ascii", "ignore").decode() or "--" for token in row["sentence"].split()
        )
        tokens = [
            Token(place, bool(label))
            for place, label in zip(places, ast.literal_eval(row["label_seq"]), strict=True)
        ]
        sentences.append(Sentence(row["txt_id"], row["genre"].capitalize(), text, tokens))
    return sentences


def _targets(token: Token) -> dict[str, float]:
    if token.direct and token.scored:
        return {"metaphor": 1, "noticeable": 1, "live": 0.8}
    if token.novelty is None:
        return {"metaphor": 1}
    # Do Dinh et al. call a metaphor novel from 0.5; the steps round that are ours.
    steps = {
        name: 1 / (1 + math.exp((at - token.novelty) / 0.1))
        for name, at in (("noticeable", 0.25), ("live", 0.5))
    }
    return {"metaphor": 1, "novelty": (token.novelty + 1) / 2, **steps}


def _corpus() -> tuple[list[Sentence], list[Sentence]]:
    return _read(fetch("vua20/vuamc_corpus_train.csv"))


@functools.lru_cache(1)
def _read(_location: object) -> tuple[list[Sentence], list[Sentence]]:
    units: dict[_Key, list[dict[str, str]]] = defaultdict(list)
    genre_of: dict[str, str] = defaultdict(lambda: "Conversation")  # That of the one text that it lacks.
    for genre in GENRES:
        for unit in read_rows(f"vua-full/{genre}.csv"):
            units[unit["File_ID"], unit["Sentence_ID"].rpartition("_s")[2]].append(unit)
            genre_of[unit["File_ID"]] = genre
    parts: list[dict[_Key, Sentence]] = []
    for part, encoding in (("train", "cp1252"), ("test", "utf-8")):
        sentences = {}
        for row in read_rows(f"vua20/vuamc_corpus_{part}.csv", encoding):
            key, words = (row["txt_id"], row["sentence_id"]), row["sentence_txt"].split()
            text, places = from_tokens(word.replace("M_", "") for word in words)
            tokens = [Token(place, word.startswith("M_")) for word, place in zip(words, places, strict=True)]
            _add_units(tokens, letters_of(text), units[key])
            sentences[key] = Sentence(key[0], genre_of[key[0]], text, tokens)
        for name in ("all_pos", "verb"):
            for key, position in _scored(f"vua20/{name}_tokens_{part}_gold.csv"):
                sentences[key].tokens[position - 1].scored.add(name)
        parts.append(sentences)
    _add_novelty([sentence for sentences in parts for sentence in sentences.values()])
    return list(parts[0].values()), list(parts[1].values())


def _scored(name: str) -> Iterator[tuple[_Key, int]]:
    for line in fetch(name).read_text("utf-8").split():
        text, sentence, position = line.partition(",")[0].split("_")
        yield (text, sentence), int(position)


def _add_units(tokens: Sequence[Token], letters: str, units: Sequence[dict[str, str]]) -> None:
    """The lexical units have no punctuation, and some span several tokens, so they are matched by letters."""
    end = 0
    for unit in units:
        word, tag = letters_of(unit["Original_Word"]), unit["POS"]
        if not word or (start := letters.find(word, end)) < 0:
            continue
        end = start + len(word)
        for nth, token in enumerate(
            token for token in tokens if start <= token.place[0] < token.place[1] <= end
        ):
            token.part_of_speech = next(
                (name for code, name in _PARTS_OF_SPEECH.items() if tag.startswith(code)), ""
            )
            token.direct = unit["Type"] == "lit"
            token.continues_unit = nth > 0 and "+" not in tag and " " in unit["Original_Word"]


def _add_novelty(sentences: Sequence[Sentence]) -> None:
    """Its ids count texts in sorted order, sentences within a text, and lexical units within a sentence."""
    by_text: dict[str, list[Sentence]] = defaultdict(list)
    for sentence in sentences:
        by_text[sentence.text_id].append(sentence)
    texts = [by_text[name] for name in sorted(by_text)]
    for row in read_rows("vua-novelty/vuamc_novelty.csv"):
        for sentence in texts[int(row["text id"])][int(row["sentence id"]) :][:1]:
            for token in [token for token in sentence.tokens if not token.continues_unit][
                int(row["token id"]) :
            ][:1]:
                token.novelty = float(row["score"]) if token.metaphor else None
