"""Platt's full SMO, with both heuristics and an error cache, and the bias settled at the end."""

import numpy as np


class _State:
    def __init__(self, K, y, C, tol):
        self.K, self.y, self.C, self.tol = K, y, C, tol
        self.alpha = np.zeros(len(y))
        self.errors = -y.astype(float)

    def free(self):
        return np.flatnonzero((self.alpha > 0) & (self.alpha < self.C))

    def snap(self, value):
        if value < 1e-12:
            return 0.0
        return self.C if value > self.C - 1e-12 else value

    def take_step(self, i, j):
        K, y, C, E = self.K, self.y, self.C, self.errors
        ai, aj = self.alpha[i], self.alpha[j]
        if y[i] == y[j]:
            low, high = max(0, ai + aj - C), min(C, ai + aj)
        else:
            low, high = max(0, aj - ai), min(C, C + aj - ai)
        slope = y[j] * (E[i] - E[j])
        if i == j or low >= high or abs(slope) < self.tol / 10:
            return False
        curvature = K[i, i] + K[j, j] - 2 * K[i, j]
        end = high if slope > 0 else low
        new_j = self.snap(min(high, max(low, aj + slope / curvature)) if curvature > 1e-12 else end)
        if abs(new_j - aj) < 1e-14:
            return False
        new_i = self.snap(ai + y[i] * y[j] * (aj - new_j))
        E += y[i] * (new_i - ai) * K[i] + y[j] * (new_j - aj) * K[j]
        self.alpha[i], self.alpha[j] = new_i, new_j
        inside = [k for k in (i, j) if 0 < self.alpha[k] < C]
        E -= np.mean(E[inside or [i, j]])
        return True

    def examine(self, j):
        r = self.errors[j] * self.y[j]
        if not ((r < -self.tol / 2 and self.alpha[j] < self.C) or (r > self.tol / 2 and self.alpha[j] > 0)):
            return False
        free = self.free()
        if len(free) > 1 and self.take_step(free[np.argmax(abs(self.errors[free] - self.errors[j]))], j):
            return True
        start = np.random.randint(len(self.y))
        partners = [*np.roll(free, start), *np.roll(np.arange(len(self.y)), start)]
        return any(self.take_step(i, j) for i in partners)


def svm_dual(X, y, kernel, C, tol, max_iter):
    state = _State(kernel(X, X), y, C, tol)
    everything = True
    for _ in range(max_iter):
        changed = sum(state.examine(j) for j in (range(len(y)) if everything else state.free()))
        if everything and not changed:
            break
        everything = not changed
    alpha = state.alpha
    wanted = y - state.K @ (alpha * y)
    floor = wanted[np.where(y > 0, alpha < C, alpha > 0)].max()
    ceiling = wanted[np.where(y > 0, alpha > 0, alpha < C)].min()
    return alpha, (floor + ceiling) / 2
