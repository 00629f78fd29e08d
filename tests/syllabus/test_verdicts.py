"""Right code keeps every point however it is written, and subtle faults are found and named."""

import math

import numpy as np
import pytest
import sympy
from click.testing import CliRunner
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.kernel_approximation import RBFSampler

import reference
import verifier
from verifier.cli import main

REFERENCES = """smo_step lagrangian dual_objective quadratic_features random_fourier_features roc_curve roc_auc
    equal_error_rate one_vs_rest one_vs_one budget_perceptron""".split()  # noqa: SIM905


def step_in_place(K, y, alpha, i, j, C):
    alpha[:] = reference.smo_step(K, y, alpha, j, i, C)
    return alpha


def step_with_platts_guard(K, y, alpha, i, j, C):
    new = reference.smo_step(K, y, alpha, i, j, C)
    return alpha if abs(new[j] - alpha[j]) < 1e-3 * (new[j] + alpha[j] + 1e-3) else new


def one_classifier_for_two_classes(train, X, y, X_new):
    if len(set(y)) > 2:
        return reference.one_vs_rest(lambda rows, signs: train(rows[::-1].tolist(), list(signs[::-1])), X, y, X_new)
    return np.where(train(X, np.where(y == y[0], 1, -1))(X_new) > 0, y[0], y[y != y[0]][0])


def stop_when_full(X, y, kernel, eta, max_epochs, budget):
    alpha, K = np.zeros(len(y)), kernel(X, X) + 1
    for i in np.tile(np.arange(len(y))[::-1], max_epochs):
        if y[i] * K[i] @ (alpha * y) <= 0 and (alpha[i] or np.count_nonzero(alpha) < budget):
            alpha[i] += eta
    return alpha, alpha @ y


def fourier_in_lists(X, gamma, n_features, seed):
    rng = np.random.default_rng(seed)
    angles = X @ rng.normal(0, math.sqrt(2 * gamma), (X.shape[1], n_features)) + rng.uniform(0, math.pi, n_features)
    return (np.cos(angles) * math.sqrt(2 / n_features)).tolist()


RIGHT = [
    *((name, getattr(reference, name)) for name in REFERENCES),
    ("smo_step", step_in_place),
    ("smo_step", step_with_platts_guard),
    ("smo_step", lambda K, y, alpha, i, j, C: reference.smo_step(K, y, alpha, i, j, C).astype(np.float32)),
    ("dual_objective", lambda alpha, y, K: math.fsum(alpha) - (alpha * y) @ K @ (alpha * y) / 2),
    ("dual_objective", lambda alpha, y, K: alpha.sum() - alpha @ np.where(y[:, None] == y, K, -K) @ alpha / 2),
    ("dual_objective", lambda alpha, y, K: alpha.sum() - (alpha / y) @ K @ (alpha / y) / 2),
    ("quadratic_features", lambda X: np.hstack([reference.quadratic_features(X)[:, ::-1], 0 * X]).astype(np.float32)),
    ("random_fourier_features", fourier_in_lists),
    (
        "random_fourier_features",
        lambda X, gamma, n_features, seed: RBFSampler(
            gamma=gamma, n_components=n_features, random_state=seed
        ).fit_transform(X),
    ),
    ("custom_kernel", lambda A, B: np.minimum(A[:, None], B).sum(axis=2)),
    ("custom_kernel", lambda A, B: (2 * A[:, None] * B / (A[:, None] + B)).sum(axis=2)),
    ("custom_kernel", lambda A, B: 1 - cdist(A, B, "cosine")),
    ("custom_kernel", lambda A, B: np.sqrt(A) @ np.sqrt(B).T),
    ("custom_kernel", lambda A, B: np.exp(A @ B.T)),
    ("custom_kernel", lambda A, B: np.minimum(np.minimum.outer(A.sum(axis=1), B.sum(axis=1)), 1)),
    ("custom_kernel", lambda A, B: np.exp(-1e-3 * cdist(A, B)).astype(np.float32)),
    ("roc_curve", lambda y, scores: metrics.roc_curve(y, scores)[:2]),
    ("roc_curve", lambda y, scores: np.repeat(reference.roc_curve(y, scores), 2, axis=1)),
    ("one_vs_rest", one_classifier_for_two_classes),
    ("budget_perceptron", stop_when_full),
]


@pytest.mark.parametrize(("name", "function"), RIGHT)
def test_right_code_earns_every_point(name, function):
    report = verifier.verify({name: function})
    assert report.ok, str(report)
    assert report.score == report.max_score > 0


def result_of(check_id, **code):
    return next(result for result in verifier.verify(code).checks if result.id == check_id)


def dual_by_triangle(alpha, y, K):
    pairs = sum(alpha[i] * alpha[j] * y[i] * y[j] * K[j, i] for j in range(len(y)) for i in range(j))
    return sum(alpha) - pairs - sympy.Rational(1, 2) * np.sum(alpha**2 * np.diag(K))


def test_the_proof_knows_that_K_is_symmetric_and_labels_square_to_one():
    assert result_of("derivation.dual_proof", dual_objective=dual_by_triangle).status == "passed"


@pytest.mark.parametrize(
    ("extra", "words"),
    [
        (lambda b, xi, beta: beta @ xi, "the term in beta[0] xi[0] is missing"),
        (lambda b, xi, beta: 2 * beta @ xi, "the term in beta[0] xi[0] has the wrong sign"),
        (lambda b, xi, beta: beta @ xi / 2, "the term in beta[0] xi[0] has the factor -0.5; it should have -1"),
        (lambda b, xi, beta: b * b / 2, "a term in b^2 does not belong"),
    ],
)
def test_the_wrong_term_is_named(extra, words):
    def lagrangian(w, b, xi, alpha, beta, X, y, C):
        return reference.lagrangian(w, b, xi, alpha, beta, X, y, C) + extra(b, xi, beta)

    assert words in result_of("derivation.lagrangian", lagrangian=lagrangian).message


@pytest.mark.parametrize(
    ("kernel", "points"),
    [
        (lambda A, B: A @ B.T - 1, 1),
        (lambda A, B: np.tanh(A @ B.T), 2),
        (lambda A, B: np.exp(-(cdist(A, B) ** 3)), 3),
        (lambda A, B: 1.0 * (cdist(A, B) <= 1), 3),
    ],
)
def test_a_false_kernel_is_shown_on_the_fewest_points(kernel, points):
    found = result_of("mercer.psd", custom_kernel=kernel)
    assert (found.status, len(found.rows)) == ("failed", points)


def test_a_phase_that_misses_part_of_the_circle_is_found():
    def features(X, gamma, n_features, seed):
        rng = np.random.default_rng(seed)
        angles = X @ rng.normal(0, math.sqrt(2 * gamma), (X.shape[1], n_features))
        return np.cos(angles + rng.uniform(0, 5.2, n_features)) * math.sqrt(2 / n_features)

    found = result_of("features.fourier", random_fourier_features=features)
    assert (found.status, list(found.returned)) == ("failed", ["Phi @ Phi.T"])


def test_a_knockout_is_not_a_vote():
    def one_vs_one(train, X, y, X_new):
        classes = np.unique(y)
        standing = np.full(len(X_new), classes[0])
        for place, challenger in enumerate(classes):
            for holder in classes[:place]:
                rows = np.isin(y, [holder, challenger])
                wins = train(X[rows], np.where(y[rows] == challenger, 1, -1))(X_new) > 0
                standing[wins & (standing == holder)] = challenger
        return standing

    assert result_of("multiclass.pairs_winner", one_vs_one=one_vs_one).status == "failed"


def test_routines_work_in_a_confined_process_with_reordered_parameters(tmp_path):
    (tmp_path / "course.py").write_text(
        "import numpy as np\n"
        "def dual_objective(K, alpha, y):\n"
        "    return np.sum(alpha - alpha * y * (K @ (y * alpha)) / 2)\n"
        "def one_vs_rest(X, y, X_new, train):\n"
        "    return y[np.argmax([train(X, 2 * (y == label) - 1)(X_new) for label in y], axis=0)]\n"
    )
    statuses = {result.id: result.status for result in verifier.verify(tmp_path / "course.py").checks}
    assert statuses["derivation.dual_proof"] == statuses["multiclass.rest_winner"] == "passed"
    assert statuses["multiclass.rest_count"] == "failed"


@pytest.mark.parametrize(
    ("name", "line"), [("derivation", "beta[0] = C - alpha[0]"), ("smo.best", "t = slope/curvature")]
)
def test_explain_shows_the_derivation(name, line):
    shown = CliRunner().invoke(main, ["explain", name]).output
    assert line in shown
    assert "the difference = 0\n" in shown
