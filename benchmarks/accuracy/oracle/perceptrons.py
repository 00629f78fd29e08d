"""Perceptron problems, judged by listing every state in which a legal run can end."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from benchmarks.accuracy.oracle.cases import (
    Array,
    Case,
    Code,
    Rng,
    close,
    gaussian,
    linear,
    pick,
    quadratic,
    require,
    signs,
    vector_and_bias,
)

TIE_RULES = (0, 1, -1)  # the label that a score of zero predicts; 0 is always a mistake
MOST_STATES = 1500  # beyond this the runs are not listed, and only what holds for all of them is asked
ENOUGH = 500  # epochs; above Novikoff's bound for every problem that gets it


@dataclass(frozen=True)
class Runs:
    """What legal runs on one problem can do."""

    y: Array
    separates: bool
    ends: Array | None  # the counts of mistakes, a row for each legal end


def _ends(K: Array, y: Array, epochs: int) -> Array | None:
    ends = set()
    for tie in TIE_RULES:
        level, seen = {(0,) * len(y)}, 0
        for updates in range(len(y) * epochs + 1):
            following = set()
            for counts in level:
                scores = (K + 1) @ (y * counts)
                wrong = np.flatnonzero(np.where(scores == 0, tie, np.sign(scores)) != y)
                if updates >= epochs or not len(wrong):
                    ends.add(counts)
                following |= {(*counts[:i], counts[i] + 1, *counts[i + 1 :]) for i in wrong}
            level, seen = following, seen + len(following)
            if seen > MOST_STATES:
                return None
    return np.array(sorted(ends), dtype=float)


def _problem(rng: Rng, kernel: Code) -> tuple[Array, float, int, Runs]:
    """Integer data and a step that is a power of two, so that ties are exact."""
    while True:
        n = pick(rng, 2, 3, 3, 4, 5, 8, 12)
        X, y = rng.integers(-3, 4, (n, rng.integers(1, 4))).astype(float), signs(rng, n)
        K, epochs = kernel(X, X), pick(rng, 1, 2, 3, 5, ENOUGH, ENOUGH)
        if epochs == ENOUGH:
            weights = rng.normal(size=n)
            scores = (K + 1) @ weights
            y = np.sign(scores)
            if len(set(y)) < 2 or (K.max() + 1) * (weights @ scores) >= ENOUGH * np.square(scores).min():
                continue
        ends = None if kernel is gaussian else _ends(K, y, epochs)
        return X, pick(rng, 0.25, 0.5, 1.0, 2.0), epochs, Runs(y, epochs == ENOUGH, ends)


def _judge_state(runs: Runs, scores: Array, steps: Array, epochs: int) -> None:
    close(steps, steps.round(), "a whole number of steps")
    separated = (runs.y * scores).min() >= -1e-9 and np.abs(scores).max() > 0
    require(separated or not runs.separates, f"separable data are not separated in {epochs} epochs")


def _judge_dual(runs: Runs, K: Array, eta: float, epochs: int, alpha: Array, b: float) -> None:
    counts = alpha / eta
    _judge_state(runs, K @ (alpha * runs.y) + b, counts, epochs)
    close(b, alpha @ runs.y, "b")
    require(counts.min() >= 0 and 0 < counts.sum() <= len(K) * epochs, f"the counts {counts} break the budget")
    require(runs.ends is None or (runs.ends == counts).all(axis=1).any(), f"no legal run ends at counts {counts}")


def primal_perceptron(rng: Rng) -> Case:
    X, eta, epochs, runs = _problem(rng, linear)

    def judge(code: Code, *arguments: object) -> None:
        w, b = vector_and_bias(code(*arguments), X.shape[1])
        steps = np.append(w, b) / eta
        _judge_state(runs, X @ w + b, steps, epochs)
        if runs.ends is not None:
            legal = (runs.ends * runs.y) @ np.column_stack([X, np.ones(len(X))])
            require((legal == steps).all(axis=1).any(), f"no legal run ends at w = {w}, b = {b}")

    return Case((X, runs.y, eta, epochs), judge)


def dual_perceptron(rng: Rng) -> Case:
    kernel = pick(rng, linear, linear, quadratic, gaussian)
    X, eta, epochs, runs = _problem(rng, kernel)

    def judge(code: Code, *arguments: object) -> None:
        _judge_dual(runs, kernel(X, X), eta, epochs, *vector_and_bias(code(*arguments), len(X)))

    return Case((X, runs.y, kernel, eta, epochs), judge)


def budget_perceptron(rng: Rng) -> Case:
    kernel = pick(rng, linear, linear, quadratic, gaussian)
    X, eta, epochs, runs = _problem(rng, kernel)
    budget = int(rng.integers(1, len(X) + 2))
    can_bind = budget < (len(X) if runs.ends is None else np.count_nonzero(runs.ends, axis=1).max())

    def judge(code: Code, *arguments: object) -> None:
        alpha, b = vector_and_bias(code(*arguments), len(X))
        require(alpha.min() >= 0, "an alpha is negative")
        require(np.count_nonzero(alpha) <= budget, f"{np.count_nonzero(alpha)} vectors are kept")
        if not can_bind:
            _judge_dual(runs, kernel(X, X), eta, epochs, alpha, b)

    return Case((X, runs.y, kernel, eta, min(epochs, 20) if can_bind else epochs, budget), judge)
