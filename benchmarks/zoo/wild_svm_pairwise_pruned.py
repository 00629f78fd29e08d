"""An interior-point class with a pairwise kernel, which keeps its support vectors without their indices."""

import numpy as np


def gaussian(u, v, sigma=1.0):
    return np.exp(-np.sum((u - v) ** 2) / (2 * sigma**2))


class KernelSVM:
    def __init__(self, kernel=np.dot, C=1.0):
        self.kernel, self.C = kernel, C

    def fit(self, X, y):
        n, C = len(y), min(self.C, 1e6)
        Q = np.outer(y, y) * np.array([[self.kernel(u, v) for v in X] for u in X])
        a, b = np.full(n, min(C / 2, 1.0)), 0.0
        room = C - a
        low, high = 1 / a, 1 / room
        for _ in range(200):
            mu = 0.1 * (a @ low + room @ high) / n
            if mu < 1e-13:
                break
            system = np.block([[Q + np.diag(low / a + high / room + 1e-10), y[:, None]], [y, 0]])
            step = np.linalg.solve(system, np.append(1 - Q @ a - b * y + mu / a - mu / room, -a @ y))
            da = step[:n]
            dlow, dhigh = (mu - low * da) / a - low, (mu + high * da) / room - high
            t = 1 / max(1, 1.05 * np.max([-da / a, da / room, -dlow / low, -dhigh / high]))
            a, room, b, low, high = a + t * da, room - t * da, b + t * step[n], low + t * dlow, high + t * dhigh
        keep = a > 1e-7 * a.max()
        self.a, self.sv, self.sv_y, self.b = a[keep], X[keep], y[keep], b

    def project(self, X):
        return np.array([np.dot(self.a * self.sv_y, [self.kernel(v, x) for v in self.sv]) for x in X]) + self.b

    def predict(self, X):
        return np.sign(self.project(X))
