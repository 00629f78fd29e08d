"""The gradebook and the review list, as CSV that a spreadsheet opens safely."""

from __future__ import annotations

import re
from collections.abc import Iterable

from verifier.classroom.marks import Mark
from verifier.tables import Table

GRADEBOOK = ("student", "id", "score", "max_score", "status", "late_penalty", "failed", "note", "report")
REVIEW = ("student", "id", "status", "reason")
# Where semicolons or tabs are the usual separator, a spreadsheet also begins a cell after one of those.
FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[ \t\r\n"]*[=+@-])""")


def as_text(cell: str) -> str:
    """A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first."""
    return FORMULA.sub("'", cell)


def gradebook_csv(marks: Iterable[Mark]) -> bytes:
    rows = [
        (m.name, m.id, m.score, m.max_score, m.status, m.penalty or None, " ".join(m.failed), _note(m), m.page)
        for m in marks
    ]
    return _csv(GRADEBOOK, rows)


def _note(mark: Mark) -> str:
    return f"{mark.reason} {mark.note}".strip()


def review_csv(reasons: Iterable[tuple[Mark, str]]) -> bytes:
    return _csv(REVIEW, [(mark.name, mark.id, mark.status, reason) for mark, reason in reasons])


def _csv(header: tuple[str, ...], rows: Iterable[Iterable[str | float | None]]) -> bytes:
    cells = [list(header), *([_cell(value) for value in row] for row in rows)]
    # Excel needs a byte order mark to read accents; plain ASCII goes without, as some programs trip over it.
    plain = all(cell.isascii() for row in cells for cell in row)
    return Table([], preamble="" if plain else "\ufeff").to_bytes(cells)


def _cell(value: str | float | None) -> str:
    if value is None:
        return ""
    return as_text(value) if isinstance(value, str) else f"{round(value, 4):.10g}"
