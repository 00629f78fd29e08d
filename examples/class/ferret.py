"""A made-up student, who renamed the variables of a classmate. The class page flags it."""

import numpy as np


def rbf_kernel(A, B, gamma):
    # the Gaussian kernel
    return np.exp(-gamma * ((A[:, None] - B[None]) ** 2).sum(axis=2))


def dual_perceptron(X, y, kernel, eta, max_epochs):
    gram, a, offset = kernel(X, X), np.zeros(len(y)), 0.0
    for _epoch in range(max_epochs):
        wrong = 0
        for row in range(len(y)):
            if y[row] * (gram[row] @ (a * y) + offset) <= 0:  # misclassified
                a[row] += eta
                offset += eta * y[row]
                wrong += 1
        if not wrong:
            break
    return a, offset


def svm_dual(X, y, kernel, C, tol, max_iter):
    gram, a = kernel(X, X), np.zeros(len(y))
    for _round in range(max_iter):
        g = y - gram @ (a * y)
        rise, fall = np.where(y > 0, C - a, a), np.where(y > 0, a, C - a)
        p = np.where(rise > 1e-12, g, -np.inf).argmax()
        q = np.where(fall > 1e-12, g, np.inf).argmin()
        if g[p] - g[q] < tol:  # converged
            break
        h = max(gram[p, p] + gram[q, q] - 2 * gram[p, q], 1e-12)
        t = min((g[p] - g[q]) / h, rise[p], fall[q])
        a[p] += y[p] * t
        a[q] -= y[q] * t
    return a, (g[p] + g[q]) / 2
