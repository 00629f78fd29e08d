"""Are certificates right, and how fast are they?

python benchmarks/certify.py grid     real models and spoiled ones, each verdict against an independent solve
python benchmarks/certify.py speed    100,000 x 50 with 20,000 support vectors, beside SVC.decision_function
"""

from __future__ import annotations

import copy
import sys
import tempfile
import time
import tracemalloc
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path

import numpy as np
from libsvm import svmutil
from sklearn import datasets
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from reference.kernels import Array
from reference.qp import dual_qp
from verifier.certificates import certify

DATA_SETS = ("iris", "wine", "breast_cancer", "digits")
KERNELS = ("linear", "poly", "rbf", "sigmoid")  # in the order of LIBSVM's -t
CS = (0.01, 0.1, 1.0, 10.0, 100.0)
CLEARLY_SUBOPTIMAL, STILL_OPTIMAL = 1e-2, 1e-6  # relative error of an objective


def standardised(name: str) -> tuple[Array, Array]:
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    return scale(X), y


def trained_models(folder: Path) -> Counter[str]:
    """Train with default settings, all classes at once, in two orders of labels and rows."""
    tally: Counter[str] = Counter()
    for name, kernel, C, reverse in product(DATA_SETS, KERNELS, CS, (False, True)):
        X, y = standardised(name)
        X, y = (X[::-1].copy(), 5 - 2 * y[::-1]) if reverse else (X, y)
        path = folder / "model"
        svmutil.svm_save_model(str(path), svmutil.svm_train(y, X, f"-q -t {KERNELS.index(kernel)} -c {C}"))
        for source, model in (("scikit-learn", SVC(kernel=kernel, C=C).fit(X, y)), ("LIBSVM", path)):
            certificate = certify(model, X, y, C=C)
            tally[f"{source}: {'certified' if certificate.ok else 'WRONGLY rejected'}"] += 1
            if not certificate.ok:
                print(name, certificate, sep="\n")
    return tally


def spoiled(model: SVC, X: Array, y: Array) -> Iterator[tuple[str, SVC, float]]:
    """Each way of spoiling a model, from slight to gross, with the C to judge it by."""
    for share in (0.1, 0.5, 0.9, 2):
        cap = max(int(share * model.n_iter_[0]), 1)
        yield "stopped early", copy.deepcopy(model).set_params(max_iter=cap).fit(X, y), model.C
    yield "stopped early", copy.deepcopy(model).set_params(tol=1.0).fit(X, y), model.C
    for factor in (0.1, 0.5, 0.9, 1.1, 2, 10):
        yield "another C", model, factor * model.C
    for shift in (1e-7, 0.01, -0.1, 1):
        other = copy.deepcopy(model)
        other.intercept_ += shift
        other._intercept_ = -other.intercept_
        yield "shifted b", other, model.C
    for factor, pick in product((0, 0.9, 1 + 1e-8, 2), (np.argmax, np.argmin)):
        other = copy.deepcopy(model)
        other.dual_coef_[0, pick(abs(other.dual_coef_[0]))] *= factor
        other._dual_coef_ = -other.dual_coef_
        yield "changed coefficient", other, model.C


def objectives(model: SVC, K: Array, y: Array, C: float) -> tuple[float, float, float]:
    """Primal, dual and relative infeasibility, computed with none of the certificate's code."""
    beta = model.dual_coef_[0]
    scores = K[:, model.support_] @ beta
    norm2 = beta @ scores[model.support_]
    primal = norm2 / 2 + C * np.maximum(1 - y * (scores + model.intercept_[0]), 0).sum()
    return primal, abs(beta).sum() - norm2 / 2, max(abs(beta).max() / C - 1, abs(beta.sum()) / abs(beta).max())


def spoiled_models(
    names: tuple[str, ...] = DATA_SETS, kernels: tuple[str, ...] = KERNELS[:3], Cs: tuple[float, ...] = CS
) -> Counter[str]:
    """On the last two classes of each data set, compare each verdict with the optimum of an interior-point QP."""
    tally: Counter[str] = Counter()
    for name, kernel, C in product(names, kernels, Cs):
        X, labels = standardised(name)
        negative, positive = list(combinations(np.unique(labels), 2))[-1]
        X, y = X[labels >= negative], np.where(labels[labels >= negative] == positive, 1.0, -1.0)
        model = SVC(kernel=kernel, C=C, gamma="auto").fit(X, y)
        K = pairwise_kernels(X, metric=kernel, filter_params=True, gamma=1 / X.shape[1], degree=3, coef0=0)
        optima: dict[float, float] = {}
        for way, other, judged_C in spoiled(model, X, y):
            if judged_C not in optima:
                beta = y * dual_qp(X, y, lambda A, B, K=K: K, judged_C).alpha  # type: ignore[misc]
                optima[judged_C] = abs(beta).sum() - beta @ K @ beta / 2
            primal, dual, infeasibility = objectives(other, K, y, judged_C)
            error = max(abs(primal / optima[judged_C] - 1), abs(dual / optima[judged_C] - 1), infeasibility)
            # A large C turns the default tolerance into a primal error of several percent, in right models too.
            unspoiled = np.allclose((primal, dual, infeasibility), objectives(model, K, y, C), STILL_OPTIMAL, 1e-7)
            usual = objectives(model, K, y, judged_C)[0] / optima[judged_C] - 1
            no_bound_met = abs(model.dual_coef_).max() < min(C, judged_C) and way == "another C"
            ok = certify(other, X, y, C=judged_C).ok
            if error < STILL_OPTIMAL or unspoiled or no_bound_met:
                outcome = "still optimal, " + ("accepted" if ok else "WRONGLY rejected")
            elif error > CLEARLY_SUBOPTIMAL + (0 if way == "another C" else 2 * usual):
                outcome = "clearly suboptimal, " + ("WRONGLY accepted" if ok else "rejected")
            else:
                outcome = "in between, " + ("accepted" if ok else "rejected")
            if "WRONGLY" in outcome:
                print(name, kernel, C, judged_C, way, outcome, f"error {error:.2g}")
            tally[f"{way}: {outcome}"] += 1
    return tally


def grid() -> bool:
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Solver terminated early")
        tally = trained_models(Path(folder)) + spoiled_models()
    for outcome, count in sorted(tally.items()):
        print(f"{count:5}  {outcome}")
    return not any("WRONGLY" in outcome for outcome in tally)


def speed(rows: int = 100_000, vectors: int = 20_000, timed_rows: int = 5_000) -> float:
    """Training at this size takes too long, so a fitted SVC is given random support vectors; the work is the same.

    decision_function takes the same time for every row, so it is timed on `timed_rows` of them.
    """
    X, y = datasets.make_classification(rows, 50, random_state=0)
    model = SVC().fit(X[:200], y[:200])
    support = np.concatenate([np.flatnonzero(y == label)[: vectors // 2] for label in (0, 1)]).astype(np.int32)
    model.support_, model.support_vectors_, model.shape_fit_ = support, X[support], X.shape
    model._n_support = np.full(2, vectors // 2, dtype=np.int32)
    model.dual_coef_ = 2.0 * y[None, support] - 1
    model._dual_coef_ = -model.dual_coef_

    start = time.process_time()
    expected = model.decision_function(X[:timed_rows])
    theirs = (time.process_time() - start) * rows / timed_rows
    tracemalloc.start()
    start = time.process_time()
    certificate = certify(model, X, y, progress=False)
    ours = time.process_time() - start
    peak = (tracemalloc.get_traced_memory()[1] + X.nbytes) / 2**20
    tracemalloc.stop()
    np.testing.assert_allclose((certificate.pairs[0].margins * (2 * y - 1))[:timed_rows], expected, atol=1e-8)
    print(f"certify {ours:.1f} s and {peak:.0f} MB with the data; decision_function {theirs:.0f} s")
    print(f"{theirs / ours:.1f} times as fast")
    return theirs / ours


if __name__ == "__main__":
    with threadpool_limits(1):
        if sys.argv[1:] == ["grid"]:
            sys.exit(not grid())
        elif sys.argv[1:] == ["speed"]:
            speed()
        else:
            sys.exit(__doc__)
