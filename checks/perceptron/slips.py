"""Known mistakes in a perceptron. Those that hold in any visiting order come first; the rest are acted out."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from checks.claim import close
from checks.perceptron.claims import misclassified
from checks.perceptron.problems import DUAL_PERCEPTRON as DUAL
from checks.perceptron.problems import PRIMAL_PERCEPTRON as PRIMAL
from checks.perceptron.problems import DualFit, PerceptronCase, PrimalFit
from checks.slip import Slip, slip
from reference.kernels import LINEAR, Array


@slip(DUAL, PRIMAL, checks=["perceptron"])
def never_starts(fit: DualFit | PrimalFit) -> bool:
    """No update is ever made. Every score is exactly 0 at the start: what does your test for a mistake say to that?"""
    return not fit.b and not np.any(fit.alpha if isinstance(fit, DualFit) else fit.w)


@slip(DUAL, checks=["perceptron.counts", "perceptron.bias"])
def alpha_without_eta(fit: DualFit) -> bool:
    """alpha is stepped by 1, not by eta."""
    return close(fit.alpha, fit.alpha.round()) and close(fit.b, fit.case.eta * fit.alpha @ fit.case.y)


@slip(DUAL, checks=["perceptron.counts"])
def signed_alpha(fit: DualFit) -> bool:
    """The label is folded into alpha, which should only count mistakes."""
    return bool((fit.alpha * fit.case.y >= 0).all())


def _bias(cause: str, b: Callable[[DualFit], float]) -> Slip:
    return Slip(cause, (DUAL,), lambda fit: close(fit.b, b(fit)), always=True, checks=("perceptron.bias",))


BIAS_SLIPS = (
    _bias("b is never updated.", lambda fit: 0.0),
    _bias("b is stepped the wrong way.", lambda fit: -fit.alpha @ fit.case.y),
    _bias("The step of b leaves out eta.", lambda fit: fit.alpha @ fit.case.y / fit.case.eta),
    _bias("The step of b leaves out the label.", lambda fit: fit.alpha.sum()),
)


@slip(DUAL, checks=["perceptron.feature_map"])
def kernel_ignored(fit: DualFit) -> bool:
    """The kernel that is passed in is ignored: the mistakes are those of the linear kernel."""
    linear = DualFit(replace(fit.case, kernel=LINEAR), **fit.answer)
    spent = sum(fit.counts) >= fit.case.max_epochs
    return (spent or not misclassified(linear)) and linear.case.sequences.reaches(fit.counts) is not False


@dataclass(frozen=True)
class Actor:
    """A cyclic perceptron, each of whose lines can be replaced by a wrong one."""

    score: Callable[[float, float, int], float] = lambda products, b, n: products + b
    wrong: Callable[[float], bool] = lambda margin: margin <= 0
    pull: Callable[[float], float] = lambda label: label  # a row's weight in the score, per unit of alpha
    alpha: Callable[[float, float], float] = lambda old, eta: old + eta
    b: Callable[[float, float, float], float] = lambda old, eta, label: old + eta * label
    w: Callable[[Array, Array], Array] = lambda old, step: old + step
    shown: Callable[[Array, Array, Array], Array] = lambda w, alpha, X: w
    rows: Callable[[int], range] = range
    done: Callable[[int], bool] = lambda updates: updates == 0
    tie: float = 0.0  # the class that a score of 0 predicts, if any

    def run(self, case: PerceptronCase, dual: bool) -> Array:
        """(alpha, b) or (w, b)."""
        n = len(case.y)
        pulls = np.array([self.pull(label) for label in case.y])
        alpha, b = np.zeros(n), 0.0
        w: Array = np.zeros(case.X.shape[1])
        for _ in range(min(case.max_epochs, 300)):
            updates = 0
            for i in self.rows(n):
                products = case.K[i] @ (alpha * pulls) if dual else case.X[i] @ w
                margin = case.y[i] * self.score(products, b, n)
                if self.wrong(margin) and (margin or case.y[i] != self.tie):
                    alpha[i] = self.alpha(alpha[i], case.eta)
                    w = self.w(w, case.eta * pulls[i] * case.X[i])
                    b = self.b(b, case.eta, case.y[i]) if case.style.bias else 0.0
                    updates += 1
            if self.done(updates):
                break
        return np.append(alpha if dual else self.shown(w, alpha, case.X), b)


def _acted_out(actor: Actor) -> Callable[[Any], bool]:
    def explains(fit: DualFit | PrimalFit) -> bool:
        dual = isinstance(fit, DualFit)
        return close(np.append(np.abs(fit.alpha) if dual else fit.w, fit.b), actor.run(fit.case, dual))

    return explains


BOTH = (DUAL, PRIMAL)
ACTED_SLIPS = tuple(
    Slip(cause, parts, _acted_out(replace(actor, tie=tie)), always=True, checks=("perceptron",))
    for tie in (0.0, 1.0, -1.0)
    for parts, actor, cause in (
        (BOTH, Actor(score=lambda s, b, n: s + n * b), "b is added inside the sum, once for every training point."),
        (BOTH, Actor(score=lambda s, b, n: s), "The score that is used in training leaves out b."),
        (BOTH, Actor(score=lambda s, b, n: s - b), "The score that is used in training subtracts b."),
        ((DUAL,), Actor(pull=lambda label: 1.0), "The label is applied twice, or never, in the score's sum."),
        ((PRIMAL,), Actor(pull=lambda label: 1.0), "The update of w leaves out the label."),
        ((PRIMAL,), Actor(pull=lambda label: -label), "w is stepped the wrong way."),
        ((PRIMAL,), Actor(shown=lambda w, alpha, X: alpha @ X), "w is built from alpha without the labels."),
        ((PRIMAL,), Actor(w=lambda old, step: np.trunc(old + step)), "w holds integers, so fractions are cut off."),
        ((PRIMAL,), Actor(w=lambda old, step: step), "w is assigned instead of added to."),
        ((DUAL,), Actor(alpha=lambda old, eta: eta), "alpha is assigned instead of added to."),
        (BOTH, Actor(b=lambda b, eta, label: b - eta * label), "b is stepped the wrong way."),
        (BOTH, Actor(b=lambda b, eta, label: b), "b is never updated."),
        ((PRIMAL,), Actor(b=lambda b, eta, label: b + label), "The step of b leaves out eta."),
        ((PRIMAL,), Actor(b=lambda b, eta, label: b + eta), "The step of b leaves out the label."),
        ((PRIMAL,), Actor(b=lambda b, eta, label: eta * label), "b is assigned instead of added to."),
        (BOTH, Actor(done=lambda updates: True), "It stops after the first pass over the data."),
        (BOTH, Actor(done=lambda updates: updates <= 1), "It stops after a pass that still had a mistake in it."),
        (BOTH, Actor(rows=lambda n: range(n - 1)), "The last row is never visited."),
        (BOTH, Actor(rows=lambda n: range(1, n)), "The first row is never visited."),
        (
            BOTH,
            Actor(wrong=lambda margin: margin < 1),
            "It also updates on points that are right but near the boundary.",
        ),
        (BOTH, Actor(wrong=lambda margin: True), "It updates on every row, mistake or not."),
    )
)


@slip(PRIMAL, checks=["perceptron.primal_mistakes", "perceptron.primal_dual"])
def eta_ignored(fit: PrimalFit) -> bool:
    """eta is ignored: every step has length 1."""
    return fit.case.sequences.reaches_state(np.append(fit.w, fit.b), 0, fit.case.max_epochs) is not False
