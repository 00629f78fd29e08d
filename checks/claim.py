"""What a check is: a function that raises `Violation` unless its docstring is true of a fit."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, SupportsInt

import numpy as np

from checks import limits
from reference.kernels import Array

if TYPE_CHECKING:
    from checks.part import Part


class Violation(Exception):
    """The claim does not hold.

    `excess` is the measured value as a multiple of its limit. `chance` says that a right but randomised solver could
    have done this by stopping short, so that it deserves another run.
    """

    def __init__(
        self, message: str, *, rows: Iterable[SupportsInt] = (), excess: float = np.inf, chance: bool = False
    ) -> None:
        super().__init__(message)
        self.rows = tuple(int(row) for row in rows)
        self.excess = float(excess)
        self.chance = chance


class NotApplicable(Exception):
    """The claim says nothing about this fit, which is then not counted."""


@dataclass(frozen=True, eq=False)
class Check:
    id: str
    claim: Callable[..., None]
    on: tuple[Part, ...]  # the claim gets one fit of each, all on the same case
    when: Callable[[Any], bool]  # the cases that it is about
    after: tuple[str, ...]  # prerequisites: if one fails, this is skipped by name
    earns_with: tuple[str, ...]  # doing nothing satisfies the claim, so it earns points only if these hold too
    needs_answer: bool  # a crash, a hang or a malformed answer on its cases is this check's failure
    if_endless: str | None  # the likely cause of a hang there
    if_broken: str | None  # and of a crash or a value that is not finite
    severity: Literal["failed", "advisory"]
    points: float

    @property
    def family(self) -> str:
        return self.id.partition(".")[0]

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(part.name for part in self.on)

    @property
    def title(self) -> str:
        return (inspect.getdoc(self.claim) or self.id).partition("\n")[0]

    @property
    def explanation(self) -> str:
        return (inspect.getdoc(self.claim) or "").partition("\n")[2].strip()


def check(
    id: str,
    *on: Part,
    when: Callable[[Any], bool] = lambda case: True,
    after: Iterable[Check] = (),
    earns_with: Iterable[str] = (),
    needs_answer: bool = False,
    if_endless: str | None = None,
    if_broken: str | None = None,
    severity: Literal["failed", "advisory"] = "failed",
    points: float = 1.0,
) -> Callable[[Callable[..., None]], Check]:
    """Make a function a check. The first line of its docstring is the claim, and the rest explains it."""
    before = tuple(other.id for other in after)
    return lambda claim: Check(
        id, claim, on, when, before, tuple(earns_with), needs_answer, if_endless, if_broken, severity, points
    )


def answers(
    id: str, part: Part, *, job: str, when: Callable[[Any], bool] = lambda case: True, also: Iterable[str] = ()
) -> Check:
    """The check that comes before all others of a part. The part's `read` is what enforces it.

    It earns its point only if the part does its `job`, and `also` holds: the checks that only code of other shapes
    can fail have no points of their own, and cost this one.
    """

    def claim(fit: Any) -> None: ...

    claim.__doc__ = f"""{part.name} returns finite values of the right shape.

    It must return {part.promise} on every ordinary problem, without raising and within its CPU budget."""
    return check(id, part, when=when, earns_with=[job, *also], needs_answer=True)(claim)


def show(value: Any) -> str:
    """A number or an array as a person would write it."""
    if np.ndim(value):
        return "[" + ", ".join(show(item) for item in value) + "]"
    return f"{float(value) + 0.0:.6g}"


def close(got: Any, want: Any, tolerance: float = limits.FORMULA) -> bool:
    """Whether the values agree, relative to the largest that is wanted."""
    return bool(np.abs(got - want).max() <= tolerance * np.abs(want).max() + limits.ROUNDING)


def expect_equal(
    name: str, got: Array | float, want: Array | float, limit: float | None = None, *, by_row: bool = True
) -> None:
    """Raise a `Violation` that names the worst entry, unless all are within `limit` (by default, of a formula)."""
    error = np.abs(got - want)
    if limit is None:
        limit = limits.FORMULA * np.abs(want).max() + limits.ROUNDING
    if not error.max() <= limit:
        worst = np.unravel_index(error.argmax(), error.shape)
        place = f"[{', '.join(map(str, worst))}]" if worst else ""
        raise Violation(
            f"{name}{place} is {show(np.asarray(got)[worst])}; it should be {show(np.asarray(want)[worst])}"
            f" (within {limit:.1g})",
            rows=worst[:by_row],
            excess=error.max() / limit,
        )
