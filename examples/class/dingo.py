"""A made-up student, who followed a paper where f = w . x - b, and so returns the SVM's bias with the wrong sign."""

import numpy as np


def rbf_kernel(A, B, gamma):
    return np.array([[np.exp(-gamma * np.dot(a - b, a - b)) for b in B] for a in A])


def dual_perceptron(X, y, kernel, eta, max_epochs):
    K = kernel(X, X)
    alpha, b, scores = np.zeros(len(y)), 0.0, np.zeros(len(y))
    for _ in range(max_epochs * len(y)):
        wrong = np.flatnonzero(y * (scores + b) <= 0)
        if len(wrong) == 0:
            break
        i = wrong[0]
        alpha[i] += eta
        b += eta * y[i]
        scores += eta * y[i] * K[i]
    return alpha, b


def svm_dual(X, y, kernel, C, tol, max_iter):
    K = kernel(X, X)
    alpha, errors = np.zeros(len(y)), -y
    for _ in range(max_iter):
        above, below = alpha > 1e-12, alpha < C - 1e-12
        i = np.argmin(np.where(np.where(y == 1, below, above), errors, np.inf))
        j = np.argmax(np.where(np.where(y == 1, above, below), errors, -np.inf))
        if errors[j] - errors[i] <= tol:
            break
        if y[i] == y[j]:
            L, H = max(0, alpha[i] + alpha[j] - C), min(C, alpha[i] + alpha[j])
        else:
            L, H = max(0, alpha[j] - alpha[i]), min(C, C + alpha[j] - alpha[i])
        eta = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
        delta = min(H, max(L, alpha[j] + y[j] * (errors[i] - errors[j]) / eta)) - alpha[j]
        alpha[j] += delta
        alpha[i] -= y[i] * y[j] * delta
        errors = errors + y[j] * delta * (K[j] - K[i])
    return alpha, (errors[i] + errors[j]) / 2
