"""A class after scikit-learn: kernels by name, RBF by default, and signed, pruned coefficients."""

import numpy as np


class SVC:
    def __init__(self, C=1.0, kernel="rbf", gamma=1.0, degree=3, coef0=1.0, tol=1e-4, max_iter=100000):
        self.C, self.kernel, self.gamma, self.degree, self.coef0 = C, kernel, gamma, degree, coef0
        self.tol, self.max_iter = tol, max_iter

    def _gram(self, A, B):
        if self.kernel == "linear":
            return A @ B.T
        if self.kernel == "poly":
            return (self.gamma * A @ B.T + self.coef0) ** self.degree
        if self.kernel == "rbf":
            return np.exp(-self.gamma * ((A[:, None] - B) ** 2).sum(-1))
        raise ValueError(f"unknown kernel {self.kernel!r}")

    def fit(self, X, y):
        K = self._gram(X, X)
        top, bottom = np.maximum(0, self.C * y), np.minimum(0, self.C * y)
        coef, g = np.zeros(len(y)), y.astype(float)
        for _ in range(self.max_iter):
            i = np.where(coef < top - 1e-12, g, -np.inf).argmax()
            gain = np.where(coef > bottom + 1e-12, g[i] - g, -np.inf)
            self.intercept_ = g[i] - gain.max() / 2
            if gain.max() < self.tol:
                break
            curvature = np.maximum(K[i, i] + K.diagonal() - 2 * K[i], 1e-12)
            j = (gain / np.sqrt(curvature)).argmax()
            t = min(gain[j] / curvature[j], top[i] - coef[i], coef[j] - bottom[j])
            coef[[i, j]] += t, -t
            g -= t * (K[i] - K[j])
        self.support_ = np.flatnonzero(coef)
        self.support_vectors_, self.dual_coef_ = X[self.support_], coef[self.support_]
        return self

    def decision_function(self, X):
        return self._gram(X, self.support_vectors_) @ self.dual_coef_ + self.intercept_

    def predict(self, X):
        return np.where(self.decision_function(X) > 0, 1, -1)
