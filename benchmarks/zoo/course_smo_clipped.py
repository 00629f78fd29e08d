"""The SMO step by Platt's L and H, and the derivations in matrix form."""

import numpy as np


def smo_step(K, y, alpha, i, j, C):
    errors = K @ (alpha * y) - y
    if y[i] != y[j]:
        L, H = max(0, alpha[j] - alpha[i]), min(C, C + alpha[j] - alpha[i])
    else:
        L, H = max(0, alpha[i] + alpha[j] - C), min(C, alpha[i] + alpha[j])
    eta = K[i, i] + K[j, j] - 2 * K[i, j]
    slope = y[j] * (errors[i] - errors[j])
    new = alpha.copy()
    if eta > 1e-12:
        new[j] = min(H, max(L, alpha[j] + slope / eta))
    elif slope > 0:
        new[j] = H
    elif slope < 0:
        new[j] = L
    new[i] += y[i] * y[j] * (alpha[j] - new[j])
    return new


def lagrangian(w, b, xi, alpha, beta, X, y, C):
    return w @ w / 2 + C * np.sum(xi) - alpha @ (y * (X @ w + b) - 1 + xi) - beta @ xi


def dual_objective(alpha, y, K):
    return np.sum(alpha) - 0.5 * (alpha * y) @ K @ (alpha * y)
