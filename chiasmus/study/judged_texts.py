"""Texts with verdicts on some of their candidates: the paper's corpora, our examples and a user's labels."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import resources
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from chiasmus.analysis import Analysis
from chiasmus.candidates import Candidates
from chiasmus.study.judgments import Place, Verdict, read_judgments
from rhetoric.errors import UserError
from rhetoric.readers import read_document
from rhetoric.readers.europarl import sitting_files, sitting_text
from rhetoric.review.anchoring import Letters, labelled_documents
from rhetoric.review.labels import Label
from rhetoric.review.stand_off import find_stretches, part_of, read_library_work, stand_off_rows
from rhetoric.system.downloads import fetch, record_input
from rhetoric.text.arrays import Indices
from rhetoric.text.document import Document
from rhetoric.text.normalising import DIVIDER
from rhetoric.text.words import split_words

# Where the four words of each figure in the paper's appendix B start, in the text of cano.txt.
_HOLMES_FIGURES = (
    (3367849, 3367864, 3367887, 3367897),
    (3337520, 3337538, 3337553, 3337567),
    (1365197, 1365211, 1365259, 1365274),
    (476017, 476037, 476057, 476078),
    (3356755, 3356762, 3356788, 3356796),
    (2445379, 2445404, 2445417, 2445433),
    (522359, 522373, 522399, 522416),
    (327306, 327312, 327325, 327335),
)
_LIBRARY_LABELS = Path(__file__).parent / "resources" / "library.tsv"
_MARKED_WORD = re.compile(r"\[([^]]+)\]")

# A text, with the offsets in its normal form of the four words of each judged candidate.
_Judged = tuple[Document, Iterable[tuple[Sequence[int], Verdict]]]


@dataclass(frozen=True)
class Corpus:
    """
    Attributes:
        gold: The number of true figures, counting any that are no candidate of ours.
        pooled: Whether false candidates were judged too, so that `ap_judged` means something.
        complete: Whether every candidate without a verdict is known to be false.
        by_reader: Whether the verdicts are a user's labels.
        works: For the library, each book with the index of its first token.
    """

    name: str
    analysis: Analysis
    judged: Mapping[Place, Verdict]
    gold: int
    pooled: bool = True
    complete: bool = False
    by_reader: bool = False
    works: Mapping[str, int] = field(default_factory=dict)

    def parsed(self, workers: int) -> "Corpus":
        return self if self.analysis.syntax else replace(self, analysis=self.analysis.parsed(workers=workers))

    def verdicts(self, candidates: Candidates) -> NDArray[np.int8]:
        verdicts = np.zeros(candidates.shape[1], np.int8)
        rows = np.flatnonzero(np.isin(candidates[0], [place[0] for place in self.judged]))
        verdicts[rows] = [self.judged.get(tuple(place), 0) for place in candidates[:, rows].T.tolist()]
        return verdicts

    def describe(self, tokens: Indices, of: Callable[[str], str]) -> NDArray[np.str_]:
        """Something about the book that each token is in, such as its author."""
        described = np.array(list(map(of, self.works)))
        return described[np.searchsorted(list(self.works.values()), tokens, "right") - 1]

    def figures(self) -> Indices:
        """The first token of each true figure. Several choices of four words may be right for one."""
        firsts, end = [], -1
        for place in sorted(place for place, verdict in self.judged.items() if verdict == Verdict.TRUE):
            firsts += [place[0]] * (place[0] > end)
            end = max(end, place[3])
        return np.array(firsts, int)


def europarl(name: str, judgment_files: Sequence[str], *, training: bool) -> Corpus:
    """Where several files judge a candidate, the last one holds."""
    paths = [fetch(f"dubremetz/{file}.xml") for file in judgment_files]
    days = "\n\n".join(
        Document.from_text(sitting_text(day)).normal for day in sitting_files(training=training)
    )
    analysis = Analysis(days, split_words(days))
    verdicts = [entry for path in paths for entry in read_judgments(path, analysis.words)]
    judged = {place: verdict for place, verdict in verdicts if place}
    unplaced = [verdict for place, verdict in verdicts if not place]
    return Corpus(name, analysis, judged, [*judged.values(), *unplaced].count(Verdict.TRUE))


def holmes() -> Corpus:
    document = read_document(fetch("holmes/cano.txt"))
    figures = [[document.to_normal(start, start + 1)[0] for start in starts] for starts in _HOLMES_FIGURES]
    corpus = _joined("holmes", [(document, [(starts, Verdict.TRUE) for starts in figures])])
    return replace(corpus, pooled=False)


def examples() -> Corpus:
    """Our model-labelled passages. A figure's four words are in brackets, and all else in them is false."""
    texts: list[_Judged] = []
    for file in sorted((resources.files("chiasmus.study") / "resources" / "examples").iterdir(), key=str):
        for line in file.read_text("utf-8").splitlines():
            if line and not line.startswith("#"):
                line = line.replace(" ¶ ", "\n\n")
                document = Document.from_text(_MARKED_WORD.sub(r"\1", line))
                marks = [found.start() - 2 * nth for nth, found in enumerate(_MARKED_WORD.finditer(line))]
                starts = [document.to_normal(mark, mark + 1)[0] for mark in marks]
                texts.append((document, [(starts, Verdict.TRUE)] if starts else []))
    return replace(_joined("examples", texts), pooled=False, complete=True)


def library(name: str, *, test: bool) -> Corpus:
    """Our model-labelled candidates in the library's test authors, or in all the others.

    In resources/library.tsv, `words` counts the letters from the start of the stretch to each of the four.
    """
    rows = stand_off_rows(record_input(_LIBRARY_LABELS))
    texts: dict[str, _Judged] = {}
    for work in (work for work in rows if (part_of(work) == "test") == test):
        letters, verdicts = Letters(document := read_library_work(work)), []
        for stretch in find_stretches(rows[work], document):
            firsts = [stretch.start + int(at) for at in stretch.cells["words"].split()]
            starts = [letters.span(first, first + 1)[0] for first in firsts]
            verdicts.append((starts, Verdict[stretch.cells["verdict"].upper()]))
        texts[work] = document, verdicts
    corpus = _joined(name, list(texts.values()))
    lengths = [len(document.normal) + len(DIVIDER) for document, _ in texts.values()]
    firsts = np.searchsorted(corpus.analysis.words.start, np.cumsum(lengths) - lengths).tolist()
    return replace(corpus, gold=len(corpus.figures()), works=dict(zip(texts, firsts, strict=True)))


def labelled(readers: Sequence[Sequence[Label]], texts: Sequence[str | Path] = ()) -> Corpus:
    """The works that readers labelled. As in the paper, a figure is true only if none disagrees."""
    works: list[_Judged] = []
    for document, anchored in labelled_documents([label for labels in readers for label in labels], texts):
        record_input(Path(document.source))
        given: dict[tuple[int, ...], set[Verdict]] = {}
        for found in anchored:
            starts = tuple(start for start, _ in found.spans)
            given.setdefault(starts, set()).add(Verdict[found.label.label.upper()])
        works.append((document, [(starts, _agreed(verdicts)) for starts, verdicts in given.items()]))
    corpus = replace(_joined("labels", works), by_reader=True)
    if not corpus.gold:
        files = " and ".join(str(labels[0].file) for labels in readers)
        raise UserError(
            f"{files}: no hit is labelled true{' by both' if len(readers) > 1 else ''}; at least one must be"
        )
    return corpus


def _agreed(verdicts: set[Verdict]) -> Verdict:
    return min(verdicts) if len(verdicts) == 1 or Verdict.TRUE not in verdicts else Verdict.BORDERLINE


def _joined(name: str, texts: Sequence[_Judged]) -> Corpus:
    analysis = Analysis.of(Document.joined([document for document, _ in texts]))
    judged, origin = {}, 0
    for document, verdicts in texts:
        for starts, verdict in verdicts:
            tokens = np.searchsorted(analysis.words.end, np.add(starts, origin), side="right")
            judged[tuple(tokens.tolist())] = verdict
        origin += len(document.normal) + len(DIVIDER)
    return Corpus(name, analysis, judged, list(judged.values()).count(Verdict.TRUE))


_AGREED, _FIRST_AUTHOR, _TEST = "annotated0t16M_i_0t16J", "annotated0t16M", "annotated16t24M_i_16t24J"
CORPORA: dict[str, Callable[[], Corpus]] = {
    "europarl_training": lambda: europarl("europarl_training", [_AGREED], training=True),
    "europarl_first_author": lambda: europarl("europarl_first_author", [_FIRST_AUTHOR], training=True),
    "europarl_test": lambda: europarl("europarl_test", [_TEST], training=False),
    "holmes": holmes,
    "examples": examples,
    "library": lambda: library("library", test=False),
    "library_test": lambda: library("library_test", test=True),
}
TEST_CORPORA = ("europarl_test", "holmes", "library_test")
