"""Put cases to one bound part. Each is fitted once, and every check reads that fit."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from checks.case import Case
from checks.claim import Check, Violation
from checks.part import Fit
from verifier.binding import Binding
from verifier.protocol import Call, Outcome, Runner, Target, Trouble

BATCH = 80  # calls between two looks at the clock
OUT_OF_TIME = Trouble("undecided", "the code is so slow, or the machine so busy, that the checks ran out of time")

# Classmates often give the same answer to the last bit. They then share one fit, and with it what is known of it.
REMEMBERED = 12_000
_FITS: dict[Any, Fit] = {}


@dataclass(frozen=True)
class Silence:
    """A call that gave no usable answer."""

    case: Case
    violation: Violation
    trouble: Trouble | None = None
    answer: dict[str, Any] | None = None


Reply = Fit | Silence


class Subject:
    def __init__(self, runner: Runner, binding: Binding, cpu_seconds: float, deadline: float) -> None:
        self.runner, self.binding = runner, binding
        self.cpu_seconds, self.deadline = cpu_seconds, deadline
        self.cases: Sequence[Case] = ()
        self.replies: dict[Case, Reply] = {}
        self.random = False  # whether the code has been seen to draw random numbers
        self.changed: set[int] = set()  # positions of the arguments that it changed in place
        self._given_up: set[Check | None] = set()

    def start_over(self, cases: Sequence[Case], after: Sequence[Case]) -> None:
        """Forget all replies, make the calls `after`, and take `cases` as the only ones."""
        self.cases, self.replies, self._given_up = cases, {}, set()
        if after:
            self.ask(after)

    def ask(self, cases: Sequence[Case], attempt: int = 0, target: Target | None = None) -> list[Reply]:
        """Fresh replies, up to the first silence. A call's seed depends only on its data and on `attempt`."""
        if time.monotonic() > self.deadline:
            return [Silence(cases[0], Violation(OUT_OF_TIME.message), OUT_OF_TIME)]
        pack, seeded = self.binding.pack, self.binding.part.seeded
        calls = [Call(pack(case), case.fingerprint + attempt if seeded else None) for case in cases]
        outcomes = self.runner.call(target or self.binding.target, calls, self.cpu_seconds)
        self.random |= self.runner.drew_random
        replies: list[Reply] = []
        for case, outcome in zip(cases, outcomes, strict=False):
            replies.append(self._read(case, outcome))
            if isinstance(replies[-1], Silence):
                break
        return replies

    def _read(self, case: Case, outcome: Outcome) -> Reply:
        if outcome.trouble:
            return Silence(case, Violation(outcome.trouble.message), outcome.trouble)
        self.changed.update(outcome.changed)
        key = (self.binding.part, case, outcome.frame) if outcome.frame and case.style.template else None
        if known := _FITS.get(key):
            return known
        values = None
        try:
            values = self.binding.values(case, outcome.value)
            fit = self.binding.part.read(case, values)
        except Violation as malformed:
            return Silence(case, malformed, answer=values)
        if len(_FITS) >= REMEMBERED:
            _FITS.clear()
        if key:
            _FITS[key] = fit
        return fit

    def fetch(self, cases: Sequence[Case], owners: Sequence[Check], cure: Callable[[Silence], Reply]) -> None:
        """Get the replies that are still missing.

        A case belongs to the first of `owners` that is about it. One silence that `cure` cannot mend fails that check,
        so its other cases are not asked: a hang is paid for once.
        """
        waiting = [case for case in cases if case not in self.replies]
        for owner in (*owners, None):
            group = [case for case in waiting if owner is None or owner.when(case)]
            waiting = [case for case in waiting if owner is not None and not owner.when(case)]
            while group and owner not in self._given_up:
                replies = self.ask(group[:BATCH])
                if isinstance(replies[-1], Silence):
                    replies[-1] = cure(replies[-1])
                if isinstance(replies[-1], Silence):
                    self._given_up.add(owner)
                self.replies.update(zip(group, replies, strict=False))
                group = group[len(replies) :]
