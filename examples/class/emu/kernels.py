import numpy as np


def rbf_kernel(A, B, gamma):
    squares = (A**2).sum(1)[:, None] + (B**2).sum(1) - 2 * A @ B.T
    return np.exp(-gamma * squares)
