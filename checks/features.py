"""Feature maps reproduce their kernels: the quadratic one exactly, and random Fourier features within a bound."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from hypothesis import strategies as st

from checks import limits
from checks.case import Case, array, number
from checks.claim import Violation, check, close, expect_equal
from checks.part import Fit, Part, numbers_of
from checks.sampling import Aim
from checks.slip import Slip, slip
from checks.strategies import generators, matrices
from reference.features import fourier_error_bound
from reference.kernels import Array, polynomial_kernel, rbf_kernel
from reference.margin import separable

PRODUCTS = "Phi @ Phi.T"
MANY = 20_000  # features. With three rows, even plain loops and lists stay within a call's limits.
MOST_SHOWN = 50


@dataclass(frozen=True, eq=False)
class QuadraticCase(Case):
    X: Array = array("n", "d")

    @cached_property
    def xor(self) -> Array | None:
        """The labels of XOR, if the points are the corners of an upright rectangle."""
        if self.X.shape != (4, 2) or len(np.unique(self.X, axis=0)) < 4:
            return None
        upright = all(len(set(column)) == 2 for column in self.X.T.tolist())
        return np.sign(self.X - self.X.mean(axis=0)).prod(axis=1) if upright else None


@dataclass(frozen=True, eq=False)
class FourierCase(Case):
    X: Array = array("n", "d")
    gamma: float = number(1.0, 2.0, 0.25)
    n_features: int = number(2, MANY)
    seed: int = number(0)

    @property
    def bound(self) -> float:
        return fourier_error_bound(self.n_features, limits.FALSE_ALARM)


class MapFit(Fit):
    @cached_property
    def K(self) -> Array:
        return self.Phi @ self.Phi.T


def _points(*rows: int) -> st.SearchStrategy[Array]:
    shapes = st.tuples(st.sampled_from(rows), st.integers(1, 5))
    return st.builds(np.multiply, shapes.flatmap(lambda shape: matrices(*shape)), st.sampled_from((1, 0.5, 0.3)))


def _wide_case(rng: np.random.Generator) -> FourierCase:
    """The origin, where a wrong phase shows most, and two points at distances where a wrong spread does."""
    gamma, directions = float(rng.choice((0.05, 0.25, 2.0, 4.0))), rng.normal(size=(2, rng.integers(1, 5)))
    lengths = np.sqrt(np.array([[0.8], [2.5]]) / gamma) / np.linalg.norm(directions, axis=1, keepdims=True)
    X = np.vstack([0 * directions[0], np.round(directions * lengths, 1) + 0])
    return FourierCase(rng.permutation(X), gamma, MANY, int(rng.integers(100)))


def _products_if_wide(answer: dict[str, Any]) -> dict[str, Any]:
    Phi = answer["Phi"]
    wide = isinstance(Phi, np.ndarray) and Phi.ndim == 2 and len(Phi) < MOST_SHOWN < Phi.shape[1]
    return {PRODUCTS: Phi @ Phi.T} if wide else answer


_corners = np.array([[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]])
_narrow = st.builds(
    FourierCase,
    _points(1, 2, 3, 4),
    st.sampled_from((1.0, 0.1, 2.0)),
    st.sampled_from((2, 4, 6, 10)),
    st.integers(0, 3),
)
QUADRATIC_FEATURES = Part(
    "quadratic_features",
    ("X",),
    {"Phi": ("n", "features")},
    QuadraticCase,
    (
        Aim("points to map", 40, _points(1, 2, 3, 4, 6).map(QuadraticCase)),
        Aim("xor to map", 8, matrices(1, 2, 2).map(lambda shift: QuadraticCase(_corners + shift))),
    ),
    MapFit,
    routine="last_row_alone",
)
RANDOM_FOURIER_FEATURES = Part(
    "random_fourier_features",
    ("X", "gamma", "n_features", "seed"),
    {"Phi": ("n", "features")},
    FourierCase,
    (Aim("few features", 24, _narrow), Aim("many features", 8, generators().map(_wide_case))),
    MapFit,
    seeded=True,
    routine="last_row_alone",
    shown=_products_if_wide,
)


def expect_rowwise(fit: MapFit) -> None:
    alone = numbers_of("Phi for the last row alone", fit.seen, [1, fit.Phi.shape[1]])
    try:
        expect_equal("Phi", np.vstack([fit.Phi[:-1], alone]), fit.Phi)
    except Violation as violation:
        raise Violation(f"in a second call, on the last row alone, {violation}", rows=violation.rows) from None


@check("features.quadratic_map", QUADRATIC_FEATURES, needs_answer=True, earns_with=["features.quadratic"])
def quadratic_map(fit: MapFit) -> None:
    """A point's quadratic features depend on that point alone.

    Otherwise new points could not be mapped into the space in which a model was trained.
    """
    expect_rowwise(fit)


@check("features.xor", QUADRATIC_FEATURES, when=lambda case: case.xor is not None, after=[quadratic_map])
def xor(fit: MapFit) -> None:
    """The quadratic features make XOR separable.

    No line parts the two diagonals of a rectangle, but the product of the two coordinates does.
    """
    if not separable(fit.K / (np.abs(fit.K).max() or 1), fit.case.xor):
        raise Violation("no hyperplane in the space of these features parts one diagonal from the other")


@check("features.quadratic", QUADRATIC_FEATURES, after=[quadratic_map, xor], points=3)
def quadratic(fit: MapFit) -> None:
    """Phi Phi^T is (X X^T + 1)^2.

    Multiplied out, the kernel is a sum of products of a function of x and the same function of z. Those functions are
    the features; any number of columns, in any order, will do.
    """
    expect_equal(f"({PRODUCTS})", fit.K, polynomial_kernel(fit.case.X, fit.case.X, 2, 1))


@check("features.fourier_map", RANDOM_FOURIER_FEATURES, needs_answer=True, earns_with=["features.fourier"])
def fourier_map(fit: MapFit) -> None:
    """The seed fixes one map into n_features dimensions.

    A point gets the same features in every call with that seed, whichever points come with it.
    """
    if fit.Phi.shape[1] != fit.case.n_features:
        raise Violation(f"Phi has {fit.Phi.shape[1]} columns; it should have {fit.case.n_features}")
    expect_rowwise(fit)


@check(
    "features.fourier",
    RANDOM_FOURIER_FEATURES,
    when=lambda case: case.n_features == MANY,
    after=[fourier_map],
    points=3,
)
def fourier(fit: MapFit) -> None:
    """With many random features, Phi Phi^T is near the RBF kernel.

    Each entry is a mean of independent, bounded terms. By Bernstein's inequality, with 20,000 features it misses by
    more than 0.056 with a probability under 1e-12, so a right map fails less than once in a billion runs. Cosines with
    a random phase and pairs of cosine and sine are both right.
    """
    expect_equal(f"({PRODUCTS})", fit.K, rbf_kernel(fit.case.X, fit.case.X, fit.case.gamma), fit.case.bound)


@slip(RANDOM_FOURIER_FEATURES, always=False, checks=[fourier_map.id])
def seed_ignored(fit: MapFit) -> bool:
    """The random numbers do not all come from `seed`, or how many are drawn depends on the number of rows."""
    return fit.Phi.shape[1] == fit.case.n_features


@slip(RANDOM_FOURIER_FEATURES, checks=[fourier_map.id])
def twice_as_wide(fit: MapFit) -> bool:
    """n_features frequencies are drawn, and each gives two columns."""
    return fit.Phi.shape[1] == 2 * fit.case.n_features


def _quadratic(cause: str, products: Callable[[Array, Array], Array]) -> Slip:
    """`products` is given x . z, and the sum of the squares of its terms."""

    def explains(fit: MapFit) -> bool:
        X = fit.case.X
        return close(fit.K, products(X @ X.T, X**2 @ X.T**2))

    return Slip(cause, (QUADRATIC_FEATURES,), explains, always=True, checks=())


def _fourier(cause: str, products: Callable[[Array, float], Array], scale: float = 1.0) -> Slip:
    def explains(fit: MapFit) -> bool:
        return bool(np.abs(fit.K / scale - products(fit.case.X, fit.case.gamma)).max() <= fit.case.bound)

    return Slip(cause, (RANDOM_FOURIER_FEATURES,), explains, always=True, checks=(fourier.id,))


def _rbf(X: Array, gamma: float) -> Array:
    return rbf_kernel(X, X, gamma)


SLIPS = (
    _quadratic("The products of two coordinates lack their weight.", lambda s, q: 1 + 2 * s + (s**2 + q) / 2),
    _quadratic("The products of two coordinates are left out.", lambda s, q: 1 + 2 * s + q),
    _quadratic("Each product of two coordinates is counted twice.", lambda s, q: 1 + 2 * s + 2 * s**2 - q),
    _quadratic("The coordinates themselves lack their weight.", lambda s, q: 1 + s + s**2),
    _quadratic("No feature has a weight, though some terms occur twice.", lambda s, q: 1 + s + (s**2 + q) / 2),
    _quadratic("A weight is applied to both factors, and so is squared.", lambda s, q: 1 + 4 * s + 2 * s**2 - q),
    _quadratic("The constant feature is left out.", lambda s, q: 2 * s + s**2),
    _quadratic("These are the features of (x . z)^2, without the 1.", lambda s, q: s**2),
    _fourier("The features' scale is off: their inner products are half the kernel.", _rbf, 0.5),
    _fourier("The features' scale is off: their inner products are twice the kernel.", _rbf, 2),
    _fourier("The features are not scaled by their number.", _rbf, MANY / 2),
    _fourier("The frequencies have half the variance that they need.", lambda X, gamma: _rbf(X, gamma / 2)),
    _fourier("A variance is passed where a standard deviation belongs.", lambda X, gamma: _rbf(X, 2 * gamma**2)),
    _fourier("gamma is used as the frequencies' standard deviation.", lambda X, gamma: _rbf(X, gamma**2 / 2)),
    _fourier("gamma is not used.", lambda X, gamma: _rbf(X, 0.5)),
    _fourier(
        "The cosines have neither a random phase nor sines beside them.",
        lambda X, gamma: _rbf(X, gamma) + rbf_kernel(X, -X, gamma),
    ),
)
