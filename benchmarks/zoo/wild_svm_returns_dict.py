"""A linear SVM as one function that picks the most rewarding pair, and returns a dictionary."""

import numpy as np


def train_svm(X, y, C=1.0, epsilon=1e-5, max_steps=50000):
    distances = np.maximum(((X[:, None] - X[None]) ** 2).sum(axis=2), 1e-12)
    alphas = np.zeros(len(y))
    for _ in range(max_steps):
        w = X.T @ (alphas * y)
        residual = y - X @ w
        rise, fall = np.where(y > 0, C - alphas, alphas), np.where(y > 0, alphas, C - alphas)
        floor, ceiling = residual[rise > 1e-12].max(), residual[fall > 1e-12].min()
        if floor - ceiling < epsilon:
            break
        slopes = np.subtract.outer(residual, residual)
        steps = np.clip(slopes / distances, 0, np.minimum.outer(rise, fall))
        i, j = divmod(np.argmax(steps * (slopes - steps * distances / 2)), len(y))
        alphas[i] += y[i] * steps[i, j]
        alphas[j] -= y[j] * steps[i, j]
    return {"w": w, "b": (floor + ceiling) / 2, "alphas": alphas}


def predict(model, X):
    return np.sign(X @ model["w"] + model["b"])
