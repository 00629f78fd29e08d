"""Simplified SMO with its own fixed seed, in which max_iter counts quiet passes."""

import random

import numpy as np


def svm_dual(X, y, kernel, C, tol, max_iter):
    rng = random.Random(42)
    K = kernel(X, X)
    alpha, errors = np.zeros(len(y)), -np.array(y, dtype=float)
    passes = 0
    while passes < max_iter:
        passes += 1
        for i in range(len(y)):
            r = y[i] * errors[i]
            if (r < -tol and alpha[i] < C) or (r > tol and alpha[i] > 0):
                j = rng.choice([k for k in range(len(y)) if k != i])
                s = y[i] * y[j]
                total = alpha[j] + s * alpha[i]
                low, high = (max(0, total - C), min(C, total)) if s > 0 else (max(0, total), min(C, C + total))
                distance = K[i, i] + K[j, j] - 2 * K[i, j]
                if low == high or distance <= 0:
                    continue
                target = min(high, max(low, alpha[j] + y[j] * (errors[i] - errors[j]) / distance))
                change = target - alpha[j]
                if abs(change) >= 1e-5:
                    alpha[i], alpha[j] = alpha[i] - s * change, target
                    errors += y[j] * change * (K[j] - K[i])
                    free = [k for k in (i, j) if 0 < alpha[k] < C]
                    errors -= errors[free[0]] if free else (errors[i] + errors[j]) / 2
                    passes = 0
    return alpha, float(np.mean(errors + y - K @ (alpha * y)))
