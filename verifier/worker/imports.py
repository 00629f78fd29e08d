"""Imports as a user's code sees them.

Its modules get an `__import__` of their own. So its files come first without shadowing anything for other code, and a
course's rules apply to it alone, not to the libraries that it uses.
"""

from __future__ import annotations

import builtins
import importlib
import posixpath
import sys
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from types import ModuleType
from typing import Any

from verifier.protocol import Trouble
from verifier.worker.layout import OUR_PACKAGES, Layout
from verifier.worker.text import MODULE_PREFIX
from verifier.worker.troubles import LOST, Unavailable

Importing = Callable[[Sequence[str]], AbstractContextManager[None]]


class Importer:
    """The imports of one file."""

    def __init__(
        self,
        file: str,
        layout: Layout,
        load: Callable[[str], ModuleType],
        allowed: Collection[str] | None,
        importing: Importing,
        submission: Any = None,
    ) -> None:
        self._file, self._layout, self._load = file, layout, load
        self._allowed, self._importing, self._submission = allowed, importing, submission

    def builtins(self) -> dict[str, Any]:
        return {**vars(builtins), "__import__": self, "display": lambda *values, **options: None}

    def __call__(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        if fromlist == [] and globals is not None:  # a library's C code, which imports through its caller's builtins
            return __import__(name)
        if name == "submission" and self._submission is not None:
            return self._submission
        if found := self._layout.locate(self._file, name, level):
            return self._own(*found, fromlist or (), from_root=found[1] != name)
        if level:
            raise ImportError("attempted relative import beyond the files that were handed in")
        module = self._installed(name, fromlist or ())
        return self._importlib() if module is importlib else module

    def _own(self, stem: str, dotted: str, names: Sequence[str], from_root: bool) -> ModuleType:
        parts = dotted.split(".") if dotted else []
        chain = [self._load(posixpath.join(stem, "__init__.py"))] if from_root or not parts else []
        for part in parts:
            stem = posixpath.join(stem, part)
            if not self._layout.holds(stem):
                raise ImportError(f"No module named {dotted!r} among the files that were handed in")
            chain.append(self._load(self._layout.file_at(stem)))
            if len(chain) > 1:
                vars(chain[-2]).setdefault(part, chain[-1])
        for name in names:
            if name not in vars(chain[-1]) and self._layout.holds(posixpath.join(stem, name)):
                setattr(chain[-1], name, self._load(self._layout.file_at(posixpath.join(stem, name))))
        if "*" in names:
            vars(self._load(self._file))[LOST].update(vars(chain[-1])[LOST])
        return chain[-1] if names else chain[0]

    def _installed(self, name: str, names: Sequence[str]) -> ModuleType:
        dotted = [f"{name}.{part}" for part in names]
        self._check(name, dotted)
        module = sys.modules.get(name)
        if module is not None and all(part == "*" or part in vars(module) for part in names):
            return __import__(name, fromlist=names)
        with self._importing([name, *dotted]):
            return __import__(name, fromlist=names)

    def _check(self, name: str, dotted: list[str]) -> None:
        top = name.partition(".")[0]
        if top in OUR_PACKAGES:
            cause = f"If {top}.py is your own module, hand it in too. The verifier's own packages are out of reach."
            raise Unavailable(Trouble("forbidden", f"{top} cannot be imported", cause=cause))
        if self._allowed is None or top == "numpy" or top in sys.stdlib_module_names or top.startswith(MODULE_PREFIX):
            return
        prefixes = tuple(f"{allowed}." for allowed in self._allowed)
        if not all(f"{full}.".startswith(prefixes) for full in dotted or [name]):
            cause = f"Use only {', '.join(dict.fromkeys(['numpy', *self._allowed]))} and the standard library."
            raise Unavailable(Trouble("forbidden", f"The assignment does not allow importing {name}", cause=cause))

    def _importlib(self) -> ModuleType:
        def import_module(name: str, package: str | None = None) -> Any:
            dotted = name.lstrip(".")
            return self(dotted, fromlist=("__name__",), level=len(name) - len(dotted))

        view = ModuleType("importlib")
        vars(view).update(
            __getattr__=lambda name: getattr(importlib, name), __import__=self, import_module=import_module
        )
        return view


class Entries:
    """What an adapter's `import submission` gives: the live names of all entries, and each entry by its stem."""

    _modules: dict[str, ModuleType]
    _fault: Trouble | None

    def __init__(self, modules: dict[str, ModuleType], fault: Trouble | None) -> None:
        vars(self).update(_modules=modules, _fault=fault)

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return [name for module in self._modules.values() for name in vars(module) if not name.startswith("_")]
        for module in self._holders(name):
            return getattr(module, name)
        for file, module in self._modules.items():
            if posixpath.splitext(posixpath.basename(file))[0] == name:
                return module
        if self._fault and not name.startswith("__"):
            raise Unavailable(self._fault)
        raise AttributeError(f"the submission has no {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        for module in self._holders(name) or self._modules.values():
            setattr(module, name, value)

    def _holders(self, name: str) -> list[ModuleType]:
        modules = self._modules.values()
        return [one for one in modules if name in vars(one)] or [one for one in modules if name in vars(one)[LOST]]
