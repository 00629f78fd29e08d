"""Sequential minimal optimisation of the SVM dual, with second-order pair selection."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from reference.kernels import LINEAR, Array, KernelFunction
from reference.margin import separable
from reference.problem import NotSeparable, Solution, checked_data, checked_gram, checked_positive
from reference.residuals import best_bias

FLAT = 1e-12


def smo(
    X: ArrayLike,
    y: ArrayLike,
    kernel: KernelFunction = LINEAR,
    C: float = 1.0,
    tol: float = 1e-3,
    max_iter: int = 1_000_000,
    cache_mb: float = 200,
) -> Solution:
    """Solve the dual until no pair violates the KKT conditions by more than `tol`."""
    X, y = checked_data(X, y)
    checked_positive("C", C)
    K = checked_gram(X, kernel)
    low, high = np.minimum(C * y, 0), np.maximum(C * y, 0)
    beta, gradient = np.zeros(len(y)), y.copy()
    steps, converged = _update_pairs(K, beta, gradient, low, high, tol, min(max_iter, 200))
    if not converged:
        if np.isinf(C) and not separable(K, y):
            raise NotSeparable
        more, converged = _update_pairs(K, beta, gradient, low, high, tol, max_iter - steps)
        steps += more
    return Solution(abs(beta), float(best_bias(y, abs(beta), y - gradient, C)), steps, converged)


def _update_pairs(
    K: Array, beta: Array, gradient: Array, low: Array, high: Array, tol: float, budget: int
) -> tuple[int, bool]:
    diagonal = K.diagonal()
    curvature = np.maximum(diagonal[:, None] + diagonal - 2 * K, FLAT * (abs(diagonal).max() or 1))
    weight = curvature**-0.5
    no_rise, no_fall = np.where(beta < high, 0, np.inf), np.where(beta > low, 0, np.inf)
    for steps in range(budget + 1):
        i = (gradient - no_rise).argmax()
        slope = gradient[i] - gradient - no_fall
        if slope[slope.argmax()] <= tol:
            return steps, True
        if steps == budget:
            break
        j = (slope * weight[i]).argmax()
        room_i, room_j = high[i] - beta[i], beta[j] - low[j]
        step = min(slope[j] / curvature[i, j], room_i, room_j)
        beta[i] = high[i] if step == room_i else beta[i] + step
        beta[j] = low[j] if step == room_j else beta[j] - step
        no_rise[i], no_fall[i] = 0 if beta[i] < high[i] else np.inf, 0
        no_rise[j], no_fall[j] = 0, 0 if beta[j] > low[j] else np.inf
        gradient -= step * (K[i] - K[j])
    return budget, False
