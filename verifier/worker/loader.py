"""Running the needed statements of a submission's files, each file in a namespace of its own."""

from __future__ import annotations
import __future__

import ast
import os
import re
import sys
import types
from collections.abc import Callable
from contextlib import suppress
from functools import partial, reduce
from types import ModuleType
from typing import Any, NamedTuple

from verifier.protocol import Trouble
from verifier.source import ADAPTER
from verifier.worker.cells import Unparsed, cells_of, syntax_trouble
from verifier.worker.imports import Entries, Importer, Importing
from verifier.worker.layout import Layout, folders_above
from verifier.worker.messages import Job
from verifier.worker.slicing import Slice, spread
from verifier.worker.statements import Statement, statements_of
from verifier.worker.text import MODULE_PREFIX
from verifier.worker.troubles import LOST, Places, Unavailable, needing, trouble_of

_NOT_IN_A_NAME = re.compile(r"\W")
_LAZY_IMPORT: Any = getattr(types, "LazyImportType", ())  # from Python 3.15
_ADAPTER = "<adapter>"  # its key among the files, since a user may have an adapter.py too


class Maker(NamedTuple):
    """The statement that made a callable."""

    file: str
    statement: Statement
    value: Any  # kept, so that its id stays its own


class Loader:
    """`begin(step)` is told before each step that runs the user's code; `importing` surrounds other imports."""

    def __init__(
        self,
        job: Job,
        places: Places,
        begin: Callable[[str], None],
        importing: Importing,
        caught: type[BaseException] | tuple[type[BaseException], ...],
    ) -> None:
        self.job, self._places, self._begin, self._importing, self._caught = job, places, begin, importing, caught
        self.slices: dict[str, Slice] = {}
        self.modules: dict[str, ModuleType] = {}
        self.faults: dict[str, Trouble] = {}  # files that do not parse
        self.failures: list[Trouble] = []  # statements and cells
        self.makers: dict[int, Maker] = {}  # by the callable's id
        self._layout = Layout(job.submission.name, job.submission.files)

    def load(self) -> None:
        submission = self.job.submission
        for file in sorted({*submission.entries, *self._layout.scripts}):
            self._read(file, file, submission.files[file])
        files = dict(self.slices)
        for file, part in files.items():
            part.ask_for_definitions()
            part.ask(self.job.wanted if file in submission.entries else ())
        if submission.adapter is not None and (adapter := self._read(_ADAPTER, ADAPTER, submission.adapter)):
            adapter.take_all()
        spread(files, self.slices.get(_ADAPTER), self._layout, submission.entries)
        for file in submission.entries:
            packages = [f"{folder}/__init__.py".lstrip("/") for folder in folders_above(file)]
            for member in [*reversed(packages), file]:
                if member in self.slices:
                    self._module(member)
        if _ADAPTER in self.slices:
            self._module(_ADAPTER)
        for file in list(self.modules):
            self._import_ahead(file)

    @property
    def adapter(self) -> str | None:
        return None if self.job.submission.adapter is None else _ADAPTER

    @property
    def fault(self) -> Trouble | None:
        return next(
            (self.faults[file] for file in (_ADAPTER, *self.job.submission.entries) if file in self.faults), None
        )

    def _read(self, file: str, label: str, content: bytes) -> Slice | None:
        try:
            self.slices[file] = Slice(statements_of(cells_of(label, content), self.job.wanted))
        except Unparsed as error:
            self.faults[file] = error.trouble
        return self.slices.get(file)

    def _module(self, file: str) -> ModuleType:
        if file in self.faults:
            raise Unavailable(self.faults[file])
        if file not in self.modules:
            module = self.modules[file] = self._empty_module(file)
            sys.modules[module.__name__] = module  # dataclasses and pickle look for it there
            for index in sorted(self.slices[file].needed) if file in self.slices else ():
                self._run(file, index, vars(module))
        return self.modules[file]

    def _empty_module(self, file: str) -> ModuleType:
        submission = self.job.submission
        if file == _ADAPTER:
            entries = Entries({one: self.modules[one] for one in submission.entries if one in self.modules}, self.fault)
            importer = Importer(file, self._layout, self._module, None, self._importing, entries)
        else:
            importer = Importer(file, self._layout, self._module, self.job.allowed_imports, self._importing)
        module = ModuleType(MODULE_PREFIX + _NOT_IN_A_NAME.sub("_", file.removesuffix(".py")))
        module.__file__ = os.path.abspath(submission.origins.get(file, file))
        lost: dict[str, Trouble] = {}
        vars(module).update({LOST: lost}, __builtins__=importer.builtins(), __getattr__=partial(_absent, file, lost))
        return module

    def _run(self, file: str, index: int, namespace: dict[str, Any]) -> None:
        statement = self.slices[file].statements[index]
        earlier = {} if statement.definitions else self._definitions_to_keep(file, statement, namespace)
        step = f"{file}:{index}"
        trouble = statement.trouble or self.job.fatal.get(step) or self._execute(step, statement, namespace)
        for name in statement.use.binds:
            if trouble:
                namespace[LOST][name] = trouble
            elif name in namespace:
                namespace[LOST].pop(name, None)
        if trouble:
            self.failures.append(trouble)
            for name in statement.definitions if statement.node else statement.use.binds.intersection(self.job.wanted):
                namespace.pop(name, None)  # an earlier version is not what was handed in
            return
        for name, definition in earlier.items():
            now = namespace.get(name)
            if not callable(now) or (statement.use.imports and id(now) not in self.makers):
                namespace[name] = definition
        for name in statement.use.binds.difference(statement.use.packages) | statement.definitions:
            if callable(namespace.get(name)):
                self.makers.setdefault(id(namespace[name]), Maker(file, statement, namespace[name]))

    def _definitions_to_keep(self, file: str, statement: Statement, namespace: dict[str, Any]) -> dict[str, Any]:
        """A demo often reuses a definition's name, for its result or for a library's version to compare with."""
        used = self.slices[file].total.later
        at_risk = namespace if "*" in statement.use.binds else statement.use.binds
        made = (name for name in at_risk if id(namespace.get(name)) in self.makers)
        return {name: namespace[name] for name in made if name in self.job.wanted or name not in used}

    def _execute(self, step: str, statement: Statement, namespace: dict[str, Any]) -> Trouble | None:
        assert statement.node
        filename = self.job.submission.origins.get(statement.cell.label, statement.cell.label)
        self._places[filename] = statement.cell
        try:
            tree = ast.Module([statement.node], [])
            code = compile(tree, filename, "exec", __future__.annotations.compiler_flag, dont_inherit=True)
        except (SyntaxError, RecursionError) as error:
            return syntax_trouble(error, statement.cell)
        try:
            self._begin(step)
            exec(code, namespace)
        except self._caught as error:
            return trouble_of(error, self._places)
        return None

    def _import_ahead(self, file: str) -> None:
        """Do now what calls would import, so that it is not charged to them. An error will come again there."""
        if file not in self.slices or f"{file}:imports" in self.job.fatal:
            return
        total, namespace = self.slices[file].total, vars(self.modules[file])
        self._begin(f"{file}:imports")
        for module, names, level in dict.fromkeys(total.inner_imports):
            with suppress(Exception, SystemExit):
                namespace["__builtins__"]["__import__"](module, fromlist=names, level=level)
        for name in [name for name, value in namespace.items() if isinstance(value, _LAZY_IMPORT)]:
            with suppress(Exception, SystemExit):
                namespace[name] = namespace[name].resolve()
        for root, *attributes in sorted(total.chains):
            package = namespace.get(root)
            if type(package) is ModuleType and LOST not in vars(package) and attributes[0] not in vars(package):
                with suppress(Exception), self._importing([f"{package.__name__}.{attributes[0]}"]):
                    reduce(getattr, attributes, package)  # scipy and others import a subpackage on first use


def _absent(file: str, lost: dict[str, Trouble], name: str) -> Any:
    if name in lost:
        raise Unavailable(needing(name, lost[name]))
    raise AttributeError(f"module {file!r} has no attribute {name!r}")
