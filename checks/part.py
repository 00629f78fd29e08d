"""A part is one function of the template: what it is given, and what it gives back."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from checks.case import Case
from checks.claim import Violation, show
from checks.style import Style

if TYPE_CHECKING:
    from checks.sampling import Aim


class Fit:
    """One answer to one case. Each returned value is an attribute: `fit.alpha`, `fit.b`."""

    def __init__(self, case: Any, **answer: Any) -> None:
        self.case = case
        self.answer = answer
        self.rulings: dict[Any, Any] = {}  # what each check has made of it
        self.__dict__.update(answer)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"this fit has no {name!r}; it holds {', '.join(vars(self))}")

    def exact(self) -> Fit | None:
        """The same fit in rational arithmetic, where rounding could matter and the kernel allows."""
        return None


@dataclass(frozen=True, eq=False)
class Part:
    name: str
    parameters: tuple[str, ...]
    returns: dict[str, tuple[str, ...]]  # each returned value's axes; one that the case lacks may have any length
    case: type[Case]
    aims: tuple[Aim, ...]
    fit: Callable[..., Fit] = Fit
    accepts: Callable[[Any], bool] = lambda case: True
    seeded: bool = False  # the code may draw random numbers, so each call is seeded
    calibrate: Callable[[Style, Callable[[Sequence[Any]], Sequence[Any]]], Style] | None = None
    routine: str | None = None  # how to call it so as to see more than its answer, which is then `fit.seen`
    shown: Callable[[dict[str, Any]], dict[str, Any]] = lambda answer: answer  # what a report holds of an answer

    @property
    def promise(self) -> str:
        names = ", ".join(self.returns)
        return f"({names})" if len(self.returns) > 1 else names

    def arguments(self, case: Case) -> dict[str, Any]:
        return {name: getattr(case, name) for name in self.parameters}

    def name_values(self, value: Any) -> dict[str, Any]:
        """Give the template's names to what a function returned."""
        if len(self.returns) == 1:
            return dict.fromkeys(self.returns, value)
        if (isinstance(value, list) or np.ndim(value)) and len(value) == len(self.returns):
            return dict(zip(self.returns, value, strict=True))
        raise Violation(f"it returned {_sketch(value)}, not {self.promise}")

    def read(self, case: Case, values: dict[str, Any]) -> Fit:
        """Make a fit of named values. Missing or non-finite evidence is a `Violation`."""
        shaped = {
            name: numbers_of(name, values[name], [case.sizes.get(axis) for axis in axes])
            for name, axes in self.returns.items()
        }
        return self.fit(case, **(values | shaped))


def numbers_of(name: str, value: Any, shape: list[int | None]) -> Any:
    """Finite numbers of this shape, in which None is any length, or a `Violation`."""
    if isinstance(value, np.ndarray):
        numbers = value
    else:
        try:
            numbers = np.array(value).astype(float, casting="safe")
        except (TypeError, ValueError):
            raise Violation(
                f"{name} is {_sketch(value)}, not {'an array of numbers' if shape else 'a number'}"
            ) from None
    if numbers.shape != tuple(shape):
        numbers = _reshaped(name, numbers, shape)
    if not math.isfinite(np.vdot(numbers, numbers)):
        # A solver that stalls by chance can be left with nothing to compute its bias from.
        raise Violation(f"{name} is not finite, or overflows: {show(numbers.ravel()[:8])}", chance=not shape)
    return numbers if shape else numbers[()]


def _reshaped(name: str, numbers: Any, shape: list[int | None]) -> Any:
    """Accept a column or a row for a vector, and a matrix whose axes of length 1 were squeezed away."""
    lengths = [-1 if length is None else length for length in shape]
    if numbers.ndim == len(shape) and all(want in (-1, got) for want, got in zip(lengths, numbers.shape, strict=True)):
        if numbers.size:
            return numbers
    elif len(shape) < 2 or numbers.ndim < 2:
        kept = [length for length in lengths if length != 1]
        if list(numbers.squeeze().shape) == kept or (lengths == [-1] and numbers.squeeze().ndim == 1):
            return numbers.reshape(lengths)
    wanted = " x ".join("any" if length < 0 else str(length) for length in lengths)
    raise Violation(
        f"{name} has shape {numbers.shape}; it should " + (f"have {wanted} entries" if shape else "be a number")
    )


def _sketch(value: Any) -> str:
    if isinstance(value, list):
        return f"{len(value)} values"
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}"
    return "None" if value is None else "a " + getattr(value, "type_name", type(value).__name__)[:40]
