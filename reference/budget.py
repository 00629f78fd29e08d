"""A kernel perceptron that keeps at most `budget` support vectors, and how many an ordinary one can need."""

from __future__ import annotations

from collections import deque
from operator import add

import numpy as np
from numpy.typing import ArrayLike

from reference.kernels import Array, KernelFunction
from reference.problem import checked_data, checked_gram, checked_positive

STATES = 150  # of the search for the most support vectors


def budget_perceptron(
    X: ArrayLike, y: ArrayLike, kernel: KernelFunction, eta: float, max_epochs: int, budget: int
) -> tuple[Array, float]:
    """(alpha, b) of a cyclic perceptron that makes room by forgetting its oldest vector, and that one's share of b."""
    X, y = checked_data(X, y, both_classes=False)
    checked_positive("eta", eta)
    checked_positive("budget", budget)
    steps = (checked_gram(X, kernel) + 1) * y
    counts, kept = np.zeros(len(y)), deque[int]()
    for _ in range(max_epochs):
        settled = True
        for i in range(len(y)):
            if y[i] * (steps[i] @ counts) <= 0:
                settled = False
                if not counts[i]:
                    kept.append(i)
                counts[i] += 1
                if len(kept) > budget:
                    counts[kept.popleft()] = 0
        if settled:
            break
    return eta * counts, float(eta * (counts @ y))


def most_support_vectors(K: Array, y: Array, noise: float = 0.0) -> int:
    """A number of support vectors that no visiting order or tie rule exceeds: the least, unless the search is long.

    A margin up to `noise` may be taken for a mistake.
    """
    n, gains = len(y), (np.outer(y, y) * (K + 1)).tolist()
    start = (0,) * n
    waiting, seen, most = [(start, [0.0] * n)], {start}, 0
    while waiting:
        counts, margins = waiting.pop()
        most = max(most, n - counts.count(0))
        if most == n or len(seen) > STATES:
            return n
        for i in (i for i in range(n) if margins[i] <= noise):
            after = (*counts[:i], counts[i] + 1, *counts[i + 1 :])
            if after not in seen:
                seen.add(after)
                waiting.append((after, list(map(add, margins, gains[i]))))
    return most
