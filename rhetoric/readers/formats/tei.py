"""TEI P4 and P5: the reading text, with its divisions, speakers, pages and verse lines. Also other XML."""

from collections import Counter

from rhetoric.readers.conventions.headings import KIND_OF_DIVISION
from rhetoric.readers.extract import NEW_LINE, NEW_PARAGRAPH, SPACE, Builder, Extract, Heading
from rhetoric.readers.formats.markup import Element, Role, Walker, local_name, parse_xml, text_of

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_DIVISIONS = frozenset({"div", *(f"div{depth}" for depth in range(8))})
_ROLES = {
    name: role
    for role, names in {
        Role.SKIP: "teiheader facsimile standoff fw castlist del figdesc desc index gap interp interpgrp "
        "witdetail listperson binaryobject metamark docimprint",
        Role.BLOCK: "tei tei.2 text front body back p ab lg sp u head item row cell opener closer trailer "
        "epigraph argument byline dateline salute signed titlepart docauthor list table",
        Role.LINE: "l line",
        Role.ASIDE: "note stage figure",
    }.items()
    for name in names.split()
}
# Of alternatives, the form that the editor meant to be read.
_PREFERRED = {"choice": ("corr", "reg", "expan"), "app": ("lem", "rdg", "rdggrp"), "rdggrp": ("lem", "rdg")}
_EDITORIAL = ("editorial", "editor", "textual", "critical", "commentary", "gloss")
_NOT_WRITTEN_BY_AUTHOR = ("contents", "toc", "table_of_contents", "table of contents", "imprint")
_LINE_END_HYPHENS = ("char:EOLhyphen", "char:EOLunhyphen")
_NESTED_KINDS = ("part", "chapter", "section", "act", "scene")


def extract(text: str, source: str) -> Extract:
    root, builder = parse_xml(text, source), Builder()
    walker = _TeiWalker(builder, root)
    walker.walk(root)
    return builder.finish(_title(root))


def _title(root: Element) -> str:
    return text_of(root.find("{*}teiHeader/{*}fileDesc/{*}titleStmt/{*}title"))


class _TeiWalker(Walker):
    def __init__(self, builder: Builder, root: Element) -> None:
        super().__init__(builder)
        self._is_tei = local_name(root).startswith("tei") or "tei-c.org" in root.tag
        self._root = root
        self._names = {
            person.get(_XML_ID): text_of(person.find("{*}persName")) or text_of(person)
            for person in root.iter("{*}person", "{*}role")
        }
        types = (division.get("type", "") for division in root.iter(*(f"{{*}}{name}" for name in _DIVISIONS)))
        self._has_typed_divisions = any(name.lower() in KIND_OF_DIVISION for name in types)
        self._open_kinds: list[str | None] = []
        self._counts: Counter[tuple[Element, str]] = Counter()
        self._text_holder: Element | None = None
        self._closes_up = False
        self._verse = 0

    def enter(self, element: Element, name: str) -> Role:
        get, role = element.get, _ROLES.get(name)
        if role is Role.SKIP and not self._is_tei:  # The name may mean something else here.
            role = None
        if self._is_rejected_reading(element, name) or role is Role.SKIP:
            return Role.SKIP
        if name in _DIVISIONS:
            if get("type", "").lower() in _NOT_WRITTEN_BY_AUTHOR:
                return Role.SKIP
            self._enter_division(element)
            return Role.BLOCK
        if name in ("lb", "pb", "cb", "g", "milestone"):
            return self._enter_milestone(element, name)
        if name == "speaker" and not self._is_tei and (len(element) or get("name")):  # It holds the speech.
            self.builder.mark("speaker", get("name"))
        elif name == "speaker":
            self.builder.gap(NEW_PARAGRAPH)
            self.builder.mark("speaker", _reading_text(element).rstrip(".,: ") or None)
            self.asides += element.iter("{*}stage")
            return Role.SKIP
        if name in ("sp", "u"):
            who = [reference.lstrip("#") for reference in get("who", "").split()]
            self.builder.mark("speaker", " and ".join(self._names.get(one) or one for one in who) or None)
        elif name == "l":
            self._enter_verse_line(element)
        elif name == "note" and (get("type", "").lower() in _EDITORIAL or _is_an_editors(get("resp", ""))):
            return Role.SKIP
        elif name in ("tei", "tei.2") and element is not self._root:
            self.builder.mark("work", _title(element) or None)
        elif name == "w" and (element.text or "")[:1].isalnum() and element.text[:3].lower() != "n't":
            # Words may be tagged with no spaces between them.
            previous = element.getprevious()
            if (
                previous is not None
                and local_name(previous) in ("w", "pc")
                and _wants_space(previous, element)
            ):
                self.builder.gap(SPACE)
        elif name in ("ref", "ptr") and get("type", "").lower() in ("noteanchor", "noteref", "note"):
            return Role.SKIP
        # In a vocabulary that we do not know, all that is inside an element with text is part of that text.
        if not self._is_tei and self._text_holder is None and role is not Role.ASIDE:
            role = role or Role.BLOCK
            if any(text and text.strip() for text in (element.text, *(child.tail for child in element))):
                self._text_holder = element
        return role or Role.INLINE

    def leave(self, element: Element, name: str) -> None:
        if element is self._text_holder:
            self._text_holder = None
        if name in ("sp", "u"):
            self.builder.mark("speaker", None)
        elif name == "l":
            self.builder.mark("verse", None)
        elif name in _DIVISIONS and self._open_kinds and (kind := self._open_kinds.pop()):
            self.builder.mark(kind, None)

    def add(self, text: str | None, parent: Element) -> None:
        if text and local_name(parent) in ("choice", "subst", "app") and text.isspace():
            self.skip_lines(text)  # The layout of the XML, which may fall inside a word.
            return
        if text and self._closes_up:
            words = text.lstrip()
            self.skip_lines(text[: len(text) - len(words)])
            self.builder.close_up()
            text, self._closes_up = words, not words
        super().add(text, parent)

    def _is_rejected_reading(self, element: Element, name: str) -> bool:
        parent = element.getparent()
        preferred = None if parent is None else _PREFERRED.get(local_name(parent))
        if not preferred:
            return False
        options = [child for child in parent if local_name(child)]
        chosen = next(
            (child for name in preferred for child in options if local_name(child) == name), options[0]
        )
        return element is not chosen

    def _enter_division(self, element: Element) -> None:
        """Its kind is its type if that is known, and else the next kind down from the division around it."""
        type_name, number = element.get("type", "").lower(), element.get("n", "")
        head = _reading_text(element.find("{*}head"))
        self._verse = 0
        if not self._has_typed_divisions:  # Then their headings and depths say what they are, as in HTML.
            self._open_kinds.append(None)
            if name := head or (number and f"{type_name.capitalize()} {number}".strip()):
                at = self.builder.length
                self.builder.headings.append(Heading(at, at, name, len(self._open_kinds)))
            return
        self._counts[element.getparent(), type_name] += 1
        kind = KIND_OF_DIVISION.get(type_name)
        if kind in self._open_kinds or kind is None:
            below = [kind for kind in ("chapter", "section") if kind not in self._open_kinds]
            kind = below[0] if below and (head or number) and "act" not in self._open_kinds else None
        if kind in ("act", "scene"):
            name = number or head
        else:
            name = head or (
                number if type_name in (kind, "") else f"{type_name.capitalize()} {number}".strip()
            )
        if kind and not name:
            name = str(self._counts[element.getparent(), type_name])
        self._open_kinds.append(kind)
        if kind:
            self.builder.mark(kind, name)

    def _enter_milestone(self, element: Element, name: str) -> Role:
        get, number = element.get, element.get("n")
        if number and (name == "pb" or get("unit") == "page"):
            self.builder.mark("page", int(number) if number.isdecimal() and len(number) < 9 else number)
        elif number and get("unit") in ("ftln", "line"):
            self.builder.mark("verse", number)
        elif number and get("unit") in _NESTED_KINDS:
            self.builder.mark(get("unit"), number)
        if get("break") == "no" or get("ref") in _LINE_END_HYPHENS:
            self._closes_up = True
            self.builder.drop_last("-¬\xad")
            return Role.SKIP
        if name in ("lb", "cb") or (name == "pb" and self.builder.ends_with("-¬.,;:")):
            self.builder.gap(NEW_LINE)
        return Role.INLINE

    def _enter_verse_line(self, element: Element) -> None:
        """Editions number every fifth line or so, and the rest are counted on from those."""
        number = element.get("n", "")
        if number.isdecimal() and len(number) < 9:
            self._verse = int(number)
        elif element.get("part") not in ("M", "F"):  # Half a line, shared between speakers.
            self._verse += 1
        self.builder.mark("verse", self._verse if not number or number.isdecimal() else number)


def _reading_text(element: Element | None) -> str:
    """A heading or a speaker's name, without its notes and stage directions."""
    if element is None:
        return ""
    pieces = element.xpath(
        ".//text()[not(ancestor::*[local-name() = 'note' or local-name() = 'fw' or local-name() = 'stage'])]"
    )
    return " ".join("".join(pieces).split())


def _is_an_editors(responsibility: str) -> bool:
    return responsibility.lstrip("#").lower().startswith(("ed", "transcri"))


def _wants_space(previous: Element, word: Element) -> bool:
    is_joined = previous.get("join") in ("right", "both") or word.get("join") in ("left", "both")
    last = text_of(previous)[-1:]
    return not is_joined and (last.isalnum() or last in ".,;:!?")
