"""The textbook perceptron: rows in order, and a score of zero is a mistake."""

import numpy as np


def primal_perceptron(X, y, eta, max_epochs):
    w = np.zeros(X.shape[1])
    b = 0.0
    for _ in range(max_epochs):
        mistakes = 0
        for i in range(len(X)):
            if y[i] * (w @ X[i] + b) <= 0:
                w += eta * y[i] * X[i]
                b += eta * y[i]
                mistakes += 1
        if mistakes == 0:
            break
    return w, b


def dual_perceptron(X, y, kernel, eta, max_epochs):
    n = X.shape[0]
    K = kernel(X, X)
    alpha = np.zeros(n)
    b = 0.0
    for _ in range(max_epochs):
        clean = True
        for i in range(n):
            if y[i] * (np.sum(alpha * y * K[:, i]) + b) <= 0:
                alpha[i] += eta
                b += eta * y[i]
                clean = False
        if clean:
            break
    return alpha, b
