"""Parsing XML safely, and walking any element tree into a `Builder`."""

import html.entities
import re
from enum import Enum, auto
from typing import Any

from lxml import etree

from rhetoric.errors import UserError
from rhetoric.readers.extract import NEW_LINE, NEW_PARAGRAPH, SPACE, Builder
from rhetoric.system.decoding import decode
from rhetoric.system.limits import MAX_NESTING, MAX_TAGS, Archive
from rhetoric.text.dictionary import is_english_word
from rhetoric.text.locations import STAGE_DIRECTION

Element = Any

# The number or sign of a note, or of several.
NOTE_MARK = re.compile(r"[\[(]?(?:\d{1,3}[a-c]?(?:[,–-] ?\d{1,3})*|[*†‡§]{1,3})[\])]?")

_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)([^\W\d][\w.:-]*;)")
_DECLARATIONS = re.compile(r"<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>", re.DOTALL)
_MAX_SOURCE_LINE = 65534  # libxml2 records none higher; from there on, line ends in the text are counted.


def parse_xml(text: str, source: str) -> Element:
    """No entity reaches the parser: one with a standard name becomes its character; any other stays text."""
    check_tags(text, source)
    if doctype := _DECLARATIONS.match(text, max(text.find("<!DOCTYPE"), 0)):
        text = text[: doctype.start()] + "\n" * doctype[0].count("\n") + text[doctype.end() :]
    text = _ENTITY.sub(_as_text, text)
    # XML allows nothing before its declaration, but files often have an empty line there.
    text = re.sub(r"\A(\s+)(<\?xml[^>]*>)", r"\2\1", text, count=1)
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True, huge_tree=True)
    try:
        return etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        check_depth(parser, source)
        cause = re.sub(r",? line \d+, column \d+$", "", " ".join(error.msg.split()))
        raise UserError(
            f"{source}, line {error.lineno}: not well-formed XML ({cause}); mend it there"
        ) from None


def read_xml_part(archive: Archive, name: str, source: str) -> Element:
    part = f"{source}, {name}"
    return parse_xml(decode(archive.read(name), part, markup=True), part)


def check_tags(text: str, source: str) -> None:
    if text.count("<") > MAX_TAGS:
        raise UserError(
            f"{source}: has more than the limit of {MAX_TAGS:,} tags; split it into several files"
        )


def check_depth(parser: Any, source: str) -> None:
    for entry in parser.error_log:
        if "depth" in entry.message:
            raise UserError(
                f"{source}, line {entry.line}: elements nest deeper than the limit of {MAX_NESTING:,}; "
                "close the tags that were left open"
            )


def _as_text(entity: re.Match[str]) -> str:
    characters = html.entities.html5.get(entity[1])
    return "".join(f"&#{ord(character)};" for character in characters) if characters else f"&amp;{entity[1]}"


def local_name(element: Element) -> str:
    """Without namespace or prefix, in lower case; empty for a comment."""
    tag = element.tag
    return tag.rpartition("}")[2].lower() if isinstance(tag, str) else ""


def text_of(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


class Role(Enum):
    INLINE = auto()
    WORD = auto()  # A space on each side.
    LINE = auto()
    BLOCK = auto()
    VERBATIM = auto()  # A block whose blank lines part paragraphs.
    HEADING = auto()
    ASIDE = auto()  # Real text that would break up a sentence, such as a footnote: it follows its paragraph.
    DIRECTION = auto()  # A stage direction: an aside too.
    INITIAL = auto()  # A drop capital, which belongs to the word after it.
    SKIP = auto()


_GAP = {
    Role.WORD: SPACE,
    Role.LINE: NEW_LINE,
    Role.BLOCK: NEW_PARAGRAPH,
    Role.VERBATIM: NEW_PARAGRAPH,
    Role.HEADING: NEW_PARAGRAPH,
}


class Walker:
    """Reads a tree in order. A format says, in `enter`, what each element is."""

    def __init__(self, builder: Builder, *, counts_lines: bool = True) -> None:
        self.builder = builder
        self.heading_level = 1
        self.asides: list[tuple[Element, Role]] = []
        self._counts_lines = counts_lines
        self._line = 1
        self._verbatim = 0

    def enter(self, element: Element, name: str) -> Role:
        raise NotImplementedError

    def leave(self, element: Element, name: str) -> None:
        """Called at the end of each element that was not skipped."""

    def line_of(self, element: Element) -> int | None:
        line = element.sourceline
        return line if line and line <= _MAX_SOURCE_LINE else None

    def add(self, text: str | None, parent: Element) -> None:
        if text:
            self.builder.add(
                text, self._line if self._counts_lines else None, keep_blank_lines=self._verbatim > 0
            )
            self.skip_lines(text)

    def is_raised_mark(self, raised: str) -> bool:
        """Whether raised text marks a note. In "Mr", "2nd" and early print's "ye" it ends an abbreviation."""
        if not re.fullmatch(r"[a-z]|[ivx]{2,4}", raised):
            return bool(NOTE_MARK.fullmatch(raised))
        word = re.search(r"[^\W\d_]{3,}(?=[.,;:!?”’]*\Z)", self.builder.last_words())
        return word is not None and is_english_word(word[0].lower())

    def skip_lines(self, text: str) -> None:
        self._line += text.count("\n")

    def walk(self, root: Element, *, is_aside: bool = False) -> None:
        opened: list[tuple[Role, str, tuple[int, int]]] = []
        events = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
        for event, element in events:
            if event == "start":
                self._line = self.line_of(element) or self._line
                name = local_name(element)
                role = Role.BLOCK if is_aside and element is root else self.enter(element, name)
                if role in (Role.ASIDE, Role.DIRECTION):
                    # Within an aside there is no sentence of the main text to keep whole.
                    self.asides += [] if is_aside else [(element, role)]
                    role = Role.BLOCK if is_aside else Role.SKIP
                    if not is_aside and self.builder.is_between_paragraphs:
                        self._read_asides(unless_in_sentence=True)
                opened.append((role, name, self.builder.bookmark()))
                self._open(element, role, events)
                continue
            if event == "end":
                self._close(element, *opened.pop(), is_aside=is_aside)
            else:
                self.skip_lines(element.text or "")
            if opened:
                self.add(element.tail, element.getparent())
        if not is_aside:
            self._read_asides()

    def _open(self, element: Element, role: Role, events: Any) -> None:
        if role is Role.SKIP:
            events.skip_subtree()
            if self._counts_lines:
                self._line += etree.tostring(element, with_tail=False).count(b"\n")
            return
        if role is Role.LINE:
            self.builder.break_line()
        elif role in _GAP:
            self.builder.gap(_GAP[role])
            self._verbatim += role is Role.VERBATIM
        self.add(element.text, element)

    def _close(
        self, element: Element, role: Role, name: str, since: tuple[int, int], *, is_aside: bool
    ) -> None:
        if role is Role.SKIP:
            return
        if role is Role.INITIAL:
            self.builder.close_up()
        elif role in _GAP:
            self.builder.gap(_GAP[role])
            self._verbatim -= role is Role.VERBATIM
            if role is Role.HEADING and not is_aside:
                self.builder.heading_since(since, self.heading_level)
            if _GAP[role] == NEW_PARAGRAPH and not is_aside:
                self._read_asides(unless_in_sentence=role is not Role.HEADING)
        self.leave(element, name)

    def _read_asides(self, *, unless_in_sentence: bool = False) -> None:
        """A note waits for the sentence that a page cut in two. A stage direction keeps to its speech."""
        if not self.asides or (
            unless_in_sentence and self.asides[-1][1] is Role.ASIDE and self.builder.is_in_sentence
        ):
            return
        line = self._line
        while self.asides:
            element, role = self.asides.pop(0)
            self.builder.mark("aside", STAGE_DIRECTION if role is Role.DIRECTION else "note")
            self.walk(element, is_aside=True)
        self.builder.mark("aside", None)
        self._line = line
