"""What holds for every right perceptron, whatever its visiting order and tie rule."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from checks import limits
from checks.claim import Violation, answers, check, close, expect_equal, show
from checks.perceptron.problems import DUAL_PERCEPTRON as DUAL
from checks.perceptron.problems import PRIMAL_PERCEPTRON as PRIMAL
from checks.perceptron.problems import DualFit, PerceptronCase, PrimalFit
from reference.kernels import Array
from reference.perceptron import dual_perceptron

ENDLESS = "The loop ends only when the data are separated: max_epochs does not stop it."


def ample(case: PerceptronCase) -> bool:
    return case.ample


def traceable(case: PerceptronCase) -> bool:
    return case.ample and case.style.textbook


def plain(case: PerceptronCase) -> bool:
    """Linear, unless the code offers no linear kernel."""
    return case.linear or "linear" not in (case.style.kernels or ["linear"])


def misclassified(fit: DualFit | PrimalFit) -> list[int]:
    """Points on the boundary are right if a score of 0 can predict their class, which is one class only."""
    margins, case = fit.margins, fit.case
    if margins.min() > 0:
        return []
    noise = max(case.noise * case.eta, 0 if case.style.template else limits.ROUNDING)  # its steps may be inexact
    tied = np.abs(margins) <= noise
    both_classes = len(set(case.y[tied])) == 2 and (not noise or tied.all())
    return np.flatnonzero(margins <= noise if both_classes else margins < -noise).tolist()


def expect_separated(fit: DualFit | PrimalFit) -> None:
    if rows := misclassified(fit):
        raise Violation(
            f"row {rows[0]} has y f(x) = {show(fit.margins[rows[0]])}; it should be above 0, since these data are"
            f" separable and Novikoff's bound on the updates is {int(fit.case.novikoff.bound + 1e-6)}",
            rows=rows,
        )


def expect_legal(fit: DualFit) -> None:
    if fit.case.sequences.reaches(fit.counts) is False:
        raise Violation(f"no order of visiting the rows makes {show(fit.counts)} mistakes on them")


@lru_cache(maxsize=4096)
def _textbook_run(case: PerceptronCase, order: str, ties: str) -> Array:
    return dual_perceptron(case.X, case.y, case.kernel, 1.0, case.max_epochs, order, ties).alpha  # type: ignore[arg-type]


def textbook_counts(case: PerceptronCase, order: str = "any", ties: str = "any") -> Iterator[Array]:
    """The mistakes per row under each fixed order and tie rule that is asked for."""
    for each_order in ("cyclic", "restart") if order == "any" else (order,):
        for each_rule in ("mistake", "positive", "negative") if ties == "any" else (ties,):
            yield _textbook_run(case, each_order, each_rule)


def state_of(case: PerceptronCase, counts: Array) -> Array:
    """(w, b) after these mistakes, in units of eta."""
    return np.append((counts * case.y) @ case.X, case.style.bias * counts @ case.y)


def _ends_as(fit: DualFit | PrimalFit, counts: Array) -> bool:
    if isinstance(fit, DualFit):
        return fit.counts == tuple(counts)
    return close(fit.state, state_of(fit.case, counts))


def expect_variant(fit: DualFit | PrimalFit) -> None:
    """Hold the code to the order and the tie rule that the course requires, if any."""
    case, style = fit.case, fit.case.style
    if case.noise or (style.order, style.ties) == ("any", "any"):
        return
    if style.order != "any":
        if not any(_ends_as(fit, counts) for counts in textbook_counts(case, style.order, style.ties)):
            raise Violation(f"this course requires the {style.order} order (ties: {style.ties}), which ends elsewhere")
        return
    allowed = {"mistake": 0, "positive": 1, "negative": -1}[style.ties]
    if len(rows := np.flatnonzero((fit.margins == 0) & (case.y != allowed))):
        raise Violation(f"row {rows[0]} has a score of 0, a mistake under this course's tie rule", rows=rows)


def _repeats_rows(fit: DualFit | PrimalFit) -> bool:
    """Repeating a row until it is right is a known variant, and may take more than n updates in an epoch."""
    return any(_ends_as(fit, counts) for counts in textbook_counts(fit.case, "repeat"))


runs = answers(
    "perceptron.runs",
    DUAL,
    when=ample,
    job="perceptron.separates",
    also=["perceptron.weights", "predict.dual_perceptron"],
)


@check("perceptron.counts", DUAL, when=traceable, after=[runs], earns_with=["perceptron.separates"])
def counts(fit: DualFit) -> None:
    """Each alpha is eta times a whole number of mistakes.

    alpha starts at zero, and a mistake on row i adds eta to alpha[i]. It is never negative: the label is kept apart.
    """
    for row, (alpha, count) in enumerate(zip(fit.alpha.tolist(), fit.counts, strict=True)):
        if count < 0 or abs(alpha / fit.case.eta - count) > limits.FORMULA * (1 + count):
            mistakes = show(alpha / fit.case.eta)
            raise Violation(f"alpha[{row}] / eta is {mistakes}; it should be one of 0, 1, 2, ...", rows=[row])


@check("perceptron.bias", DUAL, when=traceable, after=[counts], earns_with=["perceptron.separates"])
def bias(fit: DualFit) -> None:
    """b is sum(alpha y).

    The mistake that adds eta to alpha[i] adds eta y[i] to b. Unlike in an SVM, this sum need not be zero.
    """
    want = fit.case.style.bias * fit.alpha @ fit.case.y
    expect_equal("b", fit.b, want, limits.FORMULA * (1 + abs(want)))


@check("perceptron.separates", DUAL, when=lambda case: case.ample and plain(case), after=[runs, bias], points=3)
def separates(fit: DualFit) -> None:
    """The dual perceptron separates separable data.

    max_epochs covers Novikoff's bound here, so every visiting order must finish. A point may end with a score of
    exactly 0 if that always predicts its class.
    """
    expect_separated(fit)


@check("perceptron.mistakes", DUAL, when=lambda case: traceable(case) and plain(case), after=[separates])
def mistakes(fit: DualFit) -> None:
    """Some sequence of real mistakes leads to alpha.

    The perceptron updates only on a row with y f(x) <= 0. Every order of such updates is searched.
    """
    expect_legal(fit)
    expect_variant(fit)


@check("perceptron.feature_map", DUAL, when=lambda case: case.ample and not plain(case), after=[separates, mistakes])
def feature_map(fit: DualFit) -> None:
    """With a kernel, it is the perceptron on that kernel's explicit features.

    K(x, z) = phi(x) . phi(z), so the scores, and with them the legal mistakes, are those of a linear perceptron on
    phi(X). It must therefore separate XOR and rings under a polynomial or RBF kernel.
    """
    expect_separated(fit)
    if fit.case.style.textbook:
        expect_legal(fit)


@check(
    "perceptron.budget",
    DUAL,
    when=lambda case: not case.ample,
    after=[separates, mistakes, feature_map],
    needs_answer=True,
    if_endless=ENDLESS,
)
def budget(fit: DualFit) -> None:
    """The dual perceptron uses its budget, and then stops.

    Until the data are separated, max_epochs buys at least max_epochs updates and at most n times as many. Then the
    current state is returned.
    """
    counts.claim(fit)
    bias.claim(fit)
    made, fewest, most = sum(fit.counts), fit.case.max_epochs, fit.case.max_epochs * len(fit.case.y)
    if made > most and not _repeats_rows(fit):
        raise Violation(f"it made {made} updates; max_epochs allows at most {most}")
    if made < fewest and (rows := misclassified(fit)):
        raise Violation(
            f"it stopped after {made} updates with row {rows[0]} wrong; it had at least {fewest}", rows=rows
        )
    expect_legal(fit)


def _expect_within_bound(case: PerceptronCase, made: float, wording: str) -> None:
    theorem = case.novikoff
    if made > theorem.bound * (1 + limits.FORMULA):
        raise Violation(
            f"{wording} {show(made)} mistakes; with R = {theorem.radius:.4g} and margin {theorem.margin:.4g} the bound"
            f" is {theorem.bound:.4g}"
        )


@check("perceptron.novikoff", DUAL, when=traceable, after=[runs], earns_with=["perceptron.separates"])
def novikoff(fit: DualFit) -> None:
    """There are at most (R / margin)^2 mistakes.

    Novikoff: each mistake moves (w, b) at least `margin` along the best separator, and adds at most R^2 to its
    squared length. R and the margin are taken in the space of K + 1, which includes the bias.
    """
    _expect_within_bound(fit.case, fit.alpha.sum() / fit.case.eta, "alpha records")


primal_runs = answers(
    "perceptron.primal_runs", PRIMAL, when=ample, job="perceptron.primal_separates", also=["predict.primal_perceptron"]
)


@check("perceptron.primal_separates", PRIMAL, when=ample, after=[primal_runs], points=3)
def primal_separates(fit: PrimalFit) -> None:
    """The primal perceptron separates separable data.

    max_epochs covers Novikoff's bound here, so every visiting order must finish. A point may end with a score of
    exactly 0 if that always predicts its class.
    """
    expect_separated(fit)


@check(
    "perceptron.primal_dual",
    DUAL,
    PRIMAL,
    when=lambda case: traceable(case) and len(case.y) <= 3 and case.sequences.forced,
    after=[mistakes, primal_separates],
)
def primal_dual(dual: DualFit, primal: PrimalFit) -> None:
    """The primal and the dual perceptron are one algorithm.

    w is sum(alpha y x). On these data every visiting order and tie rule ends at the same place, so the two must agree.
    """
    expect_equal("the primal (w, b)", np.append(primal.w, primal.b), state_of(dual.case, dual.alpha), by_row=False)


@check("perceptron.primal_mistakes", PRIMAL, when=traceable, after=[primal_separates, primal_dual])
def primal_mistakes(fit: PrimalFit) -> None:
    """Some sequence of real mistakes leads to (w, b).

    From zero, a row with y f(x) <= 0 adds eta y x to w and eta y to b. Every order of such updates is searched.
    """
    case = fit.case
    usual = _ends_as(fit, next(textbook_counts(case)))
    if not usual and case.sequences.reaches_state(fit.state, 0, case.max_epochs) is False:
        raise Violation("no order of visiting the rows, in steps of eta, ends at this w and b")
    expect_variant(fit)


@check(
    "perceptron.primal_budget",
    PRIMAL,
    when=lambda case: not case.ample,
    after=[primal_mistakes],
    needs_answer=True,
    if_endless=ENDLESS,
)
def primal_budget(fit: PrimalFit) -> None:
    """The primal perceptron uses its budget, and then stops.

    Until the data are separated, max_epochs buys at least max_epochs updates and at most n times as many. Then the
    current state is returned.
    """
    case, rows = fit.case, misclassified(fit)
    fewest, most = case.max_epochs if rows else 0, case.max_epochs * len(case.y)
    usual = _ends_as(fit, next(textbook_counts(case)))
    if not usual and case.sequences.reaches_state(fit.state, fewest, most) is False and not _repeats_rows(fit):
        raise Violation(f"no sequence of {fewest} to {most} updates, which max_epochs buys, ends here", rows=rows)


@check("perceptron.primal_novikoff", PRIMAL, when=traceable, after=[primal_runs], earns_with=[primal_separates.id])
def primal_novikoff(fit: PrimalFit) -> None:
    """(w, b) is no longer than (R / margin)^2 mistakes can make it.

    Each mistake adds at most (eta R)^2 to the squared length of (w, b), so that length shows how many there were at
    least, and Novikoff's theorem limits how many there can be.
    """
    _expect_within_bound(fit.case, fit.state @ fit.state / fit.case.novikoff.radius**2, "its length needs at least")
