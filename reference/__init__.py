"""Kernels, perceptrons, SVM solvers and the residuals that judge an answer.

Importing this package loads numpy alone. cvxpy comes with the first QP, and sympy with `reference.exact` or
`reference.theory`. The SMO is `reference.smo.smo`.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from reference import residuals, smo
from reference.budget import budget_perceptron
from reference.derivation import dual_objective, lagrangian
from reference.features import quadratic_features, random_fourier_features
from reference.kernels import LINEAR, Kernel, gram_blocks, gram_matrix
from reference.mercer import smallest_witness
from reference.multiclass import one_vs_one, one_vs_rest
from reference.pair import smo_step
from reference.perceptron import dual_perceptron, novikoff, primal_perceptron
from reference.problem import NotSeparable, Solution
from reference.roc import equal_error_rate, roc_auc, roc_curve

if TYPE_CHECKING:
    from reference.qp import dual_qp, embedding, primal_qp

__all__ = [
    "LINEAR",
    "Kernel",
    "NotSeparable",
    "Solution",
    "budget_perceptron",
    "dual_objective",
    "dual_perceptron",
    "dual_qp",
    "embedding",
    "equal_error_rate",
    "gram_blocks",
    "gram_matrix",
    "lagrangian",
    "novikoff",
    "one_vs_one",
    "one_vs_rest",
    "primal_perceptron",
    "primal_qp",
    "quadratic_features",
    "random_fourier_features",
    "residuals",
    "roc_auc",
    "roc_curve",
    "smallest_witness",
    "smo",
    "smo_step",
]


def __getattr__(name: str) -> Any:
    if name in ("dual_qp", "embedding", "primal_qp"):
        return getattr(import_module("reference.qp"), name)
    if name in ("exact", "theory"):
        return import_module(f"reference.{name}")
    raise AttributeError(f"module 'reference' has no attribute {name!r}")
