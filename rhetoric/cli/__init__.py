"""The `rhetoric` command."""

import argparse
from collections.abc import Sequence

from rhetoric.cli.options import add_find_arguments, run_command

_SCOPE = "Finds figures of speech in English texts. Each work is read once, for all the figures."


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="rhetoric", description=_SCOPE)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    find = commands.add_parser("find", help="rank the figures in files or folders", description=_SCOPE)
    find.set_defaults(run=_find)
    add_find_arguments(find)
    find.add_argument("--figures", metavar="A,B", help="such as chiasmus,metaphor (default: all of them)")
    find.add_argument(
        "--model", metavar="NAME_OR_PATH", help="for a single figure: another model than its default"
    )

    cache = commands.add_parser("cache", help="show the size and place of what is stored")
    cache.set_defaults(run=_cache)
    cache.add_argument("--clear", action="store_true", help="empty the cache; downloads are kept")
    run_command(parser, argv)


def _cache(args: argparse.Namespace) -> int:
    from rhetoric.cli.cache import run_cache

    return run_cache(args)


def _find(args: argparse.Namespace) -> int:
    from rhetoric.cli.find import run_find
    from rhetoric.figures import load_detectors

    return run_find(args, load_detectors(args.figures, model=args.model, threshold=args.threshold))
