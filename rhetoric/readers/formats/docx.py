"""Word documents as they read with all changes accepted: no comments, headers, footers or hidden text."""

import posixpath
import re
from collections.abc import Iterator

from rhetoric.errors import UserError
from rhetoric.readers.extract import NEW_PARAGRAPH, Builder, Extract, is_initial
from rhetoric.readers.formats.html import HtmlWalker, parse_html
from rhetoric.readers.formats.markup import (
    Element,
    Role,
    Walker,
    local_name,
    read_xml_part,
    text_of,
)
from rhetoric.system.decoding import decode
from rhetoric.system.limits import Archive

_SKIPPED = frozenset({"del", "movefrom", "fallback", "ppr", "rpr", "sectpr", "tblpr", "sdtpr", "rt"})
_CHARACTERS = {"tab": " ", "ptab": " ", "nobreakhyphen": "-"}
# Word names its built-in styles in English whatever language it runs in.
_HEADING_STYLE = re.compile(r"heading ?([1-9])|title", re.IGNORECASE)
_CONTENTS_STYLE = re.compile(r"toc ?[1-9]", re.IGNORECASE)
_MAX_STYLE_DEPTH = 20


def extract(archive: Archive, source: str) -> Extract:
    main = sorted(name for name in archive.names if re.fullmatch(r"word/document\d*\.xml", name))
    if not main:
        raise UserError(f"{source}: this Word file has no text part; open it and save it again as DOCX")
    walker = _WordWalker(Builder(), archive, source, main[0])
    walker.walk(*walker.part(main[0]))
    title = "".join(text_of(root.find("{*}title")) for root in walker.part("docProps/core.xml"))
    return walker.builder.finish(title, cites_paragraphs=True)


def _attribute(element: Element | None, name: str) -> str:
    """By its local name, since strict and transitional files use different namespaces."""
    attributes = () if element is None else element.items()
    return next((value for key, value in attributes if key.rpartition("}")[2] == name), "")


class _WordWalker(Walker):
    def __init__(self, builder: Builder, archive: Archive, source: str, main: str) -> None:
        super().__init__(builder, counts_lines=False)
        self._archive, self._source, self._main = archive, source, main
        self._styles = {
            _attribute(style, "styleId"): style
            for root in self.part("word/styles.xml")
            for style in root.iterfind("{*}style")
        }
        self._notes = {
            (kind, _attribute(note, "id")): note
            for kind in ("footnote", "endnote")
            for root in self.part(f"word/{kind}s.xml")
            for note in root.iterfind(f"{{*}}{kind}")
        }
        self._runs_on = self._hides = False

    def part(self, name: str) -> list[Element]:
        return [read_xml_part(self._archive, name, self._source)] if name in self._archive.names else []

    def enter(self, element: Element, name: str) -> Role:
        if name in _SKIPPED:
            return Role.SKIP
        if name == "p":
            return self._enter_paragraph(element)
        if name == "r" and (self._hides or element.find("{*}rPr") is not None):
            hidden = self._setting(element, "r", "vanish")
            is_raised = _attribute(self._setting(element, "r", "vertAlign"), "val") == "superscript"
            if self._hides if hidden is None else _attribute(hidden, "val") not in ("0", "false", "off"):
                return Role.SKIP
            if (
                is_raised
                and self.is_raised_mark(text_of(element))
                and all(local_name(one) in ("rpr", "t") for one in element)
            ):
                return Role.SKIP
        elif name in ("br", "cr"):
            self.builder.end_line()
            self.builder.break_line()
        elif name in _CHARACTERS:
            self.builder.add(_CHARACTERS[name])
        elif name == "altchunk":
            self._read_chunk(_attribute(element, "id"))
        elif name.endswith("notereference"):
            note = self._notes.pop((name.removesuffix("reference"), _attribute(element, "id")), None)
            self.asides += [] if note is None else [(note, Role.ASIDE)]
        return Role.ASIDE if name == "txbxcontent" else Role.INLINE

    def add(self, text: str | None, parent: Element) -> None:
        if text and local_name(parent) == "t":
            super().add(text, parent)

    def _enter_paragraph(self, element: Element) -> Role:
        style_id = _attribute(element.find("{*}pPr/{*}pStyle"), "val")
        styles = list(self._inherited(style_id))
        names = [_attribute(style.find("{*}name"), "val") for style in styles] or [style_id]
        self._hides = any(style.find("{*}rPr/{*}vanish") is not None for style in styles)
        if _CONTENTS_STYLE.fullmatch(names[0]):
            return Role.SKIP
        # A paragraph whose mark was deleted runs on into the next, as a drop capital in its frame does.
        follows, self._runs_on = self._runs_on, element.find("{*}pPr/{*}rPr/{*}del") is not None
        is_dropped = _attribute(element.find("{*}pPr/{*}framePr"), "dropCap") in ("drop", "margin")
        if follows or self._runs_on or is_dropped:
            if not follows:
                self.builder.gap(NEW_PARAGRAPH)
            self._runs_on |= is_dropped
            if is_dropped and not is_initial(text_of(element), text_of(element.getnext())):
                return Role.WORD
            return Role.INLINE
        heading = next(filter(None, map(_HEADING_STYLE.fullmatch, names)), None)
        outline = _attribute(self._setting(element, "p", "outlineLvl"), "val")
        if heading or outline in tuple("012345678"):
            self.heading_level = int(heading[1] or 0) + 1 if heading else int(outline) + 2
            return Role.HEADING
        return Role.BLOCK

    def _inherited(self, style_id: str) -> Iterator[Element]:
        """A style, and then those that it is based on."""
        for _ in range(_MAX_STYLE_DEPTH):
            if (style := self._styles.get(style_id)) is None:
                return
            yield style
            style_id = _attribute(style.find("{*}basedOn"), "val")

    def _setting(self, element: Element, kind: str, name: str) -> Element | None:
        """A property of a paragraph ("p") or a run ("r"), whether it is its own or its style's."""
        style_id = _attribute(element.find(f"{{*}}{kind}Pr/{{*}}{kind}Style"), "val")
        found = (
            holder.find(f"{{*}}{kind}Pr/{{*}}{name}") for holder in (element, *self._inherited(style_id))
        )
        return next((one for one in found if one is not None), None)

    def _read_chunk(self, link: str) -> None:
        """Another file, which Word merges into the text when it opens the document."""
        links = [
            one for root in self.part(f"word/_rels/{posixpath.basename(self._main)}.rels") for one in root
        ]
        target = next((one.get("Target", "") for one in links if one.get("Id") == link), "")
        name = posixpath.normpath(posixpath.join("word", target)).lstrip("/")
        if name.endswith((".html", ".htm", ".xhtml")) and name in self._archive.names:
            page = decode(self._archive.read(name), self._source, markup=True)
            HtmlWalker(self.builder, counts_lines=False).walk(parse_html(page, self._source))
        else:
            self.builder.unread.append(
                f"the inserted file {target} was not read; open it in Word and save it again"
            )
