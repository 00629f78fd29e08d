"""A file as a list of top-level statements, each with the names that it has an effect on."""

from __future__ import annotations

import ast
import copy
import re
from collections.abc import Collection, Iterator

from msgspec import Struct

from verifier.protocol import Trouble
from verifier.worker.cells import Cell, Unparsed, parse
from verifier.worker.names import DRAWING, Use, root_of, scan

_DEMO = re.compile(r"(?:(?<![a-zA-Z])(?:main|tests?|demo|examples?|experiments?)|Test|Demo)(?![a-z])")
_SETTER = re.compile(r"set|filterwarnings|simplefilter|use$|update$|register|enable|disable")
_INITIALISER = re.compile(r"_*(init|setup|set|register|configure|build|fill|prepare|add|patch|copyto|put)(?!_?[Tt]est)")
_BOUND_IN_TEXT = re.compile(r"^(?:(?:async +)?def +(\w+)|class +(\w+)|(\w+) *=|(?:import|from) .*?(\w+) *$)", re.M)


class Statement(Struct, eq=False):
    cell: Cell
    node: ast.stmt | None  # None stands for a cell that does not parse
    use: Use
    guarded: bool = False  # it is under `if __name__ == "__main__"`
    trouble: Trouble | None = None
    affects: set[str] = set()  # the names that it binds or changes; "import x" stands for the settings of package x

    @property
    def definitions(self) -> set[str]:
        is_lambda = isinstance(self.node, ast.Assign) and isinstance(self.node.value, ast.Lambda)
        return self.use.binds if is_lambda else self.use.defines

    @property
    def text(self) -> str:
        lines = self.cell.lines[self.node.lineno - 1 : self.node.end_lineno] if self.node else []
        return "\n".join(line.rstrip() for line in lines if line.strip())


def is_demo(name: str) -> bool:
    return bool(_DEMO.search(name) or DRAWING.search(name))


def is_stub(node: ast.AST | None) -> bool:
    return isinstance(node, ast.FunctionDef) and all(map(_does_nothing, node.body))


def _does_nothing(node: ast.stmt) -> bool:
    if isinstance(node, ast.Raise):
        return getattr(getattr(node.exc, "func", node.exc), "id", None) == "NotImplementedError"
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))


def statements_of(cells: list[Cell], wanted: Collection[str]) -> list[Statement]:
    """Raise Unparsed for a script that does not parse."""
    statements: list[Statement] = []
    for cell in cells:
        try:
            statements += _split(cell, parse(cell).body)
        except Unparsed as error:
            if not cell.in_notebook:
                raise
            names = {"".join(groups) for groups in _BOUND_IN_TEXT.findall(cell.text)}
            statements.append(Statement(cell, None, Use(binds=names), trouble=error.trouble))
    _find_effects(statements, wanted)
    return statements


def _split(cell: Cell, nodes: list[ast.stmt], guarded: bool = False) -> Iterator[Statement]:
    for node in nodes:
        if isinstance(node, ast.If) and _is_main_guard(node.test):
            yield from _split(cell, node.body, True)
            yield from _split(cell, node.orelse, guarded)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                single = copy.copy(node)
                single.names = [alias]
                yield Statement(cell, single, scan([single]), guarded)
        elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            yield Statement(cell, node, scan([node]), guarded)


def _is_main_guard(test: ast.expr) -> bool:
    if isinstance(test, ast.BoolOp):
        return isinstance(test.op, ast.And) and any(map(_is_main_guard, test.values))
    if not isinstance(test, ast.Compare) or not isinstance(test.ops[0], ast.Eq):
        return False
    sides = {getattr(side, "id", None) or getattr(side, "value", None) for side in (test.left, *test.comparators)}
    return sides == {"__name__", "__main__"}


def _find_effects(statements: list[Statement], wanted: Collection[str]) -> None:
    packages = {name: package for statement in statements for name, package in statement.use.packages.items()}
    writes = {name: statement.use.writes for statement in statements for name in statement.use.defines}
    filled = {name for statement in statements if not _is_placeholder(statement.node) for name in statement.use.binds}
    for statement in statements:
        use = statement.use
        changed = use.changes.union(*(_changed_by(call, packages.keys() | writes.keys()) for call in use.calls))
        for name in use.called.intersection(writes).difference(wanted):
            if _INITIALISER.match(name):
                changed |= writes[name] - packages.keys()
            elif not is_demo(name):
                changed |= writes[name] - filled
        statement.affects = use.binds | {f"import {packages[name]}" if name in packages else name for name in changed}


def _changed_by(call: ast.Call, code: Collection[str]) -> set[str]:
    """Any method may change an object, but a module, class or function is changed only by a setter."""
    name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
    changed = set()
    if _INITIALISER.match(name) and call.args:
        changed.add(root_of(call.args[0]))
    if isinstance(call.func, ast.Attribute) and (root_of(call.func) not in code or _SETTER.match(name)):
        changed.add(root_of(call.func))
    return set(filter(None, changed))


def _is_placeholder(node: ast.stmt | None) -> bool:
    """`name = None` or `name = {}`: something else is meant to fill it."""
    value = node.value if isinstance(node, ast.Assign | ast.AnnAssign) else None
    return (isinstance(value, ast.Constant) and value.value is None) or (isinstance(value, ast.Dict) and not value.keys)
