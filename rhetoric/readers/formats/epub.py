"""EPUB 2 and 3: the spine's documents in reading order."""

import posixpath
from urllib.parse import unquote, urldefrag

from rhetoric.errors import UserError
from rhetoric.readers.extract import NEW_PARAGRAPH, Builder, Extract, Heading
from rhetoric.readers.formats.html import HtmlWalker, parse_html
from rhetoric.readers.formats.markup import Element, read_xml_part, text_of
from rhetoric.system.decoding import decode
from rhetoric.system.limits import Archive


def extract(archive: Archive, source: str) -> Extract:
    rootfile = read_xml_part(archive, "META-INF/container.xml", source).find(".//{*}rootfile")
    if rootfile is None:
        raise UserError(f"{source}: this EPUB does not list its contents; download or export it again")
    package_name = rootfile.get("full-path", "")
    package = read_xml_part(archive, package_name, source)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    spine = [items.get(reference.get("idref")) for reference in package.iterfind("{*}spine/{*}itemref")]
    names = [
        _resolve(package_name, item.get("href", ""))
        for item in spine
        if item is not None and _is_markup(item) and not _is_navigation(item)
    ]
    _check_unlocked(archive, names, source)
    archive.check_unpacked_size(names)
    listed, pages = _contents(archive, package_name, list(items.values()), source)

    builder = Builder()
    if others := sum(item is None or not _is_markup(item) for item in spine):
        builder.unread.append(
            f"{others} of its {len(spine)} parts are pictures or missing, and were not read"
        )
    for name in dict.fromkeys(names):
        start, headings = builder.length, len(builder.headings)
        part = f"{source}, {name}"
        page = parse_html(decode(archive.read(name), part, markup=True), part)
        builder.gap(NEW_PARAGRAPH)
        walker = HtmlWalker(builder, counts_lines=False)
        walker.pages = pages.get(name, {})
        if "" in walker.pages:
            builder.mark("page", walker.pages[""])
        walker.walk(page)
        if len(builder.headings) == headings and name in listed and builder.length > start:
            level = builder.headings[-1].level if builder.headings else 1
            builder.headings.append(Heading(start, start, listed[name], level))
    extracted = builder.finish(text_of(package.find("{*}metadata//{*}title")), cites_paragraphs=True)
    if author := text_of(package.find("{*}metadata//{*}creator")):
        extracted.facts["author"] = author
    return extracted


def _is_markup(item: Element) -> bool:
    return any(kind in item.get("media-type", "html") for kind in ("html", "xml"))


def _resolve(referrer: str, href: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(referrer), unquote(urldefrag(href).url)))


def _is_navigation(item: Element) -> bool:
    return "nav" in item.get("properties", "").split()


def _check_unlocked(archive: Archive, names: list[str], source: str) -> None:
    """Fonts may be scrambled in any EPUB; only scrambled text means copy protection."""
    if "META-INF/encryption.xml" in archive.names:
        references = read_xml_part(archive, "META-INF/encryption.xml", source).iter("{*}CipherReference")
        if any(unquote(reference.get("URI", "")) in names for reference in references):
            raise UserError(f"{source}: its text is locked by copy protection; use an unprotected copy")


def _contents(
    archive: Archive, package_name: str, items: list[Element], source: str
) -> tuple[dict[str, str], dict[str, dict[str | None, int | str]]]:
    """The first name that the table of contents gives each file, and the page that each id begins."""
    listed: dict[str, str] = {}
    pages: dict[str, dict[str | None, int | str]] = {}
    for item in items:
        name = _resolve(package_name, item.get("href", ""))
        if name not in archive.names:
            continue
        if _is_navigation(item):
            page = parse_html(decode(archive.read(name), source, markup=True), source)
            chapters, numbers = (
                [(link.get("href", ""), text_of(link)) for link in page.xpath(path)]
                for path in (
                    "(//nav)[1]//a",
                    "//nav[@*[contains(., 'page-list') or contains(., 'pagelist')]]//a",
                )
            )
        elif name.endswith(".ncx"):
            root = read_xml_part(archive, name, source)
            chapters, numbers = (
                [
                    (target.get("src", ""), text_of(target.getparent().find("{*}navLabel")))
                    for target in root.iterfind(f".//{{*}}{kind}/{{*}}content")
                ]
                for kind in ("navPoint", "pageTarget")
            )
        else:
            continue
        for href, label in chapters:
            if label:
                listed.setdefault(_resolve(name, href), label)
        for href, label in numbers:
            if number := label.strip("{}[] "):
                pages.setdefault(_resolve(name, href), {})[unquote(urldefrag(href).fragment)] = (
                    int(number) if number.isdecimal() and len(number) < 9 else number
                )
    return listed, pages
