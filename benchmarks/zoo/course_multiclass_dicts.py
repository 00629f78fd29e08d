"""Dictionaries of models asked one row at a time, with ties broken by confidence."""

from itertools import combinations

import numpy as np


def one_vs_rest(train, X, y, X_new):
    models = {label: train(X, 2.0 * (y == label) - 1) for label in sorted(set(y.tolist()), reverse=True)}
    return [max(models, key=lambda label: models[label](row[None, :])[0]) for row in X_new]


def one_vs_one(train, X, y, X_new):
    labels = list(dict.fromkeys(y.tolist()))
    models = {}
    for low, high in combinations(labels, 2):
        below, above = X[y == low], X[y == high]
        models[low, high] = train(np.vstack([below, above]), np.array([-1.0] * len(below) + [1.0] * len(above)))
    answers = []
    for row in X_new:
        votes, confidence = dict.fromkeys(labels, 0), dict.fromkeys(labels, 0.0)
        for (low, high), model in models.items():
            score = model(row[None, :])[0]
            winner = high if score >= 0 else low
            votes[winner] += 1
            confidence[winner] += abs(score)
        answers.append(max(labels, key=lambda label: (votes[label], confidence[label])))
    return answers
