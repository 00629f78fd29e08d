"""Compares predicted labels, with a score of zero predicting +1, and never stops early."""

import numpy as np


def label_of(score):
    return 1 if score >= 0 else -1


def primal_perceptron(X, y, eta, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs):
        for x, target in zip(X, y, strict=True):
            step = eta * (target - label_of(x.dot(w) + b)) / 2
            w += step * x
            b += step
    return w, b


def dual_perceptron(X, y, kernel, eta, max_epochs):
    K = kernel(X, X)
    alpha, b = np.zeros_like(y, dtype=float), 0.0
    for _ in range(max_epochs):
        for i, target in enumerate(y):
            if label_of(K[i].dot(alpha * y) + b) != target:
                alpha[i] += eta
                b += eta * target
    return alpha, b
