"""Where there is no answer, none is given."""

import subprocess
import sys

import numpy as np
import pytest

from reference import Kernel, NotSeparable, dual_perceptron, dual_qp, exact, primal_perceptron, primal_qp
from reference.smo import smo

SVM_SOLVERS = [smo, dual_qp, primal_qp, exact.solve]
X, y = [[0.0], [1.0]], [-1, 1]


@pytest.mark.parametrize("solver", [*SVM_SOLVERS, primal_perceptron, dual_perceptron])
@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[0.0], [np.nan]], y, "NaN"),
        ([[0.0], [np.inf]], y, "row 1 of X"),
        ([0.0, 1.0], y, "one row per sample"),
        (X, [-1, 1, 1], "X has 2 rows"),
        (X, [0, 1], "holds 0"),
    ],
)
def test_bad_data(solver, X, y, message):
    with pytest.raises(ValueError, match=message):
        solver(X, y)


@pytest.mark.parametrize("solver", SVM_SOLVERS)
def test_one_class_and_bad_C(solver):
    with pytest.raises(ValueError, match="both classes"):
        solver(X, [1, 1])
    with pytest.raises(ValueError, match="C must be positive"):
        solver(X, y, C=0)


@pytest.mark.parametrize("solver", [smo, dual_qp, primal_qp])
def test_spent_budget(solver):
    rng = np.random.default_rng(0)
    solution = solver(rng.normal(size=(30, 2)), rng.choice([-1, 1], 30), max_iter=2)
    assert (solution.converged, solution.iterations) == (False, 2)


def test_large_inseparable_data():
    X = np.random.default_rng(0).normal(size=(2000, 10))
    y = np.where(X[:, 0] > 0, 1, -1)
    y[:20] *= -1
    with pytest.raises(NotSeparable):
        smo(X, y, C=np.inf)


def test_indefinite_kernel():
    sigmoid = Kernel("sigmoid", gamma=1, coef0=0)
    with pytest.raises(ValueError, match="not convex"):
        dual_qp([[1], [2]], y, sigmoid)
    with pytest.raises(ValueError, match="finite C"):
        smo([[1], [2]], y, sigmoid, C=np.inf)


def test_smo_needs_numpy_alone():
    code = (
        "import sys, reference; reference.smo.smo([[0], [1]], [-1, 1], C=float('inf'));"
        "print({'cvxpy', 'scipy', 'sympy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
