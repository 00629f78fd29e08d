"""Score and vote tables, with ties going to the lowest label."""

import numpy as np


def one_vs_rest(train, X, y, X_new):
    classes = np.unique(y)
    scores = np.column_stack([train(X, np.where(y == label, 1.0, -1.0))(X_new) for label in classes])
    return classes[np.argmax(scores, axis=1)]


def one_vs_one(train, X, y, X_new):
    classes = np.unique(y)
    votes = np.zeros((len(X_new), len(classes)))
    for i in range(len(classes)):
        for j in range(i + 1, len(classes)):
            rows = (y == classes[i]) | (y == classes[j])
            scores = train(X[rows], np.where(y[rows] == classes[i], 1.0, -1.0))(X_new)
            votes[:, i] += scores > 0
            votes[:, j] += scores <= 0
    return classes[votes.argmax(axis=1)]
