"""The four kernels match their formulas."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from hypothesis import strategies as st

from checks.case import Case, array, number
from checks.claim import check, close, expect_equal
from checks.part import Fit, Part
from checks.sampling import Aim
from checks.slip import Slip
from checks.strategies import generators, matrices
from reference.kernels import Array, linear_kernel, polynomial_kernel, rbf_kernel, sigmoid_kernel


@dataclass(frozen=True, eq=False)
class KernelCase(Case):
    A: Array = array("n", "d")
    B: Array = array("m", "d")
    gamma: float = number(1.0, 2.0, 0.5)
    degree: int = number(2, 1, 3)
    coef0: float = number(1.0, 0.0)

    def valid(self) -> bool:
        return bool(self.gamma * np.abs(self.linear).max() < 300)  # a tanh written with exp must not overflow

    @cached_property
    def linear(self) -> Array:
        return linear_kernel(self.A, self.B)

    @cached_property
    def polynomial(self) -> Array:
        return polynomial_kernel(self.A, self.B, self.degree, self.coef0)

    @cached_property
    def rbf(self) -> Array:
        return rbf_kernel(self.A, self.B, self.gamma)

    @cached_property
    def sigmoid(self) -> Array:
        return sigmoid_kernel(self.A, self.B, self.gamma, self.coef0)

    @property
    def differences(self) -> Array:
        return self.A[:, None] - self.B

    @property
    def squared(self) -> Array:
        return (self.differences**2).sum(axis=2)


@st.composite
def kernel_cases(draw: st.DrawFn, large: bool = False) -> KernelCase:
    """Rectangular and square inputs, at small and large scale."""
    if large:
        rng = draw(generators())
        n, m, d = rng.integers((5, 5, 4), (70, 70, 12)).tolist()
        rows = np.round(rng.normal(size=(n + m, d)) / 2, 2)
    else:
        n, m, d = draw(_shapes)
        rows = draw(matrices(n + m, d)) * draw(_scales)
    return KernelCase(rows[:n], rows[n:], draw(_gammas), draw(st.integers(1, 5)), draw(_offsets))


_shapes = st.sampled_from([(n, m, d) for n in (1, 2, 3) for m in (1, 2, 3) for d in (1, 2, 3)])
_scales = st.sampled_from((1.0, 0.5, 0.3, 1.0, 0.01, 8.0))
_gammas = st.sampled_from((0.5, 2.0, 1.0, 0.1, 0.01, 5.0))
_offsets = st.sampled_from((1.0, 0.0, 2.0, 0.5, -1.0))
AIMS = (Aim("kernel inputs", 146, kernel_cases()), Aim("large kernel inputs", 4, kernel_cases(large=True)))

LINEAR_KERNEL, POLYNOMIAL_KERNEL, RBF_KERNEL, SIGMOID_KERNEL = (
    Part(f"{name}_kernel", ("A", "B", *parameters), {"K": ("n", "m")}, KernelCase, AIMS)
    for name, *parameters in (
        ("linear",),
        ("polynomial", "degree", "coef0"),
        ("rbf", "gamma"),
        ("sigmoid", "gamma", "coef0"),
    )
)


@check("kernel.linear", LINEAR_KERNEL, needs_answer=True)
def linear(fit: Fit) -> None:
    """K[i, j] is the dot product of A[i] and B[j].

    A and B may have different numbers of rows, and the result has one row for each row of A.
    """
    expect_equal("K", fit.K, fit.case.linear)


@check("kernel.polynomial", POLYNOMIAL_KERNEL, needs_answer=True)
def polynomial(fit: Fit) -> None:
    """K[i, j] is (A[i] . B[j] + coef0) ^ degree.

    A misplaced bracket still gives a symmetric, positive semidefinite matrix, so the entries themselves are compared.
    """
    expect_equal("K", fit.K, fit.case.polynomial)


@check("kernel.rbf", RBF_KERNEL, needs_answer=True)
def rbf(fit: Fit) -> None:
    """K[i, j] is exp(-gamma |A[i] - B[j]|^2).

    It is 1 for equal points and falls towards 0 with their squared Euclidean distance.
    """
    expect_equal("K", fit.K, fit.case.rbf)


@check("kernel.sigmoid", SIGMOID_KERNEL, needs_answer=True)
def sigmoid(fit: Fit) -> None:
    """K[i, j] is tanh(gamma A[i] . B[j] + coef0).

    This kernel is not positive semidefinite, and is not blamed for it.
    """
    expect_equal("K", fit.K, fit.case.sigmoid)


def _formula(part: Part, cause: str, formula: Callable[[KernelCase], Array]) -> Slip:
    return Slip(cause, (part,), lambda fit: close(fit.K, formula(fit.case)), always=True, checks=())


SLIPS = (
    _formula(LINEAR_KERNEL, "A constant is added to the dot product.", lambda c: c.linear + 1),
    _formula(POLYNOMIAL_KERNEL, "coef0 is added outside the power.", lambda c: c.linear**c.degree + c.coef0),
    _formula(POLYNOMIAL_KERNEL, "Only coef0 is raised to the power.", lambda c: c.linear + c.coef0**c.degree),
    _formula(POLYNOMIAL_KERNEL, "coef0 is left out.", lambda c: c.linear**c.degree),
    _formula(POLYNOMIAL_KERNEL, "A fixed 1 stands where coef0 belongs.", lambda c: (c.linear + 1) ** c.degree),
    _formula(POLYNOMIAL_KERNEL, "coef0 is subtracted.", lambda c: (c.linear - c.coef0) ** c.degree),
    _formula(POLYNOMIAL_KERNEL, "The degree is fixed at 2.", lambda c: (c.linear + c.coef0) ** 2),
    _formula(POLYNOMIAL_KERNEL, "The degree is a factor, not a power.", lambda c: (c.linear + c.coef0) * c.degree),
    _formula(RBF_KERNEL, "The distance is not squared.", lambda c: np.exp(-c.gamma * np.sqrt(c.squared))),
    _formula(RBF_KERNEL, "The distance is squared twice.", lambda c: np.exp(-c.gamma * c.squared**2)),
    _formula(RBF_KERNEL, "The minus sign in the exponent is missing.", lambda c: np.exp(c.gamma * c.squared)),
    _formula(RBF_KERNEL, "gamma divides the squared distance.", lambda c: np.exp(-c.squared / c.gamma)),
    _formula(RBF_KERNEL, "gamma is used as if it were sigma.", lambda c: np.exp(-c.squared / (2 * c.gamma**2))),
    _formula(RBF_KERNEL, "The exponent is halved.", lambda c: np.exp(-c.gamma * c.squared / 2)),
    _formula(RBF_KERNEL, "gamma is not used.", lambda c: np.exp(-c.squared)),
    _formula(RBF_KERNEL, "The cross term lacks its factor 2.", lambda c: np.exp(-c.gamma * (c.squared + c.linear))),
    _formula(
        RBF_KERNEL,
        "The differences are summed before they are squared.",
        lambda c: np.exp(-c.gamma * c.differences.sum(axis=2) ** 2),
    ),
    _formula(SIGMOID_KERNEL, "gamma multiplies coef0 too.", lambda c: np.tanh(c.gamma * (c.linear + c.coef0))),
    _formula(SIGMOID_KERNEL, "coef0 is added outside the tanh.", lambda c: np.tanh(c.gamma * c.linear) + c.coef0),
    _formula(SIGMOID_KERNEL, "coef0 is left out.", lambda c: np.tanh(c.gamma * c.linear)),
    _formula(SIGMOID_KERNEL, "coef0 is subtracted.", lambda c: np.tanh(c.gamma * c.linear - c.coef0)),
    _formula(SIGMOID_KERNEL, "gamma is not used.", lambda c: np.tanh(c.linear + c.coef0)),
    _formula(
        SIGMOID_KERNEL,
        "The logistic function stands where tanh belongs.",
        lambda c: 1 / (1 + np.exp(-c.gamma * c.linear - c.coef0)),
    ),
)
