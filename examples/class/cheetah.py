"""A made-up student, whose RBF kernel uses the distance instead of its square."""

import numpy as np


def rbf_kernel(A, B, gamma):
    distances = np.linalg.norm(A[:, None, :] - B[None, :, :], axis=-1)
    return np.exp(-gamma * distances)


def dual_perceptron(X, y, kernel, eta, max_epochs):
    gram = kernel(X, X)
    alpha = np.zeros(len(X))
    for _ in range(max_epochs):
        before = alpha.sum()
        for i, label in enumerate(y):
            score = (gram[i] + 1) @ (alpha * y)  # the 1 stands for the bias
            if (1 if score > 0 else -1) != label:
                alpha[i] += eta
        if alpha.sum() == before:
            break
    return alpha, alpha @ y


def svm_dual(X, y, kernel, C, tol, max_iter):
    gram = kernel(X, X)
    low, high = np.where(y > 0, 0, -C), np.where(y > 0, C, 0)
    signed, slope = np.zeros(len(X)), y.copy()  # signed is alpha * y
    for _ in range(max_iter):
        i = np.argmax(np.where(signed < high - 1e-12, slope, -np.inf))
        j = np.argmin(np.where(signed > low + 1e-12, slope, np.inf))
        if slope[i] <= slope[j] + tol:
            break
        change = gram[i] - gram[j]
        t = min(high[i] - signed[i], signed[j] - low[j], (slope[i] - slope[j]) / max(change[i] - change[j], 1e-12))
        signed[[i, j]] += t, -t
        slope -= t * change
    return signed * y, slope[[i, j]].mean()
