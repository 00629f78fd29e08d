"""The Lagrangian and the dual objective are the true expressions: on numbers, and on symbols where the code allows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np

from checks import limits
from checks.case import Case, array, number
from checks.claim import NotApplicable, Violation, check, close, expect_equal, show
from checks.part import Fit, Part
from checks.sampling import Aim
from checks.slip import Slip
from checks.smo import is_gram
from checks.strategies import generators
from reference import derivation
from reference.kernels import Array

MOST_FACTORS = 5_000  # in all terms of an expression that is still compared on symbols

Terms = tuple[tuple[tuple[str, ...], float], ...]  # each term's factors by name, and its coefficient
Shapes = tuple[tuple[str, tuple[int, ...]], ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class LagrangianCase(Case):
    w: Array = array("d")
    b: float = number(0.0, 1.0)
    xi: Array = array("n")
    alpha: Array = array("n")
    beta: Array = array("n")
    X: Array = array("n", "d")
    y: Array = array("n", labels=True)
    C: float = number(1.0, 2.0)

    def valid(self) -> bool:
        return set(self.y.tolist()) == {-1, 1} and bool(np.min([self.xi, self.alpha, self.beta]) >= 0)

    def _edits(self) -> Iterator[LagrangianCase]:
        yield from (replace(self, **{name: np.zeros_like(getattr(self, name))}) for name in self.axes)
        yield from super()._edits()


@dataclass(frozen=True, eq=False)
class DualCase(Case):
    alpha: Array = array("n")
    y: Array = array("n", labels=True)
    K: Array = array("n", "n")

    def valid(self) -> bool:
        return set(self.y.tolist()) == {-1, 1} and bool(self.alpha.min() >= 0) and is_gram(self.K)


def _lagrangian_case(rng: np.random.Generator) -> LagrangianCase:
    """Nothing here is optimal or even feasible, or terms would cancel."""
    n, d = rng.integers(2, 5), rng.integers(1, 4)
    xi, alpha, beta = rng.choice((0, 0.25, 0.5, 1, 2, 3), (3, n))
    w, *X = rng.integers(-4, 5, (n + 1, d)) / 2
    y = rng.permutation(np.append([-1.0, 1.0], rng.choice((-1.0, 1.0), n - 2)))
    b, C = float(rng.choice((-2, -0.5, 0, 1, 3))), float(rng.choice((0.5, 1, 2, 10)))
    return LagrangianCase(w=w, b=b, xi=xi, alpha=alpha, beta=beta, X=np.array(X), y=y, C=C)


def _dual_case(case: LagrangianCase) -> DualCase:
    return DualCase(case.alpha, case.y, case.X @ case.X.T)


_cases = generators().map(_lagrangian_case)
LAGRANGIAN = Part(
    "lagrangian",
    ("w", "b", "xi", "alpha", "beta", "X", "y", "C"),
    {"value": ()},
    LagrangianCase,
    (Aim("lagrangians", 30, _cases),),
    routine="on_symbols",
)
DUAL_OBJECTIVE = Part(
    "dual_objective",
    ("alpha", "y", "K"),
    {"value": ()},
    DualCase,
    (Aim("duals", 30, _cases.map(_dual_case)),),
    routine="on_symbols",
)


def true_value(part: Part, case: Case) -> float:
    return getattr(derivation, part.name)(**part.arguments(case))


def wrong_term(part: Part, fit: Fit) -> str | None:
    """What is wrong with the code's expression, if anything. `NotApplicable` if it gave none."""
    try:
        terms = msgspec.convert(fit.seen, Terms)
    except msgspec.ValidationError:
        raise NotApplicable from None
    if sum(1 + len(factors) for factors, _ in terms) > MOST_FACTORS:
        raise NotApplicable
    return _compare(part, tuple((name, np.shape(value)) for name, value in part.arguments(fit.case).items()), terms)


@lru_cache(maxsize=256)
def _compare(part: Part, shapes: Shapes, terms: Terms) -> str | None:
    import sympy

    from reference.theory import expanded, symbols

    given = {name: symbols(name, *shape) for name, shape in shapes}
    by_name = {f"{name} {place}": entry for name, value in given.items() for place, entry in enumerate(np.ravel(value))}
    products = (sympy.Mul(coefficient, *(by_name[name] for name in factors)) for factors, coefficient in terms)
    got, want = (
        expanded(expression, given["y"]).as_coefficients_dict()
        for expression in (sympy.Add(*products), getattr(derivation, part.name)(**given))
    )
    wrong = [term for term in {*got, *want} if not abs(float(got[term] - want[term])) <= limits.ROUNDING]
    if not wrong:
        return None
    term = min(wrong, key=lambda term: (not want[term], len(str(term)), str(term)))
    name, has, needs = str(term).replace("**", "^").replace("*", " "), float(got[term]), float(want[term])
    if not has:
        return f"the term in {name} is missing"
    if not needs:
        return f"a term in {name} does not belong"
    if close(has, -needs):
        return f"the term in {name} has the wrong sign"
    return f"the term in {name} has the factor {has:.10g}; it should have {show(needs)}"


def expect_value(part: Part, fit: Fit) -> None:
    want = true_value(part, fit.case)
    try:
        expect_equal("the value", fit.value, want, limits.FORMULA * (10 + abs(want)))
    except Violation as violation:
        try:
            reason = wrong_term(part, fit)
        except NotApplicable:
            reason = None
        raise Violation(f"{violation}; multiplied out, {reason}" if reason else str(violation)) from None


def expect_expression(part: Part, fit: Fit) -> None:
    if reason := wrong_term(part, fit):
        raise Violation(f"multiplied out, {reason}")


@check("derivation.lagrangian", LAGRANGIAN, needs_answer=True, points=3)
def lagrangian(fit: Fit) -> None:
    """The Lagrangian has the right value.

    It is the objective, less each multiplier times the amount by which its constraint holds. It is asked at points
    that are neither optimal nor feasible, where no term cancels.
    """
    expect_value(LAGRANGIAN, fit)


@check("derivation.lagrangian_proof", LAGRANGIAN, after=[lagrangian])
def lagrangian_proof(fit: Fit) -> None:
    """Run on symbols, the Lagrangian is the true expression.

    sympy compares the two term by term, which proves them equal on all inputs of that size. Code that runs only on
    numbers is not asked, and loses nothing.
    """
    expect_expression(LAGRANGIAN, fit)


@check("derivation.dual", DUAL_OBJECTIVE, needs_answer=True, points=3)
def dual(fit: Fit) -> None:
    """The dual objective has the right value.

    It is what is left of the Lagrangian at its minimum over w, b and xi.
    """
    expect_value(DUAL_OBJECTIVE, fit)


@check("derivation.dual_proof", DUAL_OBJECTIVE, after=[dual])
def dual_proof(fit: Fit) -> None:
    """Run on symbols, the dual objective is the true expression.

    The comparison knows that K is symmetric and that the square of a label is 1. Code that runs only on numbers is not
    asked, and loses nothing.
    """
    expect_expression(DUAL_OBJECTIVE, fit)


def _gives(part: Part, cause: str, value: Callable[[Any, float], float]) -> Slip:
    """`value` makes the wrong value from the case and the right one."""
    return Slip(cause, (part,), lambda fit: close(fit.value, value(fit.case, true_value(part, fit.case))), True, ())


def _margin_terms(c: LagrangianCase) -> float:
    return c.alpha @ (c.y * (c.X @ c.w + c.b) - 1 + c.xi)


SLIPS = (
    _gives(LAGRANGIAN, "The multipliers of xi >= 0 enter with the wrong sign.", lambda c, L: L + 2 * c.beta @ c.xi),
    _gives(LAGRANGIAN, "The constraints xi >= 0 are left out.", lambda c, L: L + c.beta @ c.xi),
    _gives(LAGRANGIAN, "The margin constraints enter with the wrong sign.", lambda c, L: L + 2 * _margin_terms(c)),
    _gives(
        LAGRANGIAN,
        "All constraints enter with the wrong sign.",
        lambda c, L: L + 2 * (_margin_terms(c) + c.beta @ c.xi),
    ),
    _gives(LAGRANGIAN, "|w|^2 is not halved.", lambda c, L: L + c.w @ c.w / 2),
    _gives(LAGRANGIAN, "|w| is not squared.", lambda c, L: L + (np.sqrt(c.w @ c.w) - c.w @ c.w) / 2),
    _gives(LAGRANGIAN, "The margin constraints leave out the slack.", lambda c, L: L + c.alpha @ c.xi),
    _gives(LAGRANGIAN, "The slack has the wrong sign in the margin constraints.", lambda c, L: L + 2 * c.alpha @ c.xi),
    _gives(LAGRANGIAN, "The margin constraints leave out their 1.", lambda c, L: L - c.alpha.sum()),
    _gives(LAGRANGIAN, "The label multiplies w . x, but not b.", lambda c, L: L + c.b * c.alpha @ (c.y - 1)),
    _gives(LAGRANGIAN, "b is left out.", lambda c, L: L + c.b * c.alpha @ c.y),
    _gives(LAGRANGIAN, "The cost of the slack is left out.", lambda c, L: L - c.C * c.xi.sum()),
    _gives(DUAL_OBJECTIVE, "The quadratic term is not halved.", lambda c, W: 2 * W - c.alpha.sum()),
    _gives(DUAL_OBJECTIVE, "The quadratic term has the wrong sign.", lambda c, W: 2 * c.alpha.sum() - W),
    _gives(DUAL_OBJECTIVE, "This is the negative, which a QP solver would minimise.", lambda c, W: -W),
    _gives(DUAL_OBJECTIVE, "The linear term is left out.", lambda c, W: W - c.alpha.sum()),
    _gives(DUAL_OBJECTIVE, "The labels are left out.", lambda c, W: c.alpha.sum() - c.alpha @ c.K @ c.alpha / 2),
)
