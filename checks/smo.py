"""One step of SMO goes to the best feasible point along its pair."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from checks import limits
from checks.case import Case, array, number
from checks.claim import Violation, answers, check, close, expect_equal, show
from checks.part import Fit, Part
from checks.sampling import Aim
from checks.slip import Slip, slip
from checks.strategies import NONLINEAR, generators
from reference.kernels import LINEAR, Array
from reference.pair import Segment, segment
from reference.residuals import box_residuals, equality_residual

CLEAR = 1e-3  # a curvature or a step is zero or at least this, so that no usual guard against tiny ones is at fault


@dataclass(frozen=True, eq=False)
class StepCase(Case):
    K: Array = array("n", "n")
    y: Array = array("n", labels=True)
    alpha: Array = array("n")
    i: int = number(0, 1)
    j: int = number(1, 0)
    C: float = number(1.0, 2.0, 10.0)

    def valid(self) -> bool:
        if self.i == self.j or not {self.i, self.j} <= set(range(len(self.y))) or set(self.y.tolist()) != {-1, 1}:
            return False
        infeasible = box_residuals(self.alpha, self.C).max() + equality_residual(self.y, self.alpha)
        step = abs(self.line.best) / (1 + 3 * abs(self.alpha[self.j]))  # Platt's guard is relative to alpha[j]
        unclear = any(limits.ROUNDING < value < CLEAR for value in (self.line.curvature, step))
        return infeasible <= limits.ROUNDING and is_gram(self.K) and not unclear

    def take(self, axis: str, indices: Any) -> StepCase:
        places = {row: place for place, row in enumerate(indices)}
        return replace(super().take(axis, indices), i=places.get(self.i, -1), j=places.get(self.j, -1))

    def _edits(self) -> Iterator[StepCase]:
        yield replace(self, alpha=0 * self.alpha)
        yield replace(self, K=np.eye(len(self.y)))
        yield replace(self, alpha=self.alpha / self.C, C=1.0)
        yield from super()._edits()

    @cached_property
    def line(self) -> Segment:
        return segment(self.K, self.y, self.alpha, self.i, self.j, self.C)

    @cached_property
    def limit(self) -> float:
        return limits.FORMULA * (2 + self.alpha.max() + abs(self.line.best))


def is_gram(K: Array) -> bool:
    return np.array_equal(K, K.T) and bool(np.linalg.eigvalsh(K)[0] >= -limits.ROUNDING)


def _step_case(rng: np.random.Generator, coincident: bool) -> StepCase:
    """Alphas are eighths of C, so that many lie on an edge or a corner of the box."""
    n = rng.integers(2, 7)
    X = rng.integers(-2, 3, (n, rng.integers(1, 4))) * rng.choice((1, 1, 0.5, 0.125))
    y, (i, j) = rng.permutation(np.append([-1.0, 1.0], rng.choice((-1.0, 1.0), n - 2))), rng.permutation(n)[:2]
    eighths = np.zeros(n)
    for _ in range(rng.integers(0, 2 * n)):
        rows = [rng.choice(np.flatnonzero(y == label)) for label in (-1, 1)]
        eighths[rows] += min(float(rng.integers(1, 6)), 8 - eighths[rows].max())
    if coincident:
        X[j] = X[i]
    K, C = (LINEAR, LINEAR, *NONLINEAR)[rng.integers(5)](X, X), rng.choice((1.0, 2.0, 0.1, 0.5, 4.0, 10.0, 100.0))
    return StepCase((K + K.T) / 2, y, eighths * C / 8, int(i), int(j), float(C))


SMO_STEP = Part(
    "smo_step",
    ("K", "y", "alpha", "i", "j", "C"),
    {"alpha": ("n",)},
    StepCase,
    (
        Aim("steps", 110, generators().map(lambda rng: _step_case(rng, coincident=False))),
        Aim("flat steps", 50, generators().map(lambda rng: _step_case(rng, coincident=True))),
    ),
)


def curved(case: StepCase) -> bool:
    return case.line.curvature > limits.ROUNDING


def _step(fit: Fit) -> float:
    return fit.alpha[fit.case.j] - fit.case.alpha[fit.case.j]


runs = answers("smo.runs", SMO_STEP, when=curved, job="smo.best")


@check("smo.pair", SMO_STEP, when=curved, after=[runs], earns_with=["smo.best"])
def pair(fit: Fit) -> None:
    """Only alpha[i] and alpha[j] move.

    Two is the fewest that can move while sum(alpha y) stays 0, and with two the best step has a closed form.
    """
    want, moving = fit.case.alpha.copy(), [fit.case.i, fit.case.j]
    want[moving] = fit.alpha[moving]
    expect_equal("alpha", fit.alpha, want, fit.case.limit)


@check("smo.feasible", SMO_STEP, when=curved, after=[pair], earns_with=["smo.best"])
def feasible(fit: Fit) -> None:
    """The new alpha is feasible.

    sum(alpha y) = 0 keeps the pair on a line, and 0 <= alpha <= C, for both of them, cuts a segment from it.
    """
    case = fit.case
    expect_equal("sum(alpha y)", fit.alpha @ case.y, 0.0, case.limit)
    row = int(box_residuals(fit.alpha, case.C).argmax())
    if box_residuals(fit.alpha, case.C)[row] > case.limit:
        message = f"alpha[{row}] is {show(fit.alpha[row])}; it should lie from 0 to {show(case.C)}"
        raise Violation(f"{message} (within {case.limit:.1g})", rows=[row])


@check("smo.ascent", SMO_STEP, when=curved, after=[feasible], earns_with=["smo.best"])
def ascent(fit: Fit) -> None:
    """The dual objective never falls.

    Staying put is feasible, so the best point of the segment is at least as good as the start.
    """
    loss, limit = -fit.case.line.gain(_step(fit)), fit.case.limit * (1 + abs(fit.case.line.slope))
    if loss > limit:
        raise Violation(f"the dual objective falls by {show(loss)}; it should not fall (within {limit:.1g})")


@check("smo.best", SMO_STEP, when=curved, after=[ascent], points=3)
def best(fit: Fit) -> None:
    """The new alpha is the best point of the segment.

    Along the pair the dual is a parabola: the answer is its top, or the end of the segment nearest to it. A step that
    is too short still lets SMO converge, so only this check sees it.
    """
    expect_equal("alpha", fit.alpha, fit.case.line.at(fit.case.line.best), fit.case.limit)


@check("smo.zero_curvature", SMO_STEP, when=lambda case: not curved(case), after=[best], needs_answer=True)
def zero_curvature(fit: Fit) -> None:
    """With zero curvature, the step goes to the better end of the segment.

    When points i and j coincide in the kernel's space, the dual is a straight line along the pair. If it is level too,
    any point of the segment is right.
    """
    pair.claim(fit)
    feasible.claim(fit)
    if abs(fit.case.line.slope) > CLEAR:
        best.claim(fit)


def _steps(cause: str, step: Callable[[StepCase, Segment], float], when: str = "") -> Slip:
    def explains(fit: Fit) -> bool:
        return close(fit.alpha, fit.case.line.at(step(fit.case, fit.case.line)))

    return Slip(cause, (SMO_STEP,), explains, always=not when, checks=(when,) if when else ())


def _top(line: Segment) -> float:
    return line.slope / np.float64(line.curvature)


def _with_bounds_swapped(case: StepCase, line: Segment) -> float:
    other = segment(
        case.K, np.where(np.arange(len(case.y)) == case.i, -case.y, case.y), case.alpha, case.i, case.j, case.C
    )
    return other.clip(_top(line))


SLIPS = (
    _steps("A pair with zero curvature is skipped, though it can still gain.", lambda c, s: 0, zero_curvature.id),
    _steps("With zero curvature, the worse end is taken.", lambda c, s: s.low + s.high - s.best, zero_curvature.id),
    _steps("alpha is returned unchanged.", lambda c, s: 0),
    _steps("The step is half as long as it should be.", lambda c, s: s.clip(_top(s) / 2)),
    _steps("The step is twice as long as it should be.", lambda c, s: s.clip(_top(s) * 2)),
    _steps(
        "The step goes the wrong way: a difference or the curvature has the wrong sign.", lambda c, s: s.clip(-_top(s))
    ),
    _steps("The step leaves out the label y[j].", lambda c, s: s.clip(_top(s) * c.y[c.j])),
    _steps("The step has y[i] where y[j] belongs.", lambda c, s: s.clip(_top(s) * c.y[c.i] * c.y[c.j])),
    _steps("The step is not divided by the curvature.", lambda c, s: s.clip(s.slope)),
    _steps("The step is not clipped.", lambda c, s: _top(s)),
    _steps(
        "alpha[j] is clipped to [0, C] only, which lets alpha[i] leave the box.",
        lambda c, s: np.clip(_top(s), -c.alpha[c.j], c.C - c.alpha[c.j]),
    ),
    _steps("The bounds for equal labels and for unequal labels are swapped.", _with_bounds_swapped),
    _steps(
        "The curvature's cross term lacks its factor 2.",
        lambda c, s: s.clip(s.slope / (s.curvature + c.K[c.i, c.j]) if s.curvature + c.K[c.i, c.j] else 0),
    ),
)


@slip(SMO_STEP, checks=[feasible.id])
def partner_stays(fit: Fit) -> bool:
    """alpha[i] does not follow alpha[j]. If you keep the old alpha to compare with, is it a copy?"""
    return close(fit.alpha[fit.case.i], fit.case.alpha[fit.case.i])


@slip(SMO_STEP, checks=[feasible.id])
def partner_goes_astray(fit: Fit) -> bool:
    """alpha[i] moves as far as alpha[j], but not always in the direction that the two labels call for."""
    case = fit.case
    along = close(abs(fit.alpha[case.i] - case.alpha[case.i]), abs(_step(fit)))
    return along and close(_step(fit), case.line.best)
