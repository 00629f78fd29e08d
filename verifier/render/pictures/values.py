"""Reading what a report holds. Returned values are the user's, and may be anything."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from reference.kernels import Array, Kernel
from verifier.report import Result

T = TypeVar("T")
LARGEST = 1e100
MOST_ENTRIES = 20_000


def attempt(make: Callable[..., T], *arguments: Any) -> T | None:
    """`make(*arguments)`, or None when a value that it reads is missing or unfit to draw."""
    try:
        return make(*arguments)
    except (LookupError, TypeError, ValueError, OverflowError):
        return None


def numbers(value: Any, *shape: int) -> Array:
    """`value` as finite numbers of that shape, in which -1 is any length. Anything else is a ValueError."""
    array = np.asarray(value, dtype=float)
    if len(shape) < 2:
        array = array.squeeze().reshape(shape) if array.squeeze().ndim <= len(shape) else array
    fits = array.ndim == len(shape) and all(want in (-1, have) for want, have in zip(shape, array.shape, strict=True))
    if not fits or not 0 < array.size <= MOST_ENTRIES or not (abs(array) < LARGEST).all():
        raise ValueError("not finite numbers of the expected shape")
    return array


def given(result: Result, name: str, *shape: int) -> Array:
    return numbers((result.counterexample or {})[name], *shape)


def returned(result: Result, name: str, *shape: int) -> Array:
    return numbers((result.returned or {})[name], *shape)


def given_C(result: Result) -> float:
    """C, the one argument that may be infinite."""
    return float((result.counterexample or {})["C"])


def given_kernel(result: Result) -> Kernel:
    """The kernel argument; linear for a function that takes none."""
    return Kernel(**(result.counterexample or {}).get("kernel", {}))
