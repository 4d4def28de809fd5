"""Python's garbage collector, set for a command that ends soon."""

import atexit
import gc


def collect_less_often() -> None:
    """Loading libraries and listing hits make many objects and few cycles.

    The last search for cycles, at exit, would take a seventh of a short command's time.
    """
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
