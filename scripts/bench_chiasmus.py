"""Time the chiasmus finder against what it replaces.

    python scripts/bench_chiasmus.py [PART ...]

find     the whole command on Holmes with nothing parsed, against spaCy only parsing it, and against the
         time that candidates, features and ranking take
recall   how much of the exhaustive top 100 the two-stage search keeps, and how much text it parses
grid     10,000 weight vectors, against a NumPy loop that ranks all candidates for each
sizes    small, large and repetitive inputs through each interface
"""

import argparse
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import yaml
from timing import SPACY_ALONE, Timing, best_of_three, timed, write_large_text

from rhetoric.readers.europarl import sitting_files, sitting_text
from rhetoric.render.records import format_table
from rhetoric.runs.results import Row
from rhetoric.system.downloads import fetch
from rhetoric.system.storage import CONF_DIR

SPEECH = Path(__file__).parents[1] / "samples" / "speech.txt"
LOOPED_VECTORS = 100
PYTHON_FUNCTION = "import sys, chiasmus; chiasmus.find_in_text(open(sys.argv[1], encoding='utf-8').read())"
COMPONENT = """
import sys, spacy
nlp = spacy.blank("en")
nlp.add_pipe("chiasmus")
text = open(sys.argv[1], encoding="utf-8").read()
nlp.max_length = len(text)
nlp(text)
"""


def run(name: str, cache: Path, *arguments: object, cold: bool = True, short: bool = False) -> Row:
    """A whole Python process. The memory is that of its largest process. A short one is run three times."""

    def once() -> Timing:
        shutil.rmtree(cache / "hits", ignore_errors=True)
        if cold:
            shutil.rmtree(cache / "parses", ignore_errors=True)
        return timed(sys.executable, *arguments, cache=cache)

    seconds, megabytes, _ = best_of_three(once) if short else once()
    return {"run": name, "seconds": seconds, "peak MB": megabytes}


def run_find(name: str, cache: Path, *arguments: object, **options: bool) -> Row:
    return run(name, cache, "-m", "chiasmus", "find", *arguments, **options)


def in_own_process(function: Callable[[], list[Row]]) -> list[Row]:
    """Keeps this process small: a command's peak memory starts from that of the process that starts it."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function).result()


def ranking_alone() -> list[Row]:
    from chiasmus.analysis import Analysis
    from chiasmus.ranker import load_ranker
    from chiasmus.stages import rank_figures
    from rhetoric.readers import read_document

    analysis, rows = Analysis.of(read_document(fetch("holmes/cano.txt"))).parsed(), []
    for model in ("paper", "default"):
        start = time.perf_counter()
        rank_figures(analysis, load_ranker(model), top=200, window=30)
        rows.append(
            {"run": f"candidates, features and ranking: {model}", "seconds": time.perf_counter() - start}
        )
    return rows


def find(cache: Path) -> list[Row]:
    book = fetch("holmes/cano.txt")
    rows = [
        run("spaCy alone, one process", cache, "-c", SPACY_ALONE, book),
        run_find("find", cache, book),
        run_find("find --top 100", cache, book, "--top", 100),
        run_find("find --top 1000", cache, book, "--top", 1000),
        run_find("find --exhaustive", cache, book, "--exhaustive"),
        run_find("find --model paper, parse cached", cache, book, "--model", "paper", cold=False),
        *in_own_process(ranking_alone),
    ]
    return [row | {"times faster": rows[0]["seconds"] / row["seconds"]} for row in rows]


def recall_rows() -> list[Row]:
    from chiasmus.analysis import Analysis
    from chiasmus.ranker import load_ranker
    from chiasmus.stages import rank_figures
    from rhetoric.readers import read_document
    from rhetoric.text.document import Document

    texts = {
        "Holmes": [read_document(fetch("holmes/cano.txt"))],
        "The River War": [read_document(fetch("river-war/4943-8.txt"))],
        "Europarl, test": [Document.from_text(sitting_text(day)) for day in sitting_files(training=False)],
    }
    rows, ranker = [], load_ranker("default")
    for name, documents in texts.items():
        analysis, row = Analysis.of(Document.joined(documents)), {"text": name}
        full = rank_figures(analysis, ranker, top=100, window=30, exhaustive=True).candidates[:, :100]
        for top in (20, 100):
            quick = rank_figures(analysis, ranker, top=top, window=30)
            row[f"% parsed for the top {top}"] = 100 * float(quick.analysis.syntax.parsed.mean())
        kept = set(map(tuple, full.T)) & set(map(tuple, quick.candidates[:, :100].T))
        rows.append(row | {"kept of the exhaustive top 100": len(kept)})
    return rows


def grid_rows() -> list[Row]:
    from chiasmus.ranker import load_ranker
    from chiasmus.study.judged_texts import CORPORA
    from chiasmus.study.judgments import Verdict
    from chiasmus.study.measures import average_precision
    from rhetoric.ranking import weight_search
    from rhetoric.ranking.scorer import best_first

    corpus, paper, rows = CORPORA["europarl_training"]().parsed(1), load_ranker("paper"), []
    candidates = corpus.analysis.candidates("lemma", 30)
    matrix = corpus.analysis.features(paper.features, "lemma", candidates)
    is_true = corpus.verdicts(candidates) == Verdict.TRUE
    weights = {name: paper.weights[name] for name in paper.features}
    for method in ("grid", "random"):
        space = yaml.safe_load((CONF_DIR / "chiasmus" / "exp" / f"{method}.yaml").read_text())["search"]
        is_grid = method == "grid"
        vectors = (
            weight_search.grid_vectors(weights, space)
            if is_grid
            else weight_search.random_vectors(weights, space, 10_000, 0)
        )
        start = time.perf_counter()
        ours = weight_search.average_precisions(vectors, matrix, is_true, gold=corpus.gold, top=200)
        seconds, every = time.perf_counter() - start, len(vectors) // LOOPED_VECTORS
        start = time.perf_counter()
        tops = (best_first((vector @ matrix).round(3), 200) for vector in vectors[::every])
        looped = [average_precision(is_true[top], corpus.gold) for top in tops]
        loop_seconds = (time.perf_counter() - start) * every
        rows.append(
            {
                "search": method,
                "seconds": seconds,
                f"NumPy loop (from {LOOPED_VECTORS} vectors)": loop_seconds,
                "times faster": loop_seconds / seconds,
                "largest difference in AP": float(np.abs(ours[::every] - looped).max()),
            }
        )
    return rows


def sizes(cache: Path) -> list[Row]:
    large, repetitive, dense = cache / "large.txt", cache / "repetitive.txt", cache / "dense.txt"
    words = write_large_text(large)
    repetitive.write_text("love hate " * 100_000)
    dense.write_text("We work to rest and rest to work. " * 10_000)
    size = f"{words / 1e6:.1f} million words"
    return [
        run_find("find --help", cache, "--help"),
        run_find("find, 356 words", cache, SPEECH, short=True),
        run("find_in_text, 356 words", cache, "-c", PYTHON_FUNCTION, SPEECH, short=True),
        run("spaCy component, 356 words", cache, "-c", COMPONENT, SPEECH, short=True),
        run_find(f"find, {size}", cache, large),
        run(f"find_in_text, {size}", cache, "-c", PYTHON_FUNCTION, large),
        run("spaCy component, Holmes", cache, "-c", COMPONENT, fetch("holmes/cano.txt")),
        run_find("find --window 100, The River War", cache, fetch("river-war/4943-8.txt"), "--window", 100),
        run_find("find, two words 100,000 times", cache, repetitive, "--assume-english"),
        run_find("find, one figure 10,000 times", cache, dense, "--assume-english"),
    ]


PARTS: dict[str, Callable[[Path], list[Row]]] = {
    "find": find,
    "recall": lambda _: in_own_process(recall_rows),
    "grid": lambda _: in_own_process(grid_rows),
    "sizes": sizes,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(PARTS), metavar="PART")
    parts = parser.parse_args().parts
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no part {unknown.pop()}; the parts are {', '.join(PARTS)}")
    with tempfile.TemporaryDirectory() as folder:
        run_find("warming up", Path(folder), SPEECH)
        for part in parts:
            print(format_table(PARTS[part](Path(folder)), digits=2), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
