"""The unit of work: one submission in, its findings out. It is the same here and on a cluster."""

from __future__ import annotations

import hashlib
import threading
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

import checks
import reference
import verifier
from verifier.classroom.similarity import Shape, shapes
from verifier.classroom.store import Record
from verifier.errors import InputError
from verifier.report import Report, Result
from verifier.settings import Settings
from verifier.source import Submission, code_of

ONE_AT_A_TIME = threading.Lock()  # the engine's caches belong to the process, and a Dask worker may have threads


class Job(Struct, frozen=True):
    key: str
    submission: Submission
    settings: Settings
    toolkit: str
    allow_unprotected: bool


def make_job(submission: Submission, settings: Settings, allow_unprotected: bool) -> Job:
    """The key stands for everything that decides the findings. The student's name and the points do not."""
    facts = (submission.files, submission.entries, submission.adapter, settings, toolkit_digest())
    key = hashlib.sha256(msgspec.json.encode(facts, order="deterministic")).hexdigest()[:32]
    return Job(key, submission, settings, toolkit_digest(), allow_unprotected)


@cache
def toolkit_digest() -> str:
    """Changes with any of our code."""
    digest = hashlib.sha256()
    for package in (reference, checks, verifier):
        root = Path(package.__path__[0])
        for path in sorted(root.rglob("*.*"), key=Path.as_posix):
            if path.suffix in (".py", ".html", ".css"):
                digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def judge(job: Job) -> Record:
    from verifier.engine import examine

    if job.toolkit != toolkit_digest():
        raise InputError("a worker has another version of svm-verifier; install the same one everywhere")
    with ONE_AT_A_TIME:
        if not job.allow_unprotected:
            _require_protection()
        return Record(report=examine(job.submission, job.settings), shapes=_shapes(job.submission))


def undecided(job: Job, error: BaseException) -> Record:
    """What stands for a job that failed on every try. The error's own words are for the instructor alone."""
    problem = "The toolkit failed while checking this submission."
    result = Result(id="load.toolkit", title="The toolkit reaches a verdict.", status="error", message=problem)
    report = Report(submission=job.submission.name, seed=job.settings.seed, checks=(result,), problem=problem)
    return Record(report=report, fault=ascii(error)[:300])


def _require_protection() -> None:
    from verifier.sandbox import protection

    if not (level := protection()).files:
        raise InputError(
            f"this machine cannot keep a submission from reading or changing other files. {level.description}\n"
            "Grade on Linux, or add --allow-unprotected if you trust the code or the machine is disposable"
        )


def _shapes(submission: Submission) -> tuple[Shape, ...]:
    return tuple(shape for name in submission.entries for shape in shapes(code_of(name, submission.files[name])))
