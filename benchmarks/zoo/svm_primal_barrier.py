"""The exact primal, by a primal-dual interior-point method on w, b and the slacks."""

import numpy as np


def interior_point(P, q, G, h):
    x, s, z = np.zeros(len(q)), np.ones(len(h)), np.ones(len(h))
    for _ in range(200):
        dual, primal, gap = P @ x + q - G.T @ z, G @ x - h - s, s @ z / len(h)
        if gap < 1e-11 and np.abs(primal).max() < 1e-8:
            break
        centre = 0.2 * gap - s * z
        system = np.block([[P, -G.T], [G, np.diag(s / z)]])
        step = np.linalg.solve(system, np.concatenate([-dual, centre / z - primal]))
        dx, dz = step[: len(q)], step[len(q) :]
        ds = (centre - s * dz) / z
        length = 1 / max(1, 1.05 * np.max(-ds / s), 1.05 * np.max(-dz / z))
        x, s, z = x + length * dx, s + length * ds, z + length * dz
    return x


def svm_primal(X, y, C):
    n, d = X.shape
    G, h, q = y[:, None] * np.column_stack([X, np.ones(n)]), np.ones(n), np.zeros(d + 1)
    if np.isfinite(C):
        G = np.block([[G, np.eye(n)], [np.zeros((n, d + 1)), np.eye(n)]])
        h, q = np.append(h, np.zeros(n)), np.append(q, np.full(n, C))
    x = interior_point(np.diag(1.0 * (np.arange(len(q)) < d)), q, G, h)
    return x[:d], x[d]
