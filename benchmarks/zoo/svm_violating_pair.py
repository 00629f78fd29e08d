"""SMO on the maximal violating pair; the primal answer is read off the dual one."""

import numpy as np


def svm_dual(X, y, kernel, C, tol, max_iter):
    K = kernel(X, X)
    lower = np.where(y > 0, 0.0, -C)
    upper = np.where(y > 0, C, 0.0)
    signed = np.zeros(len(y))
    b = 0.0
    for _ in range(max_iter * len(y)):
        gradient = y - K @ signed
        i = np.argmax(np.where(signed < upper - 1e-12, gradient, -np.inf))
        j = np.argmin(np.where(signed > lower + 1e-12, gradient, np.inf))
        b = (gradient[i] + gradient[j]) / 2
        if gradient[i] - gradient[j] < tol:
            break
        curvature = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
        step = min(upper[i] - signed[i], signed[j] - lower[j], (gradient[i] - gradient[j]) / curvature)
        signed[i] += step
        signed[j] -= step
    return signed * y, b


def svm_primal(X, y, C):
    alpha, b = svm_dual(X, y, np.inner, C, 1e-7, 5000)
    return (alpha * y) @ X, b
