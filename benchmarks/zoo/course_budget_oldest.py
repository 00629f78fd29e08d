"""A budget perceptron that forgets its oldest support vector, and that vector's share of b."""

import numpy as np


def budget_perceptron(X, y, kernel, eta, max_epochs, budget):
    K = kernel(X, X)
    alpha, kept = np.zeros(len(y)), []
    for _ in range(max_epochs):
        mistakes = 0
        for i in range(len(y)):
            if y[i] * ((alpha * y) @ (K[i] + 1)) <= 0:
                mistakes += 1
                alpha[i] += eta
                if i not in kept:
                    kept.append(i)
                if len(kept) > budget:
                    alpha[kept.pop(0)] = 0
        if mistakes == 0:
            break
    return alpha, alpha @ y
