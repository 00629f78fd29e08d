"""The perceptron, in its primal and its dual form, and Novikoff's bound on its mistakes.

From zero, each mistake on a row (x, y) adds eta y x to w, or eta to the row's alpha, and eta y to b.
eta only scales the result, so both forms step by 1 and scale at the end: its rounding cannot decide a tie.

order   "cyclic" goes on to the next row, "restart" goes back to row 0, "repeat" stays until the row is right.
ties    A score of 0 is a "mistake", or predicts the "positive" or the "negative" class.
budget  At most n * max_epochs updates and, except under "restart", max_epochs passes over the rows.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike

from reference.kernels import LINEAR, Array, KernelFunction
from reference.margin import widest_margin
from reference.problem import checked_data, checked_gram, checked_positive

Order = Literal["cyclic", "restart", "repeat"]
Ties = Literal["mistake", "positive", "negative"]
TIE_PREDICTS = {"mistake": 0, "positive": 1, "negative": -1}


@dataclass(frozen=True)
class PrimalRun:
    """Where training ended, the rows that it erred on in turn, and whether every row is now right."""

    w: Array
    b: float
    mistakes: tuple[int, ...]
    converged: bool


@dataclass(frozen=True)
class DualRun:
    """As `PrimalRun`, with alpha in place of w."""

    alpha: Array
    b: float
    mistakes: tuple[int, ...]
    converged: bool


class Novikoff(NamedTuple):
    """No perceptron that starts at zero makes more than `bound` = (radius / margin)^2 mistakes."""

    radius: float
    margin: float
    bound: float


def primal_perceptron(
    X: ArrayLike,
    y: ArrayLike,
    eta: float = 1.0,
    max_epochs: int = 1000,
    order: Order = "cyclic",
    ties: Ties = "mistake",
) -> PrimalRun:
    """Train f(x) = w . x + b."""
    X, y = checked_data(X, y, both_classes=False)
    checked_positive("eta", eta)
    rows = np.column_stack([X, np.ones(len(X))])
    weights = np.zeros(rows.shape[1])

    def update(i: int) -> None:
        np.add(weights, y[i] * rows[i], out=weights)

    mistakes, converged = _train(lambda i: rows[i] @ weights, update, y.tolist(), max_epochs, order, ties)
    return PrimalRun(eta * weights[:-1], float(eta * weights[-1]), mistakes, converged)


def dual_perceptron(
    X: ArrayLike,
    y: ArrayLike,
    kernel: KernelFunction = LINEAR,
    eta: float = 1.0,
    max_epochs: int = 1000,
    order: Order = "cyclic",
    ties: Ties = "mistake",
) -> DualRun:
    """Train f(x) = sum(alpha y K(X, x)) + b."""
    X, y = checked_data(X, y, both_classes=False)
    checked_positive("eta", eta)
    steps = y[:, None] * (checked_gram(X, kernel) + 1)
    scores = np.zeros(len(y))

    def update(i: int) -> None:
        np.add(scores, steps[i], out=scores)

    mistakes, converged = _train(scores.item, update, y.tolist(), max_epochs, order, ties)
    counts = np.bincount(np.array(mistakes, dtype=int), minlength=len(y)).astype(float)
    return DualRun(eta * counts, float(eta * (counts @ y)), mistakes, converged)


def _train(
    score: Callable[[int], float],
    update: Callable[[int], None],
    y: list[float],
    max_epochs: int,
    order: Order,
    ties: Ties,
) -> tuple[tuple[int, ...], bool]:
    """Visit the rows until n in a row are right or the budget is spent."""
    if order not in get_args(Order) or ties not in TIE_PREDICTS:
        raise ValueError(f"order must be one of {get_args(Order)} and ties one of {get_args(Ties)}")

    def wrong(i: int) -> bool:
        return y[i] * (score(i) or TIE_PREDICTS[ties]) <= 0

    n = len(y)
    mistakes: list[int] = []
    position = streak = 0
    while streak < n and max(position, len(mistakes)) < n * max_epochs:
        i = position % n
        if wrong(i):
            update(i)
            mistakes.append(i)
            position, streak = {"cyclic": position + 1, "restart": 0, "repeat": position}[order], 0
        else:
            position, streak = position + 1, streak + 1
    return tuple(mistakes), streak == n or not any(map(wrong, range(n)))


def novikoff(K: ArrayLike, y: ArrayLike, bias: float = 1.0) -> Novikoff:
    """Radius, margin and mistake bound in the space of the kernel K + bias.

    A perceptron that steps b by eta y bias works in that space; with bias 0 its hyperplane meets the origin.
    Inseparable data have margin 0 and an infinite bound.
    """
    K, y = checked_data(K, y, both_classes=False)
    if K.shape[0] != K.shape[1]:
        raise ValueError(f"K must be a square Gram matrix, but its shape is {K.shape}")
    radius = math.sqrt(max(K.diagonal().max() + bias, 0))
    margin = widest_margin(K + bias, y)
    return Novikoff(radius, margin, (radius / margin) ** 2 if margin else math.inf)
