"""Hold one claim against one case, and give a miss every fair second chance."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from checks.case import Case
from checks.claim import Check, NotApplicable, Violation
from checks.part import Fit
from verifier.engine.subject import Reply, Silence, Subject
from verifier.protocol import Trouble

LUCKY_TRIES = 40  # other seeds and row orders for code that draws random numbers


@dataclass(frozen=True)
class Ruling:
    """The replies of each part to one case, and what the claim says of them. The last part is the one on trial."""

    replies: Sequence[Reply]
    violation: Violation | None = None
    applies: bool = True
    lucky: bool = False  # it holds, but only on a second try with other random numbers

    @property
    def reply(self) -> Reply:
        return self.replies[-1]

    @property
    def case(self) -> Case:
        return self.reply.case

    @property
    def trouble(self) -> Trouble | None:
        return self.reply.trouble if isinstance(self.reply, Silence) else None

    @property
    def final(self) -> bool:
        """Whether asking again would be costly or pointless."""
        return self.trouble is not None and self.trouble.kind != "exception"


def rule(check: Check, replies: Sequence[Reply]) -> Ruling:
    if isinstance(replies[-1], Silence):
        return Ruling(replies, replies[-1].violation)
    try:
        check.claim(*replies)
    except Violation as violation:
        return Ruling(replies, violation.with_traceback(None))
    except NotApplicable:
        return Ruling(replies, applies=False)
    return Ruling(replies)


@dataclass(frozen=True)
class Hearing:
    check: Check
    subjects: Sequence[Subject]

    @property
    def subject(self) -> Subject:
        return self.subjects[-1]

    def hear(self, case: Case, attempt: int = 0) -> Ruling:
        """Run the code anew."""
        replies = [subject.ask([case], attempt)[0] for subject in self.subjects]
        if any(isinstance(reply, Silence) for reply in replies[:-1]):
            return Ruling(replies, applies=False)
        return rule(self.check, replies)

    def appeal(self, miss: Ruling) -> Ruling:
        """A ruling without a violation if more budget, better luck or exact arithmetic clears the code; else `miss`."""
        if miss.final:
            return miss
        cleared = self._with_more_budget(miss) or self._with_better_luck(miss) or self._in_exact_arithmetic(miss)
        return cleared or miss

    def _with_more_budget(self, miss: Ruling) -> Ruling | None:
        """Raise the budget for as long as that helps; twice where there is no measure of progress."""
        last, blind_raises = miss, 0
        while (case := last.case.more_patient()) and self._differs(case, last.case):
            again = self.hear(case)
            if again.violation is None:
                return again
            assert last.violation
            blind_raises += math.isinf(again.violation.excess)
            stuck = math.isfinite(again.violation.excess) and again.violation.excess > 0.99 * last.violation.excess
            if again.final or stuck or blind_raises == 2:
                break
            last = again
        return None

    def _differs(self, case: Case, other: Case) -> bool:
        return any(subject.binding.pack(case) != subject.binding.pack(other) for subject in self.subjects)

    def _with_better_luck(self, miss: Ruling) -> Ruling | None:
        """Rows are shuffled as well, since some code seeds its own generator."""
        if not (miss.violation and miss.violation.chance and any(subject.random for subject in self.subjects)):
            return None
        rows = miss.case.sizes["n"]
        for attempt in range(1, 3 if rows == 2 else LUCKY_TRIES + 1):
            case = (attempt % 8 == 2 and miss.case.more_patient()) or miss.case  # a larger budget is slow, so is rare
            again = self.hear(case.take("n", np.random.default_rng(attempt).permutation(rows)), attempt)
            if again.violation is None:
                return Ruling(again.replies, applies=again.applies, lucky=True)
            if again.final:
                break
        return None

    def _in_exact_arithmetic(self, miss: Ruling) -> Ruling | None:
        exact = [reply.exact() if isinstance(reply, Fit) else None for reply in miss.replies]
        if all(exact) and rule(self.check, [fit for fit in exact if fit]).violation is None:
            return Ruling(miss.replies)
        return None
