"""A second opinion that shares no code with the verifier: many random problems, until an answer is clearly wrong."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from benchmarks.accuracy.oracle import evaluation, formulas, perceptrons, svms
from benchmarks.accuracy.oracle.cases import Case, StoppedShort, Wrong, call, load

PROBLEMS = 400
MAKERS: dict[str, tuple[Callable[[np.random.Generator], Case], ...]] = {
    "kernel": (formulas.linear_kernel, formulas.polynomial_kernel, formulas.rbf_kernel, formulas.sigmoid_kernel),
    "mercer": (formulas.custom_kernel,),
    "gram": (formulas.gram_matrix,),
    "predict": (formulas.decision_function,),
    "features": (formulas.quadratic_features, formulas.random_fourier_features),
    "derivation": (formulas.lagrangian, formulas.dual_objective),
    "perceptron": (perceptrons.primal_perceptron, perceptrons.dual_perceptron),
    "budget": (perceptrons.budget_perceptron,),
    "svm": (svms.svm_dual, svms.svm_primal),
    "smo": (svms.smo_step,),
    "roc": (evaluation.roc_curve, evaluation.roc_auc, evaluation.equal_error_rate),
    "multiclass": (evaluation.one_vs_rest, evaluation.one_vs_one),
}
FAMILY = {maker.__name__: family for family, makers in MAKERS.items() for maker in makers}
MAKER = {maker.__name__: maker for makers in MAKERS.values() for maker in makers}


@cache
def problem(function: str, number: int) -> Case:
    return MAKER[function](np.random.default_rng(number))


def fault(source: str, function: str, *, corners: bool = True) -> str | None:
    """Why the function is wrong, or None when no problem shows that it is."""
    code = load(source)[function]
    for number in range(PROBLEMS):
        case = problem(function, number)
        if case.corner and not corners:
            continue
        try:
            _judge(code, case, by_chance="random" in source)
        except Wrong as wrong:
            return f"{wrong}, on {case}"
    return None


def _judge(code: Callable[..., Any], case: Case, *, by_chance: bool) -> None:
    """A solver that stops short gets a larger budget; a random one gets many more tries, on shuffled rows."""
    tries = 40 if by_chance else 2
    attempt = case
    for number in range(1, tries + 1):
        try:
            return attempt.judge(lambda *arguments: call(code, arguments), *attempt.arguments)
        except StoppedShort:
            if number == tries or case.again is None:
                raise
            attempt = case.again(number if by_chance else None)
