"""A kernel perceptron with a pairwise kernel, mistake counts and no bias."""

import numpy as np


def inhomogeneous(u, v):
    return (1 + np.dot(u, v)) ** 2


class KernelPerceptron:
    def __init__(self, kernel=inhomogeneous, T=100):
        self.kernel, self.T = kernel, T

    def fit(self, X, y):
        self.X, self.y = X, y
        self.alpha = np.zeros(len(X), dtype=int)
        gram = np.array([[self.kernel(u, v) for v in X] for u in X])
        for _ in range(self.T):
            before = self.alpha.sum()
            for i in range(len(X)):
                if y[i] * np.dot(self.alpha * y, gram[i]) <= 0:
                    self.alpha[i] += 1
            if self.alpha.sum() == before:
                break

    def project(self, X):
        return np.array([np.dot(self.alpha * self.y, [self.kernel(u, x) for u in self.X]) for x in X])

    def predict(self, X):
        return np.sign(self.project(X))
