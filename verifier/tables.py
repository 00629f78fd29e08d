"""CSV as people and their spreadsheets save it."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from verifier.errors import InputError

# A tie goes to the earlier one, so that "1,5;2,5" is two numbers with decimal commas.
DELIMITERS = "\t;|,"
SAMPLE_ROWS = 200
PREAMBLE = re.compile(r"\ufeff?(?:sep=(?P<delimiter>[^\r\n])\r?\n)?")


@dataclass(frozen=True)
class Table:
    """Every row of a file, blank ones and titles included, and the way that it was saved."""

    rows: list[list[str]]
    delimiter: str = ","
    newline: str = "\r\n"
    preamble: str = ""  # a byte order mark, Excel's "sep=;" line, or both

    def to_bytes(self, rows: Iterable[Sequence[str]]) -> bytes:
        """`rows`, saved the way that this file was."""
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter, lineterminator=self.newline).writerows(rows)
        return (self.preamble + text.getvalue()).encode("utf-8", "surrogateescape")


def read_rows(content: bytes) -> Table:
    """Read CSV with any usual separator. Bytes that are not UTF-8 pass through `Table.to_bytes` unchanged."""
    if b"\0" in content:
        raise InputError('this is a workbook, UTF-16 or other binary data, not CSV; save it as "CSV UTF-8"')
    text = content.decode("utf-8", "surrogateescape")
    preamble = PREAMBLE.match(text)
    assert preamble
    text = text[preamble.end() :]
    delimiter = preamble["delimiter"] or _delimiter(text)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=delimiter == " ")
    try:
        rows = list(reader)
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} is not CSV: {error}") from None
    newline = re.search(r"\r\n|\n|\r", text)
    return Table(rows, delimiter, newline[0] if newline else "\r\n", preamble[0])


def _delimiter(text: str) -> str:
    """The separator that cuts the most rows into the same number of cells; a space when none cuts any."""
    lines = list(islice(io.StringIO(text, newline=""), SAMPLE_ROWS))

    def even_rows(delimiter: str) -> int:
        try:
            widths = Counter(len(row) for row in csv.reader(lines, delimiter=delimiter) if len(row) > 1)
        except csv.Error:
            return 0
        return max(widths.values(), default=0)

    best = max(DELIMITERS, key=even_rows)
    return best if even_rows(best) else " "
