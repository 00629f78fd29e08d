"""Several classes from a binary learner. `train(rows, signs)` returns a function from rows to scores.

Ties go to the lowest label.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np

from reference.kernels import Array

Train = Callable[[Array, Array], Callable[[Array], Array]]


def rest_splits(y: Array) -> Iterator[Array]:
    """For each class in turn: +1 on its rows, and -1 on all others."""
    return (np.where(y == label, 1.0, -1.0) for label in np.unique(y))


def pair_splits(y: Array) -> Iterator[Array]:
    """For each pair of classes in turn: +1 on the rows of the lower, -1 on those of the higher, and 0 elsewhere."""
    return (1.0 * (y == first) - (y == second) for first, second in combinations(np.unique(y), 2))


def votes(scores: Array, classes: int) -> Array:
    """How many contests each class wins at each point. `scores` has a row for each of `pair_splits`."""
    won = np.zeros((classes, scores.shape[1]))
    for (first, second), row in zip(combinations(range(classes), 2), scores, strict=True):
        won[first] += row > 0
        won[second] += row <= 0
    return won


def one_vs_rest(train: Train, X: Array, y: Array, X_new: Array) -> Array:
    """The class whose classifier gives the highest score."""
    scores = np.array([train(X, signs)(X_new) for signs in rest_splits(y)])
    return np.unique(y)[scores.argmax(axis=0)]


def one_vs_one(train: Train, X: Array, y: Array, X_new: Array) -> Array:
    """The class that wins the most contests."""
    classes = np.unique(y)
    scores = np.array([train(X[signs != 0], signs[signs != 0])(X_new) for signs in pair_splits(y)])
    return classes[votes(scores.reshape(-1, len(X_new)), len(classes)).argmax(axis=0)]
