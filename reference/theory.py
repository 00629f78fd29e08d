"""From the Lagrangian to the dual and to the SMO step, worked out by sympy for n points with d features."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import sympy

from reference.derivation import dual_objective, lagrangian
from reference.kernels import Array


def symbols(name: str, *shape: int) -> Any:
    """An array of symbols such as X[0,1], or one symbol. K is a Gram matrix, so K[1,0] is the symbol K[0,1]."""
    array = np.empty(shape, dtype=object)
    for index in np.ndindex(shape):
        place = ",".join(map(str, sorted(index) if name == "K" else index))
        array[index] = sympy.Symbol(f"{name}[{place}]" if shape else name)
    return array[()]


def expanded(expression: Any, y: Iterable[Any]) -> Any:
    """Multiplied out, and using that the square of a label is 1."""
    labels, whole = set(y), sympy.expand(expression)
    powers = (power for power in whole.atoms(sympy.Pow) if power.base in labels)
    return whole.xreplace({power: power.base ** (power.exp % 2) for power in powers})


@dataclass(frozen=True)
class Duality:
    lagrangian: Any
    gradient: dict[Any, Any]  # of the Lagrangian, by each entry of w and xi, and by b
    stationary: dict[Any, Any]  # each w and beta where the gradient is zero
    balance: Any  # what the derivative by b sets to zero
    dual: Any  # the Lagrangian there


@cache
def duality(n: int, d: int) -> Duality:
    """Minimise the Lagrangian over w, b and xi."""
    w, b = symbols("w", d), symbols("b")
    xi, alpha, beta, y = (symbols(name, n) for name in ("xi", "alpha", "beta", "y"))
    L = lagrangian(w, b, xi, alpha, beta, symbols("X", n, d), y, symbols("C"))
    gradient = {variable: sympy.diff(L, variable) for variable in (*w, b, *xi)}
    (stationary,) = sympy.solve([gradient[variable] for variable in (*w, *xi)], [*w, *beta], dict=True)
    balance = -gradient[b]
    return Duality(L, gradient, stationary, balance, expanded(L.subs(stationary) + b * balance, y))


@dataclass(frozen=True)
class PairStep:
    moved: Array  # alpha after a step t
    slope: Any  # the dual's derivative by t, at t = 0
    curvature: Any  # minus its second derivative
    gain: Any  # of the dual, after a step t


@cache
def pair_step(n: int, i: int, j: int) -> PairStep:
    """Follow the dual while alpha[j] rises by t, and alpha[i] keeps sum(alpha y) as it is."""
    alpha, y, K, t = symbols("alpha", n), symbols("y", n), symbols("K", n, n), symbols("t")
    moved = alpha.copy()
    moved[i], moved[j] = alpha[i] - y[i] * y[j] * t, alpha[j] + t
    gain = expanded(dual_objective(moved, y, K) - dual_objective(alpha, y, K), y)
    return PairStep(moved, gain.diff(t).subs(t, 0), -gain.diff(t, 2), gain)
