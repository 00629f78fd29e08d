"""Settle a trainer's conventions by probing, and fix them for all cases."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from checks.style import Style
from checks.svm.dual import SVM_DUAL
from checks.svm.slips import regularised_bias
from verifier.discovery import kernel_choice, predictor, probes
from verifier.discovery.calling import BUILT_IN, LABELS, LAMBDAS, SAME_LABELS
from verifier.discovery.candidates import Candidate
from verifier.discovery.evidence import CONVINCING, Evidence, best, fits, outcomes, weigh
from verifier.discovery.probes import Prober
from verifier.discovery.reading import ABSENT, FIRST, LAST, UNSTATED, Sample, readings
from verifier.discovery.trainer import Trainer, Uncertain, seen_in
from verifier.discovery.vocabulary import output, squash
from verifier.protocol import IGNORES_ITS_POINTS, Definition, Trouble


class Inference:
    def __init__(self, candidate: Candidate, definitions: Sequence[Definition], prober: Prober, style: Style) -> None:
        if candidate.unknown:
            raise Uncertain(f"it is unclear {candidate.unknown[0]}")
        self.candidate, self.definitions, self.prober = candidate, definitions, prober
        self.start = Trainer.first_guess(candidate, style)
        self._predictors = list(predictor.offered(candidate, definitions))
        self.troubles: list[Trouble] = []
        self.returned: set[str | None] = set()  # what it showed where every probe came back
        self.answered = False

    def settle(self) -> Trainer:
        found = best(evidence for way in self._ways_in() for evidence in self._ways_out(way))
        if found is None:
            return self._never_answers()
        if not (found.confirmed and found.agrees == 1) and kernel_choice.hides_a_kernel(self.prober, found.trainer):
            raise Uncertain("it has a kernel built in that cannot be chosen")
        if not found.trained == found.agrees == 1:
            self._rule_out_other_models(found.trainer)
        if found.confirmed:
            if not kernel_choice.constants_hold(self.prober, found.trainer):
                raise Uncertain("its kernel has a constant built in that cannot be chosen")
            trainer = kernel_choice.with_named_kernels(self.prober, self._with_doubtful_scores(found.trainer))
            return self._with_limits(kernel_choice.with_unreached_named(trainer), confirmed=True)
        self._require_certainty(found.trainer)
        return self._with_limits(found.trainer, confirmed=False)

    def _ways_in(self) -> Iterator[Trainer]:
        """Ways to hand the code a problem, the likeliest first."""
        candidate = self.candidate
        regularisers = list(LAMBDAS) if candidate.takes_lambda else [self.start.calling.regulariser]
        costs = BUILT_IN["C"] if candidate.algorithm == "svm" and not candidate.has("C", "lambda") else [None]
        for labels in LABELS:
            if self.answered and labels in SAME_LABELS:
                return
            for trainer in kernel_choice.plainest_kernels(self.prober, self.start.called(labels=labels)):
                for regulariser, C in product(regularisers, costs):
                    way = trainer.called(regulariser=regulariser)
                    yield way.styled(fixed=(("C", C),)) if C else way

    def _ways_out(self, trainer: Trainer) -> Iterator[Evidence]:
        """Ways to read what it then shows, each with its evidence."""
        tried = outcomes(self.prober, trainer, "origin")
        self.troubles += [outcome.trouble for _, outcome in tried if outcome.trouble]
        samples = [(case, seen_in(outcome.value)) for case, outcome in tried if not outcome.trouble]
        if len(samples) == len(tried):
            self.returned |= {None, *map(output, samples[0][1])}
        for reading in readings(samples, self.candidate.algorithm) if samples else ():
            self.answered = True
            read = self._with_predictor(trainer.read_as(reading), samples)
            kinds = ["origin"] if reading.b == ABSENT else ["origin", "linear"]
            if trainer.built_in_C:
                kinds.append("narrow")
            first = weigh(self.prober, read, "origin")
            yield weigh(self.prober, read, *kinds) if first.trained else first

    def _with_predictor(self, trainer: Trainer, samples: Sequence[Sample]) -> Trainer:
        reading = trainer.reading
        given = {role for step in trainer.plan.train for role in step.arguments.values()}
        if reading.alpha and any(np.size(seen[reading.alpha]) != len(case.y) for case, seen in samples):
            given -= {"X", "y"}  # pruned alphas do not go with all the rows
        if reading.b != UNSTATED and not self.candidate.has("gram"):
            for step in predictor.steps(self.candidate, self.definitions, reading.keys, given):
                predicting = trainer.predicting_by(step)
                # A function that cannot be called on these points may not be this model's predictor at all.
                if step.method or self._complaint(predicting) in (None, IGNORES_ITS_POINTS):
                    return predicting
        return replace(trainer, unchecked=tuple(f"`{name}`" for name in self._predictors[:1]))

    def _with_doubtful_scores(self, trainer: Trainer) -> Trainer:
        """An SVM's `decision_function` is checked in place of its `predict` if it disagrees with the model."""
        if trainer.style.predicts and self.candidate.algorithm == "svm":
            for step in predictor.steps(self.candidate, self.definitions, trainer.reading.keys, set()):
                if step.method and squash(step.name) == "decisionfunction":
                    scoring = trainer.predicting_by(step)
                    if probes.scores_disagree(list(fits(self.prober, scoring, "origin", "linear"))):
                        return scoring
        return trainer

    def _complaint(self, trainer: Trainer) -> str | None:
        """What is wrong, if the predictor never answers."""
        said = [fit.predicted for fit in fits(self.prober, trainer, "origin") if fit]
        return said[0] if said and all(isinstance(each, str) for each in said) else None

    def _never_answers(self) -> Trainer:
        """A hang or a missing name is the code's own fault. Any other error may come from our way of calling it."""
        if self.returned & {"w", "b"} == {"w"} and self.candidate.algorithm == "svm":
            raise Uncertain("it shows w but no b, and an SVM without a bias is not the problem that is checked")
        own = [each for each in self.troubles if each.kind != "exception" or each.cause or "NameError" in each.message]
        if self.candidate.named and own and not self.returned:
            return next(self._ways_in(), self.start)
        if self.troubles and not self.returned:
            raise Uncertain(f"calling it gave {self.troubles[0].message} ({self.troubles[0].where})")
        raise Uncertain("it is unclear where it keeps alpha, or w and b")

    def _rule_out_other_models(self, trainer: Trainer) -> None:
        """Code may be right about a model that is not quite the textbook's."""
        if trainer.style.predicts:
            large = list(fits(self.prober, trainer, "large"))
            classified = [fit for fit in large if fit and probes.predicts_its_labels(fit)]
            misread = [fit for fit in classified if fit.margins.min() < 0]
            if len(classified) >= CONVINCING * len(large) and 2 * len(misread) >= len(large):
                raise Uncertain("its predictor is right where the model that it shows is wrong, as if it rescaled X")
        if trainer.part is SVM_DUAL:
            tried = fits(self.prober, trainer, "origin", "linear")
            if all(fit and regularised_bias.explains(fit) for fit in tried):
                raise Uncertain("it solves an SVM whose bias is regularised, which is not the problem that is checked")

    def _require_certainty(self, trainer: Trainer) -> None:
        """No reading makes the code right. That makes it wrong only if it is clear what it is meant to do."""
        if trainer.built_in_C:
            raise Uncertain("it takes no C, and solves the SVM for none of the usual values")
        if self.candidate.algorithm == "svm" and trainer.reading.b in (FIRST, LAST):
            raise Uncertain("it keeps b inside w, and so may be solving an SVM whose bias is regularised")
        says_dual = self.candidate.has("kernel", "gram") or re.search("dual|kernel", self.candidate.name.lower())
        if self.candidate.algorithm == "perceptron" and (trainer.reading.alpha or "").isdecimal() and not says_dual:
            raise Uncertain("it returns a number for each row of X, and so may want its samples in columns")
        takes_whole_steps = all(
            fit and not any(np.any(fit.answer[name] % 1) for name in trainer.part.returns)
            for fit in fits(self.prober, trainer, "origin")
        )
        if not (self.candidate.named or (takes_whole_steps and self.candidate.algorithm == "perceptron")):
            raise Uncertain("it behaves like neither a perceptron nor an SVM")

    def _with_limits(self, trainer: Trainer, *, confirmed: bool) -> Trainer:
        """Find what the code was never written to take: a third feature, or a problem that needs many epochs."""
        complaint = self._complaint(trainer)
        if complaint and not any(own in complaint for own in ("NameError", "AttributeError", IGNORES_ITS_POINTS)):
            raise Uncertain(complaint)  # the predictor may want its points in some other form
        columns = None if any(fits(self.prober, trainer, "wide")) else 2
        unbudgeted = self.candidate.algorithm == "perceptron" and not self.candidate.has("budget")
        short = unbudgeted and not (confirmed and weigh(self.prober, trainer, "long").trained)
        return trainer.styled(columns=columns, short=short)
