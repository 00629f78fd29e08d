"""Random pairs with no bias while training; b is the mean over the free vectors, and NaN without any."""

import numpy as np


def svm_dual(X, y, kernel, C, tol, max_iter):
    rng = np.random.default_rng(0)
    K = kernel(X, X)
    lower, upper = np.minimum(0, C * y), np.maximum(0, C * y)
    u = np.zeros(len(y))
    for _ in range(max_iter):
        for i, shift in enumerate(rng.integers(1, len(y), size=len(y))):
            j = (i + shift) % len(y)
            eta = K[i, i] + K[j, j] - 2 * K[i, j]
            if eta > 1e-12:
                t = (y[i] - y[j] - (K[i] - K[j]) @ u) / eta
                t = max(min(t, upper[i] - u[i], u[j] - lower[j]), lower[i] - u[i], u[j] - upper[j])
                u[i] += t
                u[j] -= t
        residual = y - K @ u
        if residual[u < upper - 1e-9].max() - residual[u > lower + 1e-9].min() < tol:
            break
    alpha = u * y
    return alpha, np.mean(residual[(alpha > 1e-9) & (alpha < C - 1e-9)])
