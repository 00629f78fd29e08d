"""The conventions for passing a problem in: labels, the regulariser, and the kernel with its parameters."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from reference.kernels import Array, Kernel
from verifier.discovery.candidates import Candidate

ZERO_ONE = "labels 1/0"
LABELS: dict[str, Callable[[Array], Array]] = {
    "labels +1/-1": lambda y: y,
    ZERO_ONE: lambda y: (y > 0).astype(int),
    "whole-number labels +1/-1": lambda y: y.astype(int),
    "labels in a column": lambda y: y[:, None],
}
SAME_LABELS = list(LABELS)[2:]  # worth trying only on code that has given no answer
LAMBDAS: dict[str, Callable[[float, int], float]] = {
    "lambda = 1 / (2 n C)": lambda C, n: 1 / (2 * n * C),
    "lambda = 1 / (n C)": lambda C, n: 1 / (n * C),
    "lambda = C": lambda C, n: C,
    "lambda = 1 / C": lambda C, n: 1 / C,
    "lambda = 1 / (2 C)": lambda C, n: 1 / (2 * C),
}
# Each turns the template's gamma into the value of a width parameter, the usual meaning of each name first.
WIDTHS: dict[str, dict[str, Callable[[float], float]]] = {
    "gamma": {
        "exp(-gamma d^2)": lambda gamma: gamma,
        "exp(-d^2 / gamma)": lambda gamma: 1 / gamma,
        "exp(-d^2 / (2 gamma^2))": lambda gamma: math.sqrt(0.5 / gamma),
        "exp(-d^2 / gamma^2)": lambda gamma: math.sqrt(1 / gamma),
    },
    "sigma": {
        "exp(-d^2 / (2 sigma^2))": lambda gamma: math.sqrt(0.5 / gamma),
        "exp(-d^2 / sigma^2)": lambda gamma: math.sqrt(1 / gamma),
        "exp(-d^2 / (2 sigma))": lambda gamma: 0.5 / gamma,
        "exp(-d^2 / sigma)": lambda gamma: 1 / gamma,
    },
}
# What a constant usually is, where code has no parameter for it.
BUILT_IN: dict[str, tuple[Any, ...]] = {
    "C": (math.inf, 1.0, 10.0, 100.0, 1000.0, 0.1, 0.5, 2.0, 5.0),
    "gamma": (1.0, 0.5, 0.1),
    "degree": (2, 3),
    "coef0": (1.0, 0.0),
}
GRADIENT_STEPS = 10  # a gradient step does far less than the pair update that max_iter is sized for
QUIET_PASSES = 0.1  # and a pass that changes nothing does far more
GRADIENT_RATE = 0.001


def budget_unit(candidate: Candidate) -> float:
    budget = candidate.parameter("budget")
    if candidate.has("eta", "lambda"):
        return GRADIENT_STEPS
    return QUIET_PASSES if budget and "pass" in budget.name.lower() else 1


@dataclass(frozen=True)
class KernelCall:
    """How one kind of kernel is asked for."""

    name: str
    spelling: str | None = None  # the string that selects it
    width: tuple[str, str] | None = None  # a role and one of its WIDTHS
    built_in: tuple[tuple[str, Any], ...] = ()  # parameters that cannot be set, and their values

    def values(self, gamma: float, degree: int, coef0: float) -> dict[str, Any]:
        values = {"gamma": gamma, "sigma": 1.0, "degree": degree, "coef0": coef0}
        if self.width:
            values[self.width[0]] = WIDTHS[self.width[0]][self.width[1]](gamma)
        return values

    def __str__(self) -> str:
        details = [*(self.width or ())[1:], *(f"{name} = {value:g}" for name, value in self.built_in)]
        return self.name + (f" ({', '.join(details)})" if details else "")


def kernel_calls(name: str, has: Callable[[str], bool], spelling: str | None = None) -> Iterator[KernelCall]:
    """Every convention under which code with these parameters might compute that kernel, the likeliest first."""
    widths = [(role, formula) for role in WIDTHS if name == "rbf" and has(role) for formula in WIDTHS[role]]
    settings: list[tuple[tuple[str, Any], ...]] = [()]
    for parameter in Kernel(name).parameters:
        if not (has(parameter) or widths or (name, parameter) == ("polynomial", "gamma")):
            settings = [(*before, (parameter, value)) for before in settings for value in BUILT_IN[parameter]]
    if name == "polynomial" and not has("gamma"):  # scikit-learn's scales the product by 1 / d, and probes have d = 2
        settings += [(*before, ("gamma", 0.5)) for before in settings]
    for width in widths or [None]:  # type: ignore[list-item]
        yield from (KernelCall(name, spelling, width, built_in) for built_in in settings)


@dataclass(frozen=True)
class Calling:
    labels: str = next(iter(LABELS))
    regulariser: str = next(iter(LAMBDAS))
    kernels: tuple[KernelCall, ...] = ()  # empty if the kernel is passed as a callable or a matrix
    default_is_linear: bool = False  # so a linear problem is given no kernel
    budget_unit: float = 1  # an SVM's own budget for each of the template's max_iter

    def values(self, case: Any) -> dict[str, Any]:
        """A value for every role."""
        n, d = case.X.shape
        kernel = case.kernel
        call = next((call for call in self.kernels if call.name == kernel.name), KernelCall(kernel.name))
        values = {"X": case.X, "y": LABELS[self.labels](case.y), "n": n, "d": d, "queries": case.queries}
        values["intercept"] = True
        values |= {"kernel": call.spelling or kernel, "gram": case.K, "epsilon": 1e-4, "seed": 0, "tol": 1e-4}
        values |= call.values(kernel.gamma, kernel.degree, kernel.coef0)
        if self.default_is_linear and case.linear:
            del values["kernel"]
        if not hasattr(case, "C"):
            return values | {"eta": case.eta, "budget": case.max_epochs}
        budget = round(case.max_iter * self.budget_unit)
        cost = {"C": case.C, "lambda": LAMBDAS[self.regulariser](case.C, n)}
        return values | cost | {"eta": GRADIENT_RATE, "budget": budget}
