"""Single quotation marks, told from apostrophes. The parser reads 'so' and "so" differently."""

import re
from itertools import pairwise

_MARK = re.compile(
    r"""'(?:
        (?<![^\s("\[].)(?P<opens>(?=["(\[]*\w|\ (?:--|\.\.\.)\ \w)
            (?!(?:t(?:is|was|were|will|would|wixt|ween)|em|n|\d\ds?)\b))
      | (?!\w)(?:(?<=\w.)(?P<may_close>)|(?P<closes>))
    ) | \n\n""",
    re.VERBOSE | re.IGNORECASE,
)


def with_double_quotes(normal: str) -> str:
    """A normal form with every quotation mark as ", and so of the same length.

    A mark after a stop closes a quotation. One after a letter may be an apostrophe, as in "the boys' hats",
    so it closes only a quotation that nothing else does; likewise "'ouse" opens only one that is closed.
    """
    marks: list[int] = []
    opened = last_doubtful = None
    for match in _MARK.finditer(normal + "\n\n"):
        at, kind = match.start(), match.lastgroup
        if kind == "may_close":
            last_doubtful = at
        elif kind == "closes":
            marks += [at] if opened is None else [opened, at]
            opened = None
        elif kind is None or opened is None or last_doubtful is not None or normal[opened + 1].islower():
            if opened is not None and last_doubtful is not None:
                marks += opened, last_doubtful
            elif opened is not None and normal[max(opened - 3, 0) : opened].rstrip('"')[-1:] in ("", "\n"):
                marks.append(opened)  # A speech that runs on into the next paragraph.
            opened, last_doubtful = at if kind else None, None
    edges = [-1, *marks, len(normal)]
    return '"'.join(normal[after + 1 : before] for after, before in pairwise(edges))
