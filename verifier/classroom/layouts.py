"""How each platform names the files of a download."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from msgspec import Struct


class Label(Struct, frozen=True):
    """What the name of a file or folder at the top of a download says."""

    name: str
    id: str = ""
    file: str = ""  # the student's own name for the file
    attempt: str = ""  # equal for the files of one upload
    submitted: datetime | None = None
    late: bool | None = None  # None where the platform does not say


CANVAS = re.compile(
    r"(?:(?P<name>.*?)_)??(?P<late>LATE_|late_)?(?P<id>\d+|anon_[A-Za-z0-9]+)_(?:\d+_(?P<file>.+)|(?:text|link)\.html)"
)
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
BLACKBOARD = re.compile(r"(?P<rest>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))")
BRIGHTSPACE = re.compile(r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<time>[^-]*\d{4}.*?)(?: - (?P<file>.+))?")
BRIGHTSPACE_DAYS = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y")
GRADESCOPE = re.compile(r"submission_(?P<id>\d+)")


def canvas(top: str) -> Label | None:
    if not (match := CANVAS.fullmatch(top)):
        return None
    return Label(match["name"] or match["id"], match["id"], match["file"] or "entry.html", late=bool(match["late"]))


def moodle(top: str) -> Label | None:
    match = MOODLE.fullmatch(top)
    return Label(match["name"], match["id"], match["file"] or "") if match else None


def blackboard(top: str) -> Label | None:
    if not (match := BLACKBOARD.fullmatch(top)):
        return None
    # `rest` is the assignment's title and the user name; `roster` takes off the title that everybody shares.
    time = _time(match["time"], "%Y-%m-%d-%H-%M-%S")
    return Label(match["rest"], file=match["file"] or "receipt.txt", attempt=match["time"], submitted=time)


def brightspace(top: str) -> Label | None:
    if not (match := BRIGHTSPACE.fullmatch(top)):
        return None
    # "Sep 24, 2024 926 PM" is 9:26 PM.
    text = re.sub(r"(\d{4}\s+\d{1,2}?)[_:]?(\d\d)\b", r"\1:\2", match["time"].replace(",", ""))
    time = _time(text, *(f"{day} {clock}" for day in BRIGHTSPACE_DAYS for clock in ("%I:%M %p", "%H:%M")))
    return Label(match["name"], match["id"], match["file"] or "", match["time"], time)


def gradescope(top: str) -> Label | None:
    return Label(top) if GRADESCOPE.fullmatch(top) else None


def _time(text: str, *formats: str) -> datetime | None:
    for form in formats:
        with suppress(ValueError):
            return datetime.strptime(text, form)
    return None


# Canvas comes last, because its pattern is the loosest.
LAYOUTS: dict[str, Callable[[str], Label | None]] = {
    "Moodle": moodle,
    "Blackboard": blackboard,
    "Brightspace": brightspace,
    "Gradescope": gradescope,
    "Canvas": canvas,
}
