"""From findings to points. No code is run here, so stored findings can be scored again under other points."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterable

from msgspec.structs import replace

from checks.catalogue import CHECKS
from verifier.assignment import Assignment
from verifier.report import Report, Result
from verifier.rubric import Criterion, checks_of, make_rubric

COMPLETE = "assignment.complete"
HIDDEN = "assignment.hidden"
WITHHELD = "assignment.withheld"


def score(report: Report, assignment: Assignment | None, *, required: Collection[str] | None = None) -> Report:
    """Give points to the findings of `examine`.

    Everyone is asked for the assignment's parts, or else for `required`. With neither, a submission is scored
    on what it holds.
    """
    asked = assignment.parts if assignment else required
    found = {result.id: result for result in report.checks}
    checks = [check for check in CHECKS if check.id in found] if asked is None else checks_of(asked, CHECKS)
    rubric = assignment.rubric if assignment else make_rubric(checks)
    marking = _Marking(rubric, [found.get(criterion.id) or _unreported(criterion, report) for criterion in rubric])
    # A check outside the rubric is shown, without points, where it explains why one inside was skipped.
    blockers = {result.blocked_by for result in marking.results.values()} - marking.results.keys()
    results = [
        *(result for result in report.checks if result.id.startswith("load.") or result.id in blockers),
        *_incomplete(report, asked or ()),
        *(marking.mark(criterion, absence_costs=asked is not None) for criterion in rubric),
        *(_withheld(name) for name in (assignment.withheld if assignment else ())),
    ]
    marked = replace(report, checks=tuple(results), max_score=_total(result.max_points for result in results))
    nothing_to_score = not report.parts and asked is None and all(result.status != "failed" for result in results)
    if nothing_to_score or _undecided(marked):
        return replace(marked, score=None)
    return replace(marked, score=_total(result.points for result in results))


def for_student(report: Report) -> Report:
    """A scored report without its seed and hidden checks. The score is that of the visible checks."""
    hidden = [result for result in report.checks if result.visibility == "hidden"]
    if not hidden:
        return replace(report, seed=None)
    names = re.compile("|".join(rf"\b{re.escape(result.id)}\b" for result in hidden))
    visible = [_without(names, result) for result in report.checks if result.visibility == "visible"]
    graded = replace(report, checks=tuple(result for result in report.checks if not result.id.startswith(WITHHELD)))
    decided = not _undecided(graded)
    shown = replace(
        report,
        seed=None,
        checks=tuple(visible),
        hidden=len(hidden),
        problem=report.problem and names.sub("a hidden check", report.problem),
        score=_total(result.points for result in visible) if decided else None,
        max_score=_total(result.max_points for result in visible),
    )
    if not shown.ok or shown.score == shown.max_score:
        return shown
    if not decided:
        return replace(shown, problem="A hidden check could not be decided.")
    message = "A hidden check did not pass, and the checks that depend on it earn no points."
    notice = Result(id=HIDDEN, title="The hidden prerequisites hold.", status="failed", message=message)
    return replace(shown, checks=(*visible, notice))


class _Marking:
    """Decides which results earn their points."""

    def __init__(self, rubric: tuple[Criterion, ...], results: list[Result]) -> None:
        self.results = {result.id: result for result in results}
        self.waived = {criterion.id for criterion in rubric if criterion.advisory}
        # The checks that tell whether a part does its job at all.
        self.essential = {id for criterion in rubric for id in criterion.earns_with}

    def mark(self, criterion: Criterion, absence_costs: bool) -> Result:
        result = self.results[criterion.id]
        worth = criterion.points if absence_costs or not result.absent else 0.0
        holds = self._holds(result.id)
        unmet = self._unmet(criterion) if holds and worth else None
        return replace(
            result,
            status="advisory" if criterion.advisory and result.status == "failed" else result.status,
            message=f"{result.message} It earns no points until {unmet} passes.".strip() if unmet else result.message,
            points=worth if holds and not unmet else 0.0,
            max_points=worth,
            visibility="hidden" if criterion.hidden else "visible",
        )

    def _holds(self, id: str) -> bool:
        """Whether nothing stands against a check: it passed, does not apply, or its failure is waived."""
        result = self.results.get(id)
        if result is None or result.absent or result.status == "error":
            return False
        if result.blocked_by:
            return self._holds(result.blocked_by)
        return result.status != "failed" or id in self.waived

    def _unmet(self, criterion: Criterion) -> str | None:
        """The check that keeps this one from earning. One that was not run earns only where its parts work."""
        needed = [id for id in criterion.earns_with if id in self.results and not self.results[id].absent]
        if self.results[criterion.id].status == "skipped":
            present = (other for other in self.results.values() if other.parts and not other.absent)
            own = [other for other in present if {*other.parts} <= {*criterion.parts}]
            any_passed = any(other.status in ("passed", "advisory") for other in own)
            needed += [other.id for other in own if other.id in self.essential or not any_passed]
        return next((id for id in needed if not self._holds(id)), None)


def _undecided(report: Report) -> bool:
    """Whether the fault may be ours. A problem with no part to check is not that: there is nothing to earn."""
    errors = any(result.status == "error" for result in report.checks)
    return errors or report.adapter is not None or bool(report.problem and report.parts)


def _unreported(criterion: Criterion, report: Report) -> Result:
    """The result of a check about which the findings say nothing."""
    absent = not report.parts or not set(criterion.parts) <= set(report.parts)
    return Result(
        id=criterion.id,
        title=criterion.title,
        parts=criterion.parts,
        status="skipped" if absent else "error",
        absent=absent,
        message="" if absent else "This check was not run.",
    )


def _incomplete(report: Report, asked: Collection[str]) -> list[Result]:
    missing = [part for part in dict.fromkeys(asked) if part not in report.parts]
    if not missing or not report.parts or report.adapter is not None:
        return []
    message = f"Not found, or still a stub: {', '.join(missing)}."
    return [Result(id=COMPLETE, title="Every required function is there.", status="failed", message=message)]


def _withheld(name: str) -> Result:
    """Keeps a copy of the assignment that lacks a hidden check file from giving a final score."""
    message = f"The hidden check file {name} is missing."
    return Result(id=f"{WITHHELD}.{name}", title=name, status="error", message=message, visibility="hidden")


def _without(names: re.Pattern[str], result: Result) -> Result:
    if result.blocked_by and names.fullmatch(result.blocked_by):
        return replace(result, blocked_by="a hidden check", message="It depends on a hidden check, which did not pass.")
    cause = result.cause and names.sub("a hidden check", result.cause)
    return replace(result, message=names.sub("a hidden check", result.message), cause=cause)


def _total(points: Iterable[float]) -> float:
    return round(math.fsum(points), 6)
