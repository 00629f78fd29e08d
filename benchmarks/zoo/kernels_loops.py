"""Kernels, the Gram matrix and the score, one entry at a time."""

import math

import numpy as np


def dot(u, v):
    total = 0.0
    for k in range(len(u)):
        total += u[k] * v[k]
    return total


def table(A, B, entry):
    K = np.zeros((len(A), len(B)))
    for i in range(len(A)):
        for j in range(len(B)):
            K[i, j] = entry(A[i], B[j])
    return K


def linear_kernel(A, B):
    return table(A, B, dot)


def polynomial_kernel(A, B, degree, coef0):
    return table(A, B, lambda u, v: (dot(u, v) + coef0) ** degree)


def rbf_kernel(A, B, gamma):
    return table(A, B, lambda u, v: math.exp(-gamma * dot(u - v, u - v)))


def sigmoid_kernel(A, B, gamma, coef0):
    return table(A, B, lambda u, v: math.tanh(gamma * dot(u, v) + coef0))


def gram_matrix(X, kernel):
    n = X.shape[0]
    G = np.zeros((n, n))
    for i in range(n):
        for j in range(i + 1):
            G[i, j] = kernel(X[i], X[j])
            G[j, i] = G[i, j]
    return G


def decision_function(X, y, alpha, b, kernel, X_new):
    scores = np.zeros(len(X_new))
    for m in range(len(X_new)):
        for j in range(len(X)):
            scores[m] += alpha[j] * y[j] * kernel(X[j], X_new[m])
        scores[m] += b
    return scores
