"""Kernel functions of other shapes: one pair of points at a time, a sigma for gamma, constants built in."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from checks import Violation
from checks.catalogue import CHECKS, PARTS
from checks.kernel import KernelCase
from checks.style import Style
from verifier import wire
from verifier.binding import Binding
from verifier.discovery import vocabulary as words
from verifier.discovery.calling import KernelCall, kernel_calls
from verifier.discovery.probes import Prober, holds
from verifier.protocol import Definition, Parameter, Plan, Step, Target

SHORT_NAMES = {
    "c": "coef0",
    "r": "coef0",
    "d": "degree",
    "g": "gamma",
    "alpha": "gamma",
    "s": "sigma",
}  # only in a kernel
PROBES = tuple(
    KernelCase(np.array([[1.0, 2.0], [0.5, -1.0]]), np.array([[0.0, 1.0], [1.0, 1.5], [-0.5, 0.0]]), *parameters)
    for parameters in ((0.25, 2, 2.0), (0.75, 3, 0.5), (0.5, 1, 1.0))
)


@dataclass(frozen=True, kw_only=True)
class KernelFunction(Binding):
    call: KernelCall
    pairwise: bool

    def pack(self, case: Any) -> bytes:
        values = self.call.values(1.0 if self.call.name == "polynomial" else case.gamma, case.degree, case.coef0)
        return wire.pack((values | {"A": case.A, "B": case.B, "pairwise": int(self.pairwise)},))

    def values(self, case: Any, returned: Any) -> dict[str, Any]:
        return {"K": returned.get("0") if isinstance(returned, dict) else None}

    def describe(self) -> str | None:
        if self.target.name == self.part.name and not self.pairwise and str(self.call) == self.call.name:
            return None
        return (
            f"`{self.target.name}` is checked as {self.part.name}: {self.call}"
            + ", one pair at a time" * self.pairwise
            + "."
        )


def kernel_kind(definition: Definition) -> str | None:
    """The template's name for the kernel that the name of a function, or of a callable class, announces."""
    name = words.mentions(words.KERNELS, definition.name)
    is_kernel = len(_call_parameters(definition)) >= 2
    return f"{name}_kernel" if name and is_kernel and words.mentions(words.KINDS, definition.name) is None else None


def _call_parameters(definition: Definition) -> tuple[Parameter, ...]:
    return definition.parameters if definition.methods is None else definition.methods.get("__call__", ())


def bind_kernel(definition: Definition, part_name: str, prober: Prober, *, plain: bool) -> Binding | None:
    """The convention under which the function is right or, failing that, the plain one if it is surely meant.

    `plain` says that a parameter called gamma means what the template's does.
    """
    part, name = PARTS[part_name], part_name.removesuffix("_kernel")
    first, second, *rest = _call_parameters(definition)
    if definition.methods:
        if rest:
            return None
        rest = list(definition.parameters)
    roles = {p.name: SHORT_NAMES.get(p.name) or words.role(p.name) for p in rest}
    knobs = {key: role for key, role in roles.items() if role in ("gamma", "sigma", "degree", "coef0") and role}
    if any(p.required and p.name not in knobs for p in rest):
        return None
    points = {first.name: "A", second.name: "B"}
    of_class = (Step(definition.name, knobs), Step("__call__", points, method=True))
    plan = Plan(of_class if definition.methods else (Step(definition.name, points | knobs),))
    target = Target(definition.file, definition.name, plan)
    claim = next(check.claim for check in CHECKS if part in check.on)

    answering, partly_right = [], []
    calls = list(kernel_calls(name, set(knobs.values()).__contains__))
    for call in calls[:1] if plain and "gamma" in knobs else calls:
        for pairwise in (False, True):
            binding = KernelFunction(part, target, Style(fixed=call.built_in), call=call, pairwise=pairwise)
            outcomes = prober.outcomes(target, [case.under(binding.style) for case in PROBES], binding.pack)
            try:
                fits = [part.read(case, binding.values(case, outcome.value)) for case, outcome in outcomes]
            except Violation:
                continue
            if all(right := [holds(claim, fit) for fit in fits]):
                return binding
            answering.append(binding)
            if any(right):
                partly_right.append(binding)
    # A built-in constant could be any number, and a parameter that is not understood could be anything.
    certain = len(knobs) == len(rest) and answering
    if certain and partly_right and "degree" in knobs.values():  # one degree has shown what its constant is
        return partly_right[0]
    guessed = answering and set(dict(answering[0].call.built_in)) - {"coef0"}
    return answering[0] if certain and not guessed and (name == "rbf" or not answering[0].call.built_in) else None
