"""The references agree with scikit-learn, with brute force, and with what sympy derives."""

from itertools import combinations

import numpy as np
import pytest
import sympy
from sklearn import metrics
from sklearn.linear_model import RidgeClassifier
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier

import reference
from checks import features, limits
from reference import multiclass, pair, theory
from reference.budget import most_support_vectors
from reference.features import fourier_error_bound


@pytest.fixture(params=range(12))
def rng(request):
    return np.random.default_rng(request.param)


def signs(rng, n):
    return rng.permutation(np.append([-1.0, 1.0], rng.choice([-1.0, 1.0], n - 2)))


def test_roc_agrees_with_scikit_learn(rng):
    for n in (2, 5, 40):
        y, scores = signs(rng, n), rng.normal(size=n).round(rng.integers(3))
        fpr, tpr, _ = metrics.roc_curve(y, scores, drop_intermediate=False)
        np.testing.assert_allclose(reference.roc_curve(y, scores), [fpr, tpr])
        share = np.mean((np.sign(scores[y > 0, None] - scores[y < 0]) + 1) / 2)
        assert [metrics.roc_auc_score(y, scores), share] == pytest.approx([reference.roc_auc(y, scores)] * 2)
        rate = reference.equal_error_rate(y, scores)
        assert np.interp(rate - 1e-9, fpr, tpr, left=0) - 1e-6 <= 1 - rate <= np.interp(rate + 1e-9, fpr, tpr) + 1e-6


@pytest.mark.parametrize(("y", "scores"), [([1, 1], [0, 1]), ([0, 1], [0, 1]), ([1, -1], [0]), ([1, -1], [0, np.nan])])
def test_roc_refuses_data_without_a_curve(y, scores):
    with pytest.raises(ValueError, match=r"must|NaN"):
        reference.roc_curve(y, scores)


def test_several_classes_agree_with_scikit_learn(rng):
    def train(rows, signs):
        return RidgeClassifier().fit(rows, signs).decision_function

    labels = rng.choice(np.arange(-5, 20), rng.integers(2, 6), replace=False)
    X, y, X_new = rng.normal(size=(30, 3)), np.resize(labels, 30), rng.normal(size=(40, 3))
    rest, pairs = (wrapper(RidgeClassifier()).fit(X, y) for wrapper in (OneVsRestClassifier, OneVsOneClassifier))
    assert (reference.one_vs_rest(train, X, y, X_new) == rest.predict(X_new)).all()
    votes = multiclass.votes(-np.array([each.decision_function(X_new) for each in pairs.estimators_]), len(labels))
    untied = (votes == votes.max(axis=0)).sum(axis=0) == 1
    assert untied.sum() > 10
    assert (reference.one_vs_one(train, X, y, X_new) == pairs.predict(X_new))[untied].all()


def test_no_point_of_a_fine_grid_beats_the_smo_step(rng):
    X, y, C = rng.integers(-1, 2, (4, 1)), rng.permutation([1.0, 1.0, -1.0, -1.0]), 2.0
    K, alpha = X @ X.T, np.full(4, rng.choice([0, 0.5, C]))
    for i, j in combinations(range(4), 2):
        new = reference.smo_step(K, y, alpha, i, j, C)
        assert new @ y == pytest.approx(0)
        for value in np.linspace(0, C, 41):
            other = alpha.copy()
            other[j] = value
            other[i] -= y[i] * (other @ y)
            if 0 <= other[i] <= C:
                assert reference.dual_objective(other, y, K) <= reference.dual_objective(new, y, K) + 1e-12


def test_the_budget_binds_only_below_the_most_that_can_be_needed(rng):
    X, y = rng.integers(-3, 4, (6, 2)).astype(float), np.repeat([1.0, -1.0], 3)
    X[:, 0] += 3 * y
    most = most_support_vectors(X @ X.T, y)
    for order in ("cyclic", "restart", "repeat"):
        assert np.count_nonzero(reference.dual_perceptron(X, y, order=order).alpha) <= most
    alpha, b = reference.budget_perceptron(X, y, reference.LINEAR, 0.5, 50, most)
    run = reference.dual_perceptron(X, y, eta=0.5, max_epochs=50)
    assert (alpha.tolist(), b) == (run.alpha.tolist(), run.b)


@pytest.mark.parametrize("n", [5, 30])
def test_a_witness_holds_only_the_rows_that_matter(n):
    K = np.eye(n)
    assert reference.smallest_witness(K) == []
    K[np.ix_([0, 2, 4], [0, 2, 4])] = 1.6 * np.eye(3) - 0.6
    assert reference.smallest_witness(K) == [0, 2, 4]


def test_the_fourier_bound_is_the_stated_one_and_holds():
    assert 0.055 < fourier_error_bound(features.MANY, limits.FALSE_ALARM) <= 0.056
    maps = [reference.random_fourier_features(np.array([[0.0], [2.0]]), 1.0, 50, seed) for seed in range(500)]
    errors = np.abs([Phi[0] @ Phi[1] - np.exp(-4) for Phi in maps])
    assert 0 < np.mean(errors > fourier_error_bound(50, 0.2)) <= 0.2


@pytest.mark.parametrize(("n", "d"), [(2, 1), (3, 2)])
def test_stationarity_gives_the_dual(n, d):
    steps, X, C = theory.duality(n, d), theory.symbols("X", n, d), theory.symbols("C")
    w, (alpha, beta, y) = theory.symbols("w", d), (theory.symbols(name, n) for name in ("alpha", "beta", "y"))
    assert steps.stationary == dict(zip([*w, *beta], [*(alpha * y) @ X, *(C - alpha)], strict=True))
    assert steps.balance == alpha @ y
    assert theory.expanded(steps.dual - reference.dual_objective(alpha, y, X @ X.T), y) == 0


@pytest.mark.parametrize(("n", "i", "j"), [(2, 0, 1), (4, 3, 1)])
def test_the_smo_update_maximises_the_dual_along_the_pair(n, i, j):
    step, t = theory.pair_step(n, i, j), theory.symbols("t")
    alpha, y, K = theory.symbols("alpha", n), theory.symbols("y", n), theory.symbols("K", n, n)
    slope, curvature = pair.slope_and_curvature(K, y, alpha, i, j)
    assert theory.expanded((step.moved - alpha) @ y, y) == 0
    # The gain is its value at slope / curvature, less a square that grows with the distance from there.
    square = sympy.cancel(slope**2 / curvature / 2 - curvature * (t - slope / curvature) ** 2 / 2)
    assert theory.expanded(step.gain - square, y) == 0
