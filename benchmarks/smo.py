"""The reference SMO beside scikit-learn's SVC: RBF kernel, the same tolerance and cache, one thread, CPU time.

Run `python benchmarks/smo.py`; it takes about a minute.
"""

from __future__ import annotations

import statistics
import time
import tracemalloc
from typing import NamedTuple

import numpy as np
from sklearn.datasets import make_classification
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from reference.kernels import Array, Kernel
from reference.products import kernel_times
from reference.residuals import dual_value
from reference.smo import smo

SIZES = ((10_000, 20), (10_000, 100), (20_000, 50), (5_000, 784))
C, TOL, CACHE_MB = 1.0, 1e-3, 200


class Measurement(NamedTuple):
    size: tuple[int, int]
    ours: float
    theirs: float
    objective_difference: float
    peak_mb: float

    @property
    def speedup(self) -> float:
        return self.theirs / self.ours


def measure(rows: int, columns: int) -> Measurement:
    X, labels = make_classification(rows, columns, random_state=0)
    y = 2.0 * labels - 1
    kernel = Kernel("rbf", gamma=1 / (columns * X.var()))

    start = time.process_time()
    model = SVC(C=C, gamma=kernel.gamma, tol=TOL, cache_size=CACHE_MB).fit(X, y)
    middle = time.process_time()
    solution = smo(X, y, kernel, C, TOL, cache_mb=CACHE_MB)
    end = time.process_time()
    assert solution.converged

    tracemalloc.start()  # on a run of its own, because tracing slows it
    smo(X, y, kernel, C, TOL, cache_mb=CACHE_MB)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    alpha = np.zeros(rows)
    alpha[model.support_] = abs(model.dual_coef_[0])
    difference = objective(X, y, solution.alpha, kernel) / objective(X, y, alpha, kernel) - 1
    return Measurement((rows, columns), end - middle, middle - start, difference, peak / 2**20)


def objective(X: Array, y: Array, alpha: Array, kernel: Kernel) -> float:
    X, y, alpha = X[alpha > 0], y[alpha > 0], alpha[alpha > 0]
    return dual_value(y, alpha, kernel_times(X, X, alpha * y, kernel))


def main(sizes: tuple[tuple[int, int], ...] = SIZES) -> list[Measurement]:
    """Print a line for each size and the geometric mean, and return the measurements."""
    print(f"{'size':>14} {'ours, s':>8} {'SVC, s':>8} {'ratio':>6} {'objective':>10} {'peak, MB':>9}")
    results = []
    with threadpool_limits(1):
        for rows, columns in sizes:
            results.append(m := measure(rows, columns))
            print(
                f"{f'{rows:,} x {columns}':>14} {m.ours:8.2f} {m.theirs:8.2f} {m.speedup:6.1f}"
                f" {m.objective_difference:+10.1e} {m.peak_mb:9.0f}"
            )
    print(f"geometric mean {statistics.geometric_mean(m.speedup for m in results):.1f} times as fast")
    return results


if __name__ == "__main__":
    main()
