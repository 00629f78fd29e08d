"""Perceptron cases, and the two template functions that are given them."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from hypothesis import strategies as st

from checks import limits
from checks.case import Labelled, number
from checks.part import Fit, Part
from checks.perceptron.sequences import Sequences
from checks.sampling import Aim
from checks.strategies import Data, blobs, labelled, nonlinear_kernels, scaled, separable, signs, xor_or_ring
from reference.kernels import LINEAR, Array, Kernel
from reference.perceptron import Novikoff, dual_perceptron, novikoff

AMPLE_BUDGETS = (10, 30, 100, 300)  # code with no early stop runs them all, so a case gets the least that will do
LARGEST_BUDGET = 100_000


@dataclass(frozen=True, eq=False)
class PerceptronCase(Labelled):
    eta: float = number(1.0, 0.5, 2.0)
    max_epochs: int = number(1, 2, *AMPLE_BUDGETS)

    def valid(self) -> bool:
        if not super().valid():
            return False
        if not self.linear and self.noise and (self.y[:, None] != self.y)[(self.X[:, None] == self.X).all(2)].any():
            return False  # rounding can make both labels of one point look right
        if self.style.template:
            return True
        # Elsewhere a budget may count epochs, updates or visits, or be missing: ask only what must end.
        return self.ample and not (self.style.short and len(self.cyclic_mistakes) > 3)

    def more_patient(self) -> PerceptronCase | None:
        if self.style.template or self.max_epochs >= LARGEST_BUDGET:
            return None
        return replace(self, max_epochs=self.max_epochs * 20)

    @cached_property
    def novikoff(self) -> Novikoff:
        return novikoff(self.K, self.y, bias=self.style.bias)

    @cached_property
    def ample(self) -> bool:
        """Whether every perceptron must separate the data within this budget."""
        return bool(self.novikoff.bound <= self.max_epochs)

    @cached_property
    def cyclic_mistakes(self) -> list[int]:
        return list(dual_perceptron(self.X, self.y, self.kernel, 1.0, self.max_epochs).mistakes)

    @cached_property
    def noise(self) -> float:
        """How far rounding can move a score, in units of eta: 0 where float arithmetic is exact."""
        numbers = np.append(self.K, self.eta) * 2**12
        return 0.0 if not (numbers % 1).any() else limits.FORMULA * (1 + np.abs(self.K).max())

    @cached_property
    def sequences(self) -> Sequences:
        return Sequences(self.X, self.y, self.K, self.style.bias, self.noise)


class DualFit(Fit):
    case: PerceptronCase

    @cached_property
    def margins(self) -> Array:
        return self.case.y * (self.case.K @ (self.alpha * self.case.y) + self.b)

    @cached_property
    def counts(self) -> tuple[int, ...]:
        return tuple(round(alpha / self.case.eta) for alpha in self.alpha.tolist())


class PrimalFit(Fit):
    case: PerceptronCase

    @cached_property
    def margins(self) -> Array:
        return self.case.y * (self.case.X @ self.w + self.b)

    @cached_property
    def state(self) -> Array:
        """(w, b) in units of eta."""
        return np.append(self.w, self.b) / self.case.eta


_etas = st.sampled_from((1.0, 0.5, 2.0, 0.25, 1.0, 0.1))
_linear = st.just(LINEAR)


def _with_ample_budget(data: Data, kernel: Kernel, eta: float) -> PerceptronCase:
    case = PerceptronCase(*data, kernel, eta)
    bound = novikoff(case.K, case.y).bound if case.valid() else math.inf
    return replace(case, max_epochs=next((budget for budget in AMPLE_BUDGETS if budget >= bound), AMPLE_BUDGETS[1]))


def solvable(
    data: st.SearchStrategy[Data], kernels: st.SearchStrategy[Kernel] = _linear
) -> st.SearchStrategy[PerceptronCase]:
    """Cases whose budget covers Novikoff's bound, where that is small."""
    return st.builds(_with_ample_budget, data, kernels, _etas)


def budgeted(
    data: st.SearchStrategy[Data], *budgets: int, kernels: st.SearchStrategy[Kernel] = _linear
) -> st.SearchStrategy[PerceptronCase]:
    """Cases whose budget is likely to run out."""
    return st.builds(lambda pair, *rest: PerceptronCase(*pair, *rest), data, kernels, _etas, st.sampled_from(budgets))


@st.composite
def orthogonal(draw: st.DrawFn) -> Data:
    """Points on their own axes. Each must be a mistake once or so, which makes Novikoff's bound nearly tight."""
    n = draw(st.integers(2, 6))
    return np.eye(n) * draw(st.sampled_from((4.0, 1.0, 16.0, 2.0))), draw(signs(n))


@st.composite
def neighbours(draw: st.DrawFn, least: int, most: int) -> Data:
    """Two close points far from the origin, which take very many epochs to separate."""
    far = draw(st.integers(least, most))
    return np.array([[far], [far + 1.0]]), draw(signs(2))


LINEAR_AIMS = (
    Aim("two points", 30, solvable(separable(n=(2, 2), d=(1, 2)))),
    Aim("exact ties", 40, solvable(separable(n=(3, 5), span=1))),
    Aim("separable", 55, solvable(separable(n=(3, 6), d=(1, 4)))),
    Aim("small and large scale", 25, solvable(scaled(separable(n=(2, 4)), 0.5, 0.25, 0.125, 0.3, 8.0))),
    Aim("tight bound", 10, solvable(orthogonal())),
    Aim("many points", 4, solvable(blobs())),
    Aim("short budget", 36, budgeted(labelled(n=(2, 4), d=(1, 2)), 1, 2, 3, 5)),
    Aim("long budget", 2, budgeted(neighbours(14, 20), 250)),
)
KERNEL_AIMS = (
    Aim("xor and rings", 14, solvable(xor_or_ring(), nonlinear_kernels)),
    Aim("any labels", 36, solvable(labelled(n=(2, 5), d=(1, 2), span=2), nonlinear_kernels)),
    Aim("short kernel budget", 8, budgeted(labelled(n=(3, 4), d=(1, 2), span=2), 1, 2, 3, kernels=nonlinear_kernels)),
)

PRIMAL_PERCEPTRON = Part(
    "primal_perceptron",
    ("X", "y", "eta", "max_epochs"),
    {"w": ("d",), "b": ()},
    PerceptronCase,
    LINEAR_AIMS,
    PrimalFit,
    seeded=True,
)
DUAL_PERCEPTRON = Part(
    "dual_perceptron",
    ("X", "y", "kernel", "eta", "max_epochs"),
    {"alpha": ("n",), "b": ()},
    PerceptronCase,
    LINEAR_AIMS + KERNEL_AIMS,
    DualFit,
    seeded=True,
)
