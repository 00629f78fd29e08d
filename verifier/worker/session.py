"""Loading and calling a user's code: the same in a worker and in the judge's own process."""

from __future__ import annotations

import bdb
import builtins
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from verifier import wire
from verifier.protocol import Call, Inventory, Target
from verifier.source import ADAPTER
from verifier.worker import plans, routines
from verifier.worker.describe import parameters_of
from verifier.worker.inventory import take_inventory
from verifier.worker.loader import Loader
from verifier.worker.messages import Answer, Job
from verifier.worker.randomness import Patch, Randomness
from verifier.worker.troubles import LOST, Places, Unavailable, refuse_input, trouble_of
from verifier.worker.values import is_data, to_wire

Namespace = dict[str, Any]
PATCHES: list[Patch] = [(builtins, "input", refuse_input), (os, "_exit", sys.exit)]
_COMPILERS = ("numba", "jax", "torch")
_COMPILER_ALLOWANCE = 10


def allowance() -> int:
    """A factor on the CPU budget, since some packages compile code during a call."""
    return _COMPILER_ALLOWANCE if any(name in sys.modules for name in _COMPILERS) else 1


class Session:
    """Subclasses say how time is kept, by way of the hooks at the end."""

    caught: tuple[type[BaseException], ...] = (BaseException,)

    def __init__(self) -> None:
        self.randomness = Randomness()
        self.places: Places = {}
        self.namespaces: dict[str, Namespace] = {}
        self._data: dict[str, list[tuple[Namespace, str]]] = {}
        self._callers: dict[tuple[str, str], Callable[..., Any]] = {}

    def load(self, job: Job) -> Inventory:
        self.randomness.reset()
        loader = Loader(job, self.places, self.begin_step, self._importing, self.caught)
        loader.load()
        for file, module in loader.modules.items():
            self.adopt(ADAPTER if file == loader.adapter else file, vars(module))
        if loader.adapter:
            self._data[ADAPTER] = [pair for file, pairs in self._data.items() if file != ADAPTER for pair in pairs]
        self.randomness.adopt(value for namespace in self.namespaces.values() for value in namespace.values())
        return take_inventory(loader)

    def adopt(self, file: str, namespace: Namespace, home: Namespace | None = None) -> None:
        """Make a file's names callable. Its top-level data are in `home`, if that is another namespace."""
        home = namespace if home is None else home
        self.namespaces[file] = namespace
        self._data.setdefault(file, []).extend((home, name) for name, value in home.items() if is_data(value))

    def answers(self, target: Target, calls: Sequence[Call]) -> Iterator[Answer]:
        """Stop after the first answer that has trouble. Only the last one says whether random numbers were drawn."""
        self.randomness.forget()
        hidden = self._data.get(target.file, []) if target.without_data else []
        removed = [(namespace, name, namespace.pop(name)) for namespace, name in hidden if name in namespace]
        try:
            for number, call in enumerate(calls, 1):
                answer = self._answer(target, call)
                if answer.trouble or number == len(calls):
                    answer.drew_random = self.randomness.used()
                yield answer
                if answer.trouble:
                    return
        finally:
            for namespace, name, value in removed:
                namespace[name] = value

    def _answer(self, target: Target, call: Call) -> Answer:
        arguments = wire.unpack(call.arguments)
        arrays = [(place, one, one.tobytes()) for place, one in enumerate(arguments) if type(one) is np.ndarray]
        if call.seed is not None:
            self.randomness.seed(call.seed)
        try:
            self.begin_call()
            if target.plan:
                value = to_wire(plans.follow(target.plan, lambda name: self._lookup(target.file, name), *arguments))
            elif target.routine:
                value = routines.follow(target.routine, self._caller(target.file, target.name), arguments)
            else:
                value = to_wire(self._caller(target.file, target.name)(*arguments))
        except bdb.BdbQuit:  # a person has left the debugger
            raise KeyboardInterrupt from None
        except self.caught as error:
            return Answer(trouble=trouble_of(error, self.places))
        return Answer(value, tuple([place for place, array, before in arrays if array.tobytes() != before]))

    def _lookup(self, file: str, name: str) -> Any:
        namespace = self.namespaces[file]
        if name not in namespace and name in namespace.get(LOST, ()):
            raise Unavailable(namespace[LOST][name])
        return namespace[name]

    def _caller(self, file: str, name: str) -> Callable[..., Any]:
        if (file, name) not in self._callers:
            self._callers[file, name] = _positional(self._lookup(file, name))
        return self._callers[file, name]

    @contextmanager
    def _importing(self, names: Sequence[str]) -> Iterator[None]:
        with self.randomness.unnoticed():
            self.begin_import(names)
            try:
                yield
            finally:
                self.end_import()

    def begin_step(self, step: str) -> None:
        """A top-level statement is about to run."""

    def begin_call(self) -> None:
        """A function is about to be called."""

    def begin_import(self, names: Sequence[str]) -> None:
        """A library is about to be imported."""

    def end_import(self) -> None:
        """The user's own code goes on."""


def _positional(function: Callable[..., Any]) -> Callable[..., Any]:
    """A function that takes even the keyword-only parameters of this one by position."""
    parameters, open_ended = parameters_of(function)
    names = [parameter.name for parameter in parameters if parameter.keyword_only]
    if not names or open_ended:
        return function
    count = len(parameters) - len(names)

    def call(*arguments: Any) -> Any:
        if len(arguments) > len(parameters):
            return function(*arguments)
        return function(*arguments[:count], **dict(zip(names, arguments[count:], strict=False)))

    return call
