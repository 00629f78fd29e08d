"""The soft-margin Lagrangian and the dual objective, in plain arithmetic: they run on numbers and on symbols."""

from __future__ import annotations

from typing import Any

from reference.kernels import Array
from reference.residuals import dual_value


def lagrangian(w: Array, b: Any, xi: Array, alpha: Array, beta: Array, X: Array, y: Array, C: Any) -> Any:
    """|w|^2 / 2 + C sum(xi) - sum(alpha (y (w . x + b) - 1 + xi)) - sum(beta xi)"""
    return w @ w / 2 + C * xi.sum() - alpha @ (y * (X @ w + b) - 1 + xi) - beta @ xi


def dual_objective(alpha: Array, y: Array, K: Array) -> Any:
    """sum(alpha) - sum_ij(alpha_i alpha_j y_i y_j K_ij) / 2"""
    return dual_value(y, alpha, K @ (alpha * y))
