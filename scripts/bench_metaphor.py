"""Times the pair model in `metaphor score` and `metaphor find`, beside what they must beat.

python scripts/bench_metaphor.py [--torch-python PYTHON] [--large]

The roberta-base baseline needs PyTorch and transformers, which may be in another environment.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import SPACY_ALONE, Timing, timed, write_large_text

from rhetoric.readers import read_document
from rhetoric.render.records import format_table
from rhetoric.system.downloads import fetch
from ssn_jax.data.datasets import DATA_SETS

PAIRS = 100_000
ROBERTA_SAMPLE = 2_000

# Phrases of one length share a batch, so nothing is spent on padding. Loading the model is not timed.
ROBERTA = """
import itertools, sys, time, torch, transformers
name = "FacebookAI/roberta-base"
tokenizer = transformers.AutoTokenizer.from_pretrained(name)
model = transformers.AutoModel.from_pretrained(name)
phrases = open(sys.argv[1]).read().splitlines()[: int(sys.argv[2])]
start = time.perf_counter()
with torch.inference_mode():
    for _, group in itertools.groupby(sorted(tokenizer(phrases).input_ids, key=len), key=len):
        for batch in torch.tensor(list(group)).split(128):
            model(batch)
print(time.perf_counter() - start)
"""


def metaphor(*arguments: object) -> Timing:
    return timed(sys.executable, "-m", "ssn_jax", *arguments, "--model", "pairs")


def write_pairs(path: Path, count: int) -> Path:
    """All different, since a repeated pair is scored only once."""
    known = DATA_SETS["running_text"]().train
    words, nouns = sorted({pair.word for pair in known}), sorted({pair.noun for pair in known})
    picks = random.Random(0).sample(range(len(words) * len(nouns)), count)
    path.write_text("".join(f"{words[pick % len(words)]} {nouns[pick // len(words)]}\n" for pick in picks))
    return path


def fresh_cache(folder: Path) -> None:
    """No parse and no hits, but the word tables that any first use builds."""
    os.environ["RHETORIC_CACHE"] = tempfile.mkdtemp(dir=folder)
    metaphor("score", "bitter memory")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--torch-python", default=sys.executable, help="a Python that has PyTorch")
    parser.add_argument("--large", action="store_true", help="only a million pairs, and 6 million words")
    args = parser.parse_args()
    rows = []

    def report(task: str, measured: Timing, baseline: float | None = None) -> None:
        seconds, megabytes, _ = measured
        ratio = baseline and baseline / seconds
        rows.append({"task": task, "seconds": seconds, "MB": megabytes, "baseline": baseline, "ratio": ratio})

    with tempfile.TemporaryDirectory() as name:
        folder, novel = Path(name), fetch("river-war/4943-8.txt")
        fresh_cache(folder)
        if args.large:
            report(
                "score, 1,000,000 pairs",
                metaphor("score", "--file", write_pairs(folder / "pairs.txt", 10 * PAIRS)),
            )
            write_large_text(large := folder / "large.txt")
            report("find, 6 million words in one file", metaphor("find", large))
        else:
            runs = [metaphor("score", "bitter memory") for _ in range(5)]
            report("score, one phrase", statistics.median_low(runs))
            pairs = write_pairs(folder / "pairs.txt", PAIRS)
            sample = subprocess.check_output([args.torch_python, "-c", ROBERTA, pairs, str(ROBERTA_SAMPLE)])
            report(
                "score, 100,000 pairs",
                metaphor("score", "--file", pairs),
                float(sample) * PAIRS / ROBERTA_SAMPLE,
            )
            report("find, a page", metaphor("find", Path(__file__).parents[1] / "samples" / "story.txt"))
            (plain := folder / "novel.txt").write_text(read_document(novel).normal, encoding="utf-8")
            parsing, *_ = timed(sys.executable, "-c", SPACY_ALONE, plain)
            report("find, The River War, one process", metaphor("find", novel, "--workers", 1), parsing)
            fresh_cache(folder)
            report("find, The River War", metaphor("find", novel), parsing)
            report("find, again with another threshold", metaphor("find", novel, "--threshold", 0.9), parsing)
    print(format_table(rows, digits=2))


if __name__ == "__main__":
    main()
