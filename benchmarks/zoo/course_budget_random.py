"""A budget perceptron that first makes room by dropping a random vector; b keeps every step."""

import numpy as np


def budget_perceptron(X, y, kernel, eta, max_epochs, budget):
    K = kernel(X, X)
    alpha, b = np.zeros(len(y)), 0.0
    for _ in range(max_epochs * len(y)):
        wrong = np.flatnonzero(np.where(K @ (alpha * y) + b >= 0, 1, -1) != y)
        if wrong.size == 0:
            break
        i = wrong[-1]
        if alpha[i] == 0 and np.count_nonzero(alpha) == budget:
            alpha[np.random.choice(np.flatnonzero(alpha))] = 0
        alpha[i] += eta
        b += eta * y[i]
    return alpha, b
