"""Turning what went wrong into a Trouble that points at the user's own line."""

from __future__ import annotations

import ast
import re
import traceback
from collections.abc import Iterable
from types import FrameType
from typing import Any, NoReturn

from msgspec.structs import replace

from verifier.protocol import Trouble, TroubleKind
from verifier.worker import causes
from verifier.worker.cells import Cell, Unparsed, parse
from verifier.worker.text import one_line

LOST = "__lost__"  # in a user's namespace: the trouble of each name that loading failed to bind; "*" for any name
OUT_OF_TIME = "The code did not finish within its time"
OUT_OF_MEMORY = "The code used more memory than is allowed"

Places = dict[str, Cell]  # by the file name in code objects
Stack = Iterable[tuple[FrameType, int]]  # outermost frame first


class Stop(BaseException):
    """Ends the user's code. `except Exception` does not catch it."""

    def __init__(self, trouble: Trouble) -> None:
        self.trouble = trouble


class Unavailable(ImportError):
    """An import that is refused, or a module or name that was lost while loading."""

    def __init__(self, trouble: Trouble) -> None:
        super().__init__(trouble.message)
        self.trouble = trouble


def refuse_input(*arguments: Any, **options: Any) -> NoReturn:
    raise Stop(Trouble("input", "The code asked for input", cause=causes.INPUT))


def trouble_of(error: BaseException, places: Places) -> Trouble:
    stack = list(traceback.walk_tb(error.__traceback__))
    namespace = stack[-1][0].f_globals if stack else {}
    if isinstance(error, Stop | Unavailable):
        return located(error.trouble, stack, places)
    lost = namespace.get(LOST, {}) if type(error) is NameError else {}
    name = getattr(error, "name", None) if lost else None
    if name in lost:
        return needing(str(name), lost[name])
    message = _message(error)
    cause = causes.of_exception(error, message, star_imports_numpy="asmatrix" in namespace)
    if name and "*" in lost and not cause:
        return needing(name, lost["*"])
    kind: TroubleKind = "exception"
    if isinstance(error, SystemExit):
        kind, message, cause = "exit", "The code ended the program", causes.EXIT
    elif isinstance(error, MemoryError):
        kind, message, cause = "memory", OUT_OF_MEMORY, causes.MEMORY
    elif isinstance(error, ModuleNotFoundError) and not cause and error.name and "." not in error.name:
        kind, cause = "missing", causes.of_missing_package(error.name)
    return located(Trouble(kind, message, cause=cause), stack, places)


def needing(name: str, trouble: Trouble) -> Trouble:
    """The trouble of a lost name, as told where the name is used."""
    if trouble.kind in ("missing", "forbidden", "syntax") or (trouble.cause or "").startswith("The code needs"):
        return trouble
    return replace(trouble, cause=f"The code needs `{name}`, which this did not set. {trouble.cause or ''}".strip())


def located(trouble: Trouble, stack: Stack, places: Places) -> Trouble:
    own = [(places[frame.f_code.co_filename], line) for frame, line in stack if frame.f_code.co_filename in places]
    if trouble.where or not own:
        return trouble
    cell, line = (_endless_loop(own) if trouble.kind == "timeout" else None) or own[-1]
    where, code = cell.place(line or 0)
    return replace(trouble, where=where, code=code)


def _endless_loop(stack: list[tuple[Cell, int]]) -> tuple[Cell, int] | None:
    """The outermost running `while`, or else `for`. The line that happened to run would differ from run to run."""
    loops: dict[Cell, list[ast.While | ast.For]] = {}
    for cell in {cell for cell, _ in stack}:
        try:
            loops[cell] = [node for node in ast.walk(parse(cell)) if isinstance(node, ast.While | ast.For)]
        except Unparsed:
            loops[cell] = []
    running = (
        (cell, loop.lineno)
        for kind in (ast.While, ast.For)
        for cell, line in stack
        for loop in loops[cell]
        if isinstance(loop, kind) and loop.lineno <= (line or 0) <= (loop.end_lineno or 0)
    )
    return next(running, None)


def _message(error: BaseException) -> str:
    try:
        text = str(error).strip()
        text = text.partition("\n")[0] if isinstance(error, AttributeError) else text[:3000]
        text = re.sub(r"[^\s'\"(]*svm-verifier-[\w-]+(?:[/\\]worker-\w+)?[/\\]?", "", text)
    except Exception:
        text = ""
    name = type(error).__name__
    return one_line(f"{name}: {text}" if text else name)
