"""Read the instructor's own Canvas gradebook export or Moodle grading worksheet."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from verifier.errors import InputError
from verifier.tables import Table, read_rows

Row = list[str]

MAX_MEGABYTES = 50
CANVAS_ASSIGNMENT = re.compile(r"(?P<title>.+) \((?P<id>\d+)\)")
CANVAS_IDENTITIES = ("student", "sis user id", "sis login id")
PARTICIPANT = re.compile(r"(?P<word>\D+)(?P<id>\d+)")
NUMBER = re.compile(r"(?:\d{1,3}(?:[., \u00a0]\d{3})+(?=[.,])|\d+)(?:(?P<point>[.,])(?P<decimals>\d+))?")


@dataclass(frozen=True)
class Export:
    platform: str
    table: Table
    rows: list[Row]  # from the header on
    people: dict[str, Row]  # the students' rows, by the platform's id
    name_column: int
    identity_columns: Sequence[int]  # the name, and what else may tell who a student is
    grade_column: int
    maximum: str  # as written; empty where the export has none


def read_export(path: Path, column: str | None) -> Export:
    try:
        if path.stat().st_size > MAX_MEGABYTES << 20:
            raise InputError(f"it is larger than {MAX_MEGABYTES} MB")
        table = read_rows(path.read_bytes())
        rows = [row for row in table.rows if any(cell.strip() for cell in row)]
        width = max(map(len, rows), default=0)
        rows = [row + [""] * (width - len(row)) for row in rows]
        export = _canvas(table, rows, column) or _moodle(table, rows, column)
        if not export:
            raise InputError(
                "it is neither a Canvas gradebook export (columns Student and ID) "
                "nor a Moodle grading worksheet (columns in Moodle's order, the first with Participant 1, ...)"
            )
        points_possible(export)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return export


def _canvas(table: Table, rows: list[Row], column: str | None) -> Export | None:
    start = next((i for i, row in enumerate(rows) if {"student", "id"} <= set(map(plain, row))), None)
    if start is None:
        return None
    header, *body = rows = rows[start:]
    names = list(map(plain, header))
    name, number = names.index("student"), names.index("id")
    grade = _choose(header, [i for i, cell in enumerate(names) if CANVAS_ASSIGNMENT.fullmatch(cell)], column)
    for row in body:
        row[number] = re.sub(r"[.,]0+$", "", row[number].strip())  # a data frame saves 101 as 101.0
    people = _by_id([(row[number], row) for row in body if row[number].isdecimal()])
    maximum = next((row[grade] for row in body if plain(row[name]) == "points possible"), "")
    identities = [i for i, cell in enumerate(names) if cell in CANVAS_IDENTITIES]
    return Export("Canvas", table, rows, people, name, identities, grade, maximum.strip())


def _moodle(table: Table, rows: list[Row], column: str | None) -> Export | None:
    """Moodle translates its headers, so the columns are known by what they hold."""
    found = [(i, match) for i, row in enumerate(rows) if i and (match := PARTICIPANT.fullmatch(row[0].strip()))]
    found = [(i, match) for i, match in found if any(rows[i][1:])]
    if not found:
        return None
    rows, people = rows[found[0][0] - 1 :], _by_id([(match["id"], rows[i]) for i, match in found])
    cells = [{cell.strip() for cell in cells} for cells in zip(*people.values(), strict=True)]
    numeric = [all(NUMBER.fullmatch(cell) for cell in held if cell) for held in cells]
    maxima = [i for i, held in enumerate(cells) if numeric[i] and numeric[i - 1] and len(held) == 1 and all(held)]
    if not maxima:
        raise InputError(
            "it needs a Grade column of numbers or blanks, and then a Maximum grade that is the same number in "
            "every row; grading by a scale is not supported"
        )
    grade = _choose(rows[0], [maxima[-1] - 1], column)
    return Export("Moodle", table, rows, people, 1, range(1, grade), grade, min(cells[grade + 1]))


def _by_id(people: list[tuple[str, Row]]) -> dict[str, Row]:
    for number, count in Counter(number for number, _ in people).items():
        if count > 1:
            raise InputError(f"the id {number} stands in {count} rows; keep one")
    return dict(people)


def _choose(header: Row, candidates: list[int], wanted: str | None) -> int:
    def spellings(cell: str) -> tuple[str, ...]:
        match = CANVAS_ASSIGNMENT.fullmatch(cell)
        return (cell, *match.groups()) if match else (cell,)

    chosen = [i for i in candidates if wanted is None or plain(wanted) in spellings(plain(header[i]))]
    if len(chosen) == 1:
        return chosen[0]
    if not candidates:
        raise InputError('it has no column for an assignment, such as "Homework 3 (12345)"')
    raise InputError("name the column to fill with --column, one of " + ", ".join(repr(header[i]) for i in candidates))


def points_possible(export: Export) -> tuple[float | None, str]:
    """The export's maximum, and the decimal separator that it uses."""
    usual = "," if export.table.delimiter == ";" else "."
    if not export.maximum:
        return None, usual
    match = NUMBER.fullmatch(export.maximum)
    decimals = (match and match["decimals"]) or ""
    if not match or (len(decimals) == 3 and match["point"] != usual):
        raise InputError(f"cannot tell what number the maximum {export.maximum!r} is; write it with two decimals")
    return int(re.sub(r"\D", "", export.maximum)) / 10 ** len(decimals) or None, match["point"] or usual


def plain(cell: str) -> str:
    """A cell without the differences that typing and saving bring: spaces, case, and the forms of letters."""
    return " ".join(unicodedata.normalize("NFKC", cell).split()).casefold()
