"""From a file's bytes to syntax trees. A script is one cell."""

from __future__ import annotations

import ast
import re
import textwrap
import warnings
from functools import lru_cache
from importlib.util import decode_source
from typing import NamedTuple

import msgspec

from verifier.protocol import Trouble
from verifier.worker import causes
from verifier.worker.text import one_line

NOTEBOOK_SUFFIXES = (".ipynb", ".ipynb.txt", ".ipynb.json")
MAX_CODE_CHARACTERS = 2_000_000
_MAX_MAGICS = 200  # in one cell

_CELL_MAGIC = re.compile(r"(?:\s*#.*\n)*\s*%%(\w+)")
_PYTHON_CELL_MAGICS = {"time", "timeit", "capture", "prun", "memit"}
_MAGIC = re.compile(r"(\s*)(?:%time\s+(.*)|[%!?].*|[\w, ]+=\s*[%!].*|[\w.]+\?\??\s*|(?:pip|conda|cd|ls)\s.*)")


class Cell(NamedTuple):
    label: str  # "svm.py" or "hw.ipynb, cell 3"
    text: str
    in_notebook: bool = False

    @property
    def lines(self) -> list[str]:
        return _lines(self.text)

    def place(self, line: int) -> tuple[str, str | None]:
        """The `where` and `code` of a Trouble."""
        lines = self.lines
        return f"{self.label}, line {line}", one_line(lines[line - 1]) if 0 < line <= len(lines) else None


@lru_cache(maxsize=1)
def _lines(text: str) -> list[str]:
    return text.split("\n")


class Unparsed(Exception):
    def __init__(self, trouble: Trouble) -> None:
        self.trouble = trouble


class _StoredCell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_StoredCell]


def cells_of(name: str, content: bytes) -> list[Cell]:
    cells = _notebook(name, content) if name.lower().endswith(NOTEBOOK_SUFFIXES) else [_script(name, content)]
    if sum(len(cell.text) for cell in cells) > MAX_CODE_CHARACTERS:
        message = f"The file holds more than {MAX_CODE_CHARACTERS:,} characters of code"
        raise Unparsed(Trouble("syntax", message, name, cause="Take pasted data out of it."))
    return cells


def _script(name: str, content: bytes) -> Cell:
    try:
        return Cell(name, decode_source(content))
    except (SyntaxError, UnicodeError, LookupError):
        raise Unparsed(Trouble("syntax", "The file cannot be decoded as text", name, cause=causes.ENCODING)) from None


def _notebook(name: str, content: bytes) -> list[Cell]:
    try:
        stored = msgspec.json.decode(content.decode("utf-8-sig"), type=_Notebook).cells
    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
        cause = causes.ENCODING if isinstance(error, UnicodeError) else causes.NOTEBOOK
        raise Unparsed(Trouble("syntax", one_line(f"Not a notebook: {error}"), name, cause=cause)) from None
    return [
        Cell(f"{name}, cell {number}", re.sub("\r\n?", "\n", "".join(cell.source)), in_notebook=True)
        for number, cell in enumerate(stored, 1)
        if cell.cell_type == "code"
    ]


def parse(cell: Cell) -> ast.Module:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return _parse_without_magics(cell.text) if cell.in_notebook else ast.parse(cell.text)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise Unparsed(syntax_trouble(error, cell)) from None


def syntax_trouble(error: Exception, cell: Cell) -> Trouble:
    if "\0" in cell.text:
        return Trouble(
            "syntax", "The file is not Python source: it holds null bytes", cell.label, cause=causes.ENCODING
        )
    if not isinstance(error, SyntaxError):
        return Trouble("syntax", "The code is nested too deeply for Python to parse", cell.label)
    where, code = cell.place(error.lineno or 1)
    message = one_line(f"{type(error).__name__}: {error.msg}")
    return Trouble("syntax", message, where, code, causes.of_syntax_error(error, code or ""))


def _parse_without_magics(text: str) -> ast.Module:
    """Only lines that the parser rejects count as magics, since a continued line may begin with % or != too."""
    if magic := _CELL_MAGIC.match(text):
        text = text.replace("%%" + magic[1], "#", 1) if magic[1] in _PYTHON_CELL_MAGICS else ""
    lines = textwrap.dedent(text).split("\n")
    for _ in range(_MAX_MAGICS):
        try:
            return ast.parse("\n".join(lines))
        except SyntaxError as error:
            index = min(error.lineno or 1, len(lines)) - 1
            if not (magic := _MAGIC.fullmatch(lines[index])):
                raise
            last = index
            while lines[last].endswith("\\") and last + 1 < len(lines):
                last += 1
            lines[index : last + 1] = [magic[1] + (magic[2] or "pass"), *[""] * (last - index)]
    return ast.parse("\n".join(lines))
