"""SVM cases, and what is measured of an answer to one."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from hypothesis import strategies as st

from checks import limits
from checks.case import Labelled, number
from checks.part import Fit
from checks.sampling import Aim
from checks.strategies import (
    Data,
    blobs,
    labelled,
    mercer_kernels,
    nonlinear_kernels,
    scaled,
    separable,
    with_duplicate,
    xor_or_ring,
)
from reference import residuals
from reference.kernels import LINEAR, Array, Kernel
from reference.problem import NotSeparable
from reference.smo import smo

# Convergence is asked only where any sound method gets there. The SMO that courses hand out picks pairs at random and
# skips steps under 1e-5, so it needs a problem that takes few steps, and alphas and curvatures in a moderate range.
STEPS_PER_POINT = 12
SMALLEST_ALPHA = 2e-3
LARGEST_CURVATURE = 300.0
LARGEST_BUDGET = 200_000


@dataclass(frozen=True, eq=False)
class SvmCase(Labelled):
    C: float = number(1.0, 10.0, 0.1, 100.0)
    tol: float = 1e-4
    max_iter: int = 200  # modest, as it may be counting quiet passes; it is raised on a miss

    def valid(self) -> bool:
        if not super().valid() or (self.hard and not self.style.template) or self._solution is None:
            return False
        if self.style.approximate:
            return self.linear and 0.3 <= self.C <= 2 and 1 <= np.abs(self.X).max() <= 4 and self.optimum.norm2 <= 4
        return not self.extreme or (len(self.y) == 2 and not self.coincident)

    def more_patient(self) -> SvmCase | None:
        return replace(self, max_iter=self.max_iter * 10) if self.max_iter < LARGEST_BUDGET else None

    @cached_property
    def _solution(self) -> Any:
        """None unless the problem is solved in few steps."""
        try:
            solution = smo(self.X, self.y, self.kernel, self.C, tol=1e-7, max_iter=STEPS_PER_POINT * len(self.y))
        except NotSeparable:
            return None
        return solution if solution.converged else None

    @cached_property
    def optimum(self) -> DualFit:
        """One right answer. Only its objective and its w are unique."""
        solution = self._solution or smo(self.X, self.y, self.kernel, self.C, tol=1e-7)
        return DualFit(self, alpha=solution.alpha, b=solution.b)

    @cached_property
    def curvatures(self) -> Array:
        squares = self.K.diagonal()
        return (squares[:, None] + squares - 2 * self.K)[~np.eye(len(self.y), dtype=bool)]

    @cached_property
    def coincident(self) -> bool:
        """Whether two points are the same in the kernel's space."""
        return bool(self.curvatures.min() <= limits.ROUNDING)

    @cached_property
    def extreme(self) -> bool:
        alpha = self.optimum.alpha
        return bool(
            alpha[alpha > 1e-7 * alpha.max()].min() < SMALLEST_ALPHA or self.curvatures.max() > LARGEST_CURVATURE
        )

    @cached_property
    def hard(self) -> bool:
        """Whether C = inf is asked of code that also takes a finite C."""
        return np.inf == self.C and "C" not in dict(self.style.fixed)

    @cached_property
    def may_lack_free_vector(self) -> bool:
        """All optima share sum(alpha), and one with no free vector has an even number of alphas at C."""
        pairs = self.optimum.alpha.sum() / (2 * self.C)
        return bool(pairs > 0.5 and abs(pairs - round(pairs)) < 0.02)

    @cached_property
    def ordinary(self) -> bool:
        return not (self.coincident or self.hard or self.extreme)

    @cached_property
    def feasibility_limit(self) -> float:
        return limits.FEASIBLE * max(0.3, float(self.optimum.alpha.max()), min(self.C, 100) / 10)


class DualFit(Fit):
    case: SvmCase
    alpha: Array
    b: Any

    @cached_property
    def y(self) -> Array:
        return self.case.y

    @cached_property
    def scores(self) -> Array:
        return self.case.K @ (self.alpha * self.y)

    @cached_property
    def margins(self) -> Array:
        return self.y * (self.scores + self.b)

    @cached_property
    def norm2(self) -> Any:
        return residuals.squared_norm(self.y, self.alpha, self.scores)

    @cached_property
    def dual(self) -> Any:
        return residuals.dual_value(self.y, self.alpha, self.scores)

    @cached_property
    def primal(self) -> Any:
        return residuals.primal_value(self.norm2, self.margins, self.case.C)

    @cached_property
    def imbalance(self) -> Any:
        return residuals.equality_residual(self.y, self.alpha)

    @cached_property
    def off_bounds(self) -> tuple[Array, Array]:
        return residuals.off_bounds(self.alpha, self.case.C, limits.ON_BOUND * self.alpha.max())

    @cached_property
    def has_free_vector(self) -> bool:
        """Near an optimum that has none, an alpha that is almost on its bound does not count."""
        if self.case.may_lack_free_vector:
            above_zero, below_C = residuals.off_bounds(self.alpha, self.case.C, 0.02 * self.case.C)
            return bool((above_zero & below_C).any())
        return True

    @cached_property
    def best(self) -> DualFit:
        return self.case.optimum

    def exact(self) -> DualFit | None:
        from reference import exact

        K = exact.gram(self.case.X, self.case.kernel) if len(self.y) <= 8 else None
        if K is None:
            return None
        fit, best = (each._in_rationals(K) for each in (self, self.best))
        fit.best = best
        return fit

    def _in_rationals(self, K: Array) -> DualFit:
        from reference.exact import rational

        fit = DualFit(self.case, **self.answer)
        fit.alpha, fit.b, fit.y = rational(self.alpha), rational(self.b), rational(self.y)
        fit.scores = K @ (fit.alpha * fit.y)
        return fit


class PrimalFit(Fit):
    case: SvmCase
    w: Array
    b: Any

    @cached_property
    def data(self) -> Data:
        return self.case.X, self.case.y

    @cached_property
    def margins(self) -> Array:
        X, y = self.data
        return y * (X @ self.w + self.b)

    @cached_property
    def primal(self) -> Any:
        """A margin that misses 1 by a solver's tolerance counts as 1, or a large C would magnify the miss."""
        near = (self.margins < 1) & (self.margins > 1 - limits.MARGIN / 4)
        return residuals.primal_value(self.w @ self.w, np.where(near, 1, self.margins), self.case.C)

    def exact(self) -> PrimalFit:
        from reference.exact import rational

        fit = PrimalFit(self.case, **self.answer)
        fit.w, fit.b = rational(self.w), rational(self.b)
        fit.data = rational(self.case.X), rational(self.case.y)
        return fit


def svm_cases(
    data: st.SearchStrategy[Data], *costs: float, kernels: st.SearchStrategy[Kernel] | None = None
) -> st.SearchStrategy[SvmCase]:
    """Cases on the given data, with one of the given values of C."""
    kernels = st.just(LINEAR) if kernels is None else kernels
    return st.builds(lambda pair, *rest: SvmCase(*pair, *rest), data, kernels, st.sampled_from(costs))


def _apart(data: Data) -> Data:
    """Move repeated points off each other, since only one check is about those."""
    X, y = data
    seen = set()
    for row in X:
        while tuple(row) in seen:
            row[0] += 1
        seen.add(tuple(row))
    return X, y


def _any(low: int, high: int, **options: Any) -> st.SearchStrategy[Data]:
    return labelled(n=(low, high), **options).map(_apart)


def _separable(low: int, high: int) -> st.SearchStrategy[Data]:
    return separable(n=(low, high), d=(1, 2)).map(_apart)


LINEAR_AIMS = (
    Aim("two points", 14, svm_cases(_any(2, 2, d=(1, 2)), 1.0, 10.0, 0.1, 0.25)),
    Aim("three points", 30, svm_cases(_any(3, 3, d=(1, 2)), 1.0, 0.5, 10.0, 0.1, 2.0)),
    Aim("overlapping classes", 40, svm_cases(_any(4, 6), 1.0, 0.5, 0.1, 2.0, 0.3)),
    Aim("small C", 14, svm_cases(_any(3, 5, d=(1, 2)), 0.1, 0.02)),
    Aim("large C", 14, svm_cases(scaled(_separable(2, 4), 0.25, 0.125, 1.0, 0.0625), 100.0, 60.0)),
    Aim("b held from outside", 10, svm_cases(_separable(3, 4), 0.05, 0.02)),
    Aim("hard margin", 14, svm_cases(scaled(_separable(2, 5), 1.0, 0.5, 0.125, 2.0), np.inf)),
    Aim("one point twice", 2, svm_cases(_any(2, 2, d=(1, 2)).map(lambda data: (data[0][[0, 0]], data[1])), 1.0, 0.5)),
    Aim("repeated points", 12, svm_cases(with_duplicate(labelled(n=(2, 3), d=(1, 2))), 1.0, 0.5, 10.0)),
    Aim("extreme scale", 2, svm_cases(scaled(_any(2, 2, d=(1, 1)), 512.0, 64.0), 1.0)),
    Aim("real values", 20, svm_cases(blobs(n=(5, 9), d=(1, 2), gap=0.3), 0.3, 0.7, 1.1)),
    Aim("many points", 3, svm_cases(blobs(n=(8, 12), d=(2, 3), gap=0.7), 1.0, 0.5)),
)
KERNEL_AIMS = (
    Aim(
        "kernels",
        38,
        svm_cases(scaled(_any(2, 5, d=(1, 2), span=2), 0.5, 1.0), 1.0, 10.0, 0.5, kernels=nonlinear_kernels),
    ),
    Aim("xor and rings", 8, svm_cases(xor_or_ring(), 10.0, np.inf, 1.0, 100.0, kernels=nonlinear_kernels)),
    Aim(
        "repeated kernel points", 5, svm_cases(with_duplicate(labelled(n=(2, 3), span=1)), 1.0, kernels=mercer_kernels)
    ),
)
