"""Word documents as they read with all changes accepted: no comments, headers, footers or hidden text."""

import re

from rhetoric.errors import UserError
from rhetoric.readers.extract import Builder, Extract
from rhetoric.readers.formats.markup import Element, Role, Walker, local_name, read_xml_part, text_of
from rhetoric.system.limits import Archive

_SKIPPED = frozenset({"del", "movefrom", "fallback", "ppr", "rpr", "sectpr", "tblpr", "sdtpr", "rt"})
_CHARACTERS = {"tab": " ", "ptab": " ", "nobreakhyphen": "-"}
# Word names its built-in styles in English whatever language it runs in.
_HEADING_STYLE = re.compile(r"heading ([1-9])|title", re.IGNORECASE)
_CONTENTS_STYLE = re.compile(r"toc [1-9]", re.IGNORECASE)


def extract(archive: Archive, source: str) -> Extract:
    def part(name: str) -> list[Element]:
        return [read_xml_part(archive, name, source)] if name in archive.names else []

    main = sorted(name for name in archive.names if re.fullmatch(r"word/document\d*\.xml", name))
    if not main:
        raise UserError(f"{source}: this Word file has no text part; open it and save it again as DOCX")
    styles = {
        _attribute(style, "styleId"): _attribute(style.find("{*}name"), "val")
        for root in part("word/styles.xml")
        for style in root.iterfind("{*}style")
    }
    notes = {
        (kind, _attribute(note, "id")): note
        for kind in ("footnote", "endnote")
        for root in part(f"word/{kind}s.xml")
        for note in root.iterfind(f"{{*}}{kind}")
    }
    builder = Builder()
    _WordWalker(builder, styles, notes).walk(*part(main[0]))
    title = "".join(text_of(root.find("{*}title")) for root in part("docProps/core.xml"))
    return builder.finish(title, cites_paragraphs=True)


def _attribute(element: Element | None, name: str) -> str:
    """By its local name, since strict and transitional files use different namespaces."""
    attributes = () if element is None else element.items()
    return next((value for key, value in attributes if key.rpartition("}")[2] == name), "")


class _WordWalker(Walker):
    def __init__(
        self, builder: Builder, styles: dict[str, str], notes: dict[tuple[str, str], Element]
    ) -> None:
        super().__init__(builder, counts_lines=False)
        self._styles = styles
        self._notes = notes

    def enter(self, element: Element, name: str) -> Role:
        if name in _SKIPPED:
            return Role.SKIP
        if name == "p":
            style_id = _attribute(element.find("{*}pPr/{*}pStyle"), "val")
            style = self._styles.get(style_id) or style_id.replace("Heading", "heading ")
            if heading := _HEADING_STYLE.fullmatch(style):
                self.heading_level = int(heading[1] or 0) + 1
                return Role.HEADING
            return Role.SKIP if _CONTENTS_STYLE.fullmatch(style) else Role.BLOCK
        if name == "r" and (hidden := element.find("{*}rPr/{*}vanish")) is not None:
            return Role.INLINE if _attribute(hidden, "val") in ("0", "false", "off") else Role.SKIP
        if name in ("br", "cr"):
            self.builder.end_line()
        elif name in _CHARACTERS:
            self.builder.add(_CHARACTERS[name])
        elif name.endswith("notereference"):
            note = self._notes.pop((name.removesuffix("reference"), _attribute(element, "id")), None)
            self.asides += [] if note is None else [note]
        return Role.ASIDE if name == "txbxcontent" else Role.INLINE

    def add(self, text: str | None, parent: Element) -> None:
        if text and local_name(parent) == "t":
            super().add(text, parent)
