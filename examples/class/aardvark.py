"""A made-up student. Everything is right."""

import numpy as np


def rbf_kernel(A, B, gamma):
    return np.exp(-gamma * ((A[:, None] - B[None]) ** 2).sum(axis=2))


def dual_perceptron(X, y, kernel, eta, max_epochs):
    K, alpha, b = kernel(X, X), np.zeros(len(y)), 0.0
    for _ in range(max_epochs):
        mistakes = 0
        for i in range(len(y)):
            if y[i] * (K[i] @ (alpha * y) + b) <= 0:
                alpha[i] += eta
                b += eta * y[i]
                mistakes += 1
        if not mistakes:
            break
    return alpha, b


def svm_dual(X, y, kernel, C, tol, max_iter):
    """SMO on the pair that violates the KKT conditions most."""
    K, alpha = kernel(X, X), np.zeros(len(y))
    for _ in range(max_iter):
        bias = y - K @ (alpha * y)  # the b that would put each row on the margin
        up, down = np.where(y > 0, C - alpha, alpha), np.where(y > 0, alpha, C - alpha)
        i = np.where(up > 1e-12, bias, -np.inf).argmax()
        j = np.where(down > 1e-12, bias, np.inf).argmin()
        if bias[i] - bias[j] < tol:
            break
        curvature = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
        step = min((bias[i] - bias[j]) / curvature, up[i], down[j])
        alpha[i] += y[i] * step
        alpha[j] -= y[j] * step
    return alpha, (bias[i] + bias[j]) / 2
