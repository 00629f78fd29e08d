"""From what a student uploaded to the submission that is checked."""

from __future__ import annotations

import io
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from verifier.classroom import decisions
from verifier.classroom.archive import FATAL, Member, zip_members
from verifier.classroom.decisions import Decision
from verifier.classroom.marks import Standing
from verifier.classroom.roster import Attempt, Student
from verifier.errors import InputError
from verifier.source import Submission, from_files
from verifier.terms import require_known

MAX_MEGABYTES = 200  # of code and zips together, unpacked
MAX_FILES = 2000  # of code and zips
MAX_ZIP_DEPTH = 3
MAX_ZIP_ENTRIES = 200_000  # a virtual environment has tens of thousands
ZIP_ENTRY = b"PK\x01\x02"
DAMAGE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)


class Refusal(Exception):
    """One student's upload cannot be checked. The rest of the class goes on."""

    def __init__(self, status: Standing, reason: str) -> None:
        super().__init__(reason)
        self.status: Standing = status


def choose_attempt(student: Student, decision: Decision) -> Attempt:
    """The one that the instructor names, or else the latest that may hold code."""
    if decision.attempt:
        if decision.attempt > len(student.attempts):
            raise InputError(f"{decisions.NAME}: {student.label} has no attempt {decision.attempt}")
        return student.attempts[decision.attempt - 1]
    return (_with_code(student) or student.attempts)[-1]


def hand_in(student: Student, decision: Decision, results: Path) -> Submission:
    """Raises Refusal for trouble with the upload, and InputError for a slip in the instructor's decisions."""
    adapter = _read_adapter(results / decision.adapter) if decision.adapter else None
    attempts = _with_code(student)
    if len(attempts) > 1 and not decision.attempt and not all(attempt.submitted for attempt in attempts):
        times = ", ".join(f"attempt {i} is {attempt.name!r}" for i, attempt in enumerate(student.attempts, 1))
        raise Refusal("ambiguous", f"The times of the uploads could not be read: {times}")
    members = choose_attempt(student, decision).members
    try:
        submission = from_files("it", _Unpacker().unpack(members), adapter)
    except DAMAGE as error:
        raise Refusal("unreadable", f"The upload was refused: {error}") from None
    if not submission.entries:
        others = ", ".join(member.path for member in members[:5])
        raise Refusal("empty", f"There is no script or notebook in {others}" if others else "There are no files")
    entries = (_named_file(submission, decision.file, student),) if decision.file else submission.entries
    name = PurePosixPath(entries[0]).name if len(entries) == 1 else "submission"
    return replace(submission, name=name, entries=entries)


def _with_code(student: Student) -> list[Attempt]:
    if len(student.attempts) == 1:
        return student.attempts
    return [attempt for attempt in student.attempts if _holds_code(attempt)]


def _holds_code(attempt: Attempt) -> bool:
    try:
        return bool(_wanted(attempt.members))
    except InputError:  # too much of it
        return True


def _wanted(members: list[Member]) -> list[Member]:
    """Code, zips and whatever must be refused. `from_files` knows code from junk by name, so nothing is read yet."""
    if fatal := [member for member in members if member.fault in FATAL]:
        return fatal
    names = [str(PurePosixPath(member.path + ".py" * bool(member.fault or _is_zip(member)))) for member in members]
    kept = from_files("it", dict.fromkeys(names, b"")).files
    return [member for member, name in zip(members, names, strict=True) if name in kept]


def _is_zip(member: Member) -> bool:
    return member.path.lower().endswith(".zip")


def _read_adapter(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{decisions.NAME}: cannot read the adapter {path}: {error.strerror}") from None


def _named_file(submission: Submission, wanted: str, student: Student) -> str:
    """Any unique ending of a path will do."""
    found = [path for path in submission.files if f"/{path}".endswith(f"/{wanted}")]
    chosen = found[0] if len(found) == 1 else wanted
    try:
        require_known([chosen], submission.files, "file")
    except InputError as error:
        raise InputError(f"{decisions.NAME}: {student.label}: {error}") from None
    return chosen


class _Unpacker:
    """Reads one student's code, from zips inside zips too, within one budget."""

    def __init__(self) -> None:
        self.bytes_left = MAX_MEGABYTES << 20
        self.files_left = MAX_FILES

    def unpack(self, members: list[Member]) -> dict[str, bytes]:
        files: dict[str, bytes] = {}
        for path, content in self._code(members, MAX_ZIP_DEPTH):
            if files.setdefault(path, content) != content:
                raise InputError(f"it holds two different files named {path}")
        return files

    def _code(self, members: list[Member], depth: int) -> Iterator[tuple[str, bytes]]:
        for member in sorted(_wanted(members), key=lambda member: member.path):
            content = self._read(member)
            if not _is_zip(member):
                yield member.path, content
                continue
            if not depth:
                raise InputError(f"it has zips nested more than {MAX_ZIP_DEPTH} deep")
            if content.count(ZIP_ENTRY) > MAX_ZIP_ENTRIES:
                raise InputError(f"{member.path} has more than {MAX_ZIP_ENTRIES:,} entries")
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                for path, code in self._code(zip_members(archive), depth - 1):
                    yield f"{member.path[:-4]}/{path}", code

    def _read(self, member: Member) -> bytes:
        self.bytes_left -= member.size
        self.files_left -= 1
        if self.bytes_left < 0 or self.files_left < 0:
            raise InputError(f"its code and zips are more than {MAX_MEGABYTES} MB or {MAX_FILES} files")
        with member.open() as file:
            return file.read(member.size)  # never more than a zip declares, whatever it holds
