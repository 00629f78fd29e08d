"""Hands the dual to SciPy's SLSQP, restarting it until the optimality conditions hold."""

import numpy as np
from scipy.optimize import minimize


def svm_dual(X, y, kernel, C, tol, max_iter):
    Q = kernel(X, X) * np.outer(y, y)
    scale = max(1.0, Q.max())
    alpha = np.zeros(len(y))
    for _ in range(10):
        alpha = minimize(
            lambda a: ((a @ Q @ a / 2 - a.sum()) / scale, (Q @ a - 1) / scale),
            alpha,
            jac=True,
            method="SLSQP",
            bounds=[(0, C)] * len(y),
            constraints={"type": "eq", "fun": lambda a: a @ y, "jac": lambda a: y},
            options={"maxiter": max_iter, "ftol": 1e-16},
        ).x
        noise = 1e-7 * alpha.max()
        wanted = y * (1 - Q @ alpha)
        positive, below = alpha > noise, alpha < C - noise
        floor = wanted[np.where(y > 0, below, positive)].max()
        ceiling = wanted[np.where(y > 0, positive, below)].min()
        if floor - ceiling < tol:
            break
    return alpha, (floor + ceiling) / 2
