"""Kernels in index notation, and a score that visits only the support vectors."""

import numpy as np


def linear_kernel(A, B):
    return np.einsum("ik,jk->ij", A, B)


def polynomial_kernel(A, B, degree, coef0):
    base = np.einsum("ik,jk->ij", A, B) + coef0
    K = np.ones_like(base)
    for _ in range(int(degree)):
        K = K * base
    return K


def rbf_kernel(A, B, gamma):
    difference = A[:, None, :] - B[None, :, :]
    return np.exp(-gamma * np.einsum("ijk,ijk->ij", difference, difference))


def sigmoid_kernel(A, B, gamma, coef0):
    return np.tanh(coef0 + np.einsum("ik,jk->ij", gamma * A, B))


def gram_matrix(X, kernel):
    G = np.vstack([kernel(X[i : i + 1], X) for i in range(len(X))])
    return (G + G.T) / 2


def decision_function(X, y, alpha, b, kernel, X_new):
    support = alpha > 0
    return b + np.einsum("j,j,mj->m", alpha[support], y[support], kernel(X_new, X[support]))
