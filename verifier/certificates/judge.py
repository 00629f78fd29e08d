"""The residuals of one pair of classes, and their limits.

A solver that stops at the tolerance `tol` promises each margin to within `tol`. Every limit follows from that.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reference import residuals
from reference.kernels import Array
from reference.products import FLOAT32_ROUNDING
from verifier.certificates.record import Condition, Pair, Row
from verifier.errors import InputError

DEFAULT_TOL = 1e-3  # of LIBSVM and scikit-learn
LOOSEST = 1e-2  # neither a model's own tol nor rounding excuses more than this
TIGHTEST_SHARE = 1e-9  # of alpha: what a million updates may lose to rounding
WORST_ROWS = 5


@dataclass(frozen=True)
class Answer:
    """A binary problem and the answer to it. C is a number, or one per row."""

    y: Array
    alpha: Array
    b: float
    scores: Array
    C: float | Array
    radii: Array
    tol: float

    @cached_property
    def margins(self) -> Array:
        return self.y * (self.scores + self.b)

    @cached_property
    def rounding(self) -> float:
        """What a score loses when kernel values are kept in float32, as LIBSVM keeps them."""
        return FLOAT32_ROUNDING * float(self.radii.max() * np.linalg.norm(self.alpha * self.radii))

    @cached_property
    def margin_limit(self) -> float:
        return self.tol + min(self.rounding, LOOSEST)

    @cached_property
    def alpha_limit(self) -> float:
        return max(self.tol, TIGHTEST_SHARE) * float(min(abs(self.alpha).max(), np.max(self.C)))

    @cached_property
    def off_bounds(self) -> tuple[Array, Array]:
        """Interior-point solvers leave alphas near their bounds, so near counts as on."""
        return residuals.off_bounds(self.alpha, self.C, np.minimum(self.alpha_limit, self.tol * self.C))

    @cached_property
    def misses(self) -> Array:
        return residuals.slackness_residuals(self.margins, *self.off_bounds)

    @cached_property
    def primal(self) -> float:
        return float(
            residuals.primal_value(residuals.squared_norm(self.y, self.alpha, self.scores), self.margins, self.C)
        )

    @cached_property
    def dual(self) -> float:
        return float(residuals.dual_value(self.y, self.alpha, self.scores))

    @cached_property
    def conditions(self) -> tuple[Condition, ...]:
        box = float(residuals.box_residuals(self.alpha, self.C).max())
        equality = float(residuals.equality_residual(self.y, self.alpha))
        return (
            Condition("box", "0 <= alpha <= C", box, self.alpha_limit),
            Condition("equality", "sum(alpha y) = 0", equality, self.alpha_limit),
            Condition("kkt", "KKT, worst row", float(self.misses.max()), self.margin_limit),
            Condition("gap", "duality gap", self.primal - self.dual, self._gap_limit()),
        )

    @property
    def ok(self) -> bool:
        return all(condition.ok for condition in self.conditions)

    def _gap_limit(self) -> float:
        """The gap if every margin were off by its limit: each row pays alpha for that, and C more if it is inside.

        Under a hard margin, scaling w up to feasibility costs about |w|^2 = sum(alpha) in C's place.
        """
        inside = 2 * abs(self.alpha) if np.isinf(self.C).all() else self.C * (self.margins < 1)
        return self.margin_limit * float((abs(self.alpha) + inside).sum()) + abs(self.b) * self.alpha_limit


def judge(answer: Answer, positive: str, negative: str, rows: Array) -> Pair:
    """The record of an answer. `rows` are its rows' numbers in the whole data."""
    if not np.isfinite(answer.margins).all():
        raise InputError("the kernel gives NaN or infinity on these data; rescale the features and train again")
    own_rounding = answer.rounding / FLOAT32_ROUNDING * np.finfo(float).eps
    if own_rounding > max(answer.margin_limit, answer.misses.max() / 10):
        raise InputError(
            f"the kernel's values are so large that even float64 leaves each margin uncertain by {own_rounding:.2g}, "
            "so there is no verdict; rescale the features and train again"
        )
    bounds = np.broadcast_to(answer.C, len(rows))
    above_zero, below_C = answer.off_bounds
    worst = [
        Row(
            row=int(rows[i]),
            label=positive if answer.y[i] > 0 else negative,
            alpha=float(answer.alpha[i]),
            C=float(bounds[i]),
            margin=float(answer.margins[i]),
            should_be="= 1" if above_zero[i] and below_C[i] else "<= 1" if above_zero[i] else ">= 1",
            miss=float(answer.misses[i]),
        )
        for i in np.argsort(-answer.misses, kind="stable")[:WORST_ROWS]
        if answer.misses[i] > 0
    ]
    return Pair(
        positive=positive,
        negative=negative,
        support_vectors=int(above_zero.sum()),
        free_vectors=int((above_zero & below_C).sum()),
        b=answer.b,
        primal=answer.primal,
        dual=answer.dual,
        conditions=answer.conditions,
        worst_rows=tuple(worst),
        rows=rows,
        alpha=answer.alpha,
        C=bounds,
        margins=answer.margins,
        misses=answer.misses,
    )
