"""Problems whose answer is a formula. Each function makes one for the template function of its name."""

from __future__ import annotations

import numpy as np

from benchmarks.accuracy.oracle.cases import (
    Array,
    Case,
    Code,
    Rng,
    close,
    equal_to,
    gaussian,
    linear,
    numbers,
    pick,
    points,
    quadratic,
    require,
    signs,
)

FOURIER_FEATURES = 40_000
FOURIER_ERROR = 0.035  # seven standard deviations of one entry


def _two_sets(rng: Rng) -> tuple[Array, Array]:
    n, m, d = rng.integers(1, 7, 3)
    scale = pick(rng, 0.1, 1, 1, 5)
    return scale * points(rng, n, d), scale * points(rng, m, d)


def linear_kernel(rng: Rng) -> Case:
    A, B = _two_sets(rng)
    return equal_to(linear(A, B), A, B)


def polynomial_kernel(rng: Rng) -> Case:
    A, B = _two_sets(rng)
    degree, coef0 = pick(rng, 1, 2, 3, 4, 5), pick(rng, 0.0, 0.5, 1.0, 3.0)
    return equal_to((linear(A, B) + coef0) ** degree, A, B, degree, coef0)


def rbf_kernel(rng: Rng) -> Case:
    A, B = _two_sets(rng)
    gamma = pick(rng, 0.01, 0.3, 1.0, 4.0)
    return equal_to(gaussian(A, B, gamma), A, B, gamma)


def sigmoid_kernel(rng: Rng) -> Case:
    A, B = _two_sets(rng)
    gamma, coef0 = pick(rng, 0.01, 0.3, 1.0, 2.0), pick(rng, -1.0, 0.0, 0.5, 2.0)
    return equal_to(np.tanh(gamma * linear(A, B) + coef0), A, B, gamma, coef0)


def gram_matrix(rng: Rng) -> Case:
    X, kernel = _two_sets(rng)[0], pick(rng, linear, quadratic, gaussian)
    return equal_to(kernel(X, X), X, kernel)


def decision_function(rng: Rng) -> Case:
    n, m, d = rng.integers(2, 8), rng.integers(1, 6), rng.integers(1, 4)
    X, y, X_new, b = points(rng, n, d), signs(rng, n), points(rng, m, d), rng.normal()
    alpha, kernel = rng.exponential(size=n) * (rng.random(n) < 0.7), pick(rng, linear, quadratic, gaussian)
    return equal_to(kernel(X_new, X) @ (alpha * y) + b, X, y, alpha, b, kernel, X_new)


def lagrangian(rng: Rng) -> Case:
    n, d = rng.integers(2, 6), rng.integers(1, 4)
    X, y, w, b, C = points(rng, n, d), signs(rng, n), rng.normal(size=d), rng.normal(), rng.exponential()
    xi, alpha, beta = rng.exponential(size=(3, n))
    value = w @ w / 2 + (C * xi - alpha * (y * (X @ w + b) - 1 + xi) - beta * xi).sum()
    return equal_to(value, w, b, xi, alpha, beta, X, y, C)


def dual_objective(rng: Rng) -> Case:
    n = rng.integers(2, 6)
    X, y, alpha = points(rng, n, 3), signs(rng, n), rng.exponential(size=n)
    return equal_to(alpha.sum() - np.square((alpha * y) @ X).sum() / 2, alpha, y, X @ X.T)


def _products(answer: object, rows: int) -> Array:
    features = numbers(answer)
    require(features.ndim == 2 and len(features) == rows, "there is not one row of features for each point")
    return features @ features.T


def quadratic_features(rng: Rng) -> Case:
    def judge(code: Code, X: Array) -> None:
        close(_products(code(X), len(X)), quadratic(X, X), "Phi Phi^T")

    return Case((_two_sets(rng)[0],), judge)


def random_fourier_features(rng: Rng) -> Case:
    def judge(code: Code, X: Array, gamma: float, n_features: int, seed: int) -> None:
        Z = numbers(code(X, gamma, n_features, seed), (len(X), n_features))
        close(code(X[-1:], gamma, n_features, seed), Z[-1:], "the last row, mapped alone,")
        error = np.abs(Z @ Z.T - gaussian(X, X, gamma)).max()
        require(n_features < FOURIER_FEATURES or error < FOURIER_ERROR, f"Z Z^T is off by {error:.3g}")

    size = pick(rng, 2, 10, FOURIER_FEATURES)
    return Case((_two_sets(rng)[0], pick(rng, 0.05, 0.5, 2.0), size, int(rng.integers(1000))), judge)


def custom_kernel(rng: Rng) -> Case:
    def judge(code: Code, A: Array, B: Array) -> None:
        X = np.vstack([A, B])
        K = numbers(code(X, X), (len(X), len(X)))
        close(K, K.T, "symmetry")
        close(code(A, B), K[: len(A), len(A) :], "K(A, B), as a block of the whole matrix,")
        require(np.linalg.eigvalsh(K)[0] >= -1e-6 * np.abs(K).max(), "an eigenvalue is negative")

    n, m, d = rng.integers(1, 7, 3)  # the template grades it on entries in (0, 4] alone
    return Case((4 - 4 * rng.random((n, d)), 4 - 4 * rng.random((m, d))), judge)
