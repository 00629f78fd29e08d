"""A function whose bias moves by y R^2, and which returns a dictionary."""

import numpy as np


def train_perceptron(data, labels, lr=1.0, max_iter=1000):
    radius_squared = max(row @ row for row in data) or 1.0
    w, b, updates = np.zeros(data.shape[1]), 0.0, 0
    for _ in range(max_iter):
        before = updates
        for row, label in zip(data, labels, strict=True):
            if label * (row @ w + b) <= 0:
                w += lr * label * row
                b += lr * label * radius_squared
                updates += 1
        if updates == before:
            break
    return {"weights": w, "bias": b, "updates": updates}
