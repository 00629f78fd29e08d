"""Settle a trainer's conventions by probing, one question at a time, and fix them for all cases."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from checks import Fit, Violation
from checks.case import Case
from checks.catalogue import PARTS
from checks.predict import own_predictor
from checks.style import Style
from verifier import wire
from verifier.binding import Binding
from verifier.discovery import probes
from verifier.discovery.calling import (
    BUILT_IN,
    GRADIENT_STEPS,
    LABELS,
    LAMBDAS,
    QUIET_PASSES,
    SAME_LABELS,
    ZERO_ONE,
    Calling,
    KernelCall,
    kernel_calls,
)
from verifier.discovery.candidates import Candidate, predictor_step
from verifier.discovery.reading import ABSENT, FIRST, LAST, UNSTATED, Reading, readings
from verifier.discovery.vocabulary import KERNEL_STRINGS
from verifier.protocol import Definition, Outcome, Plan, Target, Trouble

CONVINCING = 0.7  # the share of probes that confirms a convention; a right randomised solver misses a few
PART_NAMES = {"perceptron": ("primal_perceptron", "dual_perceptron"), "svm": ("svm_primal", "svm_dual")}
KERNEL_ROLES = frozenset({"kernel", "gamma", "sigma", "degree", "coef0"})
UNREAD = Reading(None, False, "0", "1", False)  # for code that never answers


class Uncertain(Exception):
    """The message says what could not be told."""


@dataclass(frozen=True, kw_only=True)
class Trainer(Binding):
    candidate: Candidate
    calling: Calling
    reading: Reading

    def pack(self, case: Case) -> bytes:
        assert self.target.plan
        steps = (*self.target.plan.train, *self.target.plan.predict)
        wanted = {key for step in steps for key in step.arguments.values()}
        return wire.pack(({key: value for key, value in self.calling.values(case).items() if key in wanted},))

    def values(self, case: Case, returned: Any) -> dict[str, Any]:
        return self.reading.values(case, _seen(returned))

    def read_as(self, reading: Reading) -> Trainer:
        part = PARTS[PART_NAMES[self.candidate.algorithm][bool(reading.alpha)]]
        weights = bool(reading.alpha and reading.w)
        style = replace(self.style, bias=float(reading.b != ABSENT), weights=weights)
        return replace(self, part=part, reading=reading, style=style)

    def offering(self, *calls: KernelCall) -> Trainer:
        style = replace(self.style, kernels=tuple(call.offer for call in calls) or None)
        return replace(self, calling=replace(self.calling, kernels=calls), style=style)

    def describe(self) -> str:
        assert self.target.plan
        kernels = ", ".join(map(str, self.calling.kernels))
        facts = [str(self.reading), self.calling.labels, f"kernels: {kernels or 'any'}"]
        facts += [self.calling.regulariser] * (self.candidate.has("lambda") and not self.candidate.has("C"))
        facts += [f"C is fixed at {value:g}" for name, value in self.style.fixed if name == "C"]
        facts += ["two features only"] * bool(self.style.columns) + ["few epochs"] * self.style.short
        facts += [f"its predictor is `{step.name}`" for step in self.target.plan.predict]
        return f"`{self.candidate.name}` is checked as {self.part.name}: {'; '.join(facts)}."


def _seen(returned: Any) -> dict[str, Any]:
    """Only numbers are read, whatever was sent."""
    entries = returned.items() if isinstance(returned, dict) else ()
    seen = {key: value for key, value in entries if key and isinstance(value, float | np.ndarray)}
    if isinstance(returned, dict) and isinstance(complaint := returned.get("<predicted>"), str):
        seen["<predicted>"] = complaint  # type: ignore[assignment]
    return seen


@dataclass(frozen=True)
class Evidence:
    """How one set of conventions fares on the probes."""

    trainer: Trainer
    trained: float  # the share of probes that it solves
    agrees: float  # the share on which its own predictor follows the reading
    labels_fit: bool  # its predictor, if it has one, answers in the labels that it was given

    @property
    def rank(self) -> tuple[Any, ...]:
        """A bias is read as negated or moved only if the predictor, too, reads it so: a convention never hides a bug."""
        confirmed = self.trained >= CONVINCING
        if confirmed and (self.agrees == 1 or self.trainer.reading.plain):
            return 2, self.agrees == 1, self.trained
        return int(self.labels_fit), self.agrees == 1, self.trained, self.agrees

    @property
    def confirmed(self) -> bool:
        return self.rank[0] == 2


class Inference:
    def __init__(
        self, candidate: Candidate, definitions: Sequence[Definition], prober: probes.Prober, style: Style
    ) -> None:
        if candidate.unknown:
            raise Uncertain(f"it is unclear {_what(candidate.unknown[0])}")
        self.candidate, self.definitions, self.prober = candidate, definitions, prober
        fixed = (("eta", 1.0),) if candidate.algorithm == "perceptron" else ()
        textbook = (style.order, style.ties) != ("any", "any")
        self.start = Trainer(
            PARTS[PART_NAMES[candidate.algorithm][0]],
            candidate.target(),
            replace(style, template=False, textbook=textbook, fixed=fixed),
            candidate=candidate,
            calling=Calling(budget_unit=_budget_unit(candidate)),
            reading=UNREAD,
        )
        self.troubles: list[Trouble] = []
        self.answered = False

    def settle(self) -> Trainer:
        found = self._best(each for way in self._ways_in() for each in self._ways_out(way))
        if found is None:
            return self._never_answers()
        if not (found.confirmed and found.agrees == 1) and self._hides_a_kernel(found.trainer):
            raise Uncertain("it has a kernel built in that cannot be chosen")
        if not found.confirmed:
            self._require_certainty(found.trainer)
        trainer = self._with_kernels(found.trainer) if found.confirmed else found.trainer
        return self._with_limits(trainer, found.confirmed)

    def _outcomes(self, trainer: Trainer, *which: str) -> list[tuple[Any, Outcome]]:
        cases = [case for each in which for case in probes.problems(self.candidate.algorithm, each, trainer.style)]
        return self.prober.outcomes(trainer.target, cases, trainer.pack)

    def _fits(self, trainer: Trainer, *which: str) -> Iterator[Fit | None]:
        for case, outcome in self._outcomes(trainer, *which):
            try:
                yield None if outcome.trouble else trainer.part.read(case, trainer.values(case, outcome.value))
            except Violation:
                yield None

    def _weigh(self, trainer: Trainer, *which: str) -> Evidence:
        fits = list(self._fits(trainer, *which))
        trained = np.mean([probes.holds(probes.trained, fit) for fit in fits])
        answered = [fit for fit in fits if fit and trainer.style.predicts]
        agrees = np.mean([probes.holds(own_predictor, fit) for fit in answered] or [1])
        said = [fit.predicted for fit in answered if isinstance(fit.predicted, np.ndarray)]
        zero_one = all(np.isin(predicted, (0, 1)).all() for predicted in said)
        return Evidence(trainer, trained, agrees, not said or zero_one == (trainer.calling.labels == ZERO_ONE))

    def _best(self, options: Iterable[Evidence]) -> Evidence | None:
        best = None
        for option in options:
            if best is None or option.rank > best.rank:
                best = option
            if best.rank == (2, True, 1):
                break
        return best

    def _ways_in(self) -> Iterator[Trainer]:
        """Ways to hand the code a problem with its plainest kernel."""
        candidate = self.candidate
        lambdas = (
            list(LAMBDAS) if candidate.has("lambda") and not candidate.has("C") else [self.start.calling.regulariser]
        )
        costs = BUILT_IN["C"] if candidate.algorithm == "svm" and not candidate.has("C", "lambda") else [None]
        for labels in LABELS:
            if self.answered and labels in SAME_LABELS:
                return
            for trainer in self._first_kernels(replace(self.start, calling=replace(self.start.calling, labels=labels))):
                for regulariser in lambdas:
                    for C in costs:
                        style = replace(trainer.style, fixed=(("C", C),)) if C else trainer.style
                        yield replace(trainer, style=style, calling=replace(trainer.calling, regulariser=regulariser))

    def _first_kernels(self, trainer: Trainer) -> Iterator[Trainer]:
        candidate, parameter = self.candidate, self.candidate.parameter("kernel")
        if candidate.has("gram") or (parameter and not isinstance(parameter.default, str | int)):
            outcome = self._outcomes(trainer, "origin")[0][1]
            if (
                candidate.has("gram")
                or _seen(outcome.value).get("<kernel used>")
                or (parameter and parameter.takes_function and not outcome.trouble)
            ):
                yield trainer
                return
        for spelling in KERNEL_STRINGS["linear"] if parameter else ():
            spelt = trainer.offering(KernelCall("linear", spelling))
            if not self._outcomes(spelt, "origin")[0][1].trouble:
                yield spelt
                break
        if not (parameter and parameter.required):
            trainer = replace(trainer, target=candidate.target(withheld=frozenset({"kernel"})))
            yield replace(trainer, target=candidate.target(withheld=KERNEL_ROLES)).offering(KernelCall("linear"))
            for name, knobs in (("rbf", ("gamma", "sigma")), ("polynomial", ("degree",))):
                if candidate.has(*knobs):
                    yield from map(trainer.offering, kernel_calls(name, candidate.has))

    def _ways_out(self, trainer: Trainer) -> Iterator[Evidence]:
        outcomes = self._outcomes(trainer, "origin")
        self.troubles += [outcome.trouble for _, outcome in outcomes if outcome.trouble]
        samples = [(case, _seen(outcome.value)) for case, outcome in outcomes if not outcome.trouble]
        for reading in readings(samples, self.candidate.algorithm) if samples else ():
            self.answered = True
            read = self._with_predictor(trainer.read_as(reading))
            which = ["origin"] + ["linear"] * (reading.b != ABSENT) + ["narrow"] * ("C" in dict(trainer.style.fixed))
            first = self._weigh(read, "origin")
            yield self._weigh(read, *which) if first.trained else first

    def _with_predictor(self, trainer: Trainer) -> Trainer:
        step = predictor_step(self.candidate, self.definitions, trainer.reading.keys)
        if step is None or trainer.reading.b == UNSTATED or self.candidate.has("gram"):
            return trainer
        assert trainer.target.plan
        target = Target(trainer.target.file, trainer.target.name, Plan(trainer.target.plan.train, (step,)))
        predicting = replace(trainer, target=target, style=replace(trainer.style, predicts=True))
        # A function that cannot be called on these points may not be this model's predictor at all.
        fits = self._fits(predicting, "origin")
        return predicting if step.method or any(fit and not isinstance(fit.predicted, str) for fit in fits) else trainer

    def _never_answers(self) -> Trainer:
        """A hang, or an error that no way of calling would avoid, is the code's own; any other may be our way of calling."""
        own = [each for each in self.troubles if each.kind != "exception" or each.cause or "NameError" in each.message]
        if self.candidate.named and own:
            return next(self._ways_in(), self.start)
        if self.troubles:
            raise Uncertain(f"calling it gave {self.troubles[0].message} ({self.troubles[0].where})")
        raise Uncertain("it is unclear where it keeps alpha, or w and b")

    def _hides_a_kernel(self, trainer: Trainer) -> bool:
        """Whether code that was taken for linear copes with XOR, as only a kernel can."""
        if trainer.style.kernels != ("linear",) or trainer.calling.kernels[0].spelling or trainer.reading.w:
            return False
        first, second = (*self._fits(trainer, "xor"), None)[:2]
        if first and trainer.style.predicts and not isinstance(first.predicted, str):
            return bool(((first.predicted[:4] > 0) == (first.case.y > 0)).all())
        # Under a linear kernel alpha grows with C, or with the budget.
        return bool(first and second and first.alpha.min() > 0 and np.allclose(first.alpha, second.alpha, rtol=0.01))

    def _require_certainty(self, trainer: Trainer) -> None:
        """No reading makes the code right. It is wrong, then, only if there is no doubt about what it is meant to do."""
        if "C" in dict(trainer.style.fixed):
            raise Uncertain("it takes no C, and solves the SVM for none of the usual values")
        if self.candidate.algorithm == "svm" and trainer.reading.b in (FIRST, LAST):
            raise Uncertain("it keeps b inside w, and so may be solving an SVM whose bias is regularised")
        whole = all(
            fit and not any((np.asarray(fit.answer[name]) % 1).any() for name in trainer.part.returns)
            for fit in self._fits(trainer, "origin")
        )
        if not (self.candidate.named or (whole and self.candidate.algorithm == "perceptron")):
            raise Uncertain("it behaves like neither a perceptron nor an SVM")

    def _with_kernels(self, trainer: Trainer) -> Trainer:
        """Add the kernels that a string selects."""
        calls = list(trainer.calling.kernels)
        if not (calls and calls[0].spelling and trainer.reading.alpha):
            return trainer
        for name, knobs in (("rbf", ("gamma", "sigma")), ("polynomial", ("degree",))):
            spelling = next((each for each in KERNEL_STRINGS[name] if self._selects(trainer, name, each)), None)
            if spelling is None:
                continue
            options = [
                self._weigh(trainer.offering(call), name) for call in kernel_calls(name, self.candidate.has, spelling)
            ]
            best = max(options, key=lambda option: option.trained + option.agrees)
            if best.trained >= CONVINCING and (best.agrees == 1 or self.candidate.algorithm == "svm"):
                calls += best.trainer.calling.kernels
            elif self.candidate.has(*knobs):
                calls += options[0].trainer.calling.kernels
        if len(calls) == 1 and self.candidate.has("gamma", "sigma", "degree"):
            raise Uncertain("it has a kernel's parameters, but none of the usual names selects that kernel")
        return trainer.offering(*calls)

    def _selects(self, trainer: Trainer, name: str, spelling: str) -> bool:
        """Whether the string is accepted, and does something that a meaningless one does not."""
        calls = (
            KernelCall(name, spelling),
            KernelCall(name, "no such kernel"),
            KernelCall(name, trainer.calling.kernels[0].spelling),
        )
        chosen, meaningless, linear = (
            [fit and fit.alpha.round(6).tolist() for fit in self._fits(trainer.offering(call), name)] for call in calls
        )
        return (
            any(chosen) and chosen != linear and (chosen != meaningless or spelling == KERNEL_STRINGS[name][0] == "rbf")
        )

    def _with_limits(self, trainer: Trainer, confirmed: bool) -> Trainer:
        """Find what the code was never written to take: a third feature, or a problem that needs many epochs."""
        style = trainer.style
        if not any(self._fits(trainer, "wide")):
            style = replace(style, columns=2)
        if self.candidate.algorithm == "perceptron" and not self.candidate.has("budget"):
            style = replace(style, short=not (confirmed and self._weigh(trainer, "long").trained))
        said = [fit.predicted for fit in self._fits(trainer, "origin") if fit]
        if said and all(
            isinstance(each, str) and "NameError" not in each and "AttributeError" not in each for each in said
        ):
            raise Uncertain(said[0])  # the predictor may want its points in some other form
        return replace(trainer, style=style)


def _budget_unit(candidate: Candidate) -> float:
    budget = candidate.parameter("budget")
    if candidate.has("eta", "lambda"):
        return GRADIENT_STEPS
    return QUIET_PASSES if budget and "pass" in budget.name.lower() else 1


def _what(unknown: str) -> str:
    return unknown if " " in unknown else f"what its parameter `{unknown}` is for"
