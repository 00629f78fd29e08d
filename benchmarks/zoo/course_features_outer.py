"""Every product of two coordinates, cosines with a random phase, and a sum of two kernels."""

import numpy as np


def quadratic_features(X):
    padded = np.hstack([X, np.ones((X.shape[0], 1))])
    return np.array([np.outer(row, row).ravel() for row in padded])


def random_fourier_features(X, gamma, n_features, seed):
    state = np.random.RandomState(seed)
    W = (2 * gamma) ** 0.5 * state.randn(n_features, X.shape[1])
    phase = state.uniform(0, 2 * np.pi, n_features)
    return (2 / n_features) ** 0.5 * np.cos(X @ W.T + phase)


def custom_kernel(A, B):
    squared = np.array([[np.sum((a - b) ** 2) for b in B] for a in A])
    return 1 / (1 + squared) + 0.5 * (A @ B.T + 1) ** 2
