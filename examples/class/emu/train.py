"""A made-up student with two files, whose perceptron never moves its bias and whose SMO never clips at C."""

import numpy as np


def dual_perceptron(X, y, kernel, eta, max_epochs):
    K = kernel(X, X)
    alpha, b = np.zeros(len(y)), 0.0
    for _ in range(max_epochs):
        if (y * (K @ (alpha * y) + b) > 0).all():
            break
        for i in range(len(y)):
            if y[i] * (K[i] @ (alpha * y) + b) <= 0:
                alpha[i] += eta
    return alpha, b


def svm_dual(X, y, kernel, C, tol, max_iter):
    K = kernel(X, X)
    alpha = np.zeros(len(y))
    for _ in range(max_iter):
        gradient = y - K @ (y * alpha)
        i = np.argmax(np.where(np.where(y > 0, alpha < C, alpha > 1e-12), gradient, -np.inf))
        j = np.argmin(np.where(np.where(y < 0, alpha < C, alpha > 1e-12), gradient, np.inf))
        if gradient[i] - gradient[j] < tol:
            break
        step = (gradient[i] - gradient[j]) / max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-3)
        if y[i] < 0:
            step = min(step, alpha[i])
        if y[j] > 0:
            step = min(step, alpha[j])
        alpha[i] += step * y[i]
        alpha[j] -= step * y[j]
    return alpha, (gradient[i] + gradient[j]) / 2
