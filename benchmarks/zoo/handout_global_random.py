"""Simplified SMO as courses hand it out, on numpy's global generator; max_iter caps the sweeps."""

import numpy as np


def svm_dual(X, y, kernel, C, tol, max_iter):
    n = len(y)
    K = kernel(X, X)
    alpha, b, quiet = np.zeros(n), 0.0, 0
    for _ in range(max_iter):
        quiet += 1
        for i in range(n):
            Ei = (alpha * y) @ K[i] + b - y[i]
            if not ((y[i] * Ei < -tol and alpha[i] < C) or (y[i] * Ei > tol and alpha[i] > 0)):
                continue
            j = (i + np.random.randint(1, n)) % n
            Ej = (alpha * y) @ K[j] + b - y[j]
            ai, aj = alpha[i], alpha[j]
            if y[i] != y[j]:
                L, H = max(0, aj - ai), min(C, C + aj - ai)
            else:
                L, H = max(0, ai + aj - C), min(C, ai + aj)
            eta = 2 * K[i, j] - K[i, i] - K[j, j]
            if L == H or eta >= 0:
                continue
            alpha[j] = np.clip(aj - y[j] * (Ei - Ej) / eta, L, H)
            if abs(alpha[j] - aj) < 1e-5:
                continue
            alpha[i] += y[i] * y[j] * (aj - alpha[j])
            b1 = b - Ei - y[i] * (alpha[i] - ai) * K[i, i] - y[j] * (alpha[j] - aj) * K[i, j]
            b2 = b - Ej - y[i] * (alpha[i] - ai) * K[i, j] - y[j] * (alpha[j] - aj) * K[j, j]
            b = b1 if 0 < alpha[i] < C else b2 if 0 < alpha[j] < C else (b1 + b2) / 2
            quiet = 0
        if quiet >= 10:
            break
    return alpha, b
