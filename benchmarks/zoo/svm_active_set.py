"""An active-set method: solve for the free multipliers, then bind or release one."""

import numpy as np


def svm_dual(X, y, kernel, C, tol, max_iter):
    n = len(y)
    Q = np.outer(y, y) * kernel(X, X)
    ridge = 1e-11 * max(1.0, Q.max())
    alpha, b, free = np.zeros(n), 0.0, [0]
    for _ in range(max_iter * n):
        system = np.zeros((len(free) + 1, len(free) + 1))
        system[:-1, :-1] = Q[np.ix_(free, free)] + ridge * np.eye(len(free))
        system[-1, :-1] = system[:-1, -1] = y[free]
        *direction, b = np.linalg.solve(system, np.append(1 - Q[free] @ alpha, 0))
        length, blocking = 1.0, None
        for k, d in zip(free, direction, strict=True):
            room = C - alpha[k] if d > 0 else alpha[k]
            if len(free) > 1 and room < length * abs(d):
                length, blocking, bound = room / abs(d), k, C if d > 0 else 0.0
        alpha[free] += length * np.array(direction)
        if blocking is not None:
            alpha[blocking] = bound
            free.remove(blocking)
            continue
        slack = Q @ alpha + b * y - 1
        violation = np.where(alpha > 0, slack, -slack)
        violation[free] = 0
        if violation.max() <= tol / 10:
            break
        free.append(int(violation.argmax()))
    return alpha, b
