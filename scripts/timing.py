"""What the benchmarks share: timing a whole process, the spaCy baseline and a large text."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from rhetoric.readers.europarl import sitting_files, sitting_text

# Paragraph by paragraph, and without the entity recogniser, which neither detector needs.
SPACY_ALONE = """
import sys, spacy
from rhetoric.pretrained import spacy_model_path
nlp = spacy.load(spacy_model_path("en_core_web_sm"), exclude=["ner"])
text = open(sys.argv[1], encoding="utf-8").read()
paragraphs = [" ".join(paragraph.split()) for paragraph in text.split("\\n\\n")]
for doc in nlp.pipe(paragraphs, batch_size=64):
    pass
"""


class Timing(NamedTuple):
    seconds: float
    megabytes: int  # the peak of the largest process
    output: str


def timed(*command: object, cache: Path | None = None) -> Timing:
    environment = os.environ | ({"RHETORIC_CACHE": str(cache)} if cache else {})
    start = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), env=environment, stdout=subprocess.PIPE, text=True
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return Timing(time.perf_counter() - start, usage.ru_maxrss // 1024, output)


def best_of_three(measure: Callable[[], Timing]) -> Timing:
    return min(measure() for _ in range(3))


def write_large_text(path: Path) -> int:
    """Write 6 million words of Europarl, ten times a long novel, and return the exact count."""
    words = 0
    with path.open("w", encoding="utf-8") as file:
        for sitting in (*sitting_files(training=True), *sitting_files(training=False)):
            if words < 6_000_000:
                file.write((text := sitting_text(sitting)) + "\n\n")
                words += len(text.split())
    return words
