"""What the benchmarks share: timing a whole process."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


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
