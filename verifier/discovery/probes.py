"""Small fixed problems on which a binding is tried out. They are the same for every seed, and so is the binding."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from checks import Fit, Violation
from checks.case import Labelled
from checks.perceptron.claims import expect_separated
from checks.perceptron.problems import PerceptronCase
from checks.predict import own_predictor
from checks.style import Style
from checks.svm import dual, primal
from checks.svm.problems import DualFit, SvmCase
from reference.kernels import LINEAR, Kernel
from verifier.protocol import Call, Outcome, Runner, Target

# Two columns and four or five rows, so that alpha, w and an augmented w differ in length.
THROUGH_ORIGIN = (
    ([[2, 1], [1, 3], [-1, 1], [-2, -1]], [1, 1, -1, -1]),
    ([[1, 2], [3, 1], [2, -1], [-1, 2], [0, -2]], [-1, 1, 1, -1, 1]),
    ([[1, 0], [2, 3], [-1, -2], [3, 1]], [-1, -1, 1, -1]),
)
OFF_CENTRE = (
    ([[3, 3], [4, 3], [1, 1], [0, 1]], [1, 1, -1, -1]),
    ([[0, 0], [1, 0], [3, 1], [2, 3], [0, 1]], [1, 1, -1, -1, 1]),
    ([[-1, 0], [-3, -1], [-3, 1], [1, 1]], [1, -1, -1, 1]),
    ([[0, 2], [1, 0], [-1, 1], [0, 3]], [1, -1, -1, 1]),
)
THREE_COLUMNS = ([[2, 1, 0], [1, 0, 3], [-1, 1, -1], [-2, -1, 1], [1, 1, 2]], [1, 1, -1, -1, 1])
NARROW = ([[-1 / 64, 0], [1 / 64, 0], [1, 1], [-1, 1]], [-1, 1, 1, -1])  # alpha reaches any usual C
LONG = ([[12, 11], [11, 10], [13, 14], [10, 10]], [1, -1, 1, -1])  # hundreds of epochs
LONG_THROUGH_ORIGIN = ([[12, 11], [13, 12], [3, 1], [1, 3]], [1, -1, 1, -1])
CURVED = (
    ([[0, 0], [1, 1], [1, 0], [0, 1]], [1, 1, -1, -1]),
    ([[0, 1], [1, -1], [-1, 0], [1, 1], [0, 0]], [-1, -1, -1, 1, 1]),
    ([[-1, 1], [0, 1], [1, 1], [0, -1]], [1, -1, 1, -1]),
)
KERNELS = {
    "linear": (LINEAR,),
    "rbf": (Kernel("rbf", gamma=0.25), Kernel("rbf", gamma=2.0)),
    "polynomial": (Kernel("polynomial", degree=2, coef0=2.0), Kernel("polynomial", degree=3)),
}


@lru_cache(maxsize=256)
def problems(algorithm: str, which: str, style: Style) -> tuple[Any, ...]:
    """`which` is a kernel's name, or a kind of linear problem. "exacting rbf" tells similar kernels apart."""
    exacting, which = which.startswith("exacting "), which.removeprefix("exacting ")
    linear: dict[str, Any] = {
        "origin": THROUGH_ORIGIN,
        "linear": OFF_CENTRE,
        "wide": [THREE_COLUMNS],
        "narrow": [NARROW],
        "large": [(8 * np.array(X), y) for X, y in OFF_CENTRE],
    }
    linear |= {"long": [LONG if style.bias else LONG_THROUGH_ORIGIN], "xor": CURVED[:1] * 2}
    curved = (*CURVED[:2], THREE_COLUMNS) if exacting else CURVED
    data = [(np.array(X, dtype=float), np.array(y, dtype=float)) for X, y in linear.get(which, curved)]
    pairs = [(X, y, kernel) for kernel in KERNELS.get(which, [LINEAR]) for X, y in data]
    if algorithm == "perceptron":
        return tuple(PerceptronCase(*pair, max_epochs=500 + 100 * i).under(style) for i, pair in enumerate(pairs))
    costs = (
        (200.0, 1000.0) if which == "xor" else (20.0,) * 4 if exacting or which == "large" else (2.0, 0.2, 1.0, 0.125)
    )
    return tuple(SvmCase(*pair, C=costs[i % 4], max_iter=400).under(style) for i, pair in enumerate(pairs))


def holds(claim: Callable[[Any], None], fit: Fit | None) -> bool:
    try:
        if fit is not None:
            claim(fit)
    except Violation:
        return False
    return fit is not None


def trained(fit: Fit) -> None:
    """The main claim, with the allowance that an approximate solver gets."""
    if isinstance(fit.case, PerceptronCase):
        expect_separated(fit)  # type: ignore[arg-type]
    elif isinstance(fit, DualFit):
        dual.expect_solved(fit)
    else:
        lenient = replace(fit.case, style=replace(fit.case.style, approximate=True))
        primal.expect_optimal(type(fit)(lenient, **fit.answer))  # type: ignore[arg-type]


def predicts_its_labels(fit: Fit) -> bool:
    """Whether the code's own predictor is right on the training rows, which come first among the queries."""
    y = fit.case.y
    return not isinstance(fit.predicted, str) and bool(((fit.predicted[: len(y)] > 0) == (y > 0)).all())


def scores_disagree(fits: Sequence[Fit | None]) -> bool:
    """Whether there always are scores, and they do not follow the model whichever class they count as positive."""
    scored = [fit for fit in fits if fit and not isinstance(fit.predicted, str)]
    flipped = [type(fit)(fit.case, **fit.answer | {"predicted": -fit.predicted}) for fit in scored]
    agree = any(all(holds(own_predictor, fit) for fit in each) for each in (scored, flipped))
    return len(scored) == len(fits) and not agree


class Prober:
    """Makes each distinct call once, and none after one that hung."""

    def __init__(self, runner: Runner, cpu_seconds: float) -> None:
        self._runner, self._cpu_seconds = runner, cpu_seconds
        self._known: dict[tuple[str, bytes], Outcome] = {}

    def outcomes(
        self, target: Target, cases: Sequence[Any], pack: Callable[[Any], bytes]
    ) -> list[tuple[Labelled, Outcome]]:
        pairs = []
        for case in cases:
            key = (repr(target), pack(case))
            if key not in self._known:
                self._known[key] = self._runner.call(target, [Call(key[1], 0)], self._cpu_seconds)[0]
            pairs.append((case, outcome := self._known[key]))
            if outcome.trouble and outcome.trouble.kind != "exception":
                break
        return pairs
