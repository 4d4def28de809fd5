"""Markdown, by way of the HTML that GitHub's renderer makes of it."""

import re

import cmarkgfm
from cmarkgfm.cmark import Options

from rhetoric.readers.extract import Builder, Extract
from rhetoric.readers.formats.html import HtmlWalker, parse_html
from rhetoric.readers.formats.markup import Element, Role
from rhetoric.text.document import LINE_END

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\n(?=[\w-]+[ \t]*[:=])"
    r"((?:(?:\w[\w .-]*+[:=].*|[ \t#\[\]].*|- .*)?\n)*?)(?:\1|\.\.\.)[ \t]*(?=\n|\Z)"
)
_TITLE = re.compile(r"^title[ \t]*[:=](.+)", re.MULTILINE | re.IGNORECASE)
_ATTRIBUTES = re.compile(r"\{[#.][^{}\n]{1,80}\}$", re.MULTILINE)  # Pandoc's, after a heading.
# The renderer drops a footnote that nothing cites, or whose number was used before. As list items, all stay.
_NOTE = re.compile(r"^ {0,3}\[\^[^\s\[\]]+\]:[ \t]*", re.MULTILINE)
_NOTE_MARK = re.compile(r"\[\^[^\s\[\]]+\]")
# "Unsafe" keeps inline HTML, which can hold text. It is parsed here and never shown.
_OPTIONS = Options.CMARK_OPT_SOURCEPOS | Options.CMARK_OPT_UNSAFE
_NOT_CODE = ("", "text", "txt", "plain", "plaintext", "verse", "poem", "poetry")


def extract(text: str, source: str) -> Extract:
    text, title = LINE_END.sub("\n", text).replace("\0", ""), None
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
        title = (named := _TITLE.search(front[2])) and named[1].strip(" \t\"'")
    text = _NOTE_MARK.sub("", _NOTE.sub("- ", _ATTRIBUTES.sub("", text)))
    page = cmarkgfm.markdown_to_html_with_extensions(text, _OPTIONS, ["table", "strikethrough"])
    builder = Builder()
    _MarkdownWalker(builder, text.split("\n")).walk(parse_html(page, source))
    return builder.finish(title)


class _MarkdownWalker(HtmlWalker):
    def __init__(self, builder: Builder, lines: list[str]) -> None:
        super().__init__(builder)
        self._lines = lines

    def enter(self, element: Element, name: str) -> Role:
        if name == "code" and element.get("class", "").removeprefix("language-") not in _NOT_CODE:
            return Role.SKIP
        return super().enter(element, name)

    def line_of(self, element: Element) -> int | None:
        line = element.get("data-sourcepos", "").partition(":")[0]
        if not line.isdecimal() or not 0 < int(line) <= len(self._lines):
            return None
        is_fenced = element.tag == "pre" and self._lines[int(line) - 1].lstrip("> ").startswith(
            ("```", "~~~")
        )
        return int(line) + is_fenced
