"""The derivations behind the checks as text. sympy works out every line that is shown."""

from __future__ import annotations

import textwrap
from typing import Any

import sympy

from reference import derivation, pair, theory


def duality() -> str:
    n, d = 2, 1
    steps = theory.duality(n, d)
    alpha, y, X = theory.symbols("alpha", n), theory.symbols("y", n), theory.symbols("X", n, d)
    left = theory.expanded(steps.dual - derivation.dual_objective(alpha, y, X @ X.T), y)
    return _worked(
        "From the Lagrangian to the dual, for two points with one feature",
        ("The Lagrangian is", [("L", steps.lagrangian)]),
        ("Its derivatives are", [(f"dL/d{variable}", slope) for variable, slope in steps.gradient.items()]),
        ("At its minimum they are zero, so", [*steps.stationary.items(), (steps.balance, 0)]),
        ("beta >= 0 then means alpha <= C. Substituting leaves the dual,", [("W", steps.dual)]),
        ("which is sum(alpha) - sum(alpha_i alpha_j y_i y_j x_i . x_j) / 2:", [("the difference", left)]),
    )


def smo_step() -> str:
    n, i, j = 3, 0, 1
    step = theory.pair_step(n, i, j)
    alpha, y, K, t = theory.symbols("alpha", n), theory.symbols("y", n), theory.symbols("K", n, n), theory.symbols("t")
    slope, curvature = pair.slope_and_curvature(K, y, alpha, i, j)
    left = theory.expanded(step.gain - (slope * t - curvature * t**2 / 2), y)
    parabola = sympy.Symbol("slope") * t - sympy.Symbol("curvature") * t**2 / 2
    return _worked(
        f"The SMO step, for three points and the pair i = {i}, j = {j}",
        ("A step t keeps sum(alpha y) as it is:", [(f"new {alpha[k]}", step.moved[k]) for k in (i, j)]),
        ("The dual then gains", [("gain", parabola), ("slope", step.slope), ("curvature", step.curvature)]),
        ("The slope is y[j] (E[i] - E[j]), with the errors E = K (alpha y) - y:", [("the difference", left)]),
        ("Before it is clipped to the box, the best step is", [(t, sympy.solve(parabola.diff(t), t)[0])]),
    )


def _worked(title: str, *steps: tuple[str, list[tuple[Any, Any]]]) -> str:
    lines = [title]
    for words, equations in steps:
        lines += ["", f"  {words}"]
        for left, right in equations:
            text = f"{left} = {right}".replace("**", "^")
            lines.append(textwrap.fill(text, 110, initial_indent=" " * 6, subsequent_indent=" " * 10))
    return "\n".join(lines)
