"""Run one check over its cases, and decide whether the misses amount to a fault."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from checks import limits
from checks.claim import Check
from checks.part import Fit
from verifier.engine.hearing import Hearing, Ruling, rule
from verifier.engine.subject import Reply, Silence, Subject

HABIT = 12  # this many lucky escapes, on over half of the cases so far, are not chance


@dataclass
class Tally:
    cases: int = 0
    guilty: Ruling | None = None
    lucky: list[Ruling] = field(default_factory=list)  # misses that another run cleared
    doubtful: list[Ruling] = field(default_factory=list)  # misses that stand, but do not convict alone
    habitual: bool = False


def rulings(hearing: Hearing) -> Iterator[Ruling]:
    """What the claim says of the stored replies, smallest case first."""
    check, (*partners, subject) = hearing.check, hearing.subjects
    for case in filter(check.when, subject.cases):
        reply = subject.replies.get(case)
        if isinstance(reply, Fit) and not partners:
            if check not in reply.rulings:
                reply.rulings[check] = rule(check, [reply])
            yield reply.rulings[check]
        elif isinstance(reply, Fit) or (reply and check.needs_answer):
            others = [other for partner in partners if isinstance(other := partner.replies.get(case), Fit)]
            if len(others) == len(partners):
                yield rule(check, [*others, reply])


def run(hearing: Hearing, checks: Sequence[Check], *, replaying: bool = False) -> Tally:
    for subject in hearing.subjects:
        _fetch(subject, hearing.check, checks)
    tally = Tally()
    for ruling in rulings(hearing):
        tally.cases += ruling.applies
        if ruling.violation is None:
            continue
        appealed = ruling if isinstance(ruling.reply, Silence) else hearing.appeal(ruling)
        if appealed.violation is None:
            _settle(hearing, ruling, appealed.reply)
            if appealed.lucky:
                tally.lucky.append(ruling)
                tally.habitual = len(tally.lucky) >= HABIT and 2 * len(tally.lucky) > tally.cases
            if tally.habitual:
                tally.guilty = tally.lucky[0]
        elif replaying or _conclusive(hearing, ruling) or _witnesses([*tally.doubtful, ruling]) >= 2:
            tally.guilty = tally.doubtful[0] if tally.doubtful else ruling
        else:
            tally.doubtful.append(ruling)
        if tally.guilty:
            return tally
    for ruling in tally.doubtful:
        _settle(hearing, ruling, None)
    return tally


def _conclusive(hearing: Hearing, miss: Ruling) -> bool:
    """One miss convicts unless the code may just have stopped short. Two points leave nothing to chance."""
    assert miss.violation
    if not miss.violation.chance or isinstance(miss.reply, Silence):
        return True
    return miss.violation.excess > limits.GROSS and (miss.case.sizes["n"] == 2 or not hearing.subject.random)


def _witnesses(misses: Sequence[Ruling]) -> float:
    return sum(0.5 if miss.violation and miss.violation.excess <= limits.SLIGHT else 1 for miss in misses)


def _settle(hearing: Hearing, miss: Ruling, reply: Reply | None) -> None:
    """Later checks read the better reply, or none, in place of one that was excused."""
    subject = hearing.subject
    case = next(case for case, stored in subject.replies.items() if stored is miss.reply)
    if reply is None:
        subject.cases = [other for other in subject.cases if other is not case]
    else:
        subject.replies[case] = reply


def _fetch(subject: Subject, check: Check, checks: Sequence[Check]) -> None:
    owners = [owner for owner in checks if owner.needs_answer and subject.binding.part in owner.on]

    def cure(silence: Silence) -> Reply:
        owner = next((owner for owner in owners if owner.when(silence.case)), check)
        return Hearing(owner, [subject]).appeal(Ruling([silence], silence.violation)).reply

    subject.fetch(list(filter(check.when, subject.cases)), owners, cure)
