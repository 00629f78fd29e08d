"""Certificates of models given in Python."""

import json
import runpy
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import datasets, svm
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC

from reference import Kernel, dual_qp
from reference.smo import smo
from verifier.certificates import certify
from verifier.errors import InputError

RAW, LABELS = datasets.load_iris(return_X_y=True)
IRIS = scale(RAW)
X, y = IRIS[50:], 2 * LABELS[50:] - 3
WEIGHTS = np.random.default_rng(0).uniform(0.2, 3, 150)


@pytest.mark.filterwarnings("ignore:Solver terminated early")
def test_spoiled_models_against_an_independent_solve():
    grid = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "certify.py"))
    tally = grid["spoiled_models"](("iris", "wine"), ("linear", "rbf"), (0.01, 1.0, 100.0))
    assert not [outcome for outcome in tally if "WRONGLY" in outcome]
    for way in ("stopped early", "another C", "shifted b", "changed coefficient"):
        assert tally[f"{way}: clearly suboptimal, rejected"] and tally[f"{way}: still optimal, accepted"]


@pytest.mark.parametrize("form", [np.asarray, np.float32, sparse.csr_matrix, sparse.coo_array, pd.DataFrame])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid", "precomputed", lambda A, B: A @ B.T])
def test_every_kernel_and_form_of_data(kernel, form):
    data = form(IRIS @ IRIS.T if kernel == "precomputed" else IRIS)
    names = np.array(["c", "a", "b"])[LABELS]
    seen = data.toarray() if sparse.issparse(data) and kernel == "precomputed" else data
    seen = seen.tocsr() if sparse.issparse(seen) else seen
    model = SVC(kernel=kernel, class_weight={"a": 3}).fit(seen, names, sample_weight=WEIGHTS)
    certificate = certify(model, data, pd.Series(names), sample_weight=WEIGHTS)
    assert certificate.verdict == ("stationary" if kernel == "sigmoid" else "optimal")
    assert len(certificate.pairs) == 3
    assert "sample_weight" in str(certify(model, data, names))


def test_margins_are_the_models_own():
    model = SVC(decision_function_shape="ovo", class_weight="balanced").fit(IRIS[30:], LABELS[30:])
    certificate = certify(model, IRIS[30:], LABELS[30:])
    assert certificate.ok
    for pair, f in zip(certificate.pairs, model.decision_function(IRIS[30:]).T, strict=True):
        assert pair.margins == pytest.approx(
            np.where(LABELS[30:][pair.rows] == int(pair.positive), 1, -1) * f[pair.rows]
        )


def test_very_sparse_data():
    data = sparse.random(80, 500, 0.02, format="csr", random_state=0)
    model = SVC().fit(data, np.arange(80) % 2)
    assert certify(model, data, np.arange(80) % 2).ok
    assert not certify(model, data, np.arange(80) % 2, C=0.5).ok


def test_pipeline_in_a_search_and_columns_by_name():
    frame = pd.DataFrame(RAW, columns=list("abcd"))
    search = GridSearchCV(make_pipeline(StandardScaler(), SVC()), {"svc__C": [0.1, 3]}, cv=2).fit(frame, LABELS)
    assert certify(search, frame, LABELS).ok
    assert certify(SVC().fit(frame, LABELS), frame[list("dcba")], LABELS).ok


def test_renamed_labels_on_rows_that_repeat_across_classes():
    data, labels = [[0], [0], [0], [1], [2]], [0, 1, 1, 0, 1]
    model = SVC(C=0.1).fit(data, labels)
    for names in ("ab", "ba"):
        assert certify(model, data, [names[label] for label in labels]).ok
    with pytest.raises(InputError, match="one to one"):
        certify(SVC().fit([[0], [0]], [0, 1]), [[0], [0]], ["a", "b"])


def test_shuffled_and_repeated_rows():
    data, labels = np.tile(X.round(), (3, 1)), np.tile(y, 3)
    order = np.random.default_rng(0).permutation(300)
    assert certify(SVC().fit(data, labels), data[order], labels[order]).ok


@pytest.mark.parametrize("solver", [smo, dual_qp])
@pytest.mark.parametrize("C", [0.01, 10, np.inf])
def test_plain_alpha_and_b(solver, C):
    kernel = Kernel("rbf", gamma=2)
    solution = solver(X, y, kernel, C)
    assert certify(solution, X, y, C=C, kernel=kernel).ok
    assert certify(
        (solution.alpha, solution.b), kernel(X, X), np.where(y > 0, "yes", "no"), C=C, kernel="precomputed"
    ).ok
    assert not certify((solution.alpha / 2, solution.b), X, y, C=C, kernel=kernel).ok
    assert not certify((0 * solution.alpha, 0), X, y, C=C, kernel=kernel).ok


@pytest.mark.parametrize(
    ("alpha", "b", "C", "failed", "hint"),
    [
        ([0.1, 0, 0.1], -1.4, 0.1, set(), ""),
        ([0.1, 0, 0.1], -1.0, 0.1, set(), ""),
        ([0.1, 0, 0.1], -0.9, 0.1, {"kkt", "gap"}, "between -1.4 and -1."),
        ([0.1, 0, 0.1], 1.2, 0.1, {"kkt", "gap"}, "sign is reversed"),
        ([0.1, 0, 0.1], -1.2, 0.05, {"box"}, "optimal for C = 0.1,"),
        ([0.1, 0, 0.1], -1.2, 0.2, {"kkt", "gap"}, "optimal for C = 0.1,"),
        ([0.1, 0, -0.1], -1.2, 0.1, {"box", "equality", "kkt", "gap"}, "absolute values"),
        ([0.5, 0, 0.5], -3, np.inf, set(), ""),
        ([0.5, 0.2, 0.5], -3, 1, {"equality", "kkt"}, "coefficient was changed"),
    ],
)
def test_conditions_and_hints(alpha, b, C, failed, hint):
    certificate = certify((alpha, b), [[4], [0], [2]], [1, -1, -1], C=C)
    assert {c.id for c in certificate.pairs[0].conditions if not c.ok} == failed
    assert hint in " ".join(certificate.hints)
    assert bool(certificate) == (not failed) == json.loads(certificate.to_json())["ok"]


def test_gap_catches_many_alphas_that_each_count_as_zero():
    far = np.repeat([30, -30], 100)
    data, labels = np.append([1, -1], far)[:, None], np.array([1, -1] + [1] * 100 + [-1] * 100)
    alpha = np.append([0.35, 0.35], np.full(200, 0.15 / 3000))
    assert [c.id for c in certify((alpha, 0), data, labels, C=1).pairs[0].conditions if not c.ok] == ["gap"]


@pytest.mark.parametrize("attribute", ["intercept_", "_intercept_"])
def test_either_copy_of_the_intercept_counts(attribute):
    model = SVC().fit(X, y)
    setattr(model, attribute, getattr(model, attribute) + 0.1)
    assert "alpha is optimal, but b" in str(certify(model, X, y))


def test_a_loose_tol_is_no_excuse_unless_asked_for():
    model = SVC(tol=0.5).fit(X, y)
    assert not certify(model, X, y).ok
    assert certify(model, X, y, tol=0.5).ok
    assert certify(SVC(tol=1e-12).fit(X, y), X, y).ok


def test_unscaled_breast_cancer():
    data, labels = datasets.load_breast_cancer(return_X_y=True)
    certificate = certify(SVC(kernel="linear").fit(data, labels), data, labels)
    assert not certificate.ok
    assert "Rescale the features" in str(certificate)


def test_support_misnumbered_after_zero_weights():
    data, labels, weights = np.arange(4.0)[:, None], [0, 0, 1, 1], [0, 1, 1, 1]
    model = SVC(kernel="linear").fit(data, labels, sample_weight=weights)
    model.support_ = np.array([0, 1])  # as scikit-learn 1.9 has it
    for given in (weights, None):
        certificate = certify(model, data, labels, sample_weight=given)
        assert certificate.ok
        assert "lists the rows 0, 1, but the support vectors are the rows 1, 2" in certificate.notes[0]
    model = SVC(kernel="precomputed").fit(data @ data.T, labels, sample_weight=weights)
    model.support_ = np.array([0, 1])
    assert certify(model, data @ data.T, labels, sample_weight=weights).verdict == "faulty"


@pytest.mark.parametrize("cap", [1, 1000, 1_000_000])
def test_polynomial_that_never_converges(cap):
    data = [[1, 99999], [2, 99999]]
    with pytest.warns(ConvergenceWarning):
        model = SVC(kernel="poly", degree=2, gamma="auto", max_iter=cap).fit(data, [0, 1])
    certificate = certify(model, data, [0, 1])
    assert not certificate.ok
    assert "iteration cap" in str(certificate) and "Rescale" in str(certificate)


def test_indefinite_precomputed_kernel():
    K = np.tanh(X @ X.T)
    certificate = certify(SVC(kernel="precomputed").fit(K, y), K, y)
    assert certificate.verdict == "stationary"
    assert "only a stationary point" in certificate._repr_html_() and "Bound" not in str(certificate)


@pytest.mark.parametrize(
    ("model", "data", "labels", "message"),
    [
        (svm.NuSVC().fit(X, y), X, y, "nu-SVM"),
        (svm.SVR().fit(X, y), X, y, "regression"),
        (svm.LinearSVC(), X, y, "penalises its bias"),
        (SVC(), X, y, "not been fitted"),
        (object(), X, y, "cannot be certified"),
        (SVC().fit(X, y), RAW[50:], y, "not among their rows"),
        (SVC().fit(X, y), X, -y, "another label"),
        (SVC().fit(X, y), X[1:], y[1:], "100 x 4, and these are 99 x 4"),
        (SVC().fit(X, y), X, y[1:], "100 labels"),
        (SVC().fit(X, y), X, abs(y), "has the classes -1, 1"),
        (SVC().fit(X, y), X * np.nan, y, "row 0 of the data holds NaN"),
        (SVC().fit(X, y), X, y * np.nan, "row 0 has no label"),
        ((np.ones(100), 0), X, y, "does not record its C"),
        ((np.ones(7), 0), X, y, "one alpha per row"),
    ],
)
def test_no_verdict(model, data, labels, message):
    with pytest.raises(InputError, match=message):
        certify(model, data, labels)


def test_numbers_beyond_float64_get_no_verdict():
    with pytest.raises(InputError, match="NaN or infinity"):
        certify(([np.nan, 1], 0), [[0], [1]], [0, 1], C=1)
    with pytest.raises(InputError, match="even float64"):
        certify(([2, 2], -2e9 - 1), [[1e9], [1e9 + 1]], [0, 1], C=10)


@pytest.mark.parametrize("kernel", [Kernel("rbf"), lambda A, B: A @ B.T])
def test_the_kernel_matrix_is_never_held_whole(kernel):
    data = np.random.default_rng(0).normal(size=(5000, 2))
    tracemalloc.start()
    certificate = certify((np.ones(5000), 0), data, np.arange(5000) % 2, C=1, kernel=kernel)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40 * 2**20  # it takes 190 MB
    assert len(certificate.to_html()) < 300_000


def test_labels_stay_text():
    labels = np.where(y > 0, "<script>", "\x1b[2J")
    certificate = certify(SVC().fit(X, labels), X, labels)
    assert "\x1b" not in str(certificate)
    assert "<script>" not in certificate.to_html() and "&lt;script&gt;" in certificate.to_html()
