"""The `metaphor` command."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from rhetoric.cli.options import add_find_arguments, add_output_arguments, run_command
from rhetoric.errors import UserError
from rhetoric.render.records import Record, printable
from rhetoric.system.decoding import check_encoding
from ssn_jax.pairs import RELATIONS
from ssn_jax.tagger.settings import KINDS

_SCOPE = (
    "Finds metaphors, similes and personification in English, by reading each noun, verb, adjective and "
    "adverb in its sentence. A figure that lies in a whole story, as an allegory does, is not found."
)
_PAIR_SCOPE = (
    "Scores an adjective or verb as a metaphor when said of a noun, as in 'bitter memory' and "
    "'swallow pride'. It judges the two words alone."
)
_COLUMNS = ("phrase", "score", "label", "word", "noun", "relation", "unknown")
_MOST_NAMED = 10
_WIDEST_PHRASE = 40


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="metaphor", description=_SCOPE)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    score = commands.add_parser("score", help="score pairs of words", description=_PAIR_SCOPE)
    score.set_defaults(run=_score)
    score.add_argument(
        "phrases",
        nargs="*",
        metavar="PHRASE",
        help='the adjective or verb, then the noun, in quotes: "bitter memory"',
    )
    score.add_argument(
        "--file",
        type=Path,
        metavar="PAIRS",
        help="a list or table of pairs (text, CSV, TSV, xlsx), or - for standard input",
    )
    score.add_argument(
        "--relation", choices=RELATIONS, help="what the noun is to the word, for pairs that do not say"
    )
    score.add_argument(
        "--encoding", metavar="NAME", help="for a file that is not UTF-8, UTF-16 or Windows-1252"
    )
    add_output_arguments(score)

    find = commands.add_parser("find", help="rank the metaphors in files or folders", description=_SCOPE)
    find.set_defaults(run=_find)
    add_find_arguments(find)
    find.add_argument(
        "--kind",
        choices=KINDS,
        type=str.lower,
        help="live: those that a reader would notice (the default); all: every metaphorical content word",
    )
    find.add_argument(
        "--about", action="append", metavar="WORD,...", help="only metaphors that are said of these words"
    )

    for command in (score, find):
        command.add_argument(
            "--model",
            default="default",
            metavar="NAME_OR_PATH",
            help="'default', 'pairs' (the pair model), or a run folder or model file from ssn_jax.train",
        )
    run_command(parser, argv)


def _find(args: argparse.Namespace) -> int:
    from rhetoric.cli.find import run_find
    from ssn_jax.detector import load_detector

    return run_find(args, [load_detector(args.model, args.threshold, kind=args.kind, about=args.about)])


def _score(args: argparse.Namespace) -> int:
    from rhetoric.render.output import Output
    from ssn_jax.data.pair_files import Typed, pair_from_phrase, read_pairs
    from ssn_jax.scoring import model_file, named_model, score_typed

    if not args.phrases and not args.file:
        raise UserError(
            'nothing to score; give a phrase, as in: metaphor score "bitter memory", or --file PAIRS'
        )
    for phrase in args.phrases:
        if len(phrase.split()) == 1:
            fix = (
                "give a file of pairs with --file"
                if "." in phrase.strip(".")
                else 'put each pair in quotes: "bitter memory"'
            )
            raise UserError(f"{phrase[:60]!r} is not a pair; {fix}")
    typed = [Typed(phrase, pair_from_phrase(phrase), {}) for phrase in args.phrases]
    if args.file:
        typed += read_pairs(args.file, encoding=args.encoding and check_encoding(args.encoding))
    others = [
        {f"given_{name}" if name.lower() in _COLUMNS else name: cell for name, cell in row.others.items()}
        for row in typed
    ]
    copied = {(row.phrase, *cell) for row, own in zip(typed, others, strict=True) for cell in own.items()}
    output = Output.from_arguments(args, [args.file, model_file(args.model)], copied=copied)
    scores = score_typed([one[:2] for one in typed], named_model(args.model), relation=args.relation)
    records = [score.to_record() | own for score, own in zip(scores, others, strict=True)]
    output.write_records(records, as_text=_as_text, title="Metaphor scores", columns=_COLUMNS)
    if unknown := list(dict.fromkeys(word for one in scores for word in one.unknown)):
        unscored = sum(one.score is None for one in scores)
        named = ", ".join(unknown[:_MOST_NAMED]) + (", ..." if len(unknown) > _MOST_NAMED else "")
        print(
            printable(f"no score for {unscored:,} of {len(scores):,} pairs; unknown: {named}"),
            file=sys.stderr,
        )
    return 0


def _as_text(records: Sequence[Record]) -> str:
    phrases = [" ".join(record["phrase"].split()) for record in records]
    width = min(max(map(len, phrases), default=0), _WIDEST_PHRASE)

    def verdict(record: Record) -> str:
        if record["score"] is None:
            return f"   -  unknown word: {', '.join(record['unknown'])}"
        return f"{record['score']:.2f}  {record['label']}"

    return "".join(
        f"{phrase:<{width}}  {verdict(record)}\n" for phrase, record in zip(phrases, records, strict=True)
    )
