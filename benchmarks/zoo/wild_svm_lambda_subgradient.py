"""Sub-gradient descent on lambda |w|^2 + mean hinge loss, with the score w.x - b."""

import numpy as np


class LinearSVM:
    def __init__(self, learning_rate=0.5, lambda_param=0.01, n_iters=2000):
        self.learning_rate, self.lambda_param, self.n_iters = learning_rate, lambda_param, n_iters

    def fit(self, X, y):
        signs = np.where(y > 0, 1.0, -1.0)
        self.w, self.b = np.zeros(X.shape[1]), 0.0
        for rate in self.learning_rate * np.geomspace(1, 1e-3, self.n_iters):
            pull = signs * (signs * (X @ self.w - self.b) < 1) / len(y)
            self.w = (self.w + rate * pull @ X) / (1 + 2 * rate * self.lambda_param)
            self.b -= rate * pull.sum()
        return self

    def predict(self, X):
        return np.sign(X @ self.w - self.b)
