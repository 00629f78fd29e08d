"""SVM problems, judged against LIBSVM's optimum with limits well above the noise of right solvers."""

from __future__ import annotations

from functools import partial

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.svm import SVC

from benchmarks.accuracy.oracle.cases import (
    Array,
    Case,
    Code,
    Rng,
    StoppedShort,
    gaussian,
    linear,
    numbers,
    pick,
    points,
    quadratic,
    require,
    signs,
    vector_and_bias,
)

HARD = 50.0  # a hard-margin problem is kept when no alpha reaches this C
TOL = 1e-4
FIRST_BUDGET, RAISED_BUDGET = 200, 5000
DUAL_SHORTFALL, KKT_RESIDUAL, PRIMAL_EXCESS = 1e-3, 5e-2, 5e-2


def _dual(alpha: Array, y: Array, K: Array) -> float:
    return float(alpha.sum() - (alpha * y) @ K @ (alpha * y) / 2)


def _problem(rng: Rng, kernel: Code) -> tuple[Array, Array, float, Array]:
    """Small, well-conditioned data, with C and an optimal alpha."""
    while True:
        n, C = pick(rng, 2, 3, 4, 5, 6, 8, 10), pick(rng, 0.1, 0.5, 1.0, 10.0, 100.0, np.inf)
        X, y = points(rng, n, rng.integers(1, 4)) / (2 if kernel is quadratic else 1), signs(rng, n)
        model = SVC(C=HARD if np.isinf(C) else C, kernel="precomputed", tol=1e-7).fit(kernel(X, X), y)
        alpha = np.zeros(n)
        alpha[model.support_] = np.abs(model.dual_coef_[0])
        if alpha.max() < HARD and model.n_iter_[0] < 300:
            return X, y, C, alpha


def _feasible(alpha: Array, y: Array, C: float, slack: float) -> None:
    require(alpha.min() >= -slack and alpha.max() <= C + slack, f"alpha = {alpha} leaves the box")
    require(abs(alpha @ y) <= 10 * slack, f"sum(alpha y) = {alpha @ y:.3g}")


def _judge_dual(best: Array, code: Code, X: Array, y: Array, kernel: Code, C: float, *limits: float) -> None:
    alpha, b = vector_and_bias(code(X, y, kernel, C, *limits), len(y))
    K = kernel(X, X)
    _feasible(alpha, y, C, 1e-3 * (best.max() if np.isinf(C) else C))
    shortfall = 1 - _dual(alpha, y, K) / _dual(best, y, K)
    require(shortfall <= DUAL_SHORTFALL, f"the dual is {shortfall:.2%} short", StoppedShort)
    excess, noise = y * (K @ (alpha * y) + b) - 1, 1e-3 * alpha.max()
    residual = max(excess[alpha > noise].max(initial=0), -excess[alpha < C - noise].min(initial=0))
    require(residual <= KKT_RESIDUAL, f"with b = {b:.4g}, a KKT residual is {residual:.3g}", StoppedShort)


def svm_dual(rng: Rng) -> Case:
    kernel = pick(rng, linear, linear, quadratic, gaussian)
    X, y, C, best = _problem(rng, kernel)

    def again(seed: int | None) -> Case:
        rows = np.arange(len(y)) if seed is None else np.random.default_rng(seed).permutation(len(y))
        return Case((X[rows], y[rows], kernel, C, TOL, RAISED_BUDGET), partial(_judge_dual, best[rows]))

    corner = pdist(X).min() == 0 or not ((best > 1e-6) & (best < C - 1e-6)).any()
    return Case((X, y, kernel, C, TOL, FIRST_BUDGET), partial(_judge_dual, best), again, corner)


def svm_primal(rng: Rng) -> Case:
    X, y, C, best = _problem(rng, linear)

    def judge(code: Code, *arguments: object) -> None:
        w, b = vector_and_bias(code(*arguments), X.shape[1])
        slack = np.maximum(0, 1 - y * (X @ w + b))
        require(np.isfinite(C) or slack.max() <= KKT_RESIDUAL, f"a margin is {1 - slack.max():.3g}")
        excess = (w @ w / 2 + (C * slack.sum() if np.isfinite(C) else 0)) / _dual(best, y, X @ X.T) - 1
        require(excess <= PRIMAL_EXCESS, f"the objective is {excess:.1%} too high")

    return Case((X, y, C), judge)


def smo_step(rng: Rng) -> Case:
    n, C = pick(rng, 2, 3, 4, 6), pick(rng, 0.1, 1.0, 10.0)
    X, y, alpha = points(rng, n, rng.integers(1, 3)) * pick(rng, 0.25, 1), signs(rng, n), np.zeros(n)
    for _ in range(rng.integers(2 * n)):
        both = [rng.choice(np.flatnonzero(y > 0)), rng.choice(np.flatnonzero(y < 0))]
        alpha[both] += (C - alpha[both].max()) * pick(rng, 0.25, 0.5, 1)
    i, j = rng.choice(n, 2, replace=False).tolist()
    if rng.random() < 0.2:
        X[j] = X[i]
    K = pick(rng, linear, quadratic, gaussian)(X, X)
    segment = np.tile(alpha, (2002, 1))
    segment[:-1, j] = np.linspace(0, C, 2001)
    segment[:, i] += y[i] * y[j] * (alpha[j] - segment[:, j])
    signed = y * segment[(segment[:, i] >= -1e-12) & (segment[:, i] <= C + 1e-12)]
    best = (signed @ y - ((signed @ K) * signed).sum(axis=1) / 2).max()

    def judge(code: Code, *arguments: object) -> None:
        new = numbers(code(*arguments), (n,))
        require(np.allclose(np.delete(new - alpha, [i, j]), 0), "an alpha outside the pair moved")
        _feasible(new, y, C, 1e-6 * C)
        require(_dual(new, y, K) >= best - 1e-6 * (1 + abs(best)), f"{new} is not the best point of the segment")

    return Case((K, y, alpha, i, j, C), judge)
