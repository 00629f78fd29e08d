"""From a scored report and the instructor's decisions to one row of the gradebook."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from verifier.classroom.decisions import Decision
from verifier.classroom.roster import Student
from verifier.render.pages import points
from verifier.report import Report

Standing = Literal["graded", "overridden", "broken", "empty", "unreadable", "ambiguous", "undecided"]

REMEDIES: dict[Standing, str] = {
    "broken": "It scores 0; to give more, repair it in the download or set a score.",
    "empty": "Set a score, or name an adapter if the code is there in a shape of its own.",
    "unreadable": "Replace it in the download, or set a score.",
    "ambiguous": "Name a file, attempt or adapter.",
    "undecided": "Run the command again, after removing the cause if one is named.",
}


class Mark(Struct, kw_only=True, gc=False):
    name: str
    id: str
    email: str
    label: str
    page: str
    status: Standing
    score: float | None
    max_score: float
    penalty: float = 0.0  # points taken off for lateness
    failed: tuple[str, ...] = ()
    reason: str = ""  # why it was not simply graded; for the instructor alone
    note: str = ""  # lateness, an override and the instructor's comment; the student sees it too
    review: tuple[str, ...] = ()  # why a person should look


def standing(report: Report) -> tuple[Standing, str]:
    """What became of a scored submission, and why unless it was simply graded."""
    if error := next((result for result in report.checks if result.status == "error"), None):
        return "undecided", report.problem or f"{error.id}: {error.message}"
    if report.adapter is not None or (report.problem and report.parts):
        return "ambiguous", report.problem or "The shape of the code is uncertain."
    if report.parts:
        return "graded", ""
    if failure := next((result for result in report.checks if result.status == "failed"), None):
        what = ": ".join(filter(None, (failure.where, failure.message.rstrip("."))))
        return "broken", f"{what}. {failure.cause or ''}".strip()
    notices = [result.message.replace("\n", ". ") for result in report.checks if result.status == "advisory"]
    return "empty", " ".join([report.problem or "There is nothing to check.", *notices])


def make_mark(student: Student, page: str, report: Report, status: Standing, reason: str) -> Mark:
    return Mark(
        name=student.name,
        id=student.id,
        email=student.email,
        label=student.label,
        page=page,
        status=status,
        score=report.score if status in ("graded", "broken") else None,
        max_score=report.max_score,
        failed=tuple(result.id for result in report.checks if result.status == "failed"),
        reason=reason,
        review=(f"{reason.rstrip('.')}. {REMEDIES[status]}",) if status in REMEDIES else (),
    )


def settle(mark: Mark, decision: Decision, days_late: int, share: float) -> Mark:
    """Apply an override, or else the late penalty."""
    notes = []
    if days_late:
        notes.append(f"Late by {days_late} {'day' if days_late == 1 else 'days'}.")
    if decision.score is not None:
        found = "no score" if mark.score is None else points(mark.score)
        notes.append(f"The instructor set this score; the checks gave {found}.")
        above = (f"The score that you set is above the maximum of {points(mark.max_score)}.",)
        review = above if decision.score > mark.max_score else ()
        mark = replace(mark, status="overridden", score=decision.score, review=review)
    elif mark.score and share:
        penalty = round(mark.score * share, 4)
        notes.append(f"{points(100 * share)}% is taken off {points(mark.score)}.")
        mark = replace(mark, score=round(mark.score - penalty, 4), penalty=penalty)
    return replace(mark, note=" ".join(filter(None, (*notes, decision.comment))))
