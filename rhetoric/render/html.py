"""Self-contained HTML pages, from the templates beside this module."""

import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rhetoric.readers.sources import PAGE_OPENING
from rhetoric.render.records import Record, printable

TEMPLATES = Path(__file__).with_name("templates")


def table_page(title: str, columns: Sequence[str], records: Sequence[Record]) -> str:
    return render("table.html", script="", title=title, columns=columns, records=records)


def render(template: str, *, script: str, **values: Any) -> str:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = environment.get_template(template).render(script=script, script_hash=script_hash, **values)
    return f"{PAGE_OPENING}\n{printable(page)}\n"
