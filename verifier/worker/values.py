"""Turning whatever a user's function returned into plain data."""

from __future__ import annotations

import math
import numbers
from collections import deque
from collections.abc import Iterator, Mapping, ValuesView
from typing import Any

import numpy as np

from verifier import wire
from verifier.protocol import Trouble
from verifier.worker.troubles import Stop

MAX_NUMBERS = 1_000_000
_ITEM_COST = 10  # of anything in a list or dict, counted in numbers of an array


def to_wire(value: Any) -> Any:
    """Raise Stop if the value is too large or too deep."""
    return _Converter().convert(value, 0)


class _Converter:
    room = MAX_NUMBERS

    def spend(self, amount: int) -> None:
        self.room -= amount
        if self.room < 0:
            raise Stop(Trouble("unreadable", "The returned value is too large to be an answer"))

    def convert(self, value: Any, depth: int) -> Any:
        self.spend(_ITEM_COST)
        if type(value) is np.ndarray:
            return self.array(value, depth)
        if isinstance(value, float):
            return float(value)
        if depth > wire.MAX_DEPTH:
            raise Stop(Trouble("unreadable", "The returned value is nested too deeply, or holds itself"))
        if isinstance(value, tuple | list | range | deque | Iterator | ValuesView):
            return [self.convert(item, depth + 1) for item in value]
        if value is None:
            return None
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
            return {self.text(key): self.convert(item, depth + 1) for key, item in value.items()}
        if (number := _number(value)) is not None:
            return number
        if (array := self.foreign_array(value)) is not None:
            return self.array(array, depth)
        return wire.opaque_to_wire(type(value).__name__)

    def text(self, value: str) -> str:
        self.spend(len(value))
        return value.encode(errors="replace").decode()

    def array(self, array: Any, depth: int) -> Any:
        self.spend(array.size)
        kind = array.dtype.kind
        if kind == "c":
            return wire.opaque_to_wire("complex array")
        if kind in "fiub":
            return wire.array_to_wire(array) if array.ndim else float(array)
        if kind == "O" and array.ndim:
            items = [_number(item) for item in array.flat]
            if None not in items:
                return wire.array_to_wire(np.array(items, dtype=float).reshape(array.shape))
        return self.convert(array.tolist(), depth + 1)

    def foreign_array(self, value: Any) -> Any:
        """An array or matrix of another library as an ndarray, and None for anything else."""
        if isinstance(value, np.ma.MaskedArray):
            return np.asarray(np.ma.filled(value.astype(float), np.nan))
        libraries = {base.__module__.partition(".")[0] for base in type(value).__mro__}
        if "scipy" in libraries and hasattr(value, "toarray"):
            if math.prod(value.shape) > self.room:
                self.spend(math.prod(value.shape))
            return value.toarray()
        if "torch" in libraries and hasattr(value, "detach"):
            return value.detach().cpu().double().numpy()
        if "cvxopt" in libraries:
            return np.array(value if type(value).__name__ == "matrix" else _dense(value))
        if "cvxpy" in libraries or isinstance(value, np.complexfloating):
            return None
        is_array = hasattr(type(value), "__array__") or libraries & {"array"}
        return np.asarray(value) if is_array else None


def _dense(sparse: Any) -> Any:
    import cvxopt

    return cvxopt.matrix(sparse)


def _number(value: Any) -> float | None:
    """Python's, numpy's and sympy's real numbers, with fractions and decimals."""
    if not isinstance(value, numbers.Number | np.bool_) and getattr(type(value), "is_number", False) is False:
        return None
    if isinstance(value, complex | np.complexfloating):
        return None
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf
    except TypeError:
        return None


def is_data(value: Any) -> bool:
    """Whether this is an array, a table or a list of numbers."""
    if isinstance(value, np.ndarray):
        return value.ndim > 0 and value.dtype.kind in "fiub"
    if isinstance(value, list):
        return bool(value) and all(map(_is_numeric, value[:100]))
    return type(value).__name__ in ("DataFrame", "Series")


def _is_numeric(value: Any, depth: int = 0) -> bool:
    if isinstance(value, list | tuple):
        return depth < 3 and bool(value) and all(_is_numeric(item, depth + 1) for item in value[:10])
    return isinstance(value, numbers.Real) or is_data(value)
