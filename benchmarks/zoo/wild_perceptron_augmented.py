"""A function with no step size that returns one vector, whose last entry is the bias."""

import numpy as np


def pla(features, targets, num_epochs=1000):
    points = np.c_[features, np.ones(len(features))]
    theta = np.zeros(points.shape[1])
    for _ in range(num_epochs):
        if (np.sign(points @ theta) == targets).all():
            break
        for point, target in zip(points, targets, strict=True):
            if np.sign(point @ theta) != target:
                theta = theta + target * point
    return theta
