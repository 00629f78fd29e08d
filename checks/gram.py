"""Gram matrices are symmetric, positive semidefinite (Mercer), and hold the right entries."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from hypothesis import strategies as st

from checks import limits
from checks.case import Case, array, number
from checks.claim import Violation, check, close, expect_equal, show
from checks.part import Fit, Part
from checks.sampling import Aim
from checks.slip import slip
from checks.strategies import Data, blobs, kernels, labelled, scaled
from reference.kernels import LINEAR, Array, Kernel, gram_matrix


@dataclass(frozen=True, eq=False)
class GramCase(Case):
    X: Array = array("n", "d")
    kernel: Kernel = number(LINEAR)

    @cached_property
    def K(self) -> Array:
        return gram_matrix(self.X, self.kernel)


def gram_cases(data: st.SearchStrategy[Data], rows: int | None = None) -> st.SearchStrategy[GramCase]:
    return st.builds(GramCase, data.map(lambda pair: pair[0][:rows]), kernels)


AIMS = (
    Aim("gram inputs", 52, gram_cases(scaled(labelled(n=(2, 4)), 1.0, 0.5, 0.3, 4.0))),
    Aim("gram of one point", 4, gram_cases(labelled(n=(2, 2)), rows=1)),
    Aim("large gram inputs", 4, gram_cases(blobs(n=(8, 40), gap=0.0))),
)
GRAM_MATRIX = Part("gram_matrix", ("X", "kernel"), {"K": ("n", "n")}, GramCase, AIMS)


def expect_symmetric(K: Array) -> None:
    error, limit = np.abs(K - K.T), limits.FORMULA * np.abs(K).max() + limits.ROUNDING
    if error.max() > limit:
        i, j = np.unravel_index(error.argmax(), K.shape)
        raise Violation(
            f"K[{i}, {j}] is {show(K[i, j])} and K[{j}, {i}] is {show(K[j, i])}; they may differ by {limit:.1g}",
            rows=(i, j),
        )


def expect_psd(K: Array) -> None:
    values, vectors = np.linalg.eigh((K + K.T) / 2)
    limit = limits.FORMULA * np.abs(values).max() + limits.ROUNDING
    if values[0] < -limit:
        witness = vectors[:, 0] / vectors[np.abs(vectors[:, 0]).argmax(), 0]
        raise Violation(
            f"v = {show(witness)} gives v K v = {show(witness @ K @ witness)}; it should be at least 0"
            f" (within {limit:.1g})",
            rows=np.flatnonzero(np.abs(witness) > 0.01),
        )


@check("gram.symmetric", GRAM_MATRIX, needs_answer=True, earns_with=["gram.entries"])
def symmetric(fit: Fit) -> None:
    """The Gram matrix is symmetric.

    K[i, j] is an inner product of points i and j in the kernel's space, and their order does not matter.
    """
    expect_symmetric(fit.K)


@check(
    "gram.psd",
    GRAM_MATRIX,
    when=lambda case: case.kernel.name != "sigmoid",
    after=[symmetric],
    earns_with=["gram.entries"],
)
def psd(fit: Fit) -> None:
    """The Gram matrix of a Mercer kernel is positive semidefinite.

    v K v is the squared length of sum(v_i phi(x_i)), so no v makes it negative. A failure shows such a v.
    The sigmoid kernel is no Mercer kernel, and is left out.
    """
    expect_psd(fit.K)


@check("gram.entries", GRAM_MATRIX, after=[symmetric, psd])
def entries(fit: Fit) -> None:
    """K[i, j] is kernel(X[i], X[j]).

    It must come from the kernel that is passed in, whichever that is.
    """
    expect_equal("K", fit.K, fit.case.K)


@slip(GRAM_MATRIX)
def one_triangle(fit: Fit) -> bool:
    """Only one triangle of the matrix is filled in."""
    return any(
        close(fit.K, half(fit.case.K, k)) for half, k in ((np.triu, 0), (np.triu, 1), (np.tril, 0), (np.tril, -1))
    )


@slip(GRAM_MATRIX)
def empty_diagonal(fit: Fit) -> bool:
    """The diagonal is left at zero."""
    return close(fit.K, fit.case.K - np.diag(fit.case.K.diagonal()))


@slip(GRAM_MATRIX)
def double_diagonal(fit: Fit) -> bool:
    """The diagonal is counted twice, as when a triangle is added to its transpose."""
    return close(fit.K, fit.case.K + np.diag(fit.case.K.diagonal()))


@slip(GRAM_MATRIX)
def kernel_ignored(fit: Fit) -> bool:
    """The kernel that is passed in is ignored: the entries are plain dot products."""
    return close(fit.K, fit.case.X @ fit.case.X.T)


@slip(GRAM_MATRIX)
def integer_matrix(fit: Fit) -> bool:
    """The matrix holds integers, so fractions are cut off."""
    return not (fit.K % 1).any() and bool(np.abs(fit.K - fit.case.K).max() <= 1)
