"""A budget perceptron keeps within its budget, and is an ordinary one until that binds."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from hypothesis import strategies as st

from checks import limits
from checks.case import number
from checks.claim import Violation, check, close, show
from checks.part import Part
from checks.perceptron import claims, slips
from checks.perceptron.problems import DUAL_PERCEPTRON, DualFit, PerceptronCase, budgeted, neighbours, solvable
from checks.sampling import Aim
from checks.slip import Slip, slip
from checks.strategies import labelled, mercer_kernels, separable
from reference.budget import most_support_vectors


@dataclass(frozen=True, eq=False)
class BudgetCase(PerceptronCase):
    budget: int = number(1, 2, 3)

    def valid(self) -> bool:
        return super().valid() and self.budget >= 1

    @cached_property
    def needed(self) -> int:
        return most_support_vectors(self.K, self.y, self.noise)


class BudgetFit(DualFit):
    case: BudgetCase


def _with_room(case: PerceptronCase, spare: int) -> BudgetCase:
    """A budget of exactly what can be needed catches code that makes room too early."""
    room = most_support_vectors(case.K, case.y, case.noise) + spare
    return BudgetCase(case.X, case.y, case.kernel, case.eta, case.max_epochs, max(room, 1))


def _aim(name: str, count: int, cases: st.SearchStrategy[PerceptronCase], *spare: int) -> Aim:
    return Aim(name, count, st.builds(_with_room, cases, st.sampled_from(spare)))


BUDGET_PERCEPTRON = Part(
    "budget_perceptron",
    ("X", "y", "kernel", "eta", "max_epochs", "budget"),
    {"alpha": ("n",), "b": ()},
    BudgetCase,
    (
        _aim("room to separate", 44, solvable(separable(n=(2, 5), d=(1, 2), span=2), mercer_kernels), 0, 0, 2),
        _aim("room and many passes", 6, solvable(neighbours(1, 2)), 0),
        _aim("room and few epochs", 30, budgeted(labelled(n=(2, 4), d=(1, 2)), 1, 2, 3, 5), 0, 0, 1),
        _aim(
            "too little room", 36, budgeted(labelled(n=(3, 7), d=(1, 2)), 1, 2, 5, kernels=mercer_kernels), -1, -2, -4
        ),
    ),
    BudgetFit,
    seeded=True,
)


def roomy(case: BudgetCase) -> bool:
    return case.needed <= case.budget


@check("budget.ordinary", BUDGET_PERCEPTRON, when=roomy, needs_answer=True, if_endless=claims.ENDLESS, points=3)
def ordinary(fit: BudgetFit) -> None:
    """While the budget does not bind, it is an ordinary dual perceptron.

    On these data no visiting order needs more support vectors than the budget allows, and often it allows no more. So
    some sequence of real mistakes leads to alpha, b is sum(alpha y), and it goes on until the data are separated or
    max_epochs is spent.
    """
    claims.budget.claim(fit)


@check(
    "budget.kept",
    BUDGET_PERCEPTRON,
    when=lambda case: not roomy(case),
    after=[ordinary],
    needs_answer=True,
    if_endless=claims.ENDLESS,
    points=2,
)
def kept(fit: BudgetFit) -> None:
    """No more alphas than the budget are above zero, and none is below.

    The cost of a prediction is then bounded, however long training goes on. Any rule for making room is right.
    """
    if fit.alpha.min() < -limits.ROUNDING:
        row = fit.alpha.argmin()
        raise Violation(f"alpha[{row}] is {show(fit.alpha[row])}; it should be at least 0", rows=[row])
    if len(rows := np.flatnonzero(fit.alpha > limits.ROUNDING)) > fit.case.budget:
        raise Violation(f"it keeps {len(rows)} support vectors; the budget is {fit.case.budget}", rows=rows)


@check("budget.bias", BUDGET_PERCEPTRON, when=lambda case: not roomy(case), after=[kept])
def bias(fit: BudgetFit) -> None:
    """After a removal, b is sum(alpha y) or the sum of all its steps.

    A vector that is dropped may take its share of b along, or leave it. In the second case b is eta times a whole
    number.
    """
    case, steps = fit.case, fit.b / fit.case.eta
    if abs(steps - np.round(steps)) > limits.FORMULA * (1 + abs(steps)) and abs(
        fit.b - fit.alpha @ case.y
    ) > limits.FORMULA * (1 + abs(fit.b)):
        raise Violation(f"b is {show(fit.b)}: neither sum(alpha y) = {show(fit.alpha @ case.y)}, nor a sum of steps")


@slip(BUDGET_PERCEPTRON, always=False, checks=[kept.id])
def budget_ignored(fit: BudgetFit) -> bool:
    """No vector is ever removed."""
    return bool(
        fit.alpha.min() >= 0 and fit.case.sequences.reaches(fit.counts) and close(fit.b, fit.alpha @ fit.case.y)
    )


@slip(BUDGET_PERCEPTRON, always=False, checks=[kept.id])
def one_too_many(fit: BudgetFit) -> bool:
    """Room is made one vector too late."""
    return np.count_nonzero(fit.alpha > 0) == fit.case.budget + 1


SLIPS = tuple(
    replace(known, on=(BUDGET_PERCEPTRON,), checks=(ordinary.id,))
    for value in vars(slips).values()
    for known in (value if isinstance(value, tuple) else [value])
    if isinstance(known, Slip) and DUAL_PERCEPTRON in known.on
)


@slip(BUDGET_PERCEPTRON, always=False, checks=[ordinary.id])
def too_early(fit: BudgetFit) -> bool:
    """Room is made too early: a full `budget` of vectors is allowed."""
    return fit.case.needed == fit.case.budget > int(np.count_nonzero(fit.alpha))
