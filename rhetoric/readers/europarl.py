"""The English side of the Europarl sittings that Dubremetz and Nivre drew on."""

from pathlib import Path

from lxml import etree

from rhetoric.errors import UserError
from rhetoric.system.downloads import fetch, files_in

_LAST_TRAINING_DAY = "europarl/ep-01-07-04.xml"


def sitting_files(*, training: bool) -> list[Path]:
    return [fetch(name) for name in files_in("europarl") if (name <= _LAST_TRAINING_DAY) == training]


def read_xml(path: Path) -> etree._Element:
    try:
        return etree.fromstring(path.read_bytes(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise UserError(
            f"{path}: damaged ({error.msg}); delete it, and it will be downloaded again"
        ) from error


def sitting_text(path: Path) -> str:
    """One day as plain text, with a paragraph for each speech and each heading."""
    pieces: list[str] = []
    speech = None
    for english in read_xml(path).iter("en"):
        if sentence := " ".join("".join(english.itertext()).split()):
            runs_on = english.getparent().getparent() is speech and pieces[-1].rstrip("\"')")[-1:] in ".?!"
            pieces += [" " if runs_on else "\n\n", sentence]
            speech = english.getparent().getparent()
    # The corpus writes "Commission' s".
    return "".join(pieces[1:]).replace("' s ", "'s ")
