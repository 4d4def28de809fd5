"""Times `metaphor find`, as a whole command with an empty cache, beside roberta-base merely reading the text.

python scripts/bench_tagger.py [--torch-python PYTHON] [--work library/FILE]

The baseline needs PyTorch and transformers, which may be in another environment.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from timing import timed

from rhetoric.readers import read_document
from rhetoric.render.records import format_table
from rhetoric.system.accelerator import usable_cores
from rhetoric.system.downloads import fetch
from rhetoric.text.passages import split_passages

# Sentences are sorted by length, so little is spent on padding. Loading the model is not timed.
ROBERTA = """
import sys, time, torch, transformers
torch.set_num_threads(int(sys.argv[2]))
name = "FacebookAI/roberta-base"
tokenizer = transformers.AutoTokenizer.from_pretrained(name)
model = transformers.AutoModel.from_pretrained(name)
sentences = open(sys.argv[1], encoding="utf-8").read().splitlines()
start = time.perf_counter()
rows = sorted(tokenizer(sentences, truncation=True).input_ids, key=len)
with torch.inference_mode():
    for first in range(0, len(rows), 32):
        model(**tokenizer.pad({"input_ids": rows[first : first + 32]}, return_tensors="pt"))
print(time.perf_counter() - start)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--torch-python", default=sys.executable, help="a Python that has PyTorch")
    parser.add_argument("--work", default="river-war/4943-8.txt", help="a file of the data folder")
    args = parser.parse_args()
    novel, page = fetch(args.work), Path(__file__).parents[1] / "samples" / "story.txt"
    document, rows = read_document(novel), []
    with tempfile.TemporaryDirectory() as name:
        folder, text = Path(name), document.normal
        (lines := folder / "lines.txt").write_text(
            "\n".join(text[start:end] for start, end in split_passages(text)), "utf-8"
        )
        baseline = float(timed(args.torch_python, "-c", ROBERTA, lines, usable_cores()).output)
        rows.append({"task": f"roberta-base, {document.word_count:,} words", "seconds": baseline})
        tasks = {
            "find": ("a", novel),
            "find --kind all": ("b", novel, "--kind", "all"),
            "find again, with --about": ("a", novel, "--about", "time"),
            "find, a page": ("c", page),
        }
        for task, (cache, *arguments) in tasks.items():
            seconds, megabytes, _ = timed(
                sys.executable, "-m", "ssn_jax", "find", *arguments, cache=folder / cache
            )
            ratio = baseline / seconds if novel in arguments else None
            rows.append({"task": task, "seconds": seconds, "MB": megabytes, "ratio": ratio})
    print(format_table(rows, digits=2))


if __name__ == "__main__":
    main()
