"""The ROC curve, its area and the equal error rate: on distinct scores, on tied ones, and in other units."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from checks import limits
from checks.case import Case, array
from checks.claim import Check, Violation, check, close, expect_equal, show
from checks.part import Fit, Part
from checks.sampling import Aim
from checks.slip import Slip, slip
from checks.strategies import generators
from reference.kernels import Array
from reference.roc import equal_error_rate, roc_auc, roc_curve

Curve = tuple[Array, Array]

TRANSFORMS: tuple[Callable[[Array], Array], ...] = (
    lambda scores: scores / 4096,
    lambda scores: scores * 1e6,
    lambda scores: scores - 1000,
    lambda scores: scores + 1000,
    lambda scores: 2.0 ** (scores / 2),
    lambda scores: (scores + 32) / 64,
)


@dataclass(frozen=True, eq=False)
class RocCase(Case):
    y: Array = array("n", labels=True)
    scores: Array = array("n")

    def valid(self) -> bool:
        return set(self.y.tolist()) == {-1, 1}

    @cached_property
    def kind(self) -> str:
        """Small whole scores are "distinct" or "tied", and all others "transformed"."""
        if (self.scores % 1).any() or np.abs(self.scores).max() > 20:
            return "transformed"
        return "distinct" if len(set(self.scores.tolist())) == len(self.y) else "tied"


def _case(rng: np.random.Generator, kind: str) -> RocCase:
    """Classes of unequal size, and scores from useless to perfect, either way round."""
    n = rng.choice((2, 3, 4, 5, 6, 7, 9, 14, 30))
    y = rng.permutation(np.append([-1.0, 1.0], np.where(rng.random(n - 2) < rng.uniform(0.2, 0.8), 1.0, -1.0)))
    values = np.arange(-1 - n // 2, 2 + n // 2, dtype=float)
    scores = rng.choice(values, n, replace=False)
    if kind == "tied" or (kind == "transformed" and rng.random() < 0.3):
        scores = rng.choice(scores[: rng.integers(1, n)], n)
    return RocCase(y, TRANSFORMS[rng.integers(len(TRANSFORMS))](scores) if kind == "transformed" else scores)


def _crowded(rng: np.random.Generator) -> RocCase:
    """A few scores, each shared by a few rows of either class, so that the curve has many slopes."""
    counts = rng.integers(0, 4, (2, rng.integers(2, 7)))
    y = np.repeat([-1.0, 1.0], counts.sum(axis=1))
    scores = np.concatenate([np.repeat(np.arange(len(row)) - 2.0, row) for row in counts])
    return RocCase(y, scores).take("n", rng.permutation(len(y)))


def _aim(kind: str, count: int) -> Aim:
    return Aim(f"{kind} scores", count, generators().map(lambda rng: _case(rng, kind)))


AIMS = (
    _aim("distinct", 36),
    _aim("tied", 24),
    Aim("crowded scores", 80, generators().map(_crowded)),
    _aim("transformed", 30),
)
ROC_CURVE = Part("roc_curve", ("y", "scores"), {"fpr": ("points",), "tpr": ("points",)}, RocCase, AIMS)
ROC_AUC = Part("roc_auc", ("y", "scores"), {"value": ()}, RocCase, AIMS)
EQUAL_ERROR_RATE = Part("equal_error_rate", ("y", "scores"), {"value": ()}, RocCase, AIMS)


def distinct(case: RocCase) -> bool:
    return case.kind == "distinct"


def _parting(curve: Curve, other: Curve) -> tuple[str, str] | None:
    """The points at which two rising curves are furthest apart, if they differ. Each is a function of fpr + tpr."""
    along = np.append(np.add(*curve), np.add(*other))
    first, second = (np.array([np.interp(along, np.add(*each), rate) for rate in each]).T for each in (curve, other))
    gaps = np.abs(first - second).max(axis=1)
    return (show(first[gaps.argmax()]), show(second[gaps.argmax()])) if gaps.max() > limits.FORMULA else None


@check("roc.monotone", ROC_CURVE, when=distinct, needs_answer=True, earns_with=["roc.curve"])
def monotone(fit: Fit) -> None:
    """The curve rises from (0, 0) to (1, 1).

    Above the highest score nothing is accepted. A lower threshold only accepts more, and in the end everything.
    """
    if len(fit.fpr) != len(fit.tpr):
        raise Violation(f"fpr has {len(fit.fpr)} entries and tpr has {len(fit.tpr)}")
    points = np.column_stack([fit.fpr, fit.tpr])
    for verb, point, corner in (("starts", points[0], 0), ("ends", points[-1], 1)):
        if np.abs(point - corner).max() > limits.FORMULA:
            raise Violation(f"the curve {verb} at {show(point)}, not at {show([corner, corner])}")
    if len(falls := np.flatnonzero(np.diff(points, axis=0).min(axis=1) < -limits.FORMULA)):
        raise Violation(f"the curve turns back from {show(points[falls[0]])} to {show(points[falls[0] + 1])}")


@check("roc.curve", ROC_CURVE, when=distinct, after=[monotone], points=2)
def curve(fit: Fit) -> None:
    """The curve passes through (fpr, tpr) of every threshold.

    Curves are compared as lines, so points that are repeated, or that lie between their neighbours, are optional.
    """
    monotone.claim(fit)
    if apart := _parting((fit.fpr, fit.tpr), roc_curve(fit.case.y, fit.case.scores)):
        raise Violation(f"the curve passes through {apart[0]} where it should pass through {apart[1]}")


@check("roc.auc", ROC_AUC, when=distinct, needs_answer=True, points=2)
def auc(fit: Fit) -> None:
    """The AUC is the share of (positive, negative) pairs in which the positive scores higher.

    Each negative adds a strip to the area, as high as the share of the positives that lie above it.
    """
    expect_equal("the AUC", fit.value, roc_auc(fit.case.y, fit.case.scores), limits.FORMULA)


@check("roc.eer", EQUAL_ERROR_RATE, when=distinct, needs_answer=True, points=2)
def eer(fit: Fit) -> None:
    """The equal error rate is where the curve meets the line fpr = 1 - tpr.

    They meet exactly once, often between two points of the curve.
    """
    expect_equal("the rate", fit.value, equal_error_rate(fit.case.y, fit.case.scores), limits.FORMULA)


_AGAIN = {
    "tied": """In {}, tied scores move the curve in one step.

    No threshold parts equal scores. Where both classes share one, the curve runs diagonally, and each such pair counts
    half towards the AUC.""",
    "transformed": """{} depends only on the order of the scores.

    An increasing transform keeps every comparison, so scores may be tiny, huge, or all of one sign.""",
}


def _again(first: Check, kind: str, name: str, after: list[Check]) -> Check:
    def claim(fit: Fit) -> None:
        first.claim(fit)

    claim.__doc__ = _AGAIN[kind].format(first.parts[0])
    return check(f"{first.id}_{name}", *first.on, when=lambda case: case.kind == kind, after=after, needs_answer=True)(
        claim
    )


TIES = tuple(_again(first, "tied", "ties", [first]) for first in (curve, auc, eer))
INVARIANCE = tuple(
    _again(first, "transformed", "invariant", [first, ties])
    for first, ties in zip((curve, auc, eer), TIES, strict=True)
)


def _misread(cause: str, *readings: Callable[[Array, Array], tuple[Array, Array]]) -> Slip:
    """The answer is right for other labels or scores, which one of the readings makes from the given ones."""

    def matches(fit: Fit, y: Array, scores: Array) -> bool:
        if "value" in fit.answer:
            return any(close(fit.value, measure(y, scores)) for measure in (roc_auc, equal_error_rate))
        return len(fit.fpr) == len(fit.tpr) and not _parting((fit.fpr, fit.tpr), roc_curve(y, scores))

    def explains(fit: Fit) -> bool:
        return any(matches(fit, *reading(fit.case.y, fit.case.scores)) for reading in readings)

    return Slip(cause, (ROC_CURVE, ROC_AUC, EQUAL_ERROR_RATE), explains, always=True, checks=())


def _untied(key: Callable[[Array], Array]) -> Callable[[Array, Array], tuple[Array, Array]]:
    return lambda y, scores: (y, np.lexsort((key(y), scores)).argsort())


def _mended(cause: str, mend: Callable[[Array], Array]) -> Slip:
    """The curve is right once both rates are mended in this way."""

    def explains(fit: Fit) -> bool:
        try:
            curve.claim(Fit(fit.case, fpr=mend(fit.fpr), tpr=mend(fit.tpr)))
        except Violation:
            return False
        return True

    return Slip(cause, (ROC_CURVE,), explains, always=True, checks=(monotone.id,))


SLIPS = (
    _mended("The points run from (1, 1) to (0, 0).", lambda rate: rate[::-1]),
    _mended("No threshold lies above the highest score.", lambda rate: np.append(0, rate)),
    _mended("No threshold accepts the lowest score.", lambda rate: np.append(rate, 1)),
    _mended("The curve lacks its two ends.", lambda rate: np.concatenate([[0], rate, [1]])),
    _misread("The classes, the two rates or the order of the scores are the wrong way round.", lambda y, s: (-y, s)),
    _misread("The scores are cut down to their signs.", lambda y, s: (y, s > 0), lambda y, s: (y, s >= 0)),
    _misread("A tie between the classes counts as wholly right.", _untied(lambda y: y)),
    _misread("A tie between the classes counts as wholly wrong.", _untied(lambda y: -y)),
    _misread(
        "The curve takes one step for each row, also within a tie.",
        _untied(lambda y: np.arange(len(y))),
        _untied(lambda y: -np.arange(len(y))),
        lambda y, s: (y, -np.argsort(-s).argsort()),
        lambda y, s: (y, np.argsort(s).argsort()),
    ),
)


@slip(EQUAL_ERROR_RATE)
def nearest_point(fit: Fit) -> bool:
    """The nearest point of the curve is taken, not the crossing itself."""
    fpr, tpr = roc_curve(fit.case.y, fit.case.scores)
    gaps = np.abs(fpr + tpr - 1)
    rates = np.array([fpr, 1 - tpr, (fpr + 1 - tpr) / 2])[:, gaps <= gaps.min() + limits.ROUNDING]
    return bool(np.abs(rates - fit.value).min() <= limits.FORMULA)
