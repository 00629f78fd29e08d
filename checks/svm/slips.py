"""Known mistakes in an SVM. Most make it solve a neighbouring problem exactly, which its KKT conditions reveal."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations

import numpy as np

from checks import limits
from checks.claim import close
from checks.slip import Slip, slip
from checks.svm.dual import SVM_DUAL as DUAL
from checks.svm.primal import SVM_PRIMAL as PRIMAL
from checks.svm.problems import DualFit, PrimalFit
from reference import residuals
from reference.kernels import Array
from reference.margin import separable
from reference.smo import smo

ALPHA_CHECKS = ("svm.feasible", "svm.weak_duality", "svm.strong_duality", "svm.hard_margin")
BIAS_CHECKS = ("svm.complementary_slackness", "svm.no_free_vector")


def solves(fit: DualFit, *, K: Array | None = None, C: float | None = None, balanced: bool = True) -> bool:
    """Whether alpha is optimal for another kernel, another C, or without the equality constraint."""
    case, alpha = fit.case, fit.alpha
    K, C = case.K if K is None else K, case.C if C is None else C
    slack = limits.ON_BOUND * alpha.max()
    if residuals.box_residuals(alpha, C).max() > slack:
        return False
    low, high = residuals.bias_interval(case.y, K @ (alpha * case.y), *residuals.off_bounds(alpha, C, slack))
    if balanced:
        return bool(fit.imbalance <= case.feasibility_limit and low <= high + 2 * limits.MARGIN)
    return bool(low <= limits.MARGIN and high >= -limits.MARGIN)


@slip(DUAL, checks=ALPHA_CHECKS)
def never_starts(fit: DualFit) -> bool:
    """alpha never leaves zero: no step is ever taken, or none is kept."""
    return not fit.alpha.any()


def _other_problem(cause: str, explains: Callable[[DualFit], bool]) -> Slip:
    return Slip(cause, (DUAL,), explains, always=False, checks=ALPHA_CHECKS)


def _scaled_C(factor: float) -> Callable[[DualFit], bool]:
    return lambda fit: solves(fit, C=factor * fit.case.C)


def _unbounded(fit: DualFit) -> bool:
    """With no bound, alpha is the hard margin's or, where there is none, runs away."""
    if separable(fit.case.K, fit.y):
        return solves(fit, C=np.inf)
    return bool(fit.imbalance <= limits.FEASIBLE * fit.alpha.max() and fit.alpha.max() > 10.5 * fit.case.C)


@slip(DUAL, always=False, checks=ALPHA_CHECKS)
def regularised_bias(fit: DualFit) -> bool:
    """b is the weight of a constant feature, and so is penalised with w. That is another problem: here b is free."""
    return bool(abs(fit.b - fit.alpha @ fit.y) <= limits.MARGIN) and solves(fit, K=fit.case.K + 1, balanced=False)


OTHER_PROBLEMS = (
    _other_problem("The constraint sum(alpha y) = 0 is missing.", lambda fit: solves(fit, balanced=False)),
    _other_problem("alpha has no upper bound: C is not used.", _unbounded),
    _other_problem("The upper bound on alpha is twice C.", _scaled_C(2)),
    _other_problem("The upper bound on alpha is half of C.", _scaled_C(0.5)),
    _other_problem("The upper bound on alpha is ten times C.", _scaled_C(10)),
    _other_problem("C is divided by the number of points.", lambda fit: solves(fit, C=fit.case.C / len(fit.y))),
    _other_problem("1 / C stands where C belongs.", lambda fit: solves(fit, C=1 / fit.case.C)),
    _other_problem(
        "alpha is optimal for the linear kernel: the one asked for is ignored, or its formula is just a dot product.",
        lambda fit: solves(fit, K=fit.case.X @ fit.case.X.T),
    ),
    _other_problem("The quadratic term of the dual lacks its 1/2.", lambda fit: solves(fit, K=2 * fit.case.K)),
    _other_problem("The quadratic term of the dual is halved twice.", lambda fit: solves(fit, K=fit.case.K / 2)),
    _other_problem(
        "The quadratic term of the dual leaves out the labels.",
        lambda fit: solves(fit, K=fit.case.K * np.outer(fit.y, fit.y)),
    ),
    _other_problem(
        "The labels go inside the kernel, as K(y x, y x), which is right only for the linear one.",
        lambda fit: solves(
            fit, K=fit.case.kernel(fit.case.X * fit.y[:, None], fit.case.X * fit.y[:, None]) * np.outer(fit.y, fit.y)
        ),
    ),
    _other_problem(
        "alpha is capped below the C that is passed in: it is optimal for a smaller C.",
        lambda fit: 0 < fit.alpha.max() < 0.99 * fit.case.C and solves(fit, C=fit.alpha.max()),
    ),
    _other_problem(
        "alpha is optimal for a larger C than the one that is passed in.",
        lambda fit: fit.alpha.max() > fit.case.C and solves(fit, C=fit.alpha.max()),
    ),
    _other_problem("alpha is returned with the label folded in.", lambda fit: solves(_unsigned(fit))),
)


def _unsigned(fit: DualFit) -> DualFit:
    return DualFit(fit.case, alpha=fit.alpha * fit.y, b=fit.b)


@slip(DUAL, always=False, checks=ALPHA_CHECKS)
def pruned(fit: DualFit) -> bool:
    """Small alphas are set to zero, with a threshold so high that it drops real support vectors."""
    best, kept = fit.best.alpha, fit.alpha > 0
    dropped = best[~kept].max(initial=0)
    return bool(0 < dropped < min(0.2, best[kept].min(initial=np.inf))) and close(fit.alpha, best * kept, limits.MARGIN)


@slip(DUAL, checks=["svm.feasible", "svm.weak_duality"])
def half_a_step(fit: DualFit) -> bool:
    """One alpha of a pair moves, but neither its partner nor b follows. Are the old values a copy, or a view?"""
    return fit.b == 0 and bool(fit.alpha.any()) and bool(fit.alpha.min() >= 0)


@slip(DUAL, always=False, checks=["svm.feasible", "svm.weak_duality"])
def unclipped(fit: DualFit) -> bool:
    """sum(alpha y) is kept at 0, but alpha is not held inside [0, C]: a bound on it is missing or wrong."""
    return bool(fit.imbalance <= fit.case.feasibility_limit < residuals.box_residuals(fit.alpha, fit.case.C).max())


@slip(DUAL, always=False, checks=["svm.strong_duality"])
def last_row_unused(fit: DualFit) -> bool:
    """The last row is never chosen for a step."""
    return fit.alpha[-1] == 0 < fit.best.alpha[-1]


def _bias(cause: str, b: Callable[[DualFit, Array], float]) -> Slip:
    def explains(fit: DualFit) -> bool:
        return bool(abs(fit.b - b(fit, fit.y - fit.scores)) <= limits.MARGIN / 2)

    return Slip(cause, (DUAL,), explains, always=False, checks=BIAS_CHECKS)


def _mean(values: Array) -> float:
    return values.sum() / np.float64(len(values))


def _free(fit: DualFit) -> Array:
    return np.logical_and(*fit.off_bounds)


def _midway(fit: DualFit) -> bool:
    pairs = combinations(fit.y - fit.scores, 2)
    return any(abs(fit.b - (one + other) / 2) <= limits.MARGIN / 10 for one, other in pairs if one != other)


BIAS_SLIPS = (
    _bias("b stays at 0.", lambda fit, offsets: 0.0),
    _bias("b has the wrong sign: the score is sum(alpha y K) + b.", lambda fit, offsets: -fit.best.b),
    Slip(
        "With no free vector, b is taken midway between what two points ask for, but every other point limits b too.",
        (DUAL,),
        _midway,
        always=False,
        checks=("svm.no_free_vector",),
    ),
    _bias(
        "b is averaged over all support vectors, but those at C need not lie on the margin.",
        lambda fit, offsets: _mean(offsets[fit.off_bounds[0]]),
    ),
    _bias(
        "b is averaged over all points, but most do not lie on the margin. (A QP solver's zeros are only nearly 0.)",
        lambda fit, offsets: float(offsets.mean()),
    ),
    _bias(
        "b is taken from the first support vector, which may be at C and off the margin.",
        lambda fit, offsets: np.where(fit.off_bounds[1], np.nan, offsets)[fit.off_bounds[0].argmax()],
    ),
    _bias(
        "b is taken from the largest alpha, which may be at C and off the margin.",
        lambda fit, offsets: offsets[fit.alpha.argmax()],
    ),
    _bias("The estimates of b are summed but not averaged.", lambda fit, offsets: offsets[_free(fit)].sum()),
    _bias(
        "b was computed from sign(f) instead of f.",
        lambda fit, offsets: _mean((fit.y - np.sign(fit.scores))[_free(fit)]),
    ),
    _bias(
        "The sum in the formula for b leaves out the labels.",
        lambda fit, offsets: _mean((fit.y - fit.case.K @ fit.alpha)[_free(fit)]),
    ),
    _bias(
        "b is computed with the linear kernel, not with the one that is passed in.",
        lambda fit, offsets: _mean((fit.y - fit.case.X @ fit.case.X.T @ (fit.alpha * fit.y))[_free(fit)]),
    ),
)


@slip(DUAL, always=False, checks=["svm.coincident_points"])
def flat_pair_skipped(fit: DualFit) -> bool:
    """A pair with zero curvature is skipped or ends the search, although moving along it would raise the dual."""
    y, alpha, case = fit.y, fit.alpha, fit.case
    same = np.isclose(case.K.diagonal()[:, None] + case.K.diagonal(), 2 * case.K) & (y[:, None] != y)
    room = alpha < 0.99 * case.C
    return bool(fit.imbalance <= case.feasibility_limit and (same & room & room[:, None]).any())


def _primal(cause: str, cost: Callable[[PrimalFit], float]) -> Slip:
    def explains(fit: PrimalFit) -> bool:
        case = fit.case
        other = smo(case.X, case.y, case.kernel, cost(fit), tol=1e-6, max_iter=2000)
        return bool(
            np.abs(fit.w - (other.alpha * case.y) @ case.X).max() <= limits.MARGIN * (0.1 + np.abs(fit.w).max())
        )

    return Slip(cause, (PRIMAL,), explains, always=True, checks=("svm.primal_optimal", "svm.primal_dual"))


@slip(PRIMAL, checks=["svm.primal_optimal"])
def primal_negated_bias(fit: PrimalFit) -> bool:
    """b has the wrong sign: the score is w . x + b."""
    return bool(PrimalFit(fit.case, w=fit.w, b=-fit.b).primal <= fit.case.optimum.dual * (1 + limits.MARGIN))


PRIMAL_SLIPS = (
    _primal("The 1/2 before |w|^2 is missing, which has the effect of halving C.", lambda fit: fit.case.C / 2),
    _primal("The slacks weigh twice as much as C says.", lambda fit: fit.case.C * 2),
    _primal("The slacks are averaged, not summed.", lambda fit: fit.case.C / len(fit.case.y)),
    _primal("C is not used: the slacks always weigh 1.", lambda fit: 1.0),
    _primal("C weighs |w|^2, not the slacks.", lambda fit: 1 / fit.case.C),
)
