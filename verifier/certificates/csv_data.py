"""Training data as CSV: one column of labels, and numbers in the others.

The first lines settle the layout. The rest is streamed, so that a large file costs little more than its numbers.
"""

from __future__ import annotations

import csv
import re
import unicodedata
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from reference.kernels import Array
from verifier.certificates.arrays import label_name
from verifier.errors import InputError
from verifier.tables import read_rows

LABEL_NAMES = ("label", "labels", "class", "target", "y")
INDEX_NAMES = ("", "id", "index", "unnamed: 0")
SPREADSHEET_ERROR = re.compile(r"#N/A|#[A-Z/0]+[!?]")
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+")


@dataclass(frozen=True)
class Layout:
    skip: int  # filled rows above the data
    names: dict[int, str]  # of the columns that hold data
    words: list[int]  # the columns that do not hold numbers
    width: int
    spelling: dict[int, int]  # turns a number as it is written into one that `float` reads


def read_csv(
    head: list[str], lines: Iterable[str], classes: Sequence[str] | None, label: str | None
) -> tuple[Array, list[str]]:
    """`head` is the first few of `lines`. The model's `classes`, if known, help to find the label column."""
    delimiter = read_rows("".join(head).encode()).delimiter
    layout = _layout([row for _, row in _rows(head, delimiter)], delimiter)
    numeric = [column for column in layout.names if column not in layout.words]
    numbers = array("d")
    words: dict[int, list[str]] = {column: [] for column in layout.words}
    count = 0
    for position, (line, row) in enumerate(_rows(lines, delimiter)):
        if position < layout.skip:
            continue
        if len(row) != layout.width:
            raise InputError(f"line {line} has {len(row)} values, but the other rows have {layout.width}")
        numbers.extend(_numbers(row, numeric, layout, line))
        for column, cells in words.items():
            cells.append(row[column])
        count += 1
    table = np.asarray(numbers).reshape(count, len(numeric))
    columns = {column: table[:, i] for i, column in enumerate(numeric)} | {c: _one_case(w) for c, w in words.items()}
    chosen = _named_column(layout, label) if label else _label_column(layout, columns, classes)
    if others := [column for column in layout.words if column != chosen]:
        raise InputError(
            f"{_title(layout, others[0])} holds {words[others[0]][0]!r}, but features must be numbers; remove it"
        )
    return table[:, [column != chosen for column in numeric]], columns[chosen].tolist()


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is neither blank nor a comment, without empty cells at its end, and its line number."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            row = [cell.strip() for cell in cells]
            while row and not row[-1]:
                row.pop()
            if row and not (row[0].startswith("#") and not SPREADSHEET_ERROR.fullmatch(row[0])):
                yield reader.line_num, row
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} is not CSV: {error}") from None


def _layout(rows: list[list[str]], delimiter: str) -> Layout:
    """The data are the rows of the commonest pattern of numbers and words; titles and a header stand above."""
    patterns = [tuple(_is_number(cell) if cell else None for cell in row) for row in rows]
    counts = Counter(pattern for pattern in reversed(patterns) if any(pattern) and len(pattern) > 1)
    if not counts:
        raise InputError("no rows of numbers were found; the data must be CSV or LIBSVM text, with a label in each row")
    usual = counts.most_common(1)[0][0]

    def like_data(pattern: tuple[bool | None, ...]) -> bool:
        return 2 * sum(bool(a and b) for a, b in zip(pattern, usual, strict=False)) >= usual.count(True)

    skip = next(i for i, pattern in enumerate(patterns) if len(pattern) > 1 and like_data(pattern))
    skip += _counts_columns(rows[skip], rows[skip + 1 :])
    header = max(rows[:skip], key=lambda row: sum(map(bool, row)), default=[])
    header = header if sum(map(bool, header)) > 1 else []
    filled = sorted({column for row in rows[skip:] for column, cell in enumerate(row[: len(usual)]) if cell})
    names = {column: header[column] if column < len(header) else "" for column in filled}
    if header and len(names) > 2 and names[filled[0]].lower() in INDEX_NAMES:
        del names[filled[0]]
    words = [column for column in names if usual[column] is False]
    cells = [cell for row in rows[skip:] for cell in row if _is_number(cell)]
    commas = [cell for cell in cells if "," in cell]
    thousands = delimiter != ";" and all(map(GROUPED.fullmatch, commas))
    decimal_comma = commas and not thousands and not any("." in cell for cell in cells)
    spelling = str.maketrans("\N{MINUS SIGN},", "-." if decimal_comma else "-,")
    return Layout(skip, names, words, len(usual), spelling)


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+\N{MINUS SIGN}]?([.,]?\d[\d.,'\s]*(e[-+]?\d+)?|nan|inf)", cell, re.IGNORECASE))


def _counts_columns(row: list[str], later: list[list[str]]) -> bool:
    """Whether `row` is the header 0, 1, 2, ... that pandas gives to columns without names."""
    numbers = [cell for cell in row if _is_number(cell)]
    whole = all(cell.isdigit() or not _is_number(cell) for other in later for cell in other)
    named_label = len(numbers) < len(row) and any(cell.lower() in LABEL_NAMES for cell in row)
    counting = numbers == [str(i) for i in range(len(numbers))]
    return counting and (named_label or len(numbers) >= (6 if whole else 3))


def _numbers(row: list[str], columns: list[int], layout: Layout, line: int) -> list[float]:
    numbers = []
    for column in columns:
        cell = row[column]
        try:
            numbers.append(float(cell if cell.isascii() and "," not in cell else cell.translate(layout.spelling)))
        except ValueError:
            raise InputError(
                f"line {line}, {_title(layout, column)}: {cell!r} is not a plain number. Each row needs every value, "
                "with one kind of decimal mark and no thousands separators"
            ) from None
    return numbers


def _one_case(cells: list[str]) -> Array:
    """Words that differ only in case are one label, spelled as it first was."""
    first: dict[str, str] = {}
    composed = (unicodedata.normalize("NFC", cell) for cell in cells)
    return np.array([first.setdefault(cell.casefold(), cell) for cell in composed], dtype=object)


def _named_column(layout: Layout, label: str) -> int:
    for column, name in layout.names.items():
        if name.casefold() == label.strip().casefold():
            return column
    places = {"first": min(layout.names), "last": max(layout.names)} | {str(c + 1): c for c in layout.names}
    if label.lower() not in places:
        raise InputError(f"there is no column {label!r}; give --label a header, a number from 1, first or last")
    return places[label.lower()]


def _label_column(layout: Layout, columns: dict[int, Array], classes: Sequence[str] | None) -> int:
    """The column named so, or of words, or with a value for each class. "y" alone may be a coordinate."""
    count = len(classes) if classes else 2
    values = {column: np.unique(columns[column]) for column in layout.names}
    named = [column for column, name in layout.names.items() if name.lower() in LABEL_NAMES]
    tests = (
        lambda column: column in named and layout.names[column].lower() != "y",
        lambda column: len(values[column]) == count,
        lambda column: column in named,
        lambda column: column in (min(layout.names), max(layout.names)),
        lambda column: {label_name(value) for value in values[column]} == set(classes or ("-1", "1")),
    )
    candidates = sorted({*named, *(layout.words or [column for column in values if len(values[column]) == count])})
    for test in tests:
        candidates = list(filter(test, candidates)) or candidates
    if not candidates:
        raise InputError(f"no column holds exactly {count} different labels, one per class; say which with --label")
    if len(candidates) > 1:
        titles = " or ".join(_title(layout, column) for column in candidates[:2])
        raise InputError(f"the labels could be in {titles}; say which with --label")
    return candidates[0]


def _title(layout: Layout, column: int) -> str:
    return f"column {column + 1}" + (f" ({layout.names[column]!r})" if layout.names[column] else "")
