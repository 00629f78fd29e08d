"""The primal SVM reaches the optimum, and agrees with the dual."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, wraps

import numpy as np

from checks import limits
from checks.claim import Check, Violation, answers, check, expect_equal, show
from checks.part import Part
from checks.style import Style
from checks.svm import dual
from checks.svm.problems import LINEAR_AIMS, DualFit, PrimalFit, SvmCase

# Their optima lie on kinks of the hinge loss, around which sub-gradient steps swing, and do not depend on C.
KINKS = tuple(
    SvmCase(np.array(X, dtype=float), np.array(y, dtype=float), C=2.0)
    for X, y in (([[0], [3]], [-1, 1]), ([[3, 3], [4, 3], [1, 1]], [1, 1, -1]), ([[-2, 1], [1, -1]], [1, -1]))
)


def standard(style: Style, solve: Callable[[Sequence[SvmCase]], Sequence[PrimalFit]]) -> Style:
    """An exact solver comes within a millionth of the optimum on all of these. Symmetry can land any solver on some."""
    fits = solve([case for case in (case.under(style) for case in KINKS) if case.valid()])
    exact = all(abs(fit.primal / fit.case.optimum.dual - 1) <= 1e-6 for fit in fits)
    return style if exact else replace(style, approximate=True)


SVM_PRIMAL = Part(
    "svm_primal",
    ("X", "y", "C"),
    {"w": ("d",), "b": ()},
    SvmCase,
    LINEAR_AIMS,
    PrimalFit,
    accepts=lambda case: not case.extreme,
    seeded=True,
    calibrate=standard,
)


def soft(case: SvmCase) -> bool:
    return not (case.hard or corner(case))


def corner(case: SvmCase) -> bool:
    """Outside the template, code that shows only w and b may be an SMO, so the two corners are set apart."""
    return not (case.style.template or case.style.approximate) and (case.coincident or case.may_lack_free_vector)


def expect_optimal(fit: PrimalFit) -> None:
    best, approximate = fit.case.optimum.dual, fit.case.style.approximate
    limit = (limits.APPROXIMATE if approximate else limits.PRIMAL_OPTIMAL) * best
    if not fit.primal <= best + limit:
        raise Violation(
            f"the objective is {show(fit.primal)}; the least possible is {show(best)} (within {limit:.1g})",
            excess=(fit.primal - best) / limit,
            chance=True,
        )


runs = answers("svm.primal_runs", SVM_PRIMAL, when=soft, job="svm.primal_optimal", also=["predict.svm_primal"])


@check(
    "svm.primal_dual",
    dual.SVM_DUAL,
    SVM_PRIMAL,
    when=lambda case: case.ordinary,
    after=[dual.strong_duality, runs],
)
def primal_dual(dual_fit: DualFit, primal_fit: PrimalFit) -> None:
    """The primal and the dual solver find the same w.

    The Lagrangian is stationary in w only at w = sum(alpha y x), and the optimal w is unique even where alpha and b
    are not.
    """
    case = dual_fit.case
    # |w - w*|^2 / 2 is at most either solver's distance from the optimal objective.
    limit = 2 * np.sqrt(2 * limits.PRIMAL_OPTIMAL * case.optimum.dual)
    expect_equal("the primal w", primal_fit.w, (dual_fit.alpha * case.y) @ case.X, limit, by_row=False)


@check("svm.primal_optimal", SVM_PRIMAL, when=soft, after=[runs, primal_dual], points=4)
def optimal(fit: PrimalFit) -> None:
    """(w, b) minimises |w|^2 / 2 + C sum(xi).

    xi is the hinge loss, max(0, 1 - y (w . x + b)). An exact solver must come within 0.3% of the optimum. Sub-gradient
    descent, recognised by not landing on it, must come within 10% on small, well-scaled problems with C from
    0.3 to 2.
    """
    expect_optimal(fit)


@check("svm.primal_hard_margin", SVM_PRIMAL, when=lambda case: case.hard, after=[optimal], needs_answer=True)
def hard_margin(fit: PrimalFit) -> None:
    """With C = inf, w is the shortest with y (w . x + b) >= 1 on every row.

    The data are separable, and no slack is allowed. An approximate solver is not asked.
    """
    row = int(fit.margins.argmin())
    if (miss := 1 - fit.margins[row]) > limits.MARGIN:
        raise Violation(
            f"row {row} has y f(x) = {show(fit.margins[row])}; it should be at least 1 (within {limits.MARGIN})",
            rows=[row],
            excess=miss / limits.MARGIN,
            chance=True,
        )
    expect_optimal(fit)


def _corner(of_dual: Check, when: Callable[[SvmCase], bool]) -> Check:
    return replace(
        of_dual, claim=wraps(of_dual.claim)(partial(expect_optimal)), on=(SVM_PRIMAL,), when=when, after=(optimal.id,)
    )


CORNERS = (
    _corner(dual.no_free_vector, lambda case: corner(case) and not case.coincident),
    _corner(dual.coincident_points, lambda case: corner(case) and case.coincident),
)
