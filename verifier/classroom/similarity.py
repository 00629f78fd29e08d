"""Find work that is identical but for names and comments. It is shown to the instructor, and never costs a point."""

from __future__ import annotations

import ast
import builtins
import hashlib
import re
import symtable
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

import reference

# Sizes are in nodes of the syntax tree; a line of code has about 10.
WHOLE_WORK = 40  # a smaller submission is too small to tell
SOLVER = 100  # a smaller function of ours is a formula that anyone might write
LONG_FUNCTION = 150  # a smaller function may equal a classmate's by chance
MAX_CHARACTERS = 50_000  # of one definition

# A definition at the top level: its first line, and the indented, blank, comment and closing lines after it.
DEFINITION = re.compile(r"^(?:def|class) .*(?:\n(?:[ \t#)].*)?$)*", re.MULTILINE)
BUILTINS = frozenset(vars(builtins))
IGNORED_FIELDS = ("annotation", "returns", "ctx", "kind", "type_comment", "type_params", "decorator_list")


class Shape(Struct, frozen=True, array_like=True):
    """A function without its names, comments and text."""

    name: str
    digest: str
    size: int


class Match(Struct, frozen=True):
    what: str
    students: list[str]


def shapes(code: str) -> list[Shape]:
    """One for each function and method. Each definition is parsed by itself, so a broken cell hides no other."""
    found = []
    for definition in DEFINITION.findall(code.replace("\r\n", "\n")):
        for function in _functions(definition):
            outline = _outline(function)
            found.append(Shape(function.name, _digest(outline), len(outline)))
    return found


def _functions(definition: str) -> list[ast.FunctionDef]:
    if len(definition) > MAX_CHARACTERS:
        return []
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            symtable.symtable(definition, "", "exec")  # raises on nesting that would crash ast.parse in Python 3.10
            top = ast.parse(definition).body[0]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    nodes = top.body if isinstance(top, ast.ClassDef) else [top]
    return [node for node in nodes if isinstance(node, ast.FunctionDef) and not all(map(_is_filler, node.body))]


def _is_filler(statement: ast.stmt) -> bool:
    """What the template's stubs are made of."""
    return isinstance(statement, ast.Pass | ast.Raise) or _is_comment(statement)


def _is_comment(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _outline(function: ast.FunctionDef) -> list[str]:
    """A word for each node of the tree, in which every name that the author chose is a number."""
    numbers: dict[str, int] = {}
    words = []
    pending: list[ast.AST] = [function]
    while pending:
        node = pending.pop()
        children = list(_children(node))
        words.append(f"{type(node).__name__} {len(children)} {_detail(node, numbers)}")
        pending += reversed(children)
    return words


def _children(node: ast.AST) -> Iterator[ast.AST]:
    for field, value in ast.iter_fields(node):
        if field not in IGNORED_FIELDS:
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST) and not _is_comment(child):
                    yield child


def _detail(node: ast.AST, numbers: dict[str, int]) -> object:
    match node:
        case ast.Name(id=name, ctx=ast.Load()) if name in BUILTINS and name not in numbers:
            return name
        case ast.Name(id=name) | ast.arg(arg=name):
            return numbers.setdefault(name, len(numbers))
        case ast.Attribute(value=ast.Name(id="self"), attr=name):
            return numbers.setdefault(f".{name}", len(numbers))
        case ast.Attribute(attr=name):
            return name
        case ast.Constant(value=int() | float() as number):
            return hash(number)
    return ""


def _digest(words: Iterable[str]) -> str:
    return hashlib.blake2b("\n".join(words).encode(), digest_size=8).hexdigest()


def shipped_solvers() -> dict[str, str]:
    """Where each of our own solvers is, by digest."""
    return {
        shape.digest: f"{shape.name} in reference/{path.name}"
        for path in sorted(Path(reference.__file__).parent.rglob("*.py"))
        for shape in shapes(path.read_text(encoding="utf-8"))
        if shape.size >= SOLVER
    }


class Lookalikes:
    """Takes a class one student at a time, and keeps only digests."""

    def __init__(self) -> None:
        self.shipped = shipped_solvers()
        self.teams: dict[str, str] = {}
        self.whole: dict[str, list[str]] = defaultdict(list)
        self.functions: dict[str, tuple[str, list[str]]] = {}

    def add(self, student: str, team: str, work: Iterable[Shape]) -> None:
        self.teams[student] = team or student
        distinct = {shape.digest: shape for shape in work}
        if sum(shape.size for shape in distinct.values()) >= WHOLE_WORK:
            self.whole[_digest(sorted(distinct))].append(student)
        for shape in distinct.values():
            if shape.size >= LONG_FUNCTION or shape.digest in self.shipped:
                self.functions.setdefault(shape.digest, (shape.name, []))[1].append(student)

    def matches(self) -> list[Match]:
        """Each set of students once, with the most that they share."""
        ours, shared = [], {tuple(group): "all of their code" for group in self.whole.values()}
        for digest, (name, group) in self.functions.items():
            if digest in self.shipped:
                ours.append(Match(f"the toolkit's own {self.shipped[digest]}", group))
            elif len(group) <= max(5, len(self.teams) / 2):  # what most of a class holds was handed out
                shared.setdefault(tuple(group), f"the function {name}")
        apart = [group for group in shared if len({self.teams[student] for student in group}) > 1]
        return ours + [Match(shared[group], list(group)) for group in apart]
