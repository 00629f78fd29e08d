"""Why an answer missed. Each guess is tried on the scores that are already there."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reference import residuals
from verifier.certificates.judge import LOOSEST, Answer
from verifier.certificates.model import Model


def hints(answer: Answer, model: Model, C: float) -> Iterator[str]:
    """Likely causes, for an answer that is not optimal for this C."""
    if model.stopped_early:
        yield "The solver stopped at its iteration cap (max_iter) before it converged."
    if answer.rounding > LOOSEST:
        yield (
            f"Kernel values reach {answer.radii.max() ** 2:.2g}, too large for a solver that keeps them in float32, as "
            "LIBSVM and scikit-learn do. Rescale the features, for instance with StandardScaler, and train again."
        )
    if repair := _other_bias(answer) or _other_C(answer, C) or _signed(answer):
        yield repair
    elif not answer.conditions[1].ok:
        yield "A solver keeps sum(alpha y) at 0, so a coefficient was changed or lost, or the labels differ."
    elif not model.stopped_early and answer.rounding <= LOOSEST:
        yield f"Either training stopped short, or it solved another problem: {_what_was_assumed(model)}."


def _other_bias(answer: Answer) -> str | None:
    low, high = residuals.bias_interval(answer.y, answer.scores, *answer.off_bounds)
    best = (low + high) / 2
    if not np.isfinite(best) or not replace(answer, b=best).ok:
        return None
    place = f"between {low:.6g} and {high:.6g}" if high - low > answer.margin_limit else f"about {best:.6g}"
    flipped = " Its sign is reversed, or the other class is the positive one." * replace(answer, b=-answer.b).ok
    return f"alpha is optimal, but b is {answer.b:.6g} and should be {place}.{flipped}"


def _other_C(answer: Answer, C: float) -> str | None:
    """The greatest alpha of a class shows the bound that the class was trained with."""
    weights = np.broadcast_to(answer.C / C if np.isfinite(C) else 1.0, len(answer.y))
    shares = np.divide(answer.alpha, weights, out=np.zeros(len(weights)), where=weights > 0)
    positive, negative = shares[answer.y > 0].max(), shares[answer.y < 0].max()
    if min(positive, negative) <= 0:
        return None
    if replace(answer, C=shares.max() * weights).ok:
        return f"alpha and b are optimal for C = {shares.max():.6g}, not for C = {C:.6g}."
    if replace(answer, C=np.where(answer.y > 0, positive, negative) * weights).ok:
        return (
            f"alpha and b are optimal for C = {positive:.6g} on the positive class and {negative:.6g} on the negative. "
            "Was the model trained with class weights?"
        )
    return None


def _signed(answer: Answer) -> str | None:
    signs = np.sign(answer.alpha * answer.y)[answer.alpha != 0]
    if (answer.alpha < 0).any() and abs(signs.sum()) == len(signs):
        return "These alphas carry their labels' signs. Give their absolute values."
    return None


def _what_was_assumed(model: Model) -> str:
    if model.shape:
        return "an SVC does not keep its sample weights, so pass them as sample_weight"
    if model.indexed:
        return "the file keeps neither C, class weights nor the tolerance, so check those, and that no row was added"
    return "check the kernel and its parameters, C, and the order of the rows"
