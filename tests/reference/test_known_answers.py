"""Problems small enough to solve on paper."""

import numpy as np
import pytest
from sympy import Rational

from reference import LINEAR, Kernel, dual_qp, exact, primal_qp, residuals
from reference.perceptron import dual_perceptron, novikoff, primal_perceptron
from reference.smo import smo

THREE = np.array([[3.0, 3], [4, 3], [1, 1]]), np.array([1.0, 1, -1])
FOUR = np.array([[1.0, 2], [2, 3], [3, 1], [4, 2]]), np.array([1.0, 1, -1, -1])
XOR = np.array([[0.0, 0], [1, 1], [1, 0], [0, 1]]), np.array([1.0, 1, -1, -1])

# X, y, kernel, C, alpha (None where it is not unique), lowest and highest b, objective
SVMS = {
    "three points": (*THREE, LINEAR, np.inf, ["1/4", 0, "1/4"], -2, -2, "1/4"),
    "alpha not unique": (*FOUR, LINEAR, np.inf, None, "1/3", "1/3", "4/9"),
    "xor": (*XOR, Kernel("polynomial"), np.inf, ["10/3", 2, "8/3", "8/3"], 1, 1, "16/3"),
    "no free vector": ([[4], [0], [2]], [1, -1, -1], LINEAR, "1/10", ["1/10", 0, "1/10"], "-7/5", -1, "9/50"),
    "narrow b": ([[3], [2], [4]], [-1, 1, -1], LINEAR, "1/10", ["1/10", "1/10", 0], "-7/10", "-3/5", "39/200"),
    "free vectors": ([[4], [3], [0]], [1, 1, -1], LINEAR, 1, [0, "2/9", "2/9"], -1, -1, "2/9"),
    "zero curvature": ([[1], [1]], [-1, 1], LINEAR, 1, [1, 1], -1, 1, 2),
}


@pytest.mark.parametrize("name", SVMS)
def test_exact_solver_and_exact_residuals(name):
    X, y, kernel, C, alpha, low, high, objective = SVMS[name]
    y, C = exact.rational(y), exact.rational(C)
    solution = exact.solve(X, y, kernel, C)
    scores = exact.gram(X, kernel) @ (solution.alpha * y)
    sides = residuals.off_bounds(solution.alpha, C)
    assert alpha is None or list(solution.alpha) == list(exact.rational(alpha))
    assert residuals.bias_interval(y, scores, *sides) == (Rational(low), Rational(high))
    assert residuals.dual_value(y, solution.alpha, scores) == Rational(objective)
    assert residuals.duality_gap(y, solution.alpha, solution.b, scores, C) == 0
    assert not residuals.slackness_residuals(y * (scores + solution.b), *sides).any()
    assert not residuals.box_residuals(solution.alpha, C).any()
    assert residuals.equality_residual(y, solution.alpha) == 0


@pytest.mark.parametrize("solver", [smo, dual_qp])
@pytest.mark.parametrize("name", SVMS)
def test_float_solvers(name, solver):
    X, y, kernel, C, alpha, low, high, objective = SVMS[name]
    solution = solver(X, y, kernel, float(exact.rational(C)), tol=1e-10)
    scores = kernel(X, X) @ (solution.alpha * y)
    assert solution.converged
    assert alpha is None or solution.alpha == pytest.approx(exact.rational(alpha).astype(float), abs=1e-7)
    assert Rational(low) - 1e-7 <= solution.b <= Rational(high) + 1e-7
    assert residuals.dual_value(np.array(y), solution.alpha, scores) == pytest.approx(float(Rational(objective)))


@pytest.mark.parametrize(("data", "w", "b"), [(THREE, [1 / 2, 1 / 2], -2), (FOUR, [-2 / 3, 2 / 3], 1 / 3)])
def test_primal_qp(data, w, b):
    solution = primal_qp(*data, C=np.inf)
    assert [*solution.w, solution.b] == pytest.approx([*w, b])


def test_residuals_measure_a_wrong_answer():
    y, alpha, C = exact.rational([-1, 1]), exact.rational([2, "5/2"]), exact.rational("9/4")
    scores = exact.gram([[0], [1]]) @ (alpha * y)
    assert list(residuals.box_residuals(alpha, C)) == [0, Rational(1, 4)]
    assert residuals.equality_residual(y, alpha) == Rational(1, 2)
    assert list(residuals.slackness_residuals(y * scores, *residuals.off_bounds(alpha, C))) == [1, Rational(3, 2)]
    assert residuals.duality_gap(y, alpha, 0, scores, C) == 4


@pytest.mark.parametrize(
    ("data", "alpha", "w", "b", "bound"), [(THREE, [2, 0, 5], [1, 1], -3, 117), (FOUR, [3, 0, 2, 0], [-3, 4], 1, 21)]
)
def test_perceptron(data, alpha, w, b, bound):
    X, y = data
    dual, primal = dual_perceptron(X, y), primal_perceptron(X, y)
    assert (list(dual.alpha), dual.b, list(primal.w), primal.b) == (alpha, b, w, b)
    assert dual.converged and primal.converged
    assert novikoff(X @ X.T, y).bound == pytest.approx(bound)


def test_sequence_of_mistakes_does_not_depend_on_eta():
    assert dual_perceptron(*THREE).mistakes == primal_perceptron(*THREE, eta=0.1).mistakes == (0, 2, 2, 2, 0, 2, 2)


def test_sigmoid_kernel_is_indefinite_and_irrational():
    X, kernel = [[1.0], [2.0]], Kernel("sigmoid", gamma=1, coef0=0)
    assert np.linalg.eigvalsh(kernel(X, X)) == pytest.approx([-0.091, 1.852], abs=1e-3)
    assert exact.gram(X, kernel) is None


def test_float_parameters_keep_a_gram_matrix_exact():
    assert exact.gram([["1/3"]], Kernel("polynomial", gamma=0.5, degree=2.0, coef0=1.0))[0, 0] == Rational(361, 324)
