"""Choosing the top-level statements that the definitions need. The rest is a demo, and is not run."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterable

from verifier.worker.layout import Layout
from verifier.worker.names import Import, Use
from verifier.worker.statements import Statement, is_demo

# A star import may bind any name, and these packages' settings hold for all code.
_ALWAYS = ("*", "import sys", "import warnings", "import os")

# Code that uses one of these can reach any top-level name.
_REFLECTIVE = {"eval", "exec", "globals"}


class Slice:
    """The needed statements of one file. It grows as more of its names are asked for."""

    def __init__(self, statements: list[Statement]) -> None:
        self.statements = statements
        self.needed: set[int] = set()
        self.total = Use()  # of all that is needed
        self.asked: dict[str, int] = {}
        self._affecting: dict[str, list[int]] = {}
        for index, statement in enumerate(statements):
            for name in statement.affects:
                self._affecting.setdefault(name, []).append(index)

    def ask_for_definitions(self) -> None:
        names = {name for statement in self.statements if not statement.guarded for name in statement.definitions}
        self.ask([*_ALWAYS, *(name for name in names if not is_demo(name))])

    def ask(self, names: Iterable[str]) -> None:
        self._follow([(name, len(self.statements)) for name in names])

    def ask_for_constants(self) -> None:
        assignments = (one for one in self.statements if isinstance(one.node, ast.Assign | ast.AnnAssign))
        self.ask(name for one in assignments if not one.use.reads and not one.guarded for name in one.use.binds)

    def take_all(self) -> None:
        unguarded = [index for index, statement in enumerate(self.statements) if not statement.guarded]
        self._follow([need for index in unguarded for need in self._take(index)])

    def take_drawing_methods(self, attributes: set[str]) -> None:
        for name in attributes.intersection(self.total.drawing_methods):
            method = self.total.drawing_methods.pop(name)
            self.total.absorb(method, set())
            self.ask(method.later)

    def skipped(self) -> list[Statement]:
        """The statements that would have done something, had they been run."""
        return [
            statement
            for index, statement in enumerate(self.statements)
            if index not in self.needed and statement.node and _acts(statement)
        ]

    def _follow(self, needs: list[tuple[str, int]]) -> None:
        """A need is a name as it stands before a given statement."""
        while needs:
            name, before = needs.pop()
            if name in _REFLECTIVE and name not in self.asked:
                needs += [(one, before) for one in self._affecting if not is_demo(one)]
            if self.asked.get(name, -1) < before:
                self.asked[name] = before
                for index in self._sources(name):
                    if index < before and index not in self.needed:
                        needs += self._take(index)

    def _sources(self, name: str) -> list[int]:
        indices = self._affecting.get(name, [])
        unguarded = [index for index in indices if not self.statements[index].guarded]
        is_bound = name.startswith("import ") or any(name in self.statements[index].use.binds for index in unguarded)
        return unguarded if is_bound else indices

    def _take(self, index: int) -> list[tuple[str, int]]:
        use = self.statements[index].use
        self.needed.add(index)
        self.total.reads |= use.reads
        self.total.imports += use.imports
        methods = self.total.drawing_methods.copy()
        self.total.absorb(use, set())
        for name in methods.keys() & use.drawing_methods.keys():
            use.drawing_methods[name].absorb(methods[name], set())
        settings = {f"import {found.module.partition('.')[0]}" for found in use.imports + use.inner_imports}
        return [(name, index) for name in use.reads] + [(name, len(self.statements)) for name in use.later | settings]


def _acts(statement: Statement) -> bool:
    if statement.definitions or statement.use.imports or isinstance(statement.node, ast.Pass):
        return False
    return not isinstance(statement.node, ast.Assign | ast.AnnAssign) or any(
        isinstance(node, ast.Call) for node in ast.walk(statement.node)
    )


def spread(slices: dict[str, Slice], adapter: Slice | None, layout: Layout, entries: Collection[str]) -> None:
    """Let each file keep what the other files use of it, until nothing more is needed."""
    users = [*slices.items(), *([("", adapter)] if adapter else [])]
    done = None
    while done != (progress := [(len(part.needed), len(part.total.drawing_methods)) for _, part in users]):
        done = progress
        attributes = {name for _, part in users for name in part.total.attributes}
        for file, part in users:
            part.take_drawing_methods(attributes)
            for found in dict.fromkeys(part.total.all_imports()):
                if part is adapter and found.module == "submission":
                    sources = set(entries)
                else:
                    sources = layout.files_of(file or "adapter", *found)
                for source in sources.intersection(slices):
                    slices[source].ask(_names_taken(part, found))
                    if not found.names and part is not adapter:  # the module itself may be handed on
                        slices[source].ask_for_constants()


def _names_taken(user: Slice, found: Import) -> set[str]:
    names = {name for chain in user.total.chains for name in chain[1:]}.union(found.names)
    if found in user.total.inner_imports:
        names |= user.total.attributes
    return names.union(user.asked) if "*" in found.names else names
