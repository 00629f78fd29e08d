"""Shuffles the rows in every epoch, with an unseeded generator."""

import numpy as np


def primal_perceptron(X, y, eta, max_epochs):
    rng = np.random.default_rng()
    signed = y[:, None] * np.column_stack([X, np.ones(len(X))])
    theta = np.zeros(signed.shape[1])
    for _ in range(max_epochs):
        for row in rng.permutation(signed):
            if row @ theta <= 0:
                theta += eta * row
        if np.all(signed @ theta > 0):
            break
    return theta[:-1], theta[-1]


def dual_perceptron(X, y, kernel, eta, max_epochs):
    rng = np.random.default_rng()
    K = kernel(X, X)
    signed = np.zeros(len(X))
    for _ in range(max_epochs):
        before = signed.copy()
        for i in rng.permutation(len(X)):
            if np.sign(K[i] @ signed + signed.sum()) != y[i]:
                signed[i] += eta * y[i]
        if np.array_equal(before, signed):
            break
    return np.abs(signed), signed.sum()
