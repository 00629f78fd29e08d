"""What passes between the judge and the process that runs a user's code. All of it is plain data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, Protocol

from msgspec import Struct

IGNORES_ITS_POINTS = "the predictor answers for the training rows, whatever points it is given"


class Parameter(Struct, frozen=True):
    name: str
    required: bool = True
    default: bool | int | float | str | None = None  # None also stands for a default that is not plain data
    keyword_only: bool = False
    positional_only: bool = False
    takes_function: bool = False  # its default is callable


class Definition(Struct, frozen=True):
    """A function or class at the top level of a submission or adapter. Stubs are not definitions."""

    file: str
    name: str
    parameters: tuple[Parameter, ...]  # of the function, or of the class's constructor; no self, *args or **kwargs
    methods: dict[str, tuple[Parameter, ...]] | None = None  # None for a function; inherited methods are included
    digest: str = ""  # equal for copies of one definition in several files
    imported: bool = False  # it comes from another module, and is listed because it bears a template name
    open_ended: bool = False  # it takes *args


TroubleKind = Literal[
    "exception",  # the code raised
    "syntax",  # a file or cell does not parse
    "timeout",  # it spent its CPU budget, or waits for something that never comes
    "memory",
    "exit",
    "input",
    "crash",  # the interpreter died, or the channel was written to
    "unreadable",  # the returned value is too large or too deep to send
    "forbidden",  # an import that the assignment does not allow
    "missing",  # a package that is not installed here: no verdict
    "undecided",  # our side failed, or the machine was too busy: no verdict
]


class Trouble(Struct, frozen=True):
    """Why there is no answer."""

    kind: TroubleKind
    message: str  # one line, such as "IndexError: index 2 is out of bounds"
    where: str | None = None  # "svm.py, line 7" or "hw.ipynb, cell 3, line 2"
    code: str | None = None  # the user's own line
    cause: str | None = None  # the cause and its remedy, where they are known


class Inventory(Struct, frozen=True):
    """What loading found."""

    definitions: tuple[Definition, ...] = ()
    stubs: tuple[str, ...] = ()  # names of functions that are left unimplemented
    notices: tuple[str, ...] = ()  # worth telling, and free: a demo that was not run, a broken cell
    unloaded: dict[str, Trouble] = {}  # names whose definition was lost to a broken cell or statement
    fault: Trouble | None = None  # a script that could not be loaded at all


class Step(Struct, frozen=True):
    """One call in a plan. `arguments` maps parameter names to keys of the values that each call brings."""

    name: str
    arguments: dict[str, str]
    method: bool = False  # a method of the model so far; otherwise a top-level name


class Plan(Struct, frozen=True):
    """How to train and query code that does not have the template's shape."""

    train: tuple[Step, ...]
    predict: tuple[Step, ...] = ()


class Routine(Struct, frozen=True):
    """A way to call a template function that shows more than its answer. It gives [answer, what else was seen]."""

    name: str  # in `verifier.worker.routines`
    parameters: tuple[str, ...]  # the template's names for the arguments, in order


class Target(Struct, frozen=True):
    """What to call: a function with positional arguments, or a plan with one dict of values."""

    file: str
    name: str
    plan: Plan | None = None
    without_data: bool = False  # hide the file's top-level arrays and lists of numbers during the call
    routine: Routine | None = None


class Outcome(Struct, array_like=True, gc=False):
    """What one call gave. Numbers arrive as floats, and numeric arrays of any library as float64 arrays."""

    value: Any = None
    trouble: Trouble | None = None
    changed: tuple[int, ...] = ()  # positions of the array arguments that were changed in place
    frame: bytes = b""  # the answer as it was sent, if it is short: equal frames hold equal values


class Opaque(Struct, frozen=True):
    """A returned object that is not data."""

    type_name: str


class Call(Struct, frozen=True):
    arguments: bytes  # from `verifier.wire.pack`, made once per case and shared by a whole class
    seed: int | None = None  # seeds every source of random numbers first; None leaves them as they are


class Runner(Protocol):
    """A loaded submission."""

    inventory: Inventory
    drew_random: bool  # whether loading, or the latest `call`, used or made a random generator

    def call(self, target: Target, calls: Sequence[Call], cpu_seconds: float) -> list[Outcome]:
        """Make the calls in order. The list ends with the first outcome that has trouble."""

    def restart(self) -> None:
        """Forget all state left by earlier calls."""
