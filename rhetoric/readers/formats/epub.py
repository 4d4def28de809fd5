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
        if item is not None and "html" in item.get("media-type", "html") and not _is_navigation(item)
    ]
    _check_unlocked(archive, names, source)
    archive.check_unpacked_size(names)
    listed = _contents(archive, package_name, list(items.values()), source)

    builder = Builder()
    for name in dict.fromkeys(names):
        start, headings = builder.length, len(builder.headings)
        part = f"{source}, {name}"
        page = parse_html(decode(archive.read(name), part, markup=True), part)
        builder.gap(NEW_PARAGRAPH)
        HtmlWalker(builder, counts_lines=False).walk(page)
        if len(builder.headings) == headings and name in listed and builder.length > start:
            level = builder.headings[-1].level if builder.headings else 1
            builder.headings.append(Heading(start, start, listed[name], level))
    return builder.finish(text_of(package.find("{*}metadata//{*}title")), cites_paragraphs=True)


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


def _contents(archive: Archive, package_name: str, items: list[Element], source: str) -> dict[str, str]:
    """The first name that the table of contents gives each file, for chapters without a heading."""
    listed: dict[str, str] = {}
    for item in items:
        name = _resolve(package_name, item.get("href", ""))
        if name not in archive.names:
            continue
        if _is_navigation(item):
            page = parse_html(decode(archive.read(name), source, markup=True), source)
            links = [(link.get("href", ""), text_of(link)) for link in page.xpath("(//nav)[1]//a")]
        elif name.endswith(".ncx"):
            targets = read_xml_part(archive, name, source).iterfind(".//{*}navPoint/{*}content")
            links = [
                (target.get("src", ""), text_of(target.getparent().find("{*}navLabel"))) for target in targets
            ]
        else:
            continue
        for href, label in links:
            if label:
                listed.setdefault(_resolve(name, href), label)
    return listed
