"""Goes back to the first row after each mistake, so that an epoch is one update."""

import numpy as np


def primal_perceptron(X, y, eta, max_epochs):
    w, b = np.zeros(len(X[0])), 0
    i = updates = 0
    while i < len(y) and updates < max_epochs:
        if y[i] * (np.dot(X[i], w) + b) > 0:
            i += 1
        else:
            w = w + eta * y[i] * X[i]
            b = b + eta * y[i]
            updates += 1
            i = 0
    return w, b


def dual_perceptron(X, y, kernel, eta, max_epochs):
    G = kernel(X, X) + 1
    counts = np.zeros(len(y), dtype=int)
    while counts.sum() < max_epochs:
        wrong = np.flatnonzero(y * (G @ (counts * y)) <= 0)
        if len(wrong) == 0:
            break
        counts[wrong[0]] += 1
    return eta * counts, eta * (counts @ y)
