"""How far (alpha, b) is from solving the SVM.

    primal   minimise  |w|^2 / 2 + sum(C xi)      with  y f(x) >= 1 - xi,  xi >= 0
    dual     maximise  sum(alpha) - |w|^2 / 2     with  0 <= alpha <= C,   sum(alpha y) = 0

Here w = sum(alpha y phi(x)) and f(x) = w . phi(x) + b. The kernel enters only through `scores = K @ (alpha * y)`,
so it may be computed in blocks. C is one number or one per row, and inf is the hard margin.
Everything is plain arithmetic, and so is exact on arrays of rationals.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from reference.kernels import Array


def squared_norm(y: Array, alpha: Array, scores: Array) -> Any:
    """|w|^2."""
    return (alpha * y) @ scores


def dual_value(y: Array, alpha: Array, scores: Array) -> Any:
    """The dual objective."""
    return alpha.sum() - squared_norm(y, alpha, scores) / 2


def primal_value(norm2: Any, margins: Array, C: float | Array) -> Any:
    """The primal objective, from |w|^2 and the margins y f(x).

    Under a hard margin, (w, b) is first scaled up until it is feasible; the value is inf if no scale will do.
    """
    if np.ndim(C) == 0 and float(C) == np.inf:
        worst = margins.min()
        return norm2 / 2 / min(worst, 1) ** 2 if worst > 0 else np.inf
    return norm2 / 2 + (C * np.maximum(1 - margins, 0)).sum()


def duality_gap(y: Array, alpha: Array, b: Any, scores: Array, C: float | Array) -> Any:
    """Primal minus dual. For a feasible alpha it is never negative, and bounds the suboptimality of both."""
    return primal_value(squared_norm(y, alpha, scores), y * (scores + b), C) - dual_value(y, alpha, scores)


def box_residuals(alpha: Array, C: float | Array) -> Array:
    """How far each alpha lies outside [0, C]."""
    return np.maximum(np.maximum(-alpha, alpha - C), 0)


def equality_residual(y: Array, alpha: Array) -> Any:
    """|sum(alpha y)|."""
    return abs(alpha @ y)


def off_bounds(alpha: Array, C: float | Array, slack: float | Array = 0) -> tuple[Array, Array]:
    """Which alphas lie above 0, and which below C, by more than `slack`. A free vector does both."""
    return alpha > slack, alpha < C - slack


def slackness_residuals(margins: Array, above_zero: Array, below_C: Array) -> Array:
    """Complementary slackness per row: alpha > 0 demands y f(x) <= 1, and alpha < C demands y f(x) >= 1."""
    excess = margins - 1
    return np.maximum(np.where(above_zero, excess, 0), np.where(below_C, -excess, 0)).clip(0)


def bias_interval(y: Array, scores: Array, above_zero: Array, below_C: Array) -> tuple[Any, Any]:
    """The lowest and highest b that slackness allows. Low exceeds high when alpha is not optimal."""
    on_margin = y - scores
    positive = y > 0
    floors, ceilings = np.where(positive, below_C, above_zero), np.where(positive, above_zero, below_C)
    return on_margin[floors].max(initial=-np.inf), on_margin[ceilings].min(initial=np.inf)


def best_bias(y: Array, alpha: Array, scores: Array, C: float | Array, slack: float | Array = 0) -> Any:
    """The middle of the interval of b, or its one finite end. A free vector narrows the interval to a point."""
    ends = [end for end in bias_interval(y, scores, *off_bounds(alpha, C, slack)) if abs(float(end)) < np.inf]
    return sum(ends) / len(ends) if ends else 0
