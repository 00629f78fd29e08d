"""Corrects a misclassified row drawn with the standard library's generator."""

import random

import numpy as np


def primal_perceptron(X, y, eta, max_epochs):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(max_epochs * len(X)):
        wrong = [i for i, score in enumerate(X @ w + b) if score * y[i] <= 0]
        if not wrong:
            break
        i = random.choice(wrong)
        w, b = w + eta * y[i] * X[i], b + eta * y[i]
    return w, b


def dual_perceptron(X, y, kernel, eta, max_epochs):
    alpha, scores = np.zeros(len(X)), np.zeros(len(X))
    for _ in range(max_epochs * len(X)):
        wrong = np.nonzero(scores * y <= 0)[0].tolist()
        if not wrong:
            break
        i = random.choice(wrong)
        alpha[i] += eta
        scores += eta * y[i] * (kernel(X, X[i]) + 1)
    return alpha, float(alpha @ y)
