"""Repeats a row until it is right, within a budget of n updates an epoch."""

import numpy as np


def mistake_counts(G, y, budget):
    counts = np.zeros(len(y))
    i = streak = 0
    while streak < len(y) and budget > 0:
        if y[i] * (G[i] @ (counts * y)) <= 0:
            counts[i] += 1
            budget -= 1
            streak = 0
        else:
            streak += 1
            i = (i + 1) % len(y)
    return counts


def dual_perceptron(X, y, kernel, eta, max_epochs):
    alpha = eta * mistake_counts(kernel(X, X) + 1, y, len(y) * max_epochs)
    return alpha, alpha @ y


def primal_perceptron(X, y, eta, max_epochs):
    alpha, b = dual_perceptron(X, y, np.inner, eta, max_epochs)
    return X.T @ (alpha * y), b
