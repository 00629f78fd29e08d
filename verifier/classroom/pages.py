"""The page that each student receives."""

from __future__ import annotations

import hashlib
import re
from collections import Counter

import msgspec
from msgspec.structs import replace

from verifier.classroom.job import toolkit_digest
from verifier.classroom.marks import Mark
from verifier.classroom.roster import Student
from verifier.classroom.store import Store
from verifier.render.html import report_page
from verifier.render.pages import points
from verifier.report import Report
from verifier.scoring import for_student


def file_stems(students: list[Student]) -> list[str]:
    """A file name for each student that is safe everywhere, and distinct even where case is ignored."""
    stems = [re.sub(r"\W+", "_", student.label)[:50].strip("_") for student in students]
    counts = Counter(stem.casefold() for stem in stems)
    return [
        stem if stem and counts[stem.casefold()] == 1 else f"{stem}-{_digest(student.label.encode())[:8]}"
        for stem, student in zip(stems, students, strict=True)
    ]


def write_page(store: Store, report: Report, mark: Mark) -> None:
    """A page ends with a digest of what it shows, so one that would not change is not drawn again."""
    shown = student_report(report, mark)
    stamp = f"\n<!-- {_digest(msgspec.json.encode((shown, mark.label, toolkit_digest())))} -->\n".encode()
    if not (store.read(mark.page) or b"").endswith(stamp):
        store.publish(mark.page, report_page(shown, mark.label).encode() + stamp)


def student_report(report: Report, mark: Mark) -> Report:
    """No seed and no hidden check, but the grade as it stands in the gradebook."""
    shown = for_student(report)
    notices = [shown.problem, mark.note]
    if mark.score is None:
        notices.append("Your instructor will decide the grade.")
    elif shown.hidden:
        notices.append(f"Your grade, hidden checks included, is {points(mark.score)} of {points(mark.max_score)}.")
    score = shown.score if shown.hidden and mark.score is not None else mark.score
    return replace(shown, score=score, problem=" ".join(filter(None, notices)) or None)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
