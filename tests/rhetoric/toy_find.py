"""A detector that needs no model, behind the real `find` command line: `python -m toy_find ARGS...`.

It finds "A x B x B x A" by a regular expression, and scores it by the length of A.
"""

import argparse
import os
import re
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from rhetoric.cli.find import run_find
from rhetoric.cli.options import add_find_arguments
from rhetoric.errors import friendly_errors
from rhetoric.figures import Figure
from rhetoric.hits import Reason, make_hit

FIGURE = re.compile(r"\b(\w+)\W+\w+\W+(?!\1\b)(\w+)\W+(?:\w+\W+){0,2}?(\2)\W+\w+\W+(\1)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Toy:
    figure = Figure("crossing", ("A", "B", "B'", "A'"), size=4)
    threshold: float = 4.0
    key: str = "toy"

    def find(self, document, *, top, workers):
        text = document.normal
        if log := os.environ.get("TOY_LOG"):
            with Path(log).open("a") as file:
                print(os.getpid(), document.source, file=file)
        if "CRASH" in text:
            os._exit(9)
        if "STALL" in text and os.environ.get("TOY_STALL"):
            time.sleep(60)
        hits = []
        for match in FIGURE.finditer(text):
            start = text.rfind(".", 0, match.start()) + 1
            end = text.find(".", match.end()) + 1 or len(text)
            reason = Reason("length", "the first word is long", len(match[1]), len(match[1]))
            spans = [match.span(group) for group in (1, 2, 3, 4)]
            hits.append(
                make_hit(
                    document, "crossing", len(match[1]), spans, self.figure.roles, (start, end), [reason]
                )
            )
        hits.sort(key=lambda hit: -hit.score)
        return [hit for rank, hit in enumerate(hits) if rank < top or hit.score >= self.threshold]


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    add_find_arguments(parser)
    with friendly_errors():
        sys.exit(run_find(parser.parse_args(), [Toy()]))
