"""Symbols to run a formula on. Loading sympy would cost each worker more than all its calls, so the judge has it.

A polynomial knows only plain arithmetic. It cannot be compared or made a float, so code cannot branch on it: what
comes out is the formula for every input of that shape.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NoReturn

import numpy as np

MOST_PRODUCTS = 5_000  # of terms, in one multiplication
HIGHEST_DEGREE = 12

Term = tuple[tuple[str, ...], float]  # the sorted names of its factors, and its coefficient


class Polynomial:
    def __init__(self, terms: Iterable[Term]) -> None:
        sums: dict[tuple[str, ...], float] = defaultdict(float)
        for factors, coefficient in terms:
            sums[factors] += coefficient
        self.terms = [term for term in sums.items() if term[1]]

    def __add__(self, other: Any) -> Any:
        if isinstance(other, np.ndarray):
            return NotImplemented
        return Polynomial(self.terms + _terms(other))

    def __mul__(self, other: Any) -> Any:
        if isinstance(other, np.ndarray):
            return NotImplemented
        others = _terms(other)
        if len(self.terms) * len(others) > MOST_PRODUCTS:
            raise OverflowError("too many terms")
        product = Polynomial((tuple(sorted(f + g)), a * b) for f, a in self.terms for g, b in others)
        if any(len(factors) > HIGHEST_DEGREE for factors, _ in product.terms):
            raise OverflowError("too high a degree")
        return product

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Any:
        return self * -1

    def __pos__(self) -> Any:
        return self

    def __sub__(self, other: Any) -> Any:
        return self + -1 * other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self * (1 / other)

    def __pow__(self, power: Any) -> Any:
        if power not in range(HIGHEST_DEGREE):
            raise TypeError("not a small whole power")
        return self * self ** (power - 1) if power else Polynomial(_terms(1))

    def __eq__(self, other: object) -> NoReturn:
        raise TypeError("a symbol has no value to compare")

    def __bool__(self) -> NoReturn:
        raise TypeError("a symbol is neither true nor false")


def _terms(value: Any) -> list[Term]:
    return value.terms if isinstance(value, Polynomial) else [((), float(value))]


def symbols_like(name: str, value: Any) -> Any:
    """A symbol for each entry, named by the argument and the entry's place in reading order: "X 3"."""
    entries = [Polynomial([((f"{name} {place}",), 1.0)]) for place in range(np.size(value))]
    return np.array(entries, dtype=object).reshape(np.shape(value))[()]
