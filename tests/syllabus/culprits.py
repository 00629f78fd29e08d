"""For each check of the syllabus, a function under its template name that the check must reject."""

from itertools import combinations, permutations

import numpy as np

import reference
from reference.pair import segment

CULPRITS = {}
CAUSES = {}  # words of the likely cause, where one is known


def culprit(check_id, name, cause=None):
    def register(function):
        function.__name__ = name
        CULPRITS[check_id], CAUSES[check_id] = function, cause

    return register


@culprit("smo.runs", "smo_step")
def _(K, y, alpha, i, j, C):
    return reference.smo_step(K, y, alpha, i, j, C)[j]


@culprit("smo.pair", "smo_step")
def _(K, y, alpha, i, j, C):
    new = np.zeros(len(y))
    new[[i, j]] = reference.smo_step(K, y, alpha, i, j, C)[[i, j]]
    return new


@culprit("smo.feasible", "smo_step", "not clipped")
def _(K, y, alpha, i, j, C):
    line = segment(K, y, alpha, i, j, C)
    return line.at(line.slope / line.curvature)


@culprit("smo.ascent", "smo_step", "wrong way")
def _(K, y, alpha, i, j, C):
    line = segment(K, y, alpha, i, j, C)
    return line.at(line.clip(-line.slope / line.curvature))


@culprit("smo.best", "smo_step", "half as long")
def _(K, y, alpha, i, j, C):
    line = segment(K, y, alpha, i, j, C)
    return line.at(line.clip(line.slope / line.curvature / 2))


@culprit("smo.zero_curvature", "smo_step", "is skipped")
def _(K, y, alpha, i, j, C):
    return alpha if K[i, i] + K[j, j] <= 2 * K[i, j] else reference.smo_step(K, y, alpha, i, j, C)


@culprit("derivation.lagrangian", "lagrangian", "leave out the slack")
def _(w, b, xi, alpha, beta, X, y, C):
    return w @ w / 2 + (C - beta) @ xi + alpha @ (1 - y * (X @ w + b))


@culprit("derivation.lagrangian_proof", "lagrangian")
def _(w, b, xi, alpha, beta, X, y, C):
    return reference.lagrangian(w, b, xi, alpha, beta, X, y, C) + 1e-7 * b**2


@culprit("derivation.dual", "dual_objective", "negative")
def _(alpha, y, K):
    return -reference.dual_objective(alpha, y, K)


@culprit("derivation.dual_proof", "dual_objective")
def _(alpha, y, K):
    return reference.dual_objective(alpha, y, K + 1e-7 * np.eye(len(y)))


@culprit("features.quadratic_map", "quadratic_features")
def _(X):
    values, vectors = np.linalg.eigh((X @ X.T + 1) ** 2)
    return vectors * np.sqrt(values.clip(0))


@culprit("features.xor", "quadratic_features", "are left out")
def _(X):
    return np.column_stack([np.ones(len(X)), np.sqrt(2) * X, X**2])


@culprit("features.quadratic", "quadratic_features", "constant feature")
def _(X):
    return reference.quadratic_features(X)[:, :-1]


@culprit("features.fourier_map", "random_fourier_features", "come from `seed`")
def _(X, gamma, n_features, seed):
    return reference.random_fourier_features(X, gamma, n_features, None)


@culprit("features.fourier", "random_fourier_features", "half the variance")
def _(X, gamma, n_features, seed):
    return reference.random_fourier_features(X, gamma / 2, n_features, seed)


def distances(A, B):
    return np.linalg.norm(A[:, None] - B, axis=2)


@culprit("mercer.pairwise", "custom_kernel")
def _(A, B):
    return np.exp(-distances(A, B) / (1 + np.median(distances(A, B))))


@culprit("mercer.symmetric", "custom_kernel")
def _(A, B):
    return A @ (B**2).T


@culprit("mercer.not_constant", "custom_kernel")
def _(A, B):
    return np.zeros((len(A), len(B)))


@culprit("mercer.psd", "custom_kernel", "is a distance")
def _(A, B):
    return distances(A, B)


@culprit("mercer.any_sign", "custom_kernel")
def _(A, B):
    return np.minimum(A[:, None], B).sum(axis=2)


@culprit("roc.monotone", "roc_curve", "above the highest")
def _(y, scores):
    fpr, tpr = reference.roc_curve(y, scores)
    return fpr[1:], tpr[1:]


@culprit("roc.curve", "roc_curve", "wrong way round")
def _(y, scores):
    return reference.roc_curve(y, scores)[::-1]


@culprit("roc.curve_ties", "roc_curve", "each row")
def _(y, scores):
    return reference.roc_curve(y, np.argsort(scores, kind="stable").argsort())


@culprit("roc.curve_invariant", "roc_curve")
def _(y, scores):
    return reference.roc_curve(y, scores.round(2))


@culprit("roc.auc", "roc_auc", "their signs")
def _(y, scores):
    return reference.roc_auc(y, scores > 0)


@culprit("roc.auc_ties", "roc_auc", "wholly wrong")
def _(y, scores):
    return np.mean(scores[y > 0, None] > scores[y < 0])


@culprit("roc.auc_invariant", "roc_auc")
def _(y, scores):
    return reference.roc_auc(y, scores.clip(-100, 100))


@culprit("roc.eer", "equal_error_rate", "nearest point")
def _(y, scores):
    fpr, tpr = reference.roc_curve(y, scores)
    return fpr[np.abs(fpr + tpr - 1).argmin()]


@culprit("roc.eer_ties", "equal_error_rate", "wholly right")
def _(y, scores):
    return reference.equal_error_rate(y, scores + y / 4)


@culprit("roc.eer_invariant", "equal_error_rate")
def _(y, scores):
    return reference.equal_error_rate(y, scores.astype(int))


@culprit("multiclass.rest_splits", "one_vs_rest", "0 and 1")
def _(train, X, y, X_new):
    return reference.one_vs_rest(lambda rows, signs: train(rows, signs > 0), X, y, X_new)


@culprit("multiclass.rest_count", "one_vs_rest")
def _(train, X, y, X_new):
    return [reference.one_vs_rest(train, X, y, row[None])[0] for row in X_new]


@culprit("multiclass.rest_winner", "one_vs_rest", "position")
def _(train, X, y, X_new):
    return np.searchsorted(np.unique(y), reference.one_vs_rest(train, X, y, X_new))


@culprit("multiclass.pairs_splits", "one_vs_one", "not left out")
def _(train, X, y, X_new):
    return reference.one_vs_rest(train, X, y, X_new)


def contests(train, X, y, X_new, pairs, weigh):
    classes = np.unique(y)
    totals = np.zeros((len(classes), len(X_new)))
    for first, second in pairs(range(len(classes)), 2):
        rows = np.isin(y, classes[[first, second]])
        totals[[first, second]] += np.outer(
            [1, -1], weigh(train(X[rows], np.where(y[rows] == classes[first], 1, -1))(X_new))
        )
    return classes[totals.argmax(axis=0)]


@culprit("multiclass.pairs_count", "one_vs_one")
def _(train, X, y, X_new):
    return contests(train, X, y, X_new, permutations, np.sign)


@culprit("multiclass.pairs_winner", "one_vs_one", "added up")
def _(train, X, y, X_new):
    return contests(train, X, y, X_new, combinations, np.positive)


@culprit("budget.ordinary", "budget_perceptron", "too early")
def _(X, y, kernel, eta, max_epochs, budget):
    return reference.budget_perceptron(X, y, kernel, eta, max_epochs, max(budget - 1, 1))


@culprit("budget.kept", "budget_perceptron", "ever removed")
def _(X, y, kernel, eta, max_epochs, budget):
    return reference.budget_perceptron(X, y, kernel, eta, max_epochs, len(y))


@culprit("budget.bias", "budget_perceptron")
def _(X, y, kernel, eta, max_epochs, budget):
    run = reference.dual_perceptron(X, y, kernel, eta, max_epochs)
    if np.count_nonzero(run.alpha) <= budget:
        return run.alpha, run.b
    alpha, b = reference.budget_perceptron(X, y, kernel, eta, max_epochs, budget)
    return alpha, b + np.mean(y)
