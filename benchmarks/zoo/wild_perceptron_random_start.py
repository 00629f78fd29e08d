"""A class that starts at small random weights and keeps its bias in front of them."""

import numpy as np


class PerceptronClassifier:
    def __init__(self, eta=0.5, epochs=50, random_state=None):
        self.eta, self.epochs, self.random_state = eta, epochs, random_state

    def fit(self, X, y):
        self.w_ = np.random.default_rng(self.random_state).normal(scale=0.01, size=1 + X.shape[1])
        for _ in range(self.epochs):
            if np.array_equal(self.predict(X), y):
                break
            for x, label in zip(X, y, strict=True):
                self.w_ += self.eta * (label - self.predict(x)) * np.insert(x, 0, 1)
        return self

    def net_input(self, X):
        return self.w_[0] + X @ self.w_[1:]

    def predict(self, X):
        return np.where(self.net_input(X) < 0, -1, 1)
