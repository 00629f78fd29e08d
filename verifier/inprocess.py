"""A Runner in this very process, for debuggers, coverage and live objects. It confines nothing."""

from __future__ import annotations

import ast
import bdb
import inspect
import io
import linecache
import os
import random
import signal
import sys
import textwrap
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from types import FrameType, ModuleType
from typing import Any

import numpy as np
from msgspec import msgpack

from verifier import wire
from verifier.protocol import Call, Inventory, Outcome, Runner, Target, Trouble
from verifier.sandbox.budget import IMPORT_SECONDS, slowness
from verifier.settings import Settings
from verifier.source import Submission
from verifier.worker.cells import Cell
from verifier.worker.describe import describe
from verifier.worker.messages import Job
from verifier.worker.randomness import Patch
from verifier.worker.session import PATCHES, Session, allowance
from verifier.worker.statements import is_stub
from verifier.worker.text import MODULE_PREFIX
from verifier.worker.troubles import OUT_OF_TIME, Stop

Source = Submission | Mapping[str, Callable[..., Any]]
_Globals = tuple[Any, Any, int]  # the two global generators' states, and the recursion limit
_decode = msgpack.Decoder(ext_hook=wire.answer_from_wire).decode
_ONE_AT_A_TIME = threading.RLock()  # the patches hold for the whole process


@contextmanager
def open_runner(source: Source, settings: Settings, wanted: Sequence[str] = ()) -> Iterator[Runner]:
    """Load a submission, or take live functions and classes by name."""
    yield InProcessRunner(source, settings, wanted)


class _TimedSession(Session):
    caught = (Exception, SystemExit, Stop)  # Ctrl-C is the user's
    seconds = 0.0
    timed = False

    def begin_call(self) -> None:
        self.set_timer(self.seconds * allowance())

    def begin_step(self, step: str) -> None:
        self.begin_call()

    def begin_import(self, names: Sequence[str]) -> None:
        self.set_timer(IMPORT_SECONDS)

    def end_import(self) -> None:
        self.begin_call()

    def set_timer(self, seconds: float) -> None:
        if self.timed:  # it repeats, in case the code catches the first one
            signal.setitimer(signal.ITIMER_VIRTUAL, seconds * slowness(), 0.05)

    @contextmanager
    def timer(self) -> Iterator[None]:
        if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
            yield
            return
        handler, remaining = signal.signal(signal.SIGVTALRM, self._interrupt), signal.getitimer(signal.ITIMER_VIRTUAL)
        self.timed = True
        try:
            yield
        finally:
            self.timed = False
            signal.setitimer(signal.ITIMER_VIRTUAL, *remaining)
            signal.signal(signal.SIGVTALRM, handler)

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        """Interrupt only the user's code, whose file may also be the one that called the verifier."""
        in_users_code = False
        while frame:
            in_users_code |= frame.f_code.co_filename in self.places
            if in_users_code and frame.f_code in (Session.load.__code__, Session.answers.__code__):
                raise Stop(Trouble("timeout", OUT_OF_TIME))
            frame = frame.f_back


class InProcessRunner:
    def __init__(self, source: Source, settings: Settings, wanted: Sequence[str]) -> None:
        self._source, self._settings, self._wanted = source, settings, tuple(wanted)
        self._load()

    def restart(self) -> None:
        """A submission is loaded anew. Live objects keep whatever state they have."""
        self._load()

    def call(self, target: Target, calls: Sequence[Call], cpu_seconds: float) -> list[Outcome]:
        with self._running(cpu_seconds):
            answers = list(self._session.answers(target, calls))
        self.drew_random = self._drew_at_load or any(answer.drew_random for answer in answers)
        return [Outcome(_decode(msgpack.encode(one.value)), one.trouble, one.changed) for one in answers]

    def _load(self) -> None:
        self._session = _TimedSession()
        self._modules: dict[str, ModuleType] = {}
        self._globals: _Globals | None = None
        with self._running(self._settings.cpu_seconds):
            if isinstance(self._source, Submission):
                self.inventory = self._session.load(Job(self._source, self._wanted, self._settings.allowed_imports))
            else:
                self.inventory = _adopt(self._session, self._source)
            self.drew_random = self._drew_at_load = self._session.randomness.used()

    @contextmanager
    def _running(self, cpu_seconds: float) -> Iterator[None]:
        """Put the code's own surroundings in place, and the caller's back afterwards."""
        self._session.seconds = cpu_seconds
        with _ONE_AT_A_TIME, warnings.catch_warnings(), np.errstate(all="ignore"), ExitStack() as stack:
            warnings.simplefilter("ignore")
            stack.callback(sys.path.__setitem__, slice(None), sys.path[:])
            stack.callback(self._put_away, _globals())
            sys.modules.update(self._modules)
            if self._globals:
                _set_globals(self._globals)
            _patch(stack, self._session.randomness.patches())
            if not isinstance(getattr(sys.gettrace(), "__self__", None), bdb.Bdb):
                self._hush(stack.enter_context(ExitStack()))
            yield

    def _hush(self, stack: ExitStack) -> None:
        """No terminal and a timer, until a breakpoint hands control to a person."""

        def debug() -> None:
            import pdb

            stack.close()
            pdb.Pdb().set_trace(sys._getframe(1))

        nowhere = stack.enter_context(open(os.devnull, "w", encoding="utf-8", errors="replace"))  # noqa: SIM115
        stack.enter_context(redirect_stdout(nowhere))
        stack.enter_context(redirect_stderr(nowhere))
        _patch(stack, [*PATCHES, (sys, "stdin", io.StringIO()), (sys, "breakpointhook", debug)])
        stack.enter_context(self._session.timer())

    def _put_away(self, callers: _Globals) -> None:
        self._modules = {name: sys.modules.pop(name) for name in list(sys.modules) if name.startswith(MODULE_PREFIX)}
        self._globals = _globals()
        _set_globals(callers)


def _globals() -> _Globals:
    return random.getstate(), np.random.get_state(), sys.getrecursionlimit()


def _set_globals(states: _Globals) -> None:
    random.setstate(states[0])
    np.random.set_state(states[1])
    sys.setrecursionlimit(states[2])


def _patch(stack: ExitStack, patches: list[Patch]) -> None:
    for owner, name, value in patches:
        stack.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)


def _adopt(session: Session, objects: Mapping[str, Callable[..., Any]]) -> Inventory:
    session.randomness.reset()
    definitions, stubs = [], []
    for name, value in objects.items():
        members = vars(value).values() if isinstance(value, type) else [inspect.unwrap(getattr(value, "func", value))]
        functions = [member for member in members if inspect.isroutine(member) and hasattr(member, "__code__")]
        paths = [function.__code__.co_filename for function in functions]
        for path in paths:
            session.places[path] = Cell(os.path.basename(path), "".join(linecache.getlines(path)))
        file = os.path.basename(paths[0]) if paths else name
        home = getattr(functions[0], "__globals__", {}) if functions else {}
        session.adopt(file, dict(objects), home)
        text, node = _source(value)
        if is_stub(node):
            stubs.append(name)
        else:
            definitions.append(describe(file, name, value, text or name))
    return Inventory(tuple(definitions), tuple(stubs))


def _source(value: Any) -> tuple[str, ast.AST | None]:
    try:
        text = textwrap.dedent(inspect.getsource(value))
        return text, ast.parse(text).body[0]
    except (OSError, TypeError, SyntaxError):
        return "", None
