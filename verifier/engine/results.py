"""Turn a check's tally into the result that is reported."""

from __future__ import annotations

from typing import Any

from checks.claim import Check
from verifier.engine.diagnosis import STATE_SURVIVES, diagnose
from verifier.engine.hearing import Hearing, Ruling
from verifier.engine.replay import EARLIER, plain
from verifier.engine.shrink import alone, shrink
from verifier.engine.trial import Tally
from verifier.report import Result, Status

NO_VERDICT = ("missing", "undecided")
NOT_APPLICABLE = "it does not apply to this code"
APPROXIMATE = "an approximate solver: held to within 10% of the optimum, on small and well-scaled problems"


def result(check: Check, status: Status, **details: Any) -> Result:
    return Result(id=check.id, title=check.title, parts=check.parts, status=status, **details)


def conclude(hearing: Hearing, tally: Tally, *, replaying: bool = False) -> Result:
    check = hearing.check
    if tally.guilty:
        return _failure(hearing, tally, tally.guilty, replaying)
    if not tally.cases:
        return result(check, "skipped", message=NOT_APPLICABLE)
    if tally.doubtful:
        evidence = _evidence(hearing, tally.doubtful[0])
        evidence["message"] += "; misses this rare are not held against it"
        return result(check, "advisory", cases=tally.cases, **evidence)
    if tally.lucky:
        message = f"it stopped short by chance on {len(tally.lucky)} of {tally.cases} cases, and got there on a retry"
        return result(check, "advisory", cases=tally.cases, message=message)
    if hearing.subject.binding.style.approximate and check.points > 1:
        return result(check, "advisory", cases=tally.cases, message=APPROXIMATE)
    return result(check, "passed", cases=tally.cases)


def _failure(hearing: Hearing, tally: Tally, guilty: Ruling, replaying: bool) -> Result:
    check, subject = hearing.check, hearing.subject
    if guilty.trouble and guilty.trouble.kind in NO_VERDICT:
        trouble = guilty.trouble
        return result(
            check, "error", message=trouble.message, cause=trouble.cause, where=trouble.where, code=trouble.code
        )
    if replaying:
        return result(check, check.severity, cases=1, **_evidence(hearing, guilty))
    if check.severity == "advisory":
        return result(check, "advisory", cases=tally.cases, **_evidence(hearing, guilty))

    misses = [guilty] if tally.habitual else shrink(hearing, guilty)
    shown = alone(hearing, misses[-1]) or (alone(hearing, guilty) if len(misses) > 1 else None)
    if shown or subject.random:
        evidence = _evidence(hearing, shown or guilty)
        evidence["cause"] = diagnose(hearing, [*misses[:-1], shown or guilty])
    else:
        evidence = _evidence(hearing, guilty) | {"cause": STATE_SURVIVES}
        asked = list(subject.replies)
        earlier = asked[asked.index(guilty.case) - 1] if guilty.case in asked else asked[0]
        evidence["counterexample"][EARLIER] = plain(subject.binding.part.arguments(earlier))
    if tally.habitual:
        evidence["message"] += f"; it needed another run on {len(tally.lucky)} of {tally.cases} cases"
    return result(check, "failed", cases=tally.cases, **evidence)


def _evidence(hearing: Hearing, miss: Ruling) -> dict[str, Any]:
    assert miss.violation
    part, answer = hearing.subject.binding.part, miss.reply.answer
    evidence = {
        "message": str(miss.violation),
        "rows": miss.violation.rows,
        "counterexample": plain(part.arguments(miss.case)),
        "returned": answer and plain(part.shown({name: answer[name] for name in part.returns})),
    }
    if miss.trouble:
        evidence |= {"where": miss.trouble.where, "code": miss.trouble.code}
    return evidence
