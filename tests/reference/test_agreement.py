"""Solvers that share no code reach the same optimum."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn import datasets
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from reference import LINEAR, Kernel, NotSeparable, dual_qp, embedding, exact, gram_blocks, primal_qp, residuals
from reference.perceptron import dual_perceptron, novikoff, primal_perceptron
from reference.products import kernel_times
from reference.smo import smo

KERNELS = [LINEAR, Kernel("rbf", gamma=0.3), Kernel("polynomial", 0.5, 3), Kernel("sigmoid", 0.1, coef0=-0.2)]


def degenerate(seed):
    """A few points of a small grid: duplicates, collinear points and singular Gram matrices are common."""
    rng = np.random.default_rng(seed)
    n = rng.integers(2, 9)
    return rng.integers(-2, 3, (n, rng.integers(1, 4))).astype(float), np.append([1.0, -1], rng.choice([-1, 1], n - 2))


def assert_agreement(X, y, kernel, C):
    K = kernel(X, X)
    svc = SVC(kernel="precomputed", C=C, tol=1e-9).fit(K, y)
    theirs = np.zeros(len(y))
    theirs[svc.support_] = abs(svc.dual_coef_[0])
    expected = pytest.approx(residuals.dual_value(y, theirs, K @ (theirs * y)), rel=1e-6)
    for solution in (smo(X, y, kernel, C, tol=1e-9), dual_qp(X, y, kernel, C)):
        scores = K @ (solution.alpha * y)
        assert solution.converged
        assert residuals.dual_value(y, solution.alpha, scores) == expected
        assert residuals.duality_gap(y, solution.alpha, solution.b, scores, C) < 1e-6 * solution.alpha.sum()
    features = X if kernel == LINEAR else embedding(K)
    primal = primal_qp(features, y, C)
    assert primal.converged
    assert residuals.primal_value(primal.w @ primal.w, y * (features @ primal.w + primal.b), C) == expected


@pytest.mark.parametrize("seed", range(27))
def test_generated_problems(seed):
    assert_agreement(*degenerate(seed), KERNELS[seed % 3], [0.1, 1, 10][seed // 3 % 3])


@pytest.mark.parametrize("C", [0.1, 1, 10])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize(
    ("name", "pair"), [("iris", (1, 2)), ("wine", (0, 1)), ("breast_cancer", (0, 1)), ("digits", (3, 8))]
)
def test_real_data(name, pair, kernel, C):
    X, labels = getattr(datasets, f"load_{name}")(return_X_y=True)
    rows = np.isin(labels, pair)
    y = np.where(labels[rows] == pair[0], 1.0, -1.0)
    assert_agreement(scale(X)[rows], y, Kernel(kernel, gamma=1 / X.shape[1]), C)


@pytest.mark.parametrize("seed", range(40))
def test_hard_margin_against_exact_arithmetic(seed):
    X, y = degenerate(seed)
    K = X @ X.T
    try:
        optimum = float(exact.solve(X, y, C=np.inf).alpha.sum())
    except NotSeparable:
        assert novikoff(K, y)[1:] == (0, np.inf)
        for solver in (smo, dual_qp, primal_qp):
            with pytest.raises(NotSeparable):
                solver(X, y, C=np.inf)
        return
    assert smo(X, y, C=np.inf, tol=1e-9).alpha.sum() == pytest.approx(optimum)
    # Mirrored through the origin, the points have their best hyperplane through it, with |w|^2 = sum(alpha).
    Z = np.column_stack([X, np.ones(len(X))])
    mirrored = exact.solve(np.vstack([Z, -Z]), np.append(y, -y), C=np.inf)
    assert novikoff(K, y).margin == pytest.approx(float(mirrored.alpha.sum()) ** -0.5, rel=1e-9)


@pytest.mark.parametrize("ties", ["mistake", "positive", "negative"])
@pytest.mark.parametrize("order", ["cyclic", "restart", "repeat"])
def test_perceptrons_agree_and_keep_their_bounds(order, ties):
    for X, y in map(degenerate, range(40)):
        bound = novikoff(X @ X.T, y).bound
        epochs = 5 if np.isinf(bound) else int(bound) + 1
        dual, primal = (
            dual_perceptron(X, y, LINEAR, 0.5, epochs, order, ties),
            primal_perceptron(X, y, 0.5, epochs, order, ties),
        )
        assert (dual.mistakes, dual.b, list((dual.alpha * y) @ X)) == (primal.mistakes, primal.b, list(primal.w))
        assert dual.converged == np.isfinite(bound)
        assert len(dual.mistakes) <= bound + 1e-9 if dual.converged else epochs <= len(dual.mistakes) <= len(y) * epochs


def test_orders_and_ties_differ():
    X, y = [[2], [1], [3]], [1, -1, 1]
    starts = {order: dual_perceptron(X, y, order=order).mistakes[:4] for order in ("cyclic", "restart", "repeat")}
    assert starts == {"cyclic": (0, 1, 1, 2), "restart": (0, 1, 1, 0), "repeat": (0, 1, 1, 2)}
    assert primal_perceptron([[4], [1], [0]], [1, -1, -1], order="repeat").mistakes[:4] == (0, 1, 1, 1)
    assert primal_perceptron([[4], [1], [0]], [1, -1, -1], order="cyclic").mistakes[:4] == (0, 1, 2, 1)
    assert [primal_perceptron([[1]], [1], ties=t).mistakes for t in ("mistake", "positive", "negative")] == [
        (0,),
        (),
        (0,),
    ]


@pytest.mark.parametrize("tol", [1e-3, 1e-8])
@pytest.mark.parametrize("kernel", [*KERNELS, lambda A, B: A @ B.T], ids=[*(k.name for k in KERNELS), "function"])
def test_working_sets_meet_the_tolerance_with_a_small_cache(kernel, tol):
    X, labels = datasets.make_classification(600, 5, random_state=0)
    y = 2.0 * labels - 1
    solution = smo(X, y, kernel, 0.3, tol, cache_mb=0.2)
    margins = y * (kernel(X, X) @ (solution.alpha * y) + solution.b)
    assert solution.converged
    assert residuals.slackness_residuals(margins, *residuals.off_bounds(solution.alpha, 0.3)).max() <= tol
    assert residuals.equality_residual(y, solution.alpha) < 1e-10


def test_smo_memory_is_bounded_by_its_cache():
    X, labels = datasets.make_classification(3000, 5, random_state=0)
    tracemalloc.start()
    smo(X, 2 * labels - 1, KERNELS[1], cache_mb=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * 2**20  # the Gram matrix takes 69 MB


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("kernel", [*KERNELS, Kernel("polynomial")], ids=repr)
def test_blocks_equal_the_whole_matrix(kernel, form):
    rng = np.random.default_rng(0)
    A, B, weights = rng.normal(size=(300, 3)), rng.normal(size=(600, 3)), rng.normal(size=600)
    assert kernel_times(form(A), form(B), weights, kernel) == pytest.approx(kernel(A, B) @ weights)
    np.testing.assert_allclose(np.vstack([block for _, block in gram_blocks(A, B, kernel)]), kernel(A, B), atol=1e-12)
