"""A kernel of one's own is a Mercer kernel.

Only points with positive entries are graded: histogram intersection, chi-squared and cosine similarity are kernels
there, but not everywhere.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from checks import limits
from checks.case import Case, array
from checks.claim import Violation, check, expect_equal
from checks.gram import expect_psd, expect_symmetric
from checks.part import Fit, Part, numbers_of
from checks.sampling import Aim
from checks.slip import slip
from checks.strategies import generators
from reference.kernels import Array
from reference.mercer import smallest_witness

LARGEST = 4  # entry; exp(a . b) stays finite
JOB = ("mercer.not_constant", "mercer.psd")


@dataclass(frozen=True, eq=False)
class MercerCase(Case):
    A: Array = array("n", "d")
    B: Array = array("m", "d")

    def valid(self) -> bool:
        return bool(max(np.abs(self.A).max(), np.abs(self.B).max()) <= LARGEST)

    def _edits(self) -> Iterator[MercerCase]:
        for edited in super()._edits():
            yield replace(edited, B=edited.A) if self.square else edited

    @property
    def square(self) -> bool:
        return np.array_equal(self.A, self.B)

    @property
    def positive(self) -> bool:
        return bool(min(self.A.min(), self.B.min()) > 0)


def _points(rng: np.random.Generator, fewest: int, most: int, lowest: int = 1) -> Array:
    """On grids of whole numbers down to sixteenths, where distances are exact. Small sets are often on a line."""
    n = int(rng.integers(fewest, most + 1))
    count, step = ((4, 1.0), (4, 1.0), (8, 1 / 2), (8, 1 / 4), (16, 1 / 16))[rng.integers(5)]
    return rng.integers(lowest, count + 1, (n, rng.integers(1, min(n, 5) + 1))) * step


def _squares(name: str, count: int, fewest: int, most: int, lowest: int = 1) -> Aim:
    points = generators().map(lambda rng: _points(rng, fewest, most, lowest))
    return Aim(name, count, points.map(lambda X: MercerCase(X, X)))


def _near_and_far(rng: np.random.Generator, d: int) -> MercerCase:
    """A point at each end of the range, and others between them on a fine grid."""
    X = np.vstack([np.ones(d), rng.integers(1, 16 * LARGEST, (rng.integers(6, 23), d)), np.full(d, 16 * LARGEST)]) / 16
    return MercerCase(X, X)


def _rectangle(rng: np.random.Generator) -> MercerCase:
    X = _points(rng, 2, 6)
    return MercerCase(*np.split(X, [rng.integers(1, len(X))]))


CUSTOM_KERNEL = Part(
    "custom_kernel",
    ("A", "B"),
    {"K": ("n", "m")},
    MercerCase,
    (
        _squares("few points", 50, 1, 6),
        _squares("many points", 8, 8, 24),
        Aim("points on a line", 8, generators().map(lambda rng: _near_and_far(rng, 1))),
        Aim("points in space", 4, generators().map(lambda rng: _near_and_far(rng, 3))),
        _squares("points of either sign", 16, 2, 8, lowest=-4),
        Aim("two sets of points", 24, generators().map(_rectangle)),
    ),
    routine="all_rows_together",
)


def gram(case: MercerCase) -> bool:
    return case.positive and case.square


def varied(case: MercerCase) -> bool:
    """Short and long rows in several directions: a kernel that saturates, or sees only angles, tells some apart."""
    spread = case.A.max(axis=1).min() <= 1 / 8 and case.A.max() == LARGEST
    return bool(gram(case) and spread and np.linalg.matrix_rank(case.A) > 2)


@check("mercer.pairwise", CUSTOM_KERNEL, when=lambda case: case.positive, needs_answer=True, earns_with=JOB)
def pairwise(fit: Fit) -> None:
    """K[i, j] depends on A[i] and B[j] alone.

    A model is trained on a square matrix and predicts from a rectangular one, so the two must agree. A width or a mean
    that is estimated from the points of one call breaks this.
    """
    n, m = fit.K.shape
    whole = numbers_of("K for the rows of A and B together", fit.seen, [n + m, n + m])
    try:
        expect_equal("K", fit.K, whole[:n, n:], limits.FORMULA * np.abs(whole).max() + limits.ROUNDING)
    except Violation as violation:
        raise Violation(f"{violation}, as in a call on all these rows together", rows=violation.rows) from None


@check("mercer.symmetric", CUSTOM_KERNEL, when=gram, after=[pairwise], earns_with=JOB)
def symmetric(fit: Fit) -> None:
    """k(a, b) is k(b, a).

    A kernel is an inner product of its two points in some space, and their order does not matter.
    """
    expect_symmetric(fit.K)


@check("mercer.not_constant", CUSTOM_KERNEL, when=varied, after=[symmetric], earns_with=["mercer.psd"])
def not_constant(fit: Fit) -> None:
    """The kernel tells some points apart.

    A constant meets Mercer's condition, but maps all points to one.
    """
    if not np.ptp(fit.K):
        raise Violation("all entries are equal")


@check("mercer.psd", CUSTOM_KERNEL, when=gram, after=[symmetric], earns_with=[not_constant.id], points=3)
def psd(fit: Fit) -> None:
    """On any points, the kernel's matrix is positive semidefinite.

    This is Mercer's condition: v K v is a squared length in the kernel's space. A failure is a proof, and shows a v on
    as few points as possible. A pass is evidence, from sets of up to 24 points with positive entries up to 4.
    """
    K = (fit.K + fit.K.T) / 2
    if rows := smallest_witness(K, limits.FORMULA * float(np.linalg.norm(K, 2)) + limits.ROUNDING):
        chosen = np.isin(range(len(K)), rows)
        expect_psd(K * np.outer(chosen, chosen))


@check(
    "mercer.any_sign",
    CUSTOM_KERNEL,
    when=lambda case: case.square and not case.positive,
    after=[psd],
    needs_answer=True,
    severity="advisory",
    points=0,
)
def any_sign(fit: Fit) -> None:
    """It is a Mercer kernel on zero and negative entries too.

    Many good kernels are not, so this costs nothing. Such a kernel must not be used on centred data.
    """
    symmetric.claim(fit)
    psd.claim(fit)


@slip(CUSTOM_KERNEL, checks=[psd.id])
def distance(fit: Fit) -> bool:
    """This is a distance: it is 0 for equal points. A kernel is a similarity."""
    return bool(np.abs(fit.K.diagonal()).max() <= limits.FORMULA * np.abs(fit.K).max())


@slip(CUSTOM_KERNEL, checks=[psd.id])
def grows_with_distance(fit: Fit) -> bool:
    """The value grows as points move apart. Is a minus sign missing?"""
    return bool(fit.K.min() >= fit.K.diagonal().max() * (1 - limits.FORMULA) > 0)


@slip(CUSTOM_KERNEL, always=False, checks=[psd.id])
def negative_diagonal(fit: Fit) -> bool:
    """k(a, a) is a squared length, but here it is negative. Sums and products of kernels are kernels; differences
    need not be."""
    return bool(fit.K.diagonal().min() < 0)
