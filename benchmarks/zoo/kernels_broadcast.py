"""Kernels by matrix products, with squared distances expanded into norms."""

import numpy as np


def linear_kernel(A, B):
    return A @ B.T


def polynomial_kernel(A, B, degree, coef0):
    return (A @ B.T + coef0) ** degree


def rbf_kernel(A, B, gamma):
    squared = np.sum(A**2, axis=1)[:, None] + np.sum(B**2, axis=1)[None, :] - 2 * A @ B.T
    return np.exp(-gamma * np.maximum(squared, 0))


def sigmoid_kernel(A, B, gamma, coef0):
    return np.tanh(gamma * (A @ B.T) + coef0)


def gram_matrix(X, kernel):
    return kernel(X, X)


def decision_function(X, y, alpha, b, kernel, X_new):
    return (alpha * y) @ kernel(X, X_new) + b
