"""TEI P4 and P5: the reading text, with its divisions, speakers, pages and verse lines. Also other XML."""

import re
from collections import Counter

from rhetoric.readers.conventions.headings import KIND_OF_DIVISION
from rhetoric.readers.extract import NEW_LINE, NEW_PARAGRAPH, SPACE, Builder, Extract, Heading, is_initial
from rhetoric.readers.formats.markup import NOTE_MARK, Element, Role, Walker, local_name, parse_xml, text_of

_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_DIVISIONS = frozenset({"div", *(f"div{depth}" for depth in range(8))})
_ROLES = {
    name: role
    for role, names in {
        Role.SKIP: "teiheader facsimile standoff fw castlist del figdesc desc index interp interpgrp "
        "witdetail listperson binaryobject metamark docimprint",
        Role.BLOCK: "tei tei.2 text front body back p ab lg sp u head item row cell opener closer trailer "
        "epigraph argument byline dateline salute signed titlepart docauthor list table",
        Role.LINE: "l line",
        Role.ASIDE: "note figure",
        Role.DIRECTION: "stage",
    }.items()
    for name in names.split()
}
# Of alternatives, the form that the editor meant to be read.
_PREFERRED = {"choice": ("corr", "reg", "expan"), "app": ("lem", "rdg", "rdggrp"), "rdggrp": ("lem", "rdg")}
_EDITORIAL = ("editorial", "editor", "textual", "critical", "commentary", "gloss")
_NOT_WRITTEN_BY_AUTHOR = ("contents", "toc", "table_of_contents", "table of contents", "imprint")
_LINE_END_HYPHENS = ("char:EOLhyphen", "char:EOLunhyphen")
_DATES = (
    "{*}teiHeader//{*}creation/{*}date",
    *(f"{{*}}standOff//{{*}}event[@type='{kind}']" for kind in ("written", "premiere", "print")),
    *(
        f"{{*}}teiHeader//{{*}}date[@type='{kind}']"
        for kind in ("creation_date", "written", "publication_date")
    ),
    # A date in an electronic source is that of its transcription.
    "{*}teiHeader//{*}sourceDesc/{*}biblStruct//{*}date",
    "{*}teiHeader//{*}sourceDesc/{*}bibl/{*}date",
)
_RAISED = re.compile(r"\bsup", re.IGNORECASE)
_INITIAL = re.compile("drop|init", re.IGNORECASE)
_NESTED_KINDS = ("part", "chapter", "section", "act", "scene")


def extract(text: str, source: str) -> Extract:
    root, builder = parse_xml(text, source), Builder()
    walker = _TeiWalker(builder, root)
    walker.walk(root)
    extracted = builder.finish(_title(root))
    extracted.facts = _facts(root)
    return extracted


def _facts(root: Element) -> dict[str, str]:
    """The header's author, and the year in which the work was written, or failing that printed."""
    author = root.find("{*}teiHeader/{*}fileDesc/{*}titleStmt/{*}author")
    name = None if author is None else author.find("{*}persName")
    dates = [date for path in _DATES for date in root.iterfind(path)]
    years = (re.search(r"\d{4}", " ".join([*date.values(), text_of(date)])) for date in dates)
    words = (
        " ".join(" ".join((author if name is None else name).itertext()).split())
        if author is not None
        else ""
    )
    facts = {"author": words, "date": next((year[0] for year in years if year), "")}
    return {kind: fact for kind, fact in facts.items() if fact}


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
        self._called: dict[str, str] = {}
        self._verse = 0

    def enter(self, element: Element, name: str) -> Role:
        get, role = element.get, _ROLES.get(name)
        if role is Role.SKIP and not self._is_tei:  # The name may mean something else here.
            role = None
        if self._is_rejected_reading(element, name) or role is Role.SKIP:
            return Role.SKIP
        if name == "gap" and self._is_tei:
            self.builder.add(_gap_text(element))
            return Role.SKIP
        if name == "include" and "XInclude" in element.tag:
            self.builder.unread.append(
                f"it includes {get('href', 'another file')}, which was not read; give that file too"
            )
            return Role.SKIP
        is_raised = name == "sup" or (name == "hi" and _RAISED.search(" ".join(element.values())))
        is_pointer = name == "ref" and get("target") and NOTE_MARK.fullmatch(text_of(element))
        if is_pointer or (is_raised and self.is_raised_mark(text_of(element))):
            return Role.SKIP
        is_large = name in ("hi", "seg", "c") and _INITIAL.search(" ".join(element.values()))
        if is_large and is_initial(text_of(element), element.tail or ""):
            return Role.INITIAL
        if _is_division(element, name):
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
            if not element.getparent().get("who"):
                self.builder.mark("speaker", _label(element) or None)
            self.asides += [(stage, Role.DIRECTION) for stage in element.iter("{*}stage")]
            return Role.SKIP
        if name in ("sp", "u"):
            self.builder.mark("speaker", self._speaker(element))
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
        elif name in ("l", "p", "ab"):
            self.builder.mark("verse", None)
        elif _is_division(element, name) and self._open_kinds and (kind := self._open_kinds.pop()):
            self.builder.mark(kind, None)

    def add(self, text: str | None, parent: Element) -> None:
        if text and local_name(parent) in ("choice", "subst", "app") and text.isspace():
            self.skip_lines(text)  # The layout of the XML, which may fall inside a word.
            return
        super().add(text, parent)

    def _speaker(self, speech: Element) -> str | None:
        """One `who` is one person, whatever the labels: named as in the cast, or else by the first label."""
        who, label = speech.get("who", "").replace("#", "").split(), _label(speech.find("{*}speaker"))
        if len(who) == 1 and label:
            self._called.setdefault(who[0], label)
        # Some casts give a part's id again as its name.
        names = [
            name if (name := self._names.get(one)) and name != one else self._called.get(one, one)
            for one in who
        ]
        return (" and ".join(names) if len(names) <= 2 or not label else label) or None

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
        if not any(local_name(outer) in ("floatingtext", "sp") for outer in element.iterancestors()):
            self._verse = 0  # A letter or a song within a scene goes on with its count.
        self.builder.mark("verse", None)
        if not self._has_typed_divisions:  # Then their headings and depths say what they are, as in HTML.
            self._open_kinds.append(None)
            if name := head or (number and f"{type_name.capitalize()} {number}".strip()):
                at = self.builder.length
                self.builder.headings.append(Heading(at, at, name, len(self._open_kinds)))
            return
        self._counts[element.getparent(), type_name] += 1
        kind = KIND_OF_DIVISION.get(type_name)
        if kind is None and not (head or number) and self._is_volume(element):
            kind = "volume"
        elif kind in self._open_kinds or kind is None:
            below = [kind for kind in ("chapter", "section") if kind not in self._open_kinds]
            kind = below[0] if below and (head or number) and "act" not in self._open_kinds else None
        if kind in ("act", "scene"):
            name = number or head
        else:
            name = head or (
                f"{type_name.capitalize()} {number}" if number and type_name not in (kind, "") else number
            )
        if kind and not name:
            name = str(self._counts[element.getparent(), type_name])
        self._open_kinds.append(kind)
        if kind:
            self.builder.mark(kind, name)

    def _is_volume(self, element: Element) -> bool:
        """One of several nameless divisions that each hold their own chapters or books."""

        def holds_chapters(division: Element) -> bool:
            kinds = (
                KIND_OF_DIVISION.get(inner.get("type", "").lower()) for inner in division.iterdescendants()
            )
            return not {"part", "chapter", "act"}.isdisjoint(kinds)

        if "volume" in self._open_kinds or not holds_chapters(element):
            return False
        return any(
            holds_chapters(other)
            for other in element.getparent().iterchildren(element.tag)
            if other is not element
        )

    def _enter_milestone(self, element: Element, name: str) -> Role:
        get, number = element.get, element.get("n")
        if number and (name == "pb" or get("unit") == "page"):
            self.builder.mark("page", int(number) if number.isdecimal() and len(number) < 9 else number)
        elif number and (name == "lb" or get("unit") in ("ftln", "line")):
            self.builder.mark("verse", int(number) if number.isdecimal() and len(number) < 9 else number)
        elif number and get("unit") in _NESTED_KINDS:
            self.builder.mark(get("unit"), number)
        if get("break") == "no" or get("ref") in _LINE_END_HYPHENS:
            self.builder.close_up()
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


def _is_division(element: Element, name: str) -> bool:
    return name in _DIVISIONS or (name == "text" and bool(element.xpath("parent::*[local-name() = 'group']")))


def _label(speaker: Element | None) -> str:
    return _reading_text(speaker).rstrip(".,: ")


def _gap_text(gap: Element) -> str:
    """A dot for each illegible letter, so that what is left is not taken for another word."""
    count = re.search(r"\d+", gap.get("extent", "") + gap.get("quantity", ""))
    if re.search("letter|char", " ".join(gap.values())) or "•" in text_of(gap):
        return "•" * min(int(count[0][:3]) if count else 1, 20)
    before = gap.getparent().text if gap.getprevious() is None else gap.getprevious().tail
    return "•" if (before or "")[-1:].isalpha() and (gap.tail or "")[:1].isalpha() else " […] "


def _is_an_editors(responsibility: str) -> bool:
    return responsibility.lstrip("#").lower().startswith(("ed", "transcri"))


def _wants_space(previous: Element, word: Element) -> bool:
    is_joined = previous.get("join") in ("right", "both") or word.get("join") in ("left", "both")
    last = text_of(previous)[-1:]
    return not is_joined and (last.isalnum() or last in ".,;:!?")
