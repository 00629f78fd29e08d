"""Kernels from SciPy's distances and special functions."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import expit


def linear_kernel(A, B):
    return np.inner(A, B)


def polynomial_kernel(A, B, degree, coef0):
    return np.power(linear_kernel(A, B) + coef0, degree)


def rbf_kernel(A, B, gamma):
    return np.exp(-gamma * cdist(A, B) ** 2)


def sigmoid_kernel(A, B, gamma, coef0):
    return 2 * expit(2 * (gamma * linear_kernel(A, B) + coef0)) - 1


def gram_matrix(X, kernel):
    return cdist(X, X, metric=lambda u, v: kernel(u, v))
