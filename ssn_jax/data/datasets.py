"""The labelled data sets, by the names that `data.name` and `data.extra` take."""

import csv
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from rhetoric.errors import UserError
from rhetoric.runs.checks import require_one_of
from rhetoric.system.downloads import fetch, record_input
from ssn_jax.data import sentences
from ssn_jax.data.pair_files import read_labelled_pairs
from ssn_jax.data.splits import Corpus, Split, make_split
from ssn_jax.pairs import Pair
from ssn_jax.settings import DataSettings

RESOURCES = Path(__file__).parents[1] / "resources"


def _starter() -> Corpus:
    return Corpus(_from_file(RESOURCES / "starter.csv"))


def _model_labelled() -> Corpus:
    return Corpus([*_starter().train, *_from_file(RESOURCES / "model_labelled.csv")])


def _tsv() -> Corpus:
    def read(metaphorical: str, literal: str) -> list[Pair]:
        return [
            Pair(words[0], words[1], "adjective", label=label)
            for label, name in ((1, metaphorical), (0, literal))
            for line in fetch(f"tsv/{name}.txt").read_text(encoding="utf-8").splitlines()
            if (words := line.lower().split())
        ]

    train = read("training_adj_noun_met_en", "training_adj_noun_nonmet_en")
    return Corpus(train, test=read("an_mets", "an_nonmets"), dev_size=200)


def _moh() -> Corpus:
    """The paper's 647 pairs. Each has its sentence too, so that pairs from one sentence share a fold."""
    marked_of: dict[tuple[str, str], list[tuple[str, tuple[int, int]]]] = {}
    with fetch("moh-x/MOH-X_formatted_svo_cleaned.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            marked = sentences.token_span(row["sentence"], int(row["verb_idx"]))
            marked_of.setdefault((row["verb"], row["arg1"]), []).append(marked)
    pairs = []
    for line in fetch("moh-x/MOH-Verb-labels-rels.txt").read_text(encoding="utf-8").splitlines():
        verb, noun, label, code = line.split()
        relation = "subject" if "S" in code else "object"
        pairs.append(Pair(verb.lower(), noun.lower(), relation, *marked_of[verb, noun].pop(0), int(label)))
    return Corpus(pairs, folds=10)


def _tsv_moh() -> Corpus:
    """Adjectives and verbs together, tested on TSV."""
    tsv = _tsv()
    return Corpus([*tsv.train, *_moh().train], test=tsv.test, dev_size=600)


def _gutierrez() -> Corpus:
    with fetch("gutierrez/AN-phrase-annotations.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))[1:]
    # Words end in a part-of-speech suffix, _j or _n.
    return Corpus([Pair(row[0][:-2], row[1][:-2], "adjective", label=int(row[2] == "y")) for row in rows])


DATA_SETS: dict[str, Callable[[], Corpus]] = {
    "starter": _starter,
    "tsv": _tsv,
    "moh": _moh,
    "gutierrez": _gutierrez,
    "model_labelled": _model_labelled,
    "running_text": lambda: Corpus(_from_file(RESOURCES / "running_text.csv")),
    "tsv_moh": _tsv_moh,
    "trofi": sentences.trofi,
    "lcc": sentences.lcc,
    "vua": sentences.vua,
}


def _from_file(path: Path | str) -> list[Pair]:
    return read_labelled_pairs(record_input(Path(path).expanduser().absolute()))


def named_pairs(name: str, part: str, setting: str, *others: str) -> list[Pair]:
    """A named set's "train" or "test" part, or all of one that has no parts; or else a file of the user's.

    `others` are sets that the caller takes too, for the message.
    """
    if name in DATA_SETS:
        corpus = DATA_SETS[name]()
        return list(getattr(corpus, part) or corpus.train)
    if not Path(name).expanduser().exists():
        raise UserError(f"{setting}: {name} is neither a file nor one of {', '.join([*DATA_SETS, *others])}")
    return _from_file(name)


def load_split(settings: DataSettings) -> Split:
    require_one_of("data.name", settings.name, DATA_SETS)
    if settings.file and settings.name != "starter":
        raise UserError(
            f"data.file and data.name={settings.name} both name the data; set data.name=starter to train "
            "on your file alone, or give it in data.extra to train on both"
        )
    corpus = Corpus(_from_file(settings.file)) if settings.file else DATA_SETS[settings.name]()
    if settings.dev_file:
        corpus = replace(corpus, dev=named_pairs(settings.dev_file, "train", "data.dev_file"))
    if settings.test_file:
        corpus = replace(corpus, test=named_pairs(settings.test_file, "test", "data.test_file"))
    return make_split(corpus, [named_pairs(name, "train", "data.extra") for name in settings.extra], settings)
