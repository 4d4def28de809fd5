"""Time reading one long work in each format, beside the usual library's bare text extraction.

Ours also normalises the text, maps its offsets and finds its locations. The work is Holmes, repeated.
Each reading runs in a fresh process; times are CPU seconds. Needs the dev extra and pypdf.

    python scripts/bench_reading.py --words 6000000 txt md html xml epub docx
    python scripts/bench_reading.py --words 600000 pdf
"""

import argparse
import os
import re
import resource
import tempfile
import textwrap
import zipfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from html import escape
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path

from rhetoric.readers import read_document
from rhetoric.render.records import format_table
from rhetoric.system.downloads import fetch

Chapters = list[list[str]]
PARAGRAPHS_PER_CHAPTER = 300
LINES_PER_PAGE = 50


def make_chapters(words: int) -> Chapters:
    """Wrapped paragraphs, with the curly quotes and dashes of a typeset book."""
    text = fetch("holmes/cano.txt").read_text("utf-8").replace("--", "—").replace("'", "’")
    text = re.sub(r'(?<!\S)"', "“", text).replace('"', "”")
    source = [textwrap.fill(" ".join(one.split()), 72) for one in re.split(r"\n\s*\n", text) if one.strip()]
    paragraphs = []
    for paragraph in cycle(source):
        if words <= 0:
            break
        paragraphs.append(paragraph)
        words -= len(paragraph.split())
    starts = range(0, len(paragraphs), PARAGRAPHS_PER_CHAPTER)
    return [[f"CHAPTER {n}", *paragraphs[at : at + PARAGRAPHS_PER_CHAPTER]] for n, at in enumerate(starts, 1)]


def write(chapters: Chapters, path: Path) -> None:
    def tagged(chapter: list[str], heading: str) -> str:
        body = "".join(f"<p>{escape(paragraph, False)}</p>\n" for paragraph in chapter[1:])
        return f"<{heading}>{chapter[0]}</{heading}>\n{body}"

    plain = "\n\n".join(paragraph for chapter in chapters for paragraph in chapter)
    match path.suffix:
        case ".txt":
            path.write_text(plain, "utf-8", newline="\r\n")
        case ".md":
            path.write_text(re.sub(r"(?m)^(?=CHAPTER \d)", "# ", plain), "utf-8")
        case ".html":
            path.write_text("<html><body>" + "".join(tagged(one, "h1") for one in chapters), "utf-8")
        case ".xml":
            body = "".join(f'<div type="chapter">{tagged(one, "head")}</div>' for one in chapters)
            path.write_text(f"<TEI><text><body>{body}</body></text></TEI>", "utf-8")
        case ".epub":
            items = "".join(f'<item id="c{n}" href="{n}.xhtml"/>' for n in range(len(chapters)))
            spine = "".join(f'<itemref idref="c{n}"/>' for n in range(len(chapters)))
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
                book.writestr(
                    "META-INF/container.xml", '<container><rootfile full-path="a.opf"/></container>'
                )
                book.writestr(
                    "a.opf", f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>"
                )
                for n, chapter in enumerate(chapters):
                    book.writestr(f"{n}.xhtml", f"<html><body>{tagged(chapter, 'h1')}</body></html>")
        case ".docx":
            write_docx(plain, path)
        case ".pdf":
            write_pdf(plain, path)


def write_docx(text: str, path: Path) -> None:
    import docx

    docx.Document().save(str(path))
    with zipfile.ZipFile(path) as empty:
        parts = {name: empty.read(name) for name in empty.namelist()}
    paragraphs = (escape(one.replace("\n", " "), False) for one in text.split("\n\n"))
    body = "".join(f"<w:p><w:r><w:t>{one}</w:t></w:r></w:p>" for one in paragraphs)
    parts["word/document.xml"] = parts["word/document.xml"].replace(b"<w:body>", f"<w:body>{body}".encode())
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as word:
        for name, content in parts.items():
            word.writestr(name, content)


def write_pdf(text: str, path: Path) -> None:
    from reportlab.pdfgen.canvas import Canvas

    canvas, lines = Canvas(str(path)), text.split("\n")
    for number, at in enumerate(range(0, len(lines), LINES_PER_PAGE), 1):
        canvas.drawString(72, 810, f"SHERLOCK HOLMES {number}")
        page = canvas.beginText(72, 770)
        page.textLines(lines[at : at + LINES_PER_PAGE])
        canvas.drawText(page)
        canvas.showPage()
    canvas.save()


def usual_extraction(path: Path) -> str:
    from bs4 import BeautifulSoup

    match path.suffix:
        case ".md":
            from markdown_it import MarkdownIt

            return BeautifulSoup(MarkdownIt().render(path.read_text("utf-8")), "lxml").get_text()
        case ".epub":
            with zipfile.ZipFile(path) as book:
                pages = (book.read(name).decode() for name in book.namelist() if name.endswith("html"))
                return "".join(BeautifulSoup(page, "lxml").get_text() for page in pages)
        case ".docx":
            import docx

            return "\n".join(paragraph.text for paragraph in docx.Document(str(path)).paragraphs)
        case ".pdf":
            from pypdf import PdfReader

            return "".join(page.extract_text() for page in PdfReader(path).pages)
    return BeautifulSoup(path.read_text("utf-8"), "xml" if path.suffix == ".xml" else "lxml").get_text()


def measure(read: Callable[[Path], object], path: Path) -> tuple[float, int]:
    """CPU seconds and peak megabytes, with those of any process that it starts."""
    start = sum(os.times()[:4])
    read(path)
    peak = sum(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(os.times()[:4]) - start, peak // 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("formats", nargs="+", choices=["txt", "md", "html", "xml", "epub", "docx", "pdf"])
    parser.add_argument("--words", type=int, default=6_000_000)
    args = parser.parse_args()
    # From a fork server, since a child's peak memory starts at that of the process it was forked from.
    pool = ProcessPoolExecutor(1, get_context("forkserver"), max_tasks_per_child=1)
    pool.submit(int).result()
    chapters, rows = make_chapters(args.words), []
    with tempfile.TemporaryDirectory() as folder, pool:
        for suffix in args.formats:
            write(chapters, path := Path(folder, f"work.{suffix}"))
            seconds, megabytes = pool.submit(measure, read_document, path).result()
            row = {"format": suffix, "words": args.words, "seconds": seconds, "peak MB": megabytes}
            if suffix != "txt":
                usual, _ = pool.submit(measure, usual_extraction, path).result()
                row |= {"bare extraction, seconds": usual, "ratio": seconds / usual}
            rows.append(row)
    print(format_table(rows))


if __name__ == "__main__":
    main()
