"""Times the public functions at two sizes, on one thread, and prints a line of JSON for each."""

from __future__ import annotations

import json
import time
import timeit
import tracemalloc
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

import reference
import verifier
from benchmarks.speed.students import make_class
from reference import exact, residuals
from reference.kernels import Array, Kernel

Job = Callable[[], object]
RBF = Kernel("rbf", gamma=0.1)


def clouds(rows: int, gap: float = 0.4) -> tuple[Array, Array]:
    y = np.resize([1.0, -1.0], rows)
    return np.random.default_rng(0).normal(size=(rows, 10)) + gap * y[:, None], y


def on_data(function: Callable[..., object], *rest: Any, **options: Any) -> Callable[[int], Job]:
    return lambda rows: partial(function, *clouds(rows), *rest, **options)


def gram(rows: int) -> Array:
    return reference.gram_matrix(clouds(rows, gap=2)[0], reference.LINEAR)


def on_gram(function: Callable[[Array, Array], object]) -> Callable[[int], Job]:
    return lambda rows: partial(function, gram(rows), clouds(rows)[1])


def fourier(X: Array, y: Array) -> None:
    reference.random_fourier_features(X, 0.1, 100, 0)


def all_of_roc(X: Array, y: Array) -> None:
    for function in (reference.roc_curve, reference.roc_auc, reference.equal_error_rate):
        function(y, X[:, 0])


def both_reductions(X: Array, y: Array) -> None:
    for reduction in (reference.one_vs_rest, reference.one_vs_one):
        reduction(lambda rows, signs: partial(np.inner, signs @ rows), X, np.arange(len(y)) % 4, X)


def blocks(X: Array, y: Array) -> None:
    deque(reference.gram_blocks(X, X, RBF), maxlen=0)


def all_residuals(X: Array, y: Array) -> None:
    alpha, scores = np.clip(X[:, 0], 0, 1), X[:, 1]
    residuals.duality_gap(y, alpha, residuals.best_bias(y, alpha, scores, 1.0), scores, 1.0)
    residuals.slackness_residuals(y * scores, *residuals.off_bounds(alpha, 1.0))
    residuals.box_residuals(alpha, 1.0)
    residuals.equality_residual(y, alpha)


def exact_solve(rows: int) -> Job:
    X, y = clouds(rows)
    return partial(exact.solve, np.round(X[:, :2]), y)


def certify(rows: int) -> Job:
    X, y = clouds(rows)
    return partial(verifier.certify, SVC().fit(X, y), X, y, progress=False)


def verify(size: int) -> Job:
    """A seed of its own for each call, so that no case is cached."""
    namespace: dict[str, Any] = {}
    exec(make_class(1)[0].definitions, namespace)
    seeds, effort = iter(range(1000)), "quick" if size == 1 else "thorough"
    return lambda: verifier.verify(namespace["dual_perceptron"], effort=effort, seed=next(seeds))


# Name, what the size counts, the small size, the power of the size that the job needs, and the job of a given size.
FUNCTIONS: tuple[tuple[str, str, int, float, Callable[[int], Job]], ...] = (
    ("verifier.verify, quick and thorough", "effort", 1, 1.3, verify),  # thorough is 20 times quick
    ("verifier.certify", "rows", 1000, 2, certify),
    ("reference.gram_matrix", "rows", 300, 2, on_data(lambda X, y: reference.gram_matrix(X, RBF))),
    ("reference.gram_blocks", "rows", 300, 2, on_data(blocks)),
    ("reference.primal_perceptron", "rows", 1000, 1, on_data(reference.primal_perceptron, max_epochs=10)),
    ("reference.dual_perceptron", "rows", 300, 2, on_data(reference.dual_perceptron, RBF, max_epochs=10)),
    ("reference.novikoff", "rows", 100, 3, lambda rows: partial(reference.novikoff, gram(rows), clouds(rows)[1])),
    ("reference.embedding", "rows", 100, 3, lambda rows: partial(reference.embedding, gram(rows))),
    ("reference.smo.smo", "rows", 1000, 2, on_data(reference.smo.smo, RBF)),
    ("reference.dual_qp", "rows", 50, 3, on_data(reference.dual_qp, RBF)),
    ("reference.primal_qp", "rows", 300, 1, on_data(reference.primal_qp)),
    ("reference.residuals", "rows", 10_000, 1, on_data(all_residuals)),
    ("reference.budget_perceptron", "rows", 300, 2, on_data(reference.budget_perceptron, RBF, 1.0, 10, 20)),
    ("reference.smo_step", "rows", 300, 1, on_gram(lambda K, y: reference.smo_step(K, y, 0 * y, 0, 1, 1.0))),
    ("reference.dual_objective", "rows", 300, 2, on_gram(lambda K, y: reference.dual_objective(y + 1, y, K))),
    ("reference.lagrangian", "rows", 10_000, 1, on_data(lambda X, y: reference.lagrangian(X[0], 0, y, y, y, X, y, 1))),
    ("reference.smallest_witness", "rows", 10, 4, on_gram(lambda K, y: reference.smallest_witness(np.tanh(K)))),
    ("reference.quadratic_features", "rows", 3000, 1, on_data(lambda X, y: reference.quadratic_features(X))),
    ("reference.random_fourier_features", "rows", 1000, 1, on_data(fourier)),
    ("reference.roc_curve, roc_auc, equal_error_rate", "rows", 10_000, 1, on_data(all_of_roc)),
    ("reference.one_vs_rest, one_vs_one", "rows", 10_000, 1, on_data(both_reductions)),
    ("reference.exact.gram", "rows", 5, 2, on_data(lambda X, y: exact.gram(X))),
    ("reference.exact.solve", "rows", 2, 3, exact_solve),
)


def seconds(job: Job) -> float:
    number, total = timeit.Timer(job, timer=time.process_time).autorange()
    return total / number


def peak_megabytes(job: Job) -> float:
    """What Python and numpy allocate."""
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


if __name__ == "__main__":
    with threadpool_limits(1):
        for name, unit, size, power, make in FUNCTIONS:
            small, large = make(size), make(10 * size)
            small()  # pays for the imports
            print(json.dumps([name, unit, size, power, seconds(small), seconds(large), peak_megabytes(large)]))
