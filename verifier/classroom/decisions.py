"""decisions.toml: the instructor's late rule, and what they settled for single students."""

from __future__ import annotations

import math
import unicodedata
from collections import defaultdict
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from verifier.classroom.roster import Attempt, Student
from verifier.errors import InputError
from verifier.terms import read_text, require_known

FORMAT = 1
NAME = "decisions.toml"
BLANK = Path(__file__).with_name(NAME)

Percent = Annotated[float, Meta(ge=0, le=100)]


class Late(Struct, frozen=True):
    percent: Percent = 0
    percent_per_day: Percent = 0
    grace_minutes: Annotated[float, Meta(ge=0, le=1e6)] = 0
    due: datetime | None = None

    def days(self, attempt: Attempt) -> int:
        """The days late that have begun. Canvas says only that work is late, which counts as one."""
        if not (self.due and attempt.submitted):
            return int(bool(attempt.late))
        if attempt.submitted.tzinfo and not self.due.tzinfo:
            raise InputError(f"{NAME}: due needs its offset from UTC, as in due = {self.due}-08:00")
        delay = attempt.submitted - (self.due if attempt.submitted.tzinfo else self.due.replace(tzinfo=None))
        return max(0, math.ceil((delay - timedelta(minutes=self.grace_minutes)) / timedelta(days=1)))

    def share(self, days: int) -> float:
        """How much of the score is taken off."""
        return min(1, (self.percent + days * self.percent_per_day) / 100) if days else 0

    def doubt(self, attempt: Attempt) -> str | None:
        """Why the download is not enough to apply this rule."""
        if attempt.late and self.percent_per_day:
            return "Canvas does not say how late this was, so it counts as one day; set days_late."
        if self.share(1) and attempt.name and not attempt.submitted:
            return "The time of this upload could not be read, so it counts as on time; set days_late."
        return None


class Decision(Struct, frozen=True):
    file: str | None = None
    adapter: str | None = None
    attempt: Annotated[int, Meta(ge=1)] | None = None
    days_late: Annotated[int, Meta(ge=0, le=10_000)] | None = None
    score: Annotated[float, Meta(ge=0, le=1e9)] | None = None
    comment: str = ""


class Decisions(Struct, frozen=True):
    format: int = FORMAT
    late: Late = Late()
    students: dict[str, Decision] = {}  # by label, once read


def read_decisions(path: Path, students: list[Student]) -> Decisions:
    text = read_text(path)
    try:
        table = msgspec.toml.decode(text)
        if table.get("format", FORMAT) != FORMAT:
            raise InputError(f"it has format = {table['format']!r}, and this release reads format {FORMAT}")
        late = table.get("late")
        if isinstance(late, dict) and type(late.get("due")) is date:
            late["due"] = datetime.combine(late["due"], time.max)
        elif isinstance(late, dict) and not isinstance(late.get("due"), datetime | None):
            raise InputError("write due without quotes, as in due = 2027-03-01 23:59:00")
        _check_spelling(table)
        decisions = msgspec.convert(table, Decisions)
        return Decisions(late=decisions.late, students=_by_label(decisions.students, students))
    except (InputError, msgspec.ValidationError) as error:
        raise InputError(f"{NAME}: {str(error).replace('$.', '')}") from None
    except (msgspec.DecodeError, RecursionError) as error:
        spelling = 'write numbers as 8.5, times as 2027-03-01 23:59:00, and names and paths as "adapters/jane.py"'
        raise InputError(f"{NAME} is not valid TOML: {error}; {spelling}") from None


def _check_spelling(table: dict[str, Any]) -> None:
    require_known(table, Decisions.__struct_fields__, "key")
    students = table.get("students")
    inner: list[tuple[Any, type[Struct]]] = [(table.get("late"), Late)]
    inner += [(decision, Decision) for decision in students.values()] if isinstance(students, dict) else []
    for keys, shape in inner:
        if isinstance(keys, dict):
            require_known(keys, shape.__struct_fields__, "key")


def _by_label(decisions: dict[str, Decision], students: list[Student]) -> dict[str, Decision]:
    labels = defaultdict(set)
    for student in students if decisions else ():
        for spelling in filter(None, (student.name, student.id, student.label)):
            labels[_fold(spelling)].add(student.label)
    chosen = {}
    for key, decision in decisions.items():
        require_known([_fold(key)], labels, "student")
        found = labels[_fold(key)]
        label, *others = sorted(found & {key} or found)
        if others:
            raise InputError(f"{key!r} may be {label!r} or {others[0]!r}; write one of these")
        if label in chosen:
            raise InputError(f"{label} has two tables; keep one")
        chosen[label] = decision
    return chosen


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()
