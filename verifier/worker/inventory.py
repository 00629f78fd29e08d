"""Listing what loading found."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from verifier.protocol import Definition, Inventory, Trouble
from verifier.source import ADAPTER
from verifier.worker.describe import describe
from verifier.worker.loader import Loader
from verifier.worker.statements import is_stub
from verifier.worker.text import MAX_NOTICES, one_line
from verifier.worker.troubles import LOST


def take_inventory(loader: Loader) -> Inventory:
    definitions: list[Definition] = []
    stubs: list[str] = []
    unloaded: dict[str, Trouble] = {}
    adapted: set[str] = set()
    for file in (one for one in (loader.adapter, *loader.job.submission.entries) if one and one in loader.modules):
        namespace = vars(loader.modules[file])
        for name in (one for one in _names_to_list(loader, file) if one not in adapted):
            if not callable(namespace.get(name)):
                if name in namespace[LOST]:
                    unloaded.setdefault(name, namespace[LOST][name])
            elif file != loader.adapter and id(namespace[name]) not in loader.makers:
                continue  # a library's function of the same name, such as scikit-learn's roc_curve, is not the user's
            elif definition := _definition(loader, file, name, namespace[name]):
                definitions.append(definition)
            else:
                stubs.append(name)
        if file == loader.adapter:
            adapted = {definition.name for definition in definitions} | unloaded.keys()
    defined = {definition.name for definition in definitions}
    return Inventory(
        tuple(definitions),
        tuple(name for name in dict.fromkeys(stubs) if name not in defined),
        tuple(dict.fromkeys(map(one_line, _notices(loader))))[:MAX_NOTICES],
        {name: trouble for name, trouble in unloaded.items() if name not in defined},
        loader.fault,
    )


def _names_to_list(loader: Loader, file: str) -> list[str]:
    part = loader.slices[file]
    own = [name for index in sorted(part.needed) for name in sorted(part.statements[index].definitions)]
    return list(dict.fromkeys([*(own if loader.adapter in (None, file) else ()), *loader.job.wanted]))


def _definition(loader: Loader, file: str, name: str, value: Callable[..., Any]) -> Definition | None:
    """None for a stub."""
    maker = loader.makers.get(id(value))
    if maker and is_stub(maker.statement.node):
        return None
    text = maker.statement.text if maker else f"{getattr(value, '__module__', '')}.{name}"
    if file == loader.adapter:
        return describe(ADAPTER, name, value, text)
    return describe(file, name, value, text, imported=not maker or maker.file != file)


def _notices(loader: Loader) -> Iterator[str]:
    parts = [loader.slices[file] for file in loader.modules if file in loader.slices]
    if skipped := [statement for part in parts for statement in part.skipped()]:
        first = skipped[0]
        assert first.node
        where, code = first.cell.place(first.node.lineno)
        yield f"Top-level code that no definition needs was not run, starting at {where}: {code}"
    broken = [statement.trouble for part in parts for statement in part.statements if statement.trouble]
    for cell in broken:
        yield f"A cell does not parse and was left out ({cell.where}): {cell.message}"
    told = {None, loader.fault, *broken}
    for trouble in [*loader.failures, *map(loader.faults.get, loader.job.submission.entries)]:
        if trouble and trouble not in told:
            yield f"Loading went on past {trouble.where or 'a statement'}: {trouble.message}"
