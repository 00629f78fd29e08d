"""The SMO step as the best of three candidates, and the derivations as sums over indices."""

import numpy as np


def dual_objective(alpha, y, K):
    value = 0
    for i in range(len(y)):
        value += alpha[i]
        for j in range(len(y)):
            value -= alpha[i] * alpha[j] * y[i] * y[j] * K[i][j] / 2
    return value


def lagrangian(w, b, xi, alpha, beta, X, y, C):
    value = sum(entry**2 for entry in w) / 2
    for i in range(len(y)):
        score = b + sum(w[k] * X[i][k] for k in range(len(w)))
        value += (C - alpha[i] - beta[i]) * xi[i] + alpha[i] * (1 - y[i] * score)
    return value


def smo_step(K, y, alpha, i, j, C):
    direction = np.zeros(len(y))
    direction[i], direction[j] = y[i], -y[j]
    ends = [sorted([-alpha[k] / direction[k], (C - alpha[k]) / direction[k]]) for k in (i, j)]
    first, last = max(ends[0][0], ends[1][0]), min(ends[0][1], ends[1][1])
    Q = np.outer(y, y) * K
    slope, curvature = direction @ (1 - Q @ alpha), direction @ Q @ direction
    steps = [first, last]
    if curvature > 0 and first < slope / curvature < last:
        steps.append(slope / curvature)
    return alpha + direction * max(steps, key=lambda t: slope * t - curvature * t * t / 2)
