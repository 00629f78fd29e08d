"""Exact arithmetic for small problems.

`rational` turns numbers into sympy Rationals, on which every function of `residuals` is exact.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import numpy as np
import sympy
from numpy.typing import ArrayLike

from reference.kernels import FORMULAS, LINEAR, Array, Kernel
from reference.problem import NotSeparable, Solution, checked_data, checked_positive
from reference.residuals import best_bias

MAX_ROWS = 50


def rational(values: Any) -> Any:
    """A number, or an object array, of Rationals. A float keeps its binary value: write one tenth as "1/10"."""
    return np.frompyfunc(_rational, 1, 1)(np.asarray(values, dtype=object))


def _rational(value: Any) -> Any:
    if value != value:
        raise ValueError("NaN has no exact value")
    return sympy.sympify(value) if value in (np.inf, -np.inf) else sympy.Rational(value)


def gram(X: ArrayLike, kernel: Kernel = LINEAR, Z: ArrayLike | None = None) -> Array | None:
    """The exact `kernel(X, X)`, or `kernel(X, Z)`; None for a kernel whose values are not rational."""
    if kernel.name not in ("linear", "polynomial") or kernel.degree % 1:
        return None
    parameters = {name: rational(value) for name, value in kernel.parameters.items()}
    return FORMULAS[kernel.name][0](rational(X), rational(X if Z is None else Z), **parameters)


def solve(X: ArrayLike, y: ArrayLike, kernel: Kernel = LINEAR, C: Any = 1) -> Solution:
    """An exact optimum of the SVM dual, found by solving its KKT conditions.

    With z = (alpha, b+, b-, xi) and b = b+ - b-, they read: z >= 0, s = M z + q >= 0 and z s = 0, where s is
    (y f(x) - 1 + xi, -sum(alpha y), sum(alpha y), C - alpha). A hard margin has no xi and no C - alpha.
    """
    X, y, C = rational(X), rational(y), rational(C)
    n = len(checked_data(X, y)[1])
    checked_positive("C", C)
    if n > MAX_ROWS:
        raise ValueError(f"the exact solver takes at most {MAX_ROWS} rows, not {n}; use smo")
    K = gram(X, kernel)
    if K is None:
        raise ValueError(f"{kernel} has irrational values; the exact solver takes linear and polynomial kernels")
    if kernel.name == "polynomial" and min(kernel.gamma, kernel.coef0, kernel.degree) < 0:
        raise ValueError(f"{kernel} may be indefinite; the exact solver takes no negative parameter")
    xi = np.eye(n, n if C.is_finite else 0, dtype=int)
    links = np.column_stack([y, -y, xi])
    M = np.block([[np.outer(y, y) * K, links], [-links.T, np.zeros((links.shape[1],) * 2, dtype=int)]])
    z, pivots = _lemke(M, [-1] * n + [0, 0] + [C] * xi.shape[1])
    alpha = rational(z[:n])
    return Solution(alpha, best_bias(y, alpha, K @ (alpha * y), C), pivots, True)


def _lemke(M: Array, q: list[Any]) -> tuple[Array, int]:
    """Lemke's complementary pivoting on s - M z - t = q, until the artificial variable t leaves the basis.

    Ties are broken lexicographically, so it cannot cycle. It meets a ray only when the dual is unbounded.
    """
    size = len(q)
    columns = [np.array(q, dtype=object), np.eye(size, dtype=int), -M, np.full(size, -1)]
    table = np.frompyfunc(lambda value: Fraction(str(value)), 1, 1)(np.column_stack(columns))
    basis = list(range(1, size + 1))
    artificial = entering = 2 * size + 1
    row = min(range(size), key=lambda r: list(table[r, : size + 1]))
    pivots = 0
    while True:
        table[row] /= table[row, entering]
        for other in table[:, entering].nonzero()[0]:
            if other != row:
                table[other] -= table[other, entering] * table[row]
        leaving, basis[row] = basis[row], entering
        pivots += 1
        if leaving == artificial:
            break
        entering = leaving + size if leaving <= size else leaving - size
        blocking = np.flatnonzero(table[:, entering] > 0).tolist()
        if not blocking:
            raise NotSeparable
        row = min(blocking, key=lambda r: list(table[r, : size + 1] / table[r, entering]))
    values = np.zeros(artificial, dtype=object)
    values[basis] = table[:, 0]
    return values[size + 1 :], pivots
