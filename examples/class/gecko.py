"""A made-up student, whose perceptron stops after one pass, and who did not get to the SVM."""

import numpy as np


def rbf_kernel(A, B, gamma):
    K = np.empty((len(A), len(B)))
    for i, a in enumerate(A):
        K[i] = np.exp(-gamma * np.sum((B - a) ** 2, axis=1))
    return K


def dual_perceptron(X, y, kernel, eta, max_epochs):
    K = kernel(X, X)
    alpha = np.zeros(len(X))
    b = 0
    for _ in range(max_epochs):
        for i in range(len(X)):
            if y[i] * (np.sum(alpha * y * K[:, i]) + b) <= 0:
                alpha[i] = alpha[i] + eta
                b = b + eta * y[i]
        return alpha, b


def svm_dual(X, y, kernel, C, tol, max_iter):
    raise NotImplementedError
