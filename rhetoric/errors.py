"""Failures that the user can mend, and how commands show them."""

import _thread
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class UserError(Exception):
    """Bad input or settings. The message is one line: the file, the place and the fix."""


class WorkError(UserError):
    """A detector cannot search this one work. A search of many reports it, and goes on to the others."""


def newer_format(place: object, found: object) -> UserError:
    """The refusal of a stored file that a later release wrote."""
    return UserError(f"{place}: format {found} is newer than this release reads; upgrade Rhetoric")


def _insist_on_interrupt(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that arrives in a finaliser or a garbage collection callback, as JAX has."""
    if lost.exc_type is KeyboardInterrupt:
        threading.Timer(0.05, _thread.interrupt_main).start()
    else:
        sys.__unraisablehook__(lost)


@contextmanager
def friendly_errors() -> Iterator[None]:
    """End the command with one line and a non-zero status where a traceback would not help."""
    sys.unraisablehook = _insist_on_interrupt
    try:
        yield
    except UserError as error:
        sys.exit(f"error: {error}")
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"error: {place}{error.strerror or error}")
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        sys.exit(130)
