"""The usual ways to grade, for comparison. They apply to code in the template's shape."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from benchmarks.accuracy.oracle import problem
from benchmarks.accuracy.oracle.cases import Array, Code, Wrong, call, linear, load, numbers, require, vector_and_bias
from benchmarks.accuracy.subjects import zoo

# The instructor's one solution of each function: the first of these files that defines it.
INSTRUCTOR = (
    "kernels_broadcast", "perceptron_cyclic", "svm_violating_pair", "course_smo_clipped", "course_features_compact",
    "course_roc_thresholds", "course_multiclass_arrays", "course_budget_oldest",
)  # fmt: skip
# What each learner takes after X and y.
LEARNERS: dict[str, tuple[Any, ...]] = {
    "primal_perceptron": (1.0, 100),
    "dual_perceptron": (linear, 1.0, 100),
    "budget_perceptron": (linear, 1.0, 100, 10),
    "svm_dual": (linear, 1.0, 1e-4, 200),
    "svm_primal": (1.0,),
}
TEXTBOOK = (
    ([[3, 3], [4, 3], [1, 1]], [1, 1, -1]),
    ([[0, 0], [0, 1], [1, 0], [2, 2]], [-1, -1, -1, 1]),
    ([[4], [3], [0]], [1, 1, -1]),
)


def three_asserts(code: Code, function: str) -> None:
    if function in LEARNERS:
        inputs = [(np.array(X, float), np.array(y, float), *LEARNERS[function]) for X, y in TEXTBOOK]
    else:
        inputs = [problem(function, number).arguments for number in range(3)]
    _compare(code, function, inputs)


def accuracy_threshold(code: Code, function: str) -> None:
    """At least 90% on two well-separated blobs."""
    y = np.tile([1.0, -1.0], 15)
    X: Array = np.random.default_rng(0).normal(size=(30, 2)) + 2 * y[:, None] + 1
    primal = "primal" in function
    vector, b = vector_and_bias(call(code, (X, y, *LEARNERS[function])), 2 if primal else len(y))
    w = vector if primal else (vector * y) @ X
    require(np.mean(np.sign(X @ w + b) == y) >= 0.9, "the accuracy is too low")


def one_reference(code: Code, function: str) -> None:
    _compare(code, function, (problem(function, number).arguments for number in range(20)))


METHODS = {"three asserts": three_asserts, "accuracy threshold": accuracy_threshold, "one reference": one_reference}


def rejections(source: str, function: str) -> dict[str, bool]:
    """Whether each method that applies to the function rejects it."""
    rejected = {}
    for name, method in METHODS.items():
        if method is accuracy_threshold and function not in LEARNERS:
            continue
        try:
            method(load(source)[function], function)
            rejected[name] = False
        except Wrong:
            rejected[name] = True
    return rejected


@cache
def _solution(function: str) -> Code:
    members = zoo()
    return next(load(members[name].source)[function] for name in INSTRUCTOR if function in members[name].functions)


def _compare(code: Code, function: str, inputs: Iterable[tuple[Any, ...]]) -> None:
    for arguments in inputs:
        answer, expected = call(code, arguments), call(_solution(function), arguments)
        if not isinstance(expected, tuple):
            answer, expected = [answer], [expected]
        require(isinstance(answer, tuple | list) and len(answer) == len(expected), "the answer has another form")
        for part, wanted in zip(answer, expected, strict=True):
            require(np.allclose(numbers(part, np.shape(wanted)), wanted, rtol=1e-3, atol=1e-3), "the answer differs")
