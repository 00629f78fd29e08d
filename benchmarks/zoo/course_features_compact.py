"""The smallest quadratic map, paired sines and cosines, and the Laplacian kernel."""

import numpy as np


def quadratic_features(X):
    n, d = X.shape
    columns = [np.ones(n)]
    for i in range(d):
        columns.append(np.sqrt(2) * X[:, i])
        columns.append(X[:, i] ** 2)
        for j in range(i + 1, d):
            columns.append(np.sqrt(2) * X[:, i] * X[:, j])
    return np.column_stack(columns)


def random_fourier_features(X, gamma, n_features, seed):
    rng = np.random.default_rng(seed)
    angles = X @ rng.normal(0, np.sqrt(2 * gamma), (X.shape[1], n_features // 2))
    return np.hstack([np.cos(angles), np.sin(angles)]) * np.sqrt(2 / n_features)


def custom_kernel(A, B):
    return np.exp(-np.abs(A[:, None, :] - B[None, :, :]).sum(axis=2) / 2)
