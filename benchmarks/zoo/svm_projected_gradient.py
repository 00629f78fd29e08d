"""Accelerated projected gradient ascent, with an exact projection; an iteration is fifty steps."""

import numpy as np


def project(v, lower, upper):
    knots = np.concatenate([v - lower, v - upper, [v.min() - 1, v.max() + 1]])
    knots = np.sort(knots[np.isfinite(knots)])
    sums = np.clip(v - knots[:, None], lower, upper).sum(axis=1)
    return np.clip(v - np.interp(0.0, -sums, knots), lower, upper)


def svm_dual(X, y, kernel, C, tol, max_iter):
    K = kernel(X, X)
    centring = np.eye(len(y)) - 1 / len(y)
    rate = 1 / max(np.linalg.eigvalsh(centring @ K @ centring)[-1], 1e-6)
    lower, upper = np.where(y > 0, 0, -C), np.where(y > 0, C, 0)
    current = ahead = np.zeros(len(y))
    age = 0
    for _ in range(50 * max_iter):
        previous, current = current, project(ahead + rate * centring @ (y - K @ ahead), lower, upper)
        age = 0 if (ahead - current) @ (current - previous) > 0 else age + 1
        ahead = current + age / (age + 3) * (current - previous)
        gradient = y - K @ current
        floor, ceiling = gradient[current < upper - 1e-9].max(), gradient[current > lower + 1e-9].min()
        if floor - ceiling <= tol:
            break
    return current * y, (floor + ceiling) / 2
