"""Recognise a download, and sort its files by student."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from datetime import datetime
from itertools import takewhile
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from verifier.classroom import gradescope
from verifier.classroom.archive import Member
from verifier.classroom.layouts import LAYOUTS, Label

PLAIN = "plain"
MAX_WRAPPERS = 10
PLATFORM_FILES = ("index.html", gradescope.METADATA)


class Attempt(Struct):
    members: list[Member]
    submitted: datetime | None = None
    late: bool | None = None
    name: str = ""  # the time of the upload as written, where a platform keeps several


class Student(Struct):
    name: str
    id: str = ""  # the platform's own
    attempts: list[Attempt] = []  # the latest is the last
    email: str = ""
    team: str = ""  # equal for the members of a group that handed in together

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.id and self.id != self.name else self.name


class Roster(Struct):
    layout: str
    students: list[Student]


def read_roster(members: list[Member], zipped: bool) -> Roster:
    """Every name at the top of the download ends up with a student, whether or not it fits the platform's pattern."""
    layout, members = _recognise(members, zipped)
    students = _group(members, layout)
    if layout == "Blackboard":
        _drop_shared_title(students)
    if layout == "Canvas":
        for student in students:
            _restore_names(student.attempts[0])
    if metadata := next((member for member in members if member.path == gradescope.METADATA), None):
        students = _name_submitters(students, metadata)
    _tell_apart(students)
    return Roster(layout, sorted(students, key=lambda student: (student.name.casefold(), student.name, student.id)))


def _recognise(members: list[Member], zipped: bool) -> tuple[str, list[Member]]:
    """The layout, and the members without the folders that merely wrap them."""
    levels = [members]
    while len(_tops(levels[-1])) == 1 and "/" in levels[-1][0].path and len(levels) <= MAX_WRAPPERS:
        levels.append([replace(member, path=rest) for member in levels[-1] if (rest := member.path.partition("/")[2])])
    for level in levels:
        tops = _tops(level).difference(PLATFORM_FILES)
        if layout := next((layout for layout in LAYOUTS if _fits(layout, tops)), None):
            return layout, level
    # Zipping a class folder wraps it. On disk, a single subfolder is a class of one.
    return PLAIN, (levels[-1] if len(_tops(levels[-1])) > 1 else levels[:2][-1]) if zipped else members


def _tops(members: list[Member]) -> set[str]:
    return {member.path.partition("/")[0] for member in members}


def _fits(layout: str, tops: set[str]) -> bool:
    labels = [label for top in tops if (label := LAYOUTS[layout](top))]
    if layout == "Canvas":  # names such as hw_1_1001_ada.py and ada_2026_03_svm.py only look like Canvas's
        people, ids = {(label.name, label.id) for label in labels}, {label.id for label in labels}
        if len(people) != len(ids) or (len(ids) == 1 and len(labels) > 2):
            return False
    return 2 * len(labels) > len(tops)


def _group(members: list[Member], layout: str) -> list[Student]:
    uploads: dict[tuple[str, str], dict[str, Attempt]] = defaultdict(dict)
    for member in members:
        if layout != PLAIN and member.path in PLATFORM_FILES:
            continue
        label, path = _place(member.path, layout)
        first = Attempt([], label.submitted, label.late, label.attempt)
        attempt = uploads[label.name, label.id].setdefault(label.attempt, first)
        if member.fault:
            attempt.members.append(member)
        elif path and not path.endswith("/"):
            attempt.members.append(replace(member, path=path))
    return [
        Student(name, number, sorted(attempts.values(), key=lambda one: (one.submitted or datetime.min, one.name)))
        for (name, number), attempts in uploads.items()
    ]


def _place(path: str, layout: str) -> tuple[Label, str]:
    """Whose file this is, and its path in their submission."""
    top, is_folder, rest = re.sub(r"^(?:\.\./|/)+", "", path).partition("/")
    label = LAYOUTS[layout](top) if layout != PLAIN else None
    if label:
        return label, f"{label.file}/{rest}" if label.file and is_folder else label.file or rest
    return (Label(top), rest) if is_folder else (Label(PurePosixPath(top).stem), top)


def _tell_apart(students: list[Student]) -> None:
    """Labels must be distinct, even for namesakes without an id."""
    taken = set()
    for student in students:
        while student.label in taken:
            student.name += "+"
        taken.add(student.label)


def _drop_shared_title(students: list[Student]) -> None:
    """Blackboard joins title and user name with an underscore, and either may hold more of them."""
    titled = [student for student in students if student.attempts[0].submitted]
    columns = zip(*(student.name.split("_")[:-1] for student in titled), strict=False)
    shared = len(list(takewhile(lambda words: len(set(words)) == 1, columns)))
    for student in titled:
        student.name = student.name.split("_", shared)[-1]


def _restore_names(attempt: Attempt) -> None:
    """Canvas turns a second upload of helper.py into helper-1.py, which the student's code cannot import."""
    originals = [re.sub(r"-\d+(\.\w+)$", r"\1", member.path) for member in attempt.members]
    counts = Counter(originals)
    attempt.members = [
        replace(member, path=original) if counts[original] == 1 else member
        for member, original in zip(attempt.members, originals, strict=True)
    ]


def _name_submitters(folders: list[Student], metadata: Member) -> list[Student]:
    files = {folder.name: folder.attempts[0].members for folder in folders}
    named = [
        Student(
            who.name, who.sid or who.email, [Attempt(files.get(who.folder, []), who.submitted)], who.email, who.folder
        )
        for who in gradescope.submitters(metadata)
    ]
    claimed = {student.team for student in named}
    return named + [folder for folder in folders if folder.name not in claimed]
