"""Plain lists, rows from last to first, and a score of zero predicts -1."""


def primal_perceptron(X, y, eta, max_epochs):
    w, b = [0.0] * len(X[0]), 0.0
    epoch, changed = 0, True
    while changed and epoch < max_epochs:
        epoch, changed = epoch + 1, False
        for i in reversed(range(len(X))):
            score = b + sum(w[k] * X[i][k] for k in range(len(w)))
            if (score > 0) != (y[i] > 0):
                w = [w[k] + eta * y[i] * X[i][k] for k in range(len(w))]
                b += eta * y[i]
                changed = True
    return [w, b]


def dual_perceptron(X, y, kernel, eta, max_epochs):
    K = [[float(kernel(u, v)) for v in X] for u in X]
    alpha, b = [0.0] * len(X), 0.0
    epoch, changed = 0, True
    while changed and epoch < max_epochs:
        epoch, changed = epoch + 1, False
        for i in reversed(range(len(X))):
            score = b
            for j in range(len(X)):
                score += alpha[j] * y[j] * K[j][i]
            if (score > 0) != (y[i] > 0):
                alpha[i] += eta
                b += eta * y[i]
                changed = True
    return [alpha, b]
