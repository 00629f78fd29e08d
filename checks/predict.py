"""The decision function agrees with alpha and b on new points."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from hypothesis import strategies as st

from checks import limits
from checks.case import Labelled, array, number
from checks.claim import Check, Violation, check, close, expect_equal, show
from checks.part import Fit, Part
from checks.perceptron import claims as perceptron
from checks.sampling import Aim
from checks.slip import Slip
from checks.strategies import generators, kernels, labelled, matrices
from checks.svm import dual, primal
from reference.kernels import Array


@dataclass(frozen=True, eq=False, kw_only=True)
class ScoreCase(Labelled):
    alpha: Array = array("n")
    b: float = number(0.0, 1.0)
    X_new: Array = array("m", "d")

    def valid(self) -> bool:
        return super().valid() and bool(self.alpha.min() >= 0 and self.alpha.any())

    @cached_property
    def f(self) -> Array:
        return self.kernel(self.X_new, self.X) @ (self.alpha * self.y) + self.b


@st.composite
def score_cases(draw: st.DrawFn) -> ScoreCase:
    """Any model, with some alphas at zero, and fewer, as many or more new points than old."""
    (X, y), rng = draw(labelled(n=(2, 4))), draw(generators())
    return ScoreCase(
        X,
        y,
        draw(kernels),
        alpha=rng.choice((0.0, 1.0, 2.0, 0.5, 0.01, 7.25), len(y)),
        b=draw(st.sampled_from((1.0, -2.0, 0.5, 0.0, -0.25))),
        X_new=draw(matrices(draw(st.integers(1, 4)), X.shape[1])) / 2,
    )


DECISION_FUNCTION = Part(
    "decision_function",
    ("X", "y", "alpha", "b", "kernel", "X_new"),
    {"f": ("m",)},
    ScoreCase,
    (Aim("models", 60, score_cases()),),
)


@check("predict.scores", DECISION_FUNCTION, needs_answer=True, points=2)
def scores(fit: Fit) -> None:
    """f(x) is sum(alpha_j y_j K(x_j, x)) + b for each new point.

    It is the score itself, not its sign, and there is one for each row of X_new.
    """
    expect_equal("f", fit.f, fit.case.f, limits.FORMULA * (1 + np.abs(fit.case.f).max()))


Formula = Callable[[Array, Array, Array, float], Array]  # from K(new, old), alpha, y and b


def _evaluate(fit: Fit, formula: Formula) -> Array:
    """A decision function's values, for a given model or for one that the code has trained."""
    case = fit.case
    if isinstance(case, ScoreCase):
        return formula(case.kernel(case.X_new, case.X), case.alpha, case.y, case.b)
    if "alpha" in fit.answer:
        return formula(case.kernel(case.queries, case.X), fit.alpha, case.y, fit.b)
    return formula(case.queries, fit.w, np.ones_like(fit.w), fit.b)


def _disagreements(predicted: Array, f: Array) -> Array:
    """A predictor may give scores or labels (+1/-1 or 1/0). Points near the boundary are not judged."""
    return np.flatnonzero(((predicted > 0) != (f > 0)) & (np.abs(f) > limits.MARGIN * (1 + np.abs(f).max())))


def own_predictor(fit: Fit) -> None:
    """The model's own predictor follows what it learned.

    Where code has a `predict` of its own, it must give the side of the boundary that its alpha (or w) and b define.
    """
    f = _evaluate(fit, lambda K, alpha, y, b: K @ (alpha * y) + b)
    if isinstance(fit.predicted, str):
        raise Violation(fit.predicted)
    if len(wrong := _disagreements(fit.predicted, f)):
        point, said = show(fit.case.queries[wrong[0]]), show(fit.predicted[wrong[0]])
        raise Violation(f"it predicts {said} at x = {point}, where its own model has f(x) = {show(f[wrong[0]])}")


def own_weights(fit: Fit) -> None:
    """w is sum(alpha y x).

    Where a linear model shows both alpha and w, they must describe the same boundary.
    """
    want = (fit.alpha * fit.case.y) @ fit.case.X
    expect_equal("w", fit.w, want, limits.MARGIN * (1 + np.abs(want).max()), by_row=False)


def _own(id: str, job: Check, claim: Callable[[Fit], None], when: Callable[[Labelled], bool]) -> Check:
    return check(id, *job.on, when=lambda case: when(case) and job.when(case), after=[job], points=0)(claim)


JOBS = (perceptron.separates, perceptron.primal_separates, dual.strong_duality, primal.optimal)
OWN_WEIGHTS = tuple(
    _own(f"{job.family}.weights", job, own_weights, lambda case: case.style.weights and case.linear)
    for job in (perceptron.separates, dual.strong_duality)
)
OWN_PREDICTORS = tuple(
    check(f"predict.{job.parts[0]}", *job.on, when=lambda case: case.style.predicts, after=[job], points=0)(
        own_predictor
    )
    for job in JOBS
)


def _gives(formula: Formula) -> Callable[[Fit], bool]:
    def explains(fit: Fit) -> bool:
        f = _evaluate(fit, formula)
        if isinstance(fit.case, ScoreCase):
            return close(fit.f, f)
        return not isinstance(fit.predicted, str) and not len(_disagreements(fit.predicted, f))

    return explains


_FORMULAS: dict[str, Formula] = {
    "The predictor leaves out b.": lambda K, alpha, y, b: K @ (alpha * y),
    "The predictor subtracts b.": lambda K, alpha, y, b: K @ (alpha * y) - b,
    "The predictor's sum leaves out the labels, or applies them twice.": lambda K, alpha, y, b: K @ alpha + b,
    "The predictor's sum leaves out alpha.": lambda K, alpha, y, b: K @ y + b,
    "b is added inside the sum, once for every training point.": lambda K, alpha, y, b: K @ (alpha * y) + len(y) * b,
    "The predictor has the two classes the wrong way round.": lambda K, alpha, y, b: -(K @ (alpha * y) + b),
    "The sign of the score is returned, not the score.": lambda K, alpha, y, b: np.sign(K @ (alpha * y) + b),
}
SLIPS = (
    *(
        Slip(cause, (*each.on,), _gives(formula), always=True, checks=(each.id,))
        for each in (scores, *OWN_PREDICTORS)
        for cause, formula in _FORMULAS.items()
    ),
    Slip(
        "The kernel that is passed in is ignored.",
        scores.on,
        lambda fit: close(fit.f, fit.case.X_new @ fit.case.X.T @ (fit.case.alpha * fit.case.y) + fit.case.b),
        always=True,
        checks=(),
    ),
    *(
        Slip(
            "w is built from alpha without the labels.",
            each.on,
            lambda fit: close(fit.w, fit.alpha @ fit.case.X, limits.MARGIN),
            always=True,
            checks=(each.id,),
        )
        for each in OWN_WEIGHTS
    ),
)
