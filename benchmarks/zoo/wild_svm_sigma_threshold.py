"""Data in the constructor, a Gaussian of width sigma, and a threshold that is subtracted."""

import numpy as np


class SMO:
    def __init__(self, data, labels, cost=1.0, kernel="linear", sigma=1.0, toler=1e-4):
        self.data, self.labels, self.cost = data, labels, cost
        self.kernel, self.sigma, self.toler = kernel, sigma, toler
        self.alphas, self.b = np.zeros(len(labels)), 0.0

    def column(self, x):
        if self.kernel == "linear":
            return self.data @ x
        if self.kernel == "gaussian":
            return np.exp(-(np.linalg.norm(self.data - x, axis=1) ** 2) / (2 * self.sigma**2))
        raise ValueError("kernel must be 'linear' or 'gaussian'")

    def train(self, maxIter=50000):
        y, a = self.labels, self.alphas
        K = np.array([self.column(x) for x in self.data])
        for _ in range(maxIter):
            F = K @ (a * y) - y
            rise, fall = np.where(y == 1, self.cost - a, a), np.where(y == 1, a, self.cost - a)
            up = min(np.flatnonzero(rise > 1e-12), key=F.__getitem__)
            low = max(np.flatnonzero(fall > 1e-12), key=F.__getitem__)
            self.b = (F[up] + F[low]) / 2
            if F[low] <= F[up] + 2 * self.toler:
                return
            eta = K[up, up] + K[low, low] - 2 * K[up, low]
            t = min(rise[up], fall[low], (F[low] - F[up]) / eta if eta > 0 else np.inf)
            a[up] += t * y[up]
            a[low] -= t * y[low]

    def predict(self, points):
        return np.sign([self.column(x) @ (self.alphas * self.labels) - self.b for x in points])
