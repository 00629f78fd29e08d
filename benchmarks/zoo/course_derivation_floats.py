"""Derivations that convert to floats, and so run on numbers only."""

import numpy as np


def lagrangian(w, b, xi, alpha, beta, X, y, C):
    hinge = 1 - y * (np.dot(X, w) + float(b)) - xi
    return float(0.5 * np.linalg.norm(w) ** 2 + np.dot(C - beta, xi) + np.dot(alpha, hinge))


def dual_objective(alpha, y, K):
    alpha = np.asarray(alpha, dtype=float)
    return float(alpha.sum() - 0.5 * np.sum(np.outer(alpha, alpha) * np.outer(y, y) * K))
