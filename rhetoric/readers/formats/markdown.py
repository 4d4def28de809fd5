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
_NOTE_MARK = re.compile(r"\[\^[^\s\[\]]+\]|\^\d{1,3}\^")
_INLINE_NOTE = re.compile(r"\^\[([^\[\]]{1,5000})\]")  # Pandoc's.
# "Unsafe" keeps inline HTML, which can hold text. It is parsed here and never shown.
_OPTIONS = Options.CMARK_OPT_SOURCEPOS | Options.CMARK_OPT_UNSAFE
_DOUBLE_TILDES_ONLY = 1 << 14  # "~5 days, for 2~3 weeks" strikes nothing out.
_PROGRAM_CODE = re.compile(
    r"language-(?:py(?:thon)?|r|js|javascript|ts|typescript|c|cpp|c\+\+|java|go|rust|ruby|perl|php|sql|sh|bash"
    r"|shell|console|json|ya?ml|toml|xml|html|css|latex|tex|diff|julia|mermaid)",
    re.IGNORECASE,
)
_ELEMENTS = (
    "a|abbr|aside|b|blockquote|center|cite|code|del|details|div|em|figcaption|figure|font|h[1-6]|i|ins|kbd|li|mark"
    "|ol|p|pre|q|s|script|section|small|span|strong|style|sub|summary|sup|table|tbody|td|th|thead|tr|u|ul|br|hr|img"
)
_TAG = re.compile(
    rf"""<(/?)({_ELEMENTS})(?:\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'|[^\s<>]+))*\s*/?>""", re.IGNORECASE
)
# A fence has at most one word after it. "~~~ Part One ~~~" is an ornament, and would swallow the rest.
_ORNAMENT = re.compile(
    r"^( {0,3})(?=~~~+[ \t]*(?:[^\s~{]+[ \t]+[^\s{=]+(?:\s|$)|[^\s~]+~|[A-Z][a-z]))", re.MULTILINE
)
# "[Anna]: Hello" has the form of a link's definition, but no address.
_NO_LINK = re.compile(r"^( {0,3})(?=\[[^\[\]]+\]:[ \t]*(?!<|\S*(?:[/#@]|\.\w))\S)", re.MULTILINE)
_TABLE = re.compile(r"^([^\n|]*+\|.*)\n( {0,3}(?=.*\|)[|:-][ |:-]*+)\n((?:.+\n?)*)", re.MULTILINE)
_FENCE = re.compile(r"^ {0,3}(?=```|~~~)", re.MULTILINE)
_SETTINGS = re.compile(r"^(?:[a-z]|Title|Author|Date|Tags)", re.MULTILINE)
_KEPT_BRACKET, _NOT_A_FENCE = "\ufdd0", "\ufdd1"  # Unicode sets these aside for a program's own use.


def extract(text: str, source: str) -> Extract:
    text, title = LINE_END.sub("\n", text).replace("\0", ""), None
    if (front := _FRONT_MATTER.match(text)) and _SETTINGS.search(front[2]):
        text = "\n" * front[0].count("\n") + text[front.end() :]
        title = (named := _TITLE.search(front[2])) and named[1].strip(" \t\"'")
    text = _INLINE_NOTE.sub(r'<span class="footnote">\1</span>', text)
    text = _NOTE_MARK.sub("", _NOTE.sub("- ", _ATTRIBUTES.sub("", text)))
    text = _ORNAMENT.sub(rf"\1{_NOT_A_FENCE}", _with_brackets_kept(text))
    text = _TABLE.sub(_widened, _NO_LINK.sub(rf"\1{_NOT_A_FENCE}", text))
    if len(fences := list(_FENCE.finditer(text))) % 2:  # One that nothing closes would hide the rest.
        text = text[: fences[-1].start()] + re.sub(r"\A.*", "", text[fences[-1].start() :])
    page = cmarkgfm.markdown_to_html_with_extensions(
        text, _OPTIONS | _DOUBLE_TILDES_ONLY, ["table", "strikethrough"]
    )
    page = page.replace(_KEPT_BRACKET, "&lt;").replace(_NOT_A_FENCE, "")
    builder = Builder()
    _MarkdownWalker(builder, text.split("\n")).walk(parse_html(page, source))
    return builder.finish(title)


def _widened(table: re.Match[str]) -> str:
    """The renderer drops any cell that has no heading above it."""
    headings, rule, rows = table.groups()
    spare = max(row.count("|") for row in rows.split("\n")) + 1
    if rule.count("-") == 0:
        return table[0]
    return f"{headings.rstrip().removesuffix('|')}|{' |' * spare}\n{rule.rstrip(' |')}|{'-|' * spare}\n{rows}"


def _with_brackets_kept(text: str) -> str:
    """An angle bracket opens markup only in a comment, an address, or a real tag, closed if need be."""
    closed = {"br", "hr", "img"} | {tag[2].lower() for tag in _TAG.finditer(text) if tag[1]}
    last_comment_end = text.rfind("-->")

    def kept(bracket: re.Match[str]) -> str:
        at = bracket.start()
        tag = _TAG.match(text, at)
        is_markup = (
            (tag and tag[2].lower() in closed)
            or text.startswith(("<http:", "<https:"), at)
            or text.endswith("](", 0, at)
        )
        return "<" if is_markup or (text.startswith("<!--", at) and at < last_comment_end) else _KEPT_BRACKET

    return re.sub("<", kept, text)


class _MarkdownWalker(HtmlWalker):
    def __init__(self, builder: Builder, lines: list[str]) -> None:
        super().__init__(builder)
        self._lines = lines

    def enter(self, element: Element, name: str) -> Role:
        if name == "code" and _PROGRAM_CODE.fullmatch(element.get("class", "")):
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
