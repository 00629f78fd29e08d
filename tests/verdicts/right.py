"""A right solution, from which the tests make wrong ones by changing a line."""

import numpy as np


def linear_kernel(A, B):
    return A @ B.T


def polynomial_kernel(A, B, degree, coef0):
    return (np.inner(A, B) + coef0) ** degree


def rbf_kernel(A, B, gamma):
    return np.exp(-gamma * ((A[:, None] - B) ** 2).sum(axis=2))


def sigmoid_kernel(A, B, gamma, coef0):
    return np.tanh(gamma * np.inner(A, B) + coef0)


def gram_matrix(X, kernel):
    gram = kernel(X, X)
    return gram


def primal_perceptron(X, y, eta, max_epochs):
    w, offset = np.zeros(X.shape[1]), 0.0
    for _lap in range(max_epochs):
        slips = 0
        for x, label in zip(X, y, strict=True):
            if label * (w @ x + offset) <= 0:
                w, offset, slips = w + eta * label * x, offset + eta * label, slips + 1
        if slips == 0:
            break
    return w, offset


def dual_perceptron(X, y, kernel, eta, max_epochs):
    G, counts, b = kernel(X, X), np.zeros(len(y)), 0.0
    for _epoch in range(max_epochs):
        before = counts.sum()
        for i in range(len(y)):
            if y[i] * (G[i] @ (counts * y) + b) <= 0:
                counts[i] += eta
                b += eta * y[i]
        if counts.sum() == before:
            break
    return counts, b


def svm_dual(X, y, kernel, C, tol, max_iter):
    K, alpha = kernel(X, X), np.zeros(len(y))
    for _step in range(max_iter):
        wish = y - K @ (alpha * y)
        up, down = np.where(y > 0, C - alpha, alpha), np.where(y > 0, alpha, C - alpha)
        i, j = np.where(up > 0, wish, -np.inf).argmax(), np.where(down > 0, wish, np.inf).argmin()
        if wish[i] - wish[j] < tol:
            break
        bend = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
        move = min((wish[i] - wish[j]) / bend, up[i], down[j])
        alpha[i] += y[i] * move
        alpha[j] -= y[j] * move
    bias = (wish[i] + wish[j]) / 2
    return alpha, bias


def svm_primal(X, y, C):
    multipliers, intercept = svm_dual(X, y, np.inner, C, 1e-9, 5000)
    return (multipliers * y) @ X, intercept


def decision_function(X, y, alpha, b, kernel, X_new):
    return kernel(X_new, X) @ (alpha * y) + b
