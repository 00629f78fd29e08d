"""The SVM dual and primal as quadratic programs, solved by cvxpy with Clarabel. They share no step with the SMO."""

from __future__ import annotations

import warnings
from dataclasses import dataclass

import cvxpy as cp
import numpy as np
from numpy.typing import ArrayLike

from reference.kernels import LINEAR, Array, KernelFunction
from reference.margin import separable
from reference.problem import NotSeparable, Solution, checked_data, checked_gram, checked_positive

NEGATIVE_BY_ROUNDING = 1e-9  # of the largest eigenvalue
BREAKDOWN = "the QP solver broke down; rescale the data"


@dataclass(frozen=True)
class PrimalSolution:
    """An answer to the SVM primal. It is optimal only if `converged`."""

    w: Array
    b: float
    iterations: int
    converged: bool


def dual_qp(
    X: ArrayLike, y: ArrayLike, kernel: KernelFunction = LINEAR, C: float = 1.0, tol: float = 1e-10, max_iter: int = 200
) -> Solution:
    """Maximise sum(alpha) - (alpha y)' K (alpha y) / 2 with 0 <= alpha <= C and sum(alpha y) = 0.

    b is the multiplier of the equality. An interior-point method leaves alphas near their bounds, not on them.
    """
    X, y = checked_data(X, y)
    K = checked_gram(X, kernel)
    _require_semidefinite(np.linalg.eigvalsh(K))
    hard = np.isinf(checked_positive("C", C))
    if hard and not separable(K, y):
        raise NotSeparable
    alpha = cp.Variable(len(y))
    objective = cp.quad_form(alpha, cp.psd_wrap(np.outer(y, y) * K)) / 2 - cp.sum(alpha)
    balance = y @ alpha == 0
    box = [alpha >= 0] if hard else [alpha >= 0, alpha <= C]
    iterations, converged = _solve(cp.Problem(cp.Minimize(objective), [balance, *box]), tol, max_iter)
    return Solution(np.asarray(alpha.value).clip(0, C), np.asarray(balance.dual_value).item(), iterations, converged)


def primal_qp(X: ArrayLike, y: ArrayLike, C: float = 1.0, tol: float = 1e-10, max_iter: int = 200) -> PrimalSolution:
    """Minimise |w|^2 / 2 + C sum(xi) with y (w . x + b) >= 1 - xi and xi >= 0; C = inf allows no xi.

    For another kernel, pass `embedding(K)` as X.
    """
    X, y = checked_data(X, y)
    w, b, xi = cp.Variable(X.shape[1]), cp.Variable(), cp.Variable(len(y), nonneg=True)
    margins = cp.multiply(y, X @ w + b)
    if np.isinf(checked_positive("C", C)):
        problem = cp.Problem(cp.Minimize(cp.sum_squares(w) / 2), [margins >= 1])
    else:
        problem = cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * cp.sum(xi)), [margins >= 1 - xi])
    iterations, converged = _solve(problem, tol, max_iter, may_be_infeasible=bool(np.isinf(C)))
    return PrimalSolution(np.asarray(w.value), np.asarray(b.value).item(), iterations, converged)


def embedding(K: Array) -> Array:
    """Rows whose inner products are the Gram matrix K."""
    values, vectors = np.linalg.eigh(K)
    _require_semidefinite(values)
    kept = values >= values[-1] * np.finfo(float).eps
    return vectors[:, kept] * np.sqrt(values[kept])


def _require_semidefinite(eigenvalues: Array) -> None:
    if eigenvalues[0] < -NEGATIVE_BY_ROUNDING * abs(eigenvalues).max():
        raise ValueError(
            f"the Gram matrix has the eigenvalue {eigenvalues[0]:.3g}, so the problem is not convex; "
            "smo can find a stationary point"
        )


def _solve(problem: cp.Problem, tol: float, max_iter: int, may_be_infeasible: bool = False) -> tuple[int, bool]:
    checked_positive("tol", tol)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Solution may be inaccurate")  # `converged` says so
            problem.solve(solver=cp.CLARABEL, tol_gap_abs=0, tol_gap_rel=tol, tol_feas=tol, max_iter=max_iter)
    except cp.SolverError as error:
        raise ValueError(BREAKDOWN) from error
    if problem.status in cp.settings.INF_OR_UNB:
        raise NotSeparable if may_be_infeasible else ValueError(BREAKDOWN)
    return int(problem.solver_stats.num_iters or 0), problem.status == cp.OPTIMAL
