"""Listing what loading found."""

from __future__ import annotations

from collections.abc import Iterator

from verifier.protocol import Definition, Inventory, Trouble
from verifier.source import ADAPTER
from verifier.worker.describe import describe
from verifier.worker.loader import Loader
from verifier.worker.statements import Statement, is_stub
from verifier.worker.text import MAX_NOTICES, one_line
from verifier.worker.troubles import LOST


def take_inventory(loader: Loader) -> Inventory:
    wanted = loader.job.wanted
    definitions: list[Definition] = []
    stubs: list[str] = []
    unloaded: dict[str, Trouble] = {}
    adapted: set[str] = set()
    for file in filter(loader.modules.__contains__, (loader.adapter, *loader.job.submission.entries)):
        assert file
        namespace = vars(loader.modules[file])
        is_adapter = file == loader.adapter
        own = _definitions(loader, file) if is_adapter or not loader.adapter else {}
        for name in dict.fromkeys([*own, *wanted]):
            if name in adapted:
                continue
            if callable(namespace.get(name)):
                statement = _origin(loader, file, name)
                imported = statement is None or statement not in loader.slices[file].statements
                if statement and is_stub(statement.node):
                    stubs.append(name)
                else:
                    text = statement.text if statement else f"{getattr(namespace[name], '__module__', '')}.{name}"
                    label = ADAPTER if is_adapter else file
                    definitions.append(describe(label, name, namespace[name], text, imported and not is_adapter))
            elif name in namespace[LOST]:
                unloaded.setdefault(name, namespace[LOST][name])
        if is_adapter:
            adapted = {definition.name for definition in definitions} | unloaded.keys()
    defined = {definition.name for definition in definitions}
    return Inventory(
        tuple(definitions),
        tuple(name for name in dict.fromkeys(stubs) if name not in defined),
        tuple(dict.fromkeys(map(one_line, _notices(loader))))[:MAX_NOTICES],
        {name: trouble for name, trouble in unloaded.items() if name not in defined},
        loader.fault,
    )


def _definitions(loader: Loader, file: str) -> dict[str, Statement]:
    """The functions and classes that a file made, and that no later import replaced."""
    part = loader.slices[file]
    found: dict[str, Statement] = {}
    for index in sorted(part.needed):
        statement = part.statements[index]
        for name in statement.use.packages.keys() & found.keys():
            del found[name]
        found.update(dict.fromkeys(sorted(statement.definitions), statement))
    return found


def _origin(loader: Loader, file: str, name: str) -> Statement | None:
    """The statement that made a callable, in whichever of the user's files. None if a library did."""
    value = vars(loader.modules[file])[name]
    for home in dict.fromkeys([file, *loader.modules]):
        part, namespace = loader.slices.get(home), vars(loader.modules[home])
        if part is None:
            continue
        binders = {bound: part.statements[i] for i in sorted(part.needed) for bound in part.statements[i].use.binds}
        for alias in (name, *binders):
            binder = binders.get(alias) if namespace.get(alias) is value else None
            if binder and (alias in binder.definitions or alias not in binder.use.packages):
                return binder
    return None


def _notices(loader: Loader) -> Iterator[str]:
    parts = [loader.slices[file] for file in loader.modules if file in loader.slices]
    if skipped := [statement for part in parts for statement in part.skipped()]:
        first = skipped[0]
        assert first.node
        where, code = first.cell.place(first.node.lineno)
        yield f"Top-level code that no definition needs was not run, starting at {where}: {code}"
    for trouble in (statement.trouble for part in parts for statement in part.statements):
        if trouble:
            yield f"A cell does not parse and was left out ({trouble.where}): {trouble.message}"
    for trouble in [*loader.failures, *(loader.faults.get(file) for file in loader.job.submission.entries)]:
        if (
            trouble
            and trouble is not loader.fault
            and not (trouble.kind == "syntax" and ", cell " in str(trouble.where))
        ):
            yield f"Loading went on past {trouble.where or 'a statement'}: {trouble.message}"
