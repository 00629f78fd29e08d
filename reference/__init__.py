"""Kernels, perceptrons, SVM solvers and the residuals that judge an answer.

Importing this package loads numpy alone. cvxpy comes with the first QP, and sympy with `reference.exact`.
The SMO is `reference.smo.smo`.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from reference import residuals, smo
from reference.kernels import LINEAR, Kernel, gram_blocks, gram_matrix
from reference.perceptron import dual_perceptron, novikoff, primal_perceptron
from reference.problem import NotSeparable, Solution

if TYPE_CHECKING:
    from reference.qp import dual_qp, embedding, primal_qp

__all__ = [
    "LINEAR",
    "Kernel",
    "NotSeparable",
    "Solution",
    "dual_perceptron",
    "dual_qp",
    "embedding",
    "gram_blocks",
    "gram_matrix",
    "novikoff",
    "primal_perceptron",
    "primal_qp",
    "residuals",
    "smo",
]


def __getattr__(name: str) -> Any:
    if name in ("dual_qp", "embedding", "primal_qp"):
        return getattr(import_module("reference.qp"), name)
    if name == "exact":
        return import_module("reference.exact")
    raise AttributeError(f"module 'reference' has no attribute {name!r}")
