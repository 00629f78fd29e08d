"""The primal corrects the worst row; the dual visits one fixed, self-seeded order."""

import numpy as np


def primal_perceptron(X, y, eta, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        margins = y * (X @ w + b)
        worst = np.argmin(margins)
        if margins[worst] > 0:
            return w, b
        w += eta * y[worst] * X[worst]
        b += eta * y[worst]
    return w, b


def dual_perceptron(X, y, kernel, eta, max_epochs):
    order = np.random.RandomState(7).permutation(len(y))
    Q = np.outer(y, y) * (kernel(X, X) + 1.0)
    alpha = np.zeros(len(y))
    for _ in range(max_epochs):
        if (Q @ alpha).min() > 0:
            break
        for i in order:
            alpha[i] += eta * (Q[i] @ alpha <= 0)
    return alpha, np.sum(alpha * y)
