"""Sequential minimal optimisation of the SVM dual, with second-order pair selection.

In terms of beta = alpha y, the dual is

    maximise  y . beta - beta' K beta / 2      with  low <= beta <= high,  sum(beta) = 0

where [low, high] is [0, C] for a positive row and [-C, 0] for a negative one. Its gradient is y - K beta.
A step raises one beta and lowers another by as much. The optimum is reached when no beta that can rise has a
greater gradient than one that can fall; the excess is the violation, and `tol` bounds it as it does in LIBSVM.

Pairs are taken from a working set of the worst violators, so that the other rows hear of many steps at once,
by one matrix product. A small problem is its own working set.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from reference.kernels import LINEAR, Array, KernelFunction
from reference.margin import separable
from reference.problem import NotSeparable, Solution, checked_data, checked_gram, checked_positive
from reference.products import RowCache, is_rbf
from reference.residuals import best_bias

WORKING_SET = 256
ROUND_STEPS = 1000  # pair updates before the working set is chosen anew
ROUND_GAIN = 0.2  # ... or until its violation has fallen to this share
FLAT = 1e-14  # the least curvature, as a share of the kernel's scale: a flat pair steps to the edge of the box
SEPARABILITY_ROWS = 1024


@np.errstate(over="ignore", invalid="ignore")  # an overflow is raised as an error
def smo(
    X: ArrayLike,
    y: ArrayLike,
    kernel: KernelFunction = LINEAR,
    C: float = 1.0,
    tol: float = 1e-3,
    max_iter: int = 1_000_000,
    cache_mb: float = 200,
) -> Solution:
    """Solve the dual to a violation of `tol`, in at most `max_iter` pair updates. C = inf is the hard margin."""
    X, y = checked_data(X, y)
    C, tol = checked_positive("C", C), checked_positive("tol", tol)
    if is_rbf(kernel):
        X = X - X.mean(axis=0)  # the same distances, with less rounding
    n = len(y)
    cache = RowCache(X, kernel, cache_mb, accuracy=tol / C) if n > WORKING_SET else None
    low, high = np.minimum(C * y, 0), np.maximum(C * y, 0)
    beta, gradient = np.zeros(n), y.copy()
    rows: Array = np.arange(n)
    moving: Array = np.arange(0)
    steps, next_test = 0, ROUND_STEPS
    while True:
        rising, falling = np.where(beta < high, gradient, -np.inf), np.where(beta > low, gradient, np.inf)
        violation = rising.max() - falling.min()
        if not np.isfinite(gradient).all():
            raise ValueError("the dual overflowed: rescale the data or, if the kernel is indefinite, give a finite C")
        # Below a violation of 2 the present hyperplane already separates the classes.
        if np.isinf(C) and violation > 1 and steps >= min(next_test, max_iter):
            _require_separable(X, y, kernel, beta, min(WORKING_SET + steps // 100, SEPARABILITY_ROWS))
            next_test *= 4
        if violation <= tol or steps >= max_iter:
            b = best_bias(y, abs(beta), y - gradient, C)
            return Solution(abs(beta), float(b), steps, bool(violation <= tol))
        if cache:
            rows = _working_set(rising, falling, moving)
        new, new_gradient = beta[rows], gradient[rows]
        goal = max(tol / 2, ROUND_GAIN * violation) if cache else tol
        budget = min(ROUND_STEPS, max_iter - steps)
        steps += _update_pairs(checked_gram(X[rows], kernel), new, new_gradient, low[rows], high[rows], goal, budget)
        if cache:
            change, free = new - beta[rows], (low[rows] < new) & (new < high[rows])
            gradient -= cache.times(rows, change, keep=free)  # a beta on its bound seldom moves again
            moving = rows[np.argsort(-abs(change) * free)]
        else:
            gradient = new_gradient
        beta[rows] = new


def _working_set(rising: Array, falling: Array, moving: Array) -> Array:
    """The rows that gain most by rising or by falling, and half a set of those that are still on the move.

    Without the latter, successive sets would undo much of one another's work.
    """
    count = WORKING_SET // 4
    steepest = np.argpartition(-rising, count)[:count], np.argpartition(falling, count)[:count]
    return np.unique(np.concatenate([*steepest, moving[: 2 * count]]))


def _update_pairs(K: Array, beta: Array, gradient: Array, low: Array, high: Array, goal: float, budget: float) -> int:
    """Step until the violation is at most `goal`, changing beta and the gradient in place. Returns the steps taken.

    i is the steepest beta that can rise. Its partner j promises the greatest gain, slope^2 / curvature.
    """
    diagonal = K.diagonal()
    curvature = np.maximum(diagonal[:, None] + diagonal - 2 * K, FLAT * (abs(diagonal).max() or 1))
    promise = 1 / np.sqrt(curvature)
    cannot_rise, cannot_fall = np.where(beta < high, 0, np.inf), np.where(beta > low, 0, np.inf)
    steps = 0
    while steps < budget:
        i = (gradient - cannot_rise).argmax()
        slope = gradient[i] - gradient - cannot_fall
        if cannot_rise[i] or not slope[slope.argmax()] > goal:
            break
        j = (slope * promise[i]).argmax()
        room_i, room_j = high[i] - beta[i], beta[j] - low[j]
        step = min(slope[j] / curvature[i, j], room_i, room_j)
        beta[i] = high[i] if step == room_i else min(beta[i] + step, high[i])
        beta[j] = low[j] if step == room_j else max(beta[j] - step, low[j])
        cannot_rise[i], cannot_fall[i] = (0 if beta[i] < high[i] else np.inf), 0
        cannot_fall[j], cannot_rise[j] = (0 if beta[j] > low[j] else np.inf), 0
        gradient -= step * (K[i] - K[j])
        steps += 1
    return steps


def _require_separable(X: Array, y: Array, kernel: KernelFunction, beta: Array, count: int) -> None:
    """Where the classes overlap, alphas grow without end, so the largest ones show the overlap."""
    rows = np.argsort(-abs(beta))[:count]
    if not separable(checked_gram(X[rows], kernel), y[rows]):
        raise NotSeparable
