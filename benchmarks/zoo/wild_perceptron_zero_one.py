"""A class on 0/1 labels with a step activation."""

import numpy as np


class Perceptron:
    def __init__(self, learning_rate=0.1, n_iters=100):
        self.learning_rate = learning_rate
        self.n_iters = n_iters

    def fit(self, X, y):
        self.weights, self.bias = np.zeros(X.shape[1]), 0.0
        for _ in range(self.n_iters):
            errors = 0
            for row, target in zip(X, y, strict=True):
                error = target - self.predict(row)
                self.weights += self.learning_rate * error * row
                self.bias += self.learning_rate * error
                errors += abs(error)
            if not errors:
                break
        return self

    def predict(self, X):
        return np.heaviside(X @ self.weights + self.bias, 0).astype(int)
