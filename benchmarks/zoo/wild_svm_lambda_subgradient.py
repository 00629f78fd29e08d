"""Normalised sub-gradient descent on lambda |w|^2 + mean hinge loss, with the score w.x - b."""

import numpy as np


class LinearSVM:
    def __init__(self, learning_rate=1.0, lambda_param=0.01, n_iters=4000):
        self.learning_rate, self.lambda_param, self.n_iters = learning_rate, lambda_param, n_iters

    def fit(self, X, y):
        signs = np.where(y > 0, 1.0, -1.0)
        centre = X.mean(axis=0)
        rows = signs[:, None] * (X - centre)
        w, b, lowest = np.zeros(X.shape[1]), 0.0, np.inf
        for rate in self.learning_rate * np.geomspace(1, 1e-4, self.n_iters):
            hinge = 1 - rows @ w + signs * b
            pull = (hinge > 0) / len(y)
            loss = self.lambda_param * (w @ w) + pull @ hinge
            if loss < lowest:
                lowest, self.w, self.b = loss, w, b + w @ centre
            dw, db = 2 * self.lambda_param * w - pull @ rows, pull @ signs
            rate /= (dw @ dw + db**2) ** 0.5 + 1e-12
            w, b = w - rate * dw, b - rate * db
        return self

    def predict(self, X):
        return np.sign(X @ self.w - self.b)
