"""How well one set of conventions explains what the code does on the probes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

from checks import Fit, Violation
from checks.predict import own_predictor
from verifier.discovery import probes
from verifier.discovery.calling import ZERO_ONE
from verifier.discovery.probes import Prober
from verifier.discovery.trainer import Trainer
from verifier.protocol import Outcome

CONVINCING = 0.7  # the share of probes that confirms a convention; a right randomised solver misses a few


@dataclass(frozen=True)
class Evidence:
    trainer: Trainer
    trained: float  # the share of probes that it solves
    agrees: float  # the share on which its own predictor follows the reading
    labels_fit: bool  # its predictor, if it has one, answers in the labels that it was given

    @property
    def confirmed(self) -> bool:
        """A bias is read as negated or moved only if the predictor reads it so too: no convention hides a bug."""
        return self.trained >= CONVINCING and (self.agrees == 1 or self.trainer.reading.plain)

    @property
    def rank(self) -> tuple[Any, ...]:
        return self.confirmed, self.confirmed or self.labels_fit, self.agrees == 1, self.trained, self.agrees


def best(options: Iterable[Evidence]) -> Evidence | None:
    """The first of the best. A flawless one ends the search."""
    leader = None
    for option in options:
        if leader is None or option.rank > leader.rank:
            leader = option
        if leader.trained == leader.agrees == 1:
            break
    return leader


def outcomes(prober: Prober, trainer: Trainer, *kinds: str) -> list[tuple[Any, Outcome]]:
    cases = [case for kind in kinds for case in probes.problems(trainer.candidate.algorithm, kind, trainer.style)]
    return prober.outcomes(trainer.target, cases, trainer.pack)


def fits(prober: Prober, trainer: Trainer, *kinds: str) -> Iterator[Fit | None]:
    """None stands for a probe that got no usable answer."""
    for case, outcome in outcomes(prober, trainer, *kinds):
        try:
            yield None if outcome.trouble else trainer.part.read(case, trainer.values(case, outcome.value))
        except Violation:
            yield None


def weigh(prober: Prober, trainer: Trainer, *kinds: str) -> Evidence:
    tried = list(fits(prober, trainer, *kinds))
    predicting = [fit for fit in tried if fit and trainer.style.predicts]
    said = [fit.predicted for fit in predicting if isinstance(fit.predicted, np.ndarray)]
    zero_one = all(np.isin(predicted, (0, 1)).all() for predicted in said)
    return Evidence(
        trainer,
        trained=fmean(probes.holds(probes.trained, fit) for fit in tried),
        agrees=fmean([probes.holds(own_predictor, fit) for fit in predicting] or [True]),
        labels_fit=not said or zero_one == (trainer.calling.labels == ZERO_ONE),
    )
