"""The `chiasmus` command."""

import argparse
from collections.abc import Sequence

from rhetoric.cli.options import add_find_arguments, run_command

_SCOPE = (
    "Finds chiasmus of repeated words (antimetabole) in English: two words that come back in reverse order, "
    "as in 'work to rest, rest to work', within a window that --window sets. A chiasmus of ideas, sounds or "
    "grammar, in which no word is repeated, is not found."
)
_MODEL_HELP = (
    "'default', 'paper' (the full system of Dubremetz and Nivre 2016), or a weights file or run folder "
    "from chiasmus.tune"
)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="chiasmus", description=_SCOPE)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    find = commands.add_parser("find", help="rank the figures in files or folders", description=_SCOPE)
    find.set_defaults(run=_find)
    add_find_arguments(find)
    find.add_argument("--model", default="default", metavar="NAME_OR_PATH", help=_MODEL_HELP)
    find.add_argument(
        "--window",
        type=int,
        metavar="TOKENS",
        help="the most words and punctuation marks that a figure may span, from 4 to 100 (default: 30)",
    )
    find.add_argument(
        "--exhaustive",
        action="store_true",
        help="parse all of the text, not only passages that could hold a hit",
    )

    features = commands.add_parser("features", help="list the features, with a ranker's weights")
    features.set_defaults(run=_features)
    features.add_argument("--model", default="default", metavar="NAME_OR_PATH", help=_MODEL_HELP)

    run_command(parser, argv)


def _find(args: argparse.Namespace) -> int:
    from chiasmus.detector import load_detector
    from rhetoric.cli.find import run_find

    detector = load_detector(args.model, args.threshold, window=args.window, exhaustive=args.exhaustive)
    return run_find(args, [detector])


def _features(args: argparse.Namespace) -> int:
    from chiasmus.features import FEATURES
    from chiasmus.ranker import load_ranker
    from rhetoric.render.records import format_table

    weights = load_ranker(args.model).weights
    rows = [
        {
            "feature": name,
            "weight": float(weights.get(name, 0)),
            "needs a parse": "yes" if feature.parsed_up_to else "",
            "meaning": feature.text.format(A="A", B="B"),
        }
        for name, feature in FEATURES.items()
    ]
    print(format_table(rows, digits=2))
    return 0
