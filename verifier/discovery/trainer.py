"""A binding to a perceptron or SVM of any shape: a plan of calls, and conventions for the way in and the way out."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from checks.case import Case
from checks.catalogue import PARTS
from checks.style import Style
from verifier import wire
from verifier.binding import Binding
from verifier.discovery.calling import Calling, KernelCall, budget_unit
from verifier.discovery.candidates import Candidate
from verifier.discovery.reading import ABSENT, Reading, Seen
from verifier.protocol import Plan, Step, Target

PART_NAMES = {"perceptron": ("primal_perceptron", "dual_perceptron"), "svm": ("svm_primal", "svm_dual")}


class Uncertain(Exception):
    """The message says what could not be told."""


@dataclass(frozen=True, kw_only=True)
class Trainer(Binding):
    candidate: Candidate
    calling: Calling
    reading: Reading
    unchecked: tuple[str, ...] = ()  # what it seems to offer, but could not be called with certainty

    @classmethod
    def first_guess(cls, candidate: Candidate, style: Style) -> Trainer:
        fixed = (("eta", 1.0),) if candidate.algorithm == "perceptron" else ()
        variant_required = (style.order, style.ties) != ("any", "any")
        return cls(
            PARTS[PART_NAMES[candidate.algorithm][0]],
            candidate.target(),
            replace(style, template=False, textbook=variant_required, fixed=fixed),
            candidate=candidate,
            calling=Calling(budget_unit=budget_unit(candidate)),
            reading=Reading(alpha=None, signed=False, w="0", b="1", negated=False),
        )

    @property
    def plan(self) -> Plan:
        assert self.target.plan
        return self.target.plan

    @property
    def built_in_C(self) -> float | None:
        return dict(self.style.fixed).get("C")

    def pack(self, case: Case) -> bytes:
        wanted = {key for step in (*self.plan.train, *self.plan.predict) for key in step.arguments.values()}
        return wire.pack(({key: value for key, value in self.calling.values(case).items() if key in wanted},))

    def values(self, case: Case, returned: Any) -> dict[str, Any]:
        return self.reading.values(case, seen_in(returned))

    def styled(self, **changes: Any) -> Trainer:
        return replace(self, style=replace(self.style, **changes))

    def called(self, **changes: Any) -> Trainer:
        return replace(self, calling=replace(self.calling, **changes))

    def offering(self, *calls: KernelCall) -> Trainer:
        constants = tuple((call.name, *constant) for call in calls for constant in call.built_in)
        return self.called(kernels=calls).styled(kernels=tuple(call.name for call in calls), constants=constants)

    def read_as(self, reading: Reading) -> Trainer:
        part = PARTS[PART_NAMES[self.candidate.algorithm][bool(reading.alpha)]]
        read = replace(self, part=part, reading=reading)
        return read.styled(bias=float(reading.b != ABSENT), weights=bool(reading.alpha and reading.w))

    def predicting_by(self, step: Step) -> Trainer:
        target = Target(self.target.file, self.target.name, Plan(self.plan.train, (step,)))
        return replace(self, target=target).styled(predicts=True)

    def describe(self) -> str:
        facts = [
            str(self.reading),
            self.calling.labels,
            "kernels: " + (", ".join(map(str, self.calling.kernels)) or "ours, in place of any of its own"),
            self.candidate.takes_lambda and self.calling.regulariser,
            self.built_in_C and f"C is fixed at {self.built_in_C:g}",
            self.style.columns and "two features only",
            self.style.short and "few epochs",
            *(f"its predictor is `{step.name}`" for step in self.plan.predict),
            *(f"{name} is not checked" for name in self.unchecked),
        ]
        return f"`{self.candidate.name}` is checked as {self.part.name}: {'; '.join(str(f) for f in facts if f)}."


def seen_in(returned: Any) -> Seen:
    """Only numbers are read, whatever was sent, and the predictor's complaint."""
    entries = returned.items() if isinstance(returned, dict) else ()
    return {
        key: value
        for key, value in entries
        if key and (isinstance(value, float | np.ndarray) or (key == "<predicted>" and isinstance(value, str)))
    }
