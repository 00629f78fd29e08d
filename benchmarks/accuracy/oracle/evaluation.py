"""ROC problems, judged against scikit-learn's curve, and multi-class problems with any tie-break."""

from __future__ import annotations

from itertools import combinations

import numpy as np
from sklearn import metrics

from benchmarks.accuracy.oracle.cases import (
    Array,
    Case,
    Code,
    Rng,
    close,
    equal_to,
    gaussian,
    numbers,
    pair,
    pick,
    points,
    require,
    signs,
)


def _scored(rng: Rng) -> tuple[Array, Array, Array, Array]:
    n = pick(rng, 2, 3, 4, 6, 10, 25)
    y, scores = signs(rng, n), points(rng, n, 1)[:, 0] * pick(rng, 0.01, 1, 100)
    fpr, tpr, _ = metrics.roc_curve(y, scores)
    return y, scores, fpr, tpr


def roc_curve(rng: Rng) -> Case:
    y, scores, true_fpr, true_tpr = _scored(rng)

    def judge(code: Code, *arguments: object) -> None:
        fpr, tpr = pair(code(*arguments))
        require(fpr.ndim == 1 and len(fpr) > 1 and fpr.shape == tpr.shape, "the rates are not two like vectors")
        close([fpr[0], tpr[0], fpr[-1], tpr[-1]], [0, 0, 1, 1], "an end of the curve")
        require(np.diff([fpr, tpr]).min() >= -1e-9, "the curve turns back")
        # A monotone curve is a function of fpr + tpr, so two of them are equal when they agree at all their points.
        along = np.append(fpr + tpr, true_fpr + true_tpr)
        close(np.interp(along, fpr + tpr, fpr), np.interp(along, true_fpr + true_tpr, true_fpr), "the curve")

    return Case((y, scores), judge)


def roc_auc(rng: Rng) -> Case:
    y, scores, fpr, tpr = _scored(rng)
    return equal_to(metrics.auc(fpr, tpr), y, scores)


def equal_error_rate(rng: Rng) -> Case:
    y, scores, fpr, tpr = _scored(rng)
    return equal_to(1 - np.interp(1, fpr + tpr, tpr), y, scores)


def ridge(X: Array, targets: Array) -> Code:
    """A binary learner whose scores ignore the order of the rows, and change sign with the labels."""
    require(set(np.asarray(targets).tolist()) == {-1, 1}, "train did not get both signs, and only those")
    weights = np.linalg.solve(gaussian(X, X, 0.1) + np.eye(len(X)), targets)
    whim = 3 * np.sin(np.sum(X))  # so that the pairwise contests can end in any pattern, cycles included
    return lambda rows: whim * gaussian(rows, X, 0.1) @ weights


def _classes(rng: Rng) -> tuple[Array, Array, Array, Array]:
    labels, d = rng.choice(np.arange(-4, 10), rng.integers(2, 6), replace=False), rng.integers(1, 4)
    y = rng.permutation(np.append(labels, rng.choice(labels, rng.integers(8))))
    return rng.normal(0, 2, (len(y), d)), y, rng.normal(0, 2, (rng.integers(1, 8), d)), labels


def _winners(X: Array, y: Array, X_new: Array, labels: Array, merit: Array) -> Case:
    """Any label of the highest merit is right. `merit` has a row for each label."""

    def judge(code: Code, *arguments: object) -> None:
        chosen = labels[:, None] == numbers(code(*arguments), (len(X_new),))
        require((chosen & (merit >= merit.max(axis=0) - 1e-9)).any(axis=0).all(), "a label is not a winner")

    return Case((ridge, X, y, X_new), judge)


def one_vs_rest(rng: Rng) -> Case:
    X, y, X_new, labels = _classes(rng)
    return _winners(X, y, X_new, labels, np.array([ridge(X, np.where(y == own, 1, -1))(X_new) for own in labels]))


def one_vs_one(rng: Rng) -> Case:
    X, y, X_new, labels = _classes(rng)
    votes = np.zeros((len(labels), len(X_new)))
    for first, second in combinations(labels, 2):
        rows = np.isin(y, [first, second])
        scores = ridge(X[rows], np.where(y[rows] == first, 1, -1))(X_new)
        votes += labels[:, None] == np.where(scores > 0, first, second)
    return _winners(X, y, X_new, labels, votes)
