"""The certificate that every optimal (alpha, b) carries. Alpha is never compared with ours, since it is not unique.

An answer that passes is optimal, so the invariances of the optimum (row order, flipped labels, dropping a point that
is no support vector) follow, and need no checks of their own.
"""

from __future__ import annotations

from checks import limits
from checks.claim import NotApplicable, Violation, answers, check, show
from checks.part import Part
from checks.svm.problems import KERNEL_AIMS, LINEAR_AIMS, DualFit, SvmCase
from reference import residuals

SVM_DUAL = Part(
    "svm_dual",
    ("X", "y", "kernel", "C", "tol", "max_iter"),
    {"alpha": ("n",), "b": ()},
    SvmCase,
    LINEAR_AIMS + KERNEL_AIMS,
    DualFit,
    seeded=True,
)
JOB = "svm.strong_duality"


def ordinary(case: SvmCase) -> bool:
    return case.ordinary


def expect_slackness(fit: DualFit, *, chance: bool) -> None:
    above_zero, below_C = fit.off_bounds
    misses = residuals.slackness_residuals(fit.margins, above_zero, below_C)
    if (worst := misses.max()) <= limits.MARGIN:
        return
    row = int(misses.argmax())
    if above_zero[row] and below_C[row]:
        kind, wanted = "0 < alpha < C", "1"
    else:
        kind, wanted = ("alpha = C", "at most 1") if above_zero[row] else ("alpha = 0", "at least 1")
    raise Violation(
        f"row {row} has {kind} and y f(x) = {show(fit.margins[row])}; it should be {wanted} (within {limits.MARGIN})",
        rows=[i for i, miss in enumerate(misses) if miss > limits.MARGIN],
        excess=worst / limits.MARGIN,
        chance=chance,
    )


def expect_solved(fit: DualFit) -> None:
    """The whole certificate, but for the bias when there is no free vector."""
    feasible.claim(fit)
    strong_duality.claim(fit)
    if fit.has_free_vector:
        expect_slackness(fit, chance=True)


runs = answers(
    "svm.runs",
    SVM_DUAL,
    when=lambda case: case.ordinary and not case.may_lack_free_vector,
    job=JOB,
    also=["svm.weights", "predict.svm_dual"],
)


@check("svm.feasible", SVM_DUAL, when=ordinary, after=[runs], earns_with=[JOB])
def feasible(fit: DualFit) -> None:
    """Every alpha lies in [0, C], and sum(alpha y) is 0.

    Both come from the Lagrangian: it is stationary in b only if sum(alpha y) = 0, and in the slacks only if
    alpha + beta = C with beta >= 0.
    """
    C, limit = fit.case.C, fit.case.feasibility_limit
    outside = residuals.box_residuals(fit.alpha, C)
    if (worst := outside.max()) > limit:
        rows = [int(outside.argmax())]
        message = f"alpha[{rows[0]}] is {show(fit.alpha[rows[0]])}; it should lie in [0, {show(C)}]"
    elif (worst := fit.imbalance) > limit:
        rows, message = [], f"sum(alpha y) is {show(fit.alpha @ fit.y)}; it should be 0"
    else:
        return
    drift = bool(worst < 10 * limit)  # many tiny skipped steps can add up to this much
    raise Violation(f"{message} (within {limit:.1g})", rows=rows, excess=worst / limit, chance=drift)


def _objective_limit(fit: DualFit) -> float:
    """What is allowed of sum(alpha y) moves the dual objective by b times as much."""
    return float(limits.OPTIMAL * fit.best.dual + abs(fit.best.b) * min(fit.imbalance, fit.case.feasibility_limit))


@check("svm.weak_duality", SVM_DUAL, when=ordinary, after=[runs], earns_with=[JOB])
def weak_duality(fit: DualFit) -> None:
    """The dual objective never exceeds the primal one.

    Every feasible alpha gives a lower bound on the primal objective of every (w, b), the best one included. An alpha
    that beats it has left the feasible set.
    """
    over = fit.dual - fit.best.primal
    if over > 0 and over > (limit := 2 * _objective_limit(fit) + fit.case.feasibility_limit):
        raise Violation(
            f"the dual objective is {show(fit.dual)}, above the primal optimum {show(fit.best.primal)}"
            f" (allowed: {limit:.1g})",
            excess=over / limit,
            chance=bool(over < 10 * limit),
        )


@check("svm.strong_duality", SVM_DUAL, when=ordinary, after=[feasible, weak_duality], points=4)
def strong_duality(fit: DualFit) -> None:
    """The dual objective reaches the primal optimum: there is no duality gap.

    The problem is convex, so the best alpha makes sum(alpha) - |w|^2 / 2 equal to the least primal objective. This
    judges alpha alone. A miss is tried again with a larger max_iter and, if the code draws random numbers, with other
    seeds and row orders.
    """
    short = fit.best.dual - fit.dual
    if short > limits.OPTIMAL * fit.best.dual and short > (limit := _objective_limit(fit)):
        raise Violation(
            f"the dual objective is {show(fit.dual)}; it should reach {show(fit.best.dual)} (within {limit:.1g})",
            excess=short / limit,
            chance=True,
        )


@check("svm.complementary_slackness", SVM_DUAL, when=ordinary, after=[strong_duality], points=3)
def complementary_slackness(fit: DualFit) -> None:
    """Each point lies where its alpha says: on, inside or outside the margin.

    0 < alpha < C means y f(x) = 1, alpha = 0 means y f(x) >= 1, and alpha = C means y f(x) <= 1. These are the
    remaining KKT conditions. Once alpha is optimal they are the test of the bias: a free vector leaves one right b.
    """
    if not fit.has_free_vector:
        raise NotApplicable
    expect_slackness(fit, chance=True)


@check(
    "svm.hard_margin",
    SVM_DUAL,
    when=lambda case: case.hard and not (case.coincident or case.extreme),
    after=[complementary_slackness],
    needs_answer=True,
)
def hard_margin(fit: DualFit) -> None:
    """With C = inf it finds the widest margin.

    The data are separable, alpha has no upper bound, and every point has y f(x) >= 1.
    """
    expect_solved(fit)


@check(
    "svm.no_free_vector",
    SVM_DUAL,
    when=lambda case: case.ordinary and case.may_lack_free_vector,
    after=[complementary_slackness],
    needs_answer=True,
    if_broken="No alpha lies strictly between 0 and C here, so code that takes b from such points finds none.",
)
def no_free_vector(fit: DualFit) -> None:
    """b is right when no alpha lies strictly between 0 and C.

    With a small C every alpha can end on a bound. No point need then lie on the margin, and each only limits b from
    one side. Any b in the interval that they leave is right.
    """
    if fit.has_free_vector:
        raise NotApplicable
    expect_slackness(fit, chance=False)


@check(
    "svm.coincident_points",
    SVM_DUAL,
    when=lambda case: case.coincident and not (case.hard or case.extreme),
    after=[complementary_slackness],
    needs_answer=True,
)
def coincident_points(fit: DualFit) -> None:
    """It still finds the optimum when two points coincide.

    Along such a pair K_ii + K_jj - 2 K_ij is 0, so the dual is a straight line and its best point is at one end.
    Dividing by that curvature, or skipping the pair, misses it.
    """
    expect_solved(fit)


@check(
    "svm.extreme_scale",
    SVM_DUAL,
    when=lambda case: case.extreme,
    after=[complementary_slackness],
    needs_answer=True,
    severity="advisory",
    points=0,
)
def extreme_scale(fit: DualFit) -> None:
    """It copes with coordinates in the hundreds.

    The right alphas are then tiny, and a fixed threshold such as 1e-5 swallows them. Standard handouts have such a
    threshold, so this costs nothing.
    """
    expect_solved(fit)
