"""HTML and XHTML: the text that a browser shows, less navigation and the marks of notes and pages."""

import re
from collections.abc import Mapping
from html import escape
from types import MappingProxyType

from lxml import etree

from rhetoric.readers.extract import NEW_PARAGRAPH, NO_GAP, Builder, Extract, is_initial
from rhetoric.readers.formats.markup import (
    NOTE_MARK,
    Element,
    Role,
    Walker,
    check_depth,
    check_tags,
    text_of,
)
from rhetoric.text.dictionary import is_english_word

_UNSHOWN = "title script style noscript template nav math iframe object select button del"
_ROLES = {
    name: role
    for role, names in {
        Role.SKIP: f"{_UNSHOWN} rt rp desc",
        Role.BLOCK: "p div section article main header footer blockquote figure figcaption address hr "
        "ul ol dl li dt dd table tr td th caption center details summary fieldset legend",
        Role.ASIDE: "aside",
        Role.VERBATIM: "pre xmp listing",
        Role.HEADING: "h1 h2 h3 h4 h5 h6",
    }.items()
    for name in names.split()
}
# Values of class, role and epub:type, as Gutenberg, Standard Ebooks, Wikisource and word processors use them.
_BY_KIND = {
    kind: role
    for role, kinds in {
        Role.SKIP: "toc doc-toc navigation landmarks page-list "
        "pg-boilerplate mw-editsection running-head tnote transnote",
        Role.ASIDE: "fn note sidenote marginnote footnote doc-footnote endnote doc-endnote",
        Role.DIRECTION: "z3998:stage-direction stage-direction stagedir direction",
        Role.LINE: "line verse l i0 i1 i2 i3 i4 i6 i8",
    }.items()
    for kind in kinds.split()
}
# Only where the markup declares them: as a mere class, "imprint" may be anything.
_PUBLISHERS = frozenset({"colophon", "doc-colophon", "imprint", "copyright-page"})
_PAGE_MARKS = frozenset({"pagenum", "pageno", "pagebreak", "doc-pagebreak", "x-ebookmaker-pageno"})
_OTHER_MARKS = frozenset(
    {
        "noteref",
        "doc-noteref",
        "fnanchor",
        "footnote-ref",
        "footnote-backref",
        "backlink",
        "doc-backlink",
        "linenum",
        "lnum",
        "linenumber",
        "line-number",
    }
)
_MAX_MARK_CHARS = 20  # A longer one was left unclosed, or is the paragraph that follows the mark.
_SPEAKERS = frozenset({"speaker", "z3998:persona"})
_MAX_FURNITURE_CHARS = 400
_PAGE_NUMBER = re.compile(r"\d+|(?<![a-z])[ivxlc]+(?![a-z])", re.IGNORECASE)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_RAISED = re.compile(r"\bsup(?:er(?:script)?)?\b", re.IGNORECASE)
_DROPPED = re.compile(r"drop|initial|\bcap\b|firstletter|float", re.IGNORECASE)
# Only an XML parser takes <title/> as closed, or reads CDATA.
_SELF_CLOSED = re.compile(r"<(?!(?:br|hr|img|meta|link)\b)(\w++)([^<>]*+)(?<=/)>", re.IGNORECASE)
_CDATA = re.compile(r"<!\[CDATA\[((?:(?!<!\[CDATA\[).)*?)\]\]>", re.DOTALL)
_UNSHOWN_TAG = re.compile(rf"<(/?)({'|'.join(_UNSHOWN.split())})(?=[\s>])[^<>]*+>", re.IGNORECASE)
_FRAMES = ("frame", "iframe", "object", "embed")
_DOCUMENT = re.compile(r"\.(?:x?html?|xml|txt|pdf)(?:$|[?#])", re.IGNORECASE)
_DOCUMENT_END = re.compile(r"</(?:body|html)>", re.IGNORECASE)


def extract(text: str, source: str) -> Extract:
    root, builder = parse_html(text, source), Builder()
    HtmlWalker(builder).walk(root)
    extracted = builder.finish(text_of(root.find("head/title")))
    if author := root.xpath("string(head/meta[@name='author']/@content)"):
        extracted.facts = {"author": str(author)}
    return extracted


def parse_html(text: str, source: str) -> Element:
    check_tags(text, source)
    text = _CDATA.sub(lambda section: escape(section[1]), text.replace("\r\r\n", "\n"))
    text = _without_unclosed(_SELF_CLOSED.sub(r"<\1\2></\1>", text))
    text = _DOCUMENT_END.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))  # Browsers read on past it.
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, no_network=True)
    root = etree.fromstring(text.encode() or b" ", parser)
    check_depth(parser, source)
    return etree.Element("html") if root is None else root


def _without_unclosed(text: str) -> str:
    """Drop each tag of a skipped kind that nothing closes, as it would hide the rest of the work."""
    last_closed = {tag[2].lower(): tag.start() for tag in _UNSHOWN_TAG.finditer(text) if tag[1]}

    def kept(tag: re.Match[str]) -> str:
        is_closed = tag.start() <= last_closed.get(tag[2].lower(), -1)
        return tag[0] if is_closed else "\n" * tag[0].count("\n")

    return _UNSHOWN_TAG.sub(kept, text)


class HtmlWalker(Walker):
    """`pages` has the page that begins at each id that a list of pages names."""

    pages: Mapping[str | None, int | str] = MappingProxyType({})

    def enter(self, element: Element, name: str) -> Role:
        role = _ROLES.get(name, Role.INLINE)
        if name == "br":
            # The file's own line end beside a <br> is not a second break.
            previous = element.getprevious()
            if previous is not None and previous.tag == "br" and not (previous.tail or "").strip():
                return Role.BLOCK
            self.builder.break_line()
        elif role is Role.HEADING:
            self.heading_level = int(name[1])
        elif name == "img" and is_initial(letter := _letter_in(element.get("alt", "")), _text_after(element)):
            self.add(letter, element)
            return Role.INITIAL
        elif name == "img" and _opens_its_block(element) and _is_fragment(element.tail or ""):
            self.builder.unread.append(
                f"the picture before {element.tail.split()[0]!r} may be its first letter"
            )
        elif name in _FRAMES and _DOCUMENT.search(file := element.get("src") or element.get("data", "")):
            self.builder.unread.append(f"its frame {file} was not read; give that file too")
        elif self._is_note_mark(element, name) or (
            name in ("header", "footer") and _is_site_furniture(element)
        ):
            return Role.SKIP
        return self._by_attributes(element, name, role) if element.attrib and role is not Role.SKIP else role

    def _is_note_mark(self, element: Element, name: str) -> bool:
        """A linked or raised number. One that is a whole heading is a chapter's, not a note's."""
        is_raised = name == "sup" or (name == "span" and _RAISED.search(" ".join(element.values())))
        if not (is_raised or (name == "a" and "href" in element.attrib)):
            return False
        parent, label = element.getparent(), text_of(element)
        if _ROLES.get(parent.tag) is Role.HEADING and not parent.text:
            return False
        if is_raised:
            return self.is_raised_mark(label) or (len(label) == 1 and element.find("a[@href]") is not None)
        # A linked number that stands as a word of its sentence is the author's: "see chapter 3".
        before = parent.text if (previous := element.getprevious()) is None else previous.tail
        is_a_word = label.isdecimal() and re.fullmatch(r"\w\s", (before or "")[-2:])
        is_letter = len(label) == 1 and label.islower() and re.fullmatch(r"\S", (before or "")[-1:])
        return bool(is_letter or NOTE_MARK.fullmatch(label)) and not is_a_word

    def _by_attributes(self, element: Element, name: str, role: Role) -> Role:
        get = element.get
        if name in ("html", "body"):
            return role
        kinds = f"{get('class', '')} {get('role', '')} {get('epub:type', '')}".lower().split()
        if page := self.pages.get(get("id") or get("name")):
            self.builder.mark("page", page)
        is_dropped = _DROPPED.search(f"{kinds} {get('style', '')}") or (
            len(element.text or "") == 1
            and _is_fragment((element.tail or "").lstrip())
            and _opens_its_block(element)
        )
        if is_dropped and is_initial(text_of(element), _text_after(element)):
            self.builder.gap(NEW_PARAGRAPH if role is Role.BLOCK else NO_GAP)
            return Role.INITIAL
        is_page = not _PAGE_MARKS.isdisjoint(kinds)
        if (is_page or not _OTHER_MARKS.isdisjoint(kinds)) and len(
            label := text_of(element)
        ) < _MAX_MARK_CHARS:
            if is_page and (number := _PAGE_NUMBER.search(label or get("title") or get("aria-label") or "")):
                self.builder.mark("page", int(number[0]) if number[0].isdecimal() else number[0])
            return Role.SKIP
        if not _PUBLISHERS.isdisjoint(f"{get('role', '')} {get('epub:type', '')}".split()):
            return Role.SKIP
        if get("hidden") is not None or _HIDDEN.search(get("style", "")):
            return Role.SKIP
        if not _SPEAKERS.isdisjoint(kinds) and _opens_its_block(element) and len(text_of(element)) < 50:
            self.builder.gap(NEW_PARAGRAPH)
            self.builder.mark("speaker", text_of(element).rstrip(".: "))
            return Role.SKIP
        for kind in kinds:
            if by_kind := _BY_KIND.get(kind):
                return by_kind
        return role


def _letter_in(description: str) -> str:
    """The "W" of "Decorative W"."""
    return description.strip().rpartition(" ")[2]


def _is_fragment(text: str) -> bool:
    """Whether it opens in lower case with something that is no word."""
    opening = re.match("[a-z]+", text)
    return opening is not None and not is_english_word(opening[0])


def _text_after(element: Element) -> str:
    return "".join(element.xpath("following::text()[normalize-space()][1]"))


def _is_site_furniture(element: Element) -> bool:
    """A whole page's short header or footer with a link or a copyright notice, unless it holds the title."""
    parents = {parent.tag for parent in element.iterancestors()}
    is_the_pages = parents <= {"html", "body", "div"}
    words = text_of(element)
    is_a_sites = (
        bool(element.xpath(".//a[@href][not(starts-with(@href, '#'))]"))
        or "©" in words
        or "copyright" in words.lower()
    )
    if not (is_the_pages and is_a_sites) or len(words) > _MAX_FURNITURE_CHARS:
        return False
    return element.tag == "footer" or next(element.iter("h1", "h2"), None) is None


def _opens_its_block(element: Element) -> bool:
    """Names in stage directions carry the same class as the labels of speeches."""
    while (
        _ROLES.get(element.tag) not in (Role.BLOCK, Role.HEADING)
        and (parent := element.getparent()) is not None
    ):
        if (
            element.getprevious() is not None
            or (parent.text or "").strip()
            or parent.tag in ("i", "em")
            or re.search("stage|direction", " ".join(parent.values()))
        ):
            return False
        element = parent
    return True
