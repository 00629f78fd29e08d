"""Sweeps over every pair in plain lists, until no pair violates the optimality conditions."""


def svm_dual(X, y, kernel, C, tol, max_iter):
    n = len(y)
    K = kernel(X, X).tolist()
    y = [float(label) for label in y]
    alpha = [0.0] * n
    errors = [-label for label in y]

    def room(k, direction):
        return C - alpha[k] if y[k] * direction > 0 else alpha[k]

    for _ in range(max_iter):
        moved = False
        for i in range(n):
            for j in range(n):
                limit = min(room(i, 1), room(j, -1))
                if errors[j] - errors[i] > tol and limit > 1e-12:
                    eta = K[i][i] - 2 * K[i][j] + K[j][j]
                    t = min(limit, (errors[j] - errors[i]) / eta) if eta > 1e-12 else limit
                    alpha[i] += y[i] * t
                    alpha[j] -= y[j] * t
                    for k in range(n):
                        errors[k] += t * (K[i][k] - K[j][k])
                    moved = True
        if not moved:
            break
    free = [k for k in range(n) if 1e-12 < alpha[k] < C - 1e-12]
    if free:
        return alpha, -sum(errors[k] for k in free) / len(free)
    return alpha, -min(errors[k] for k in range(n) if room(k, 1) > 1e-12)
