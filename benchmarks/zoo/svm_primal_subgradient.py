"""An approximate primal: normalised sub-gradient steps on centred data, keeping the best iterate."""

import numpy as np


def svm_primal(X, y, C):
    penalty = min(C, 1000.0)
    mean = X.mean(axis=0)
    rows = y[:, None] * np.column_stack([X - mean, np.ones(len(y))])
    shrink = np.append(np.ones(X.shape[1]), 0)
    theta = best = np.zeros(len(shrink))
    lowest = np.inf
    for rate in np.geomspace(1, 1e-4, 4000):
        shortfall = 1 - rows @ theta
        inside = shortfall > 0
        w = shrink * theta
        objective = w @ w / 2 + penalty * (shortfall @ inside)
        if objective < lowest:
            lowest, best = objective, theta
        gradient = w - penalty * (inside @ rows)
        theta = theta - rate * gradient / ((gradient @ gradient) ** 0.5 + 1e-12)
    return best[:-1], best[-1] - best[:-1] @ mean
