"""Run the submissions that have no stored findings yet."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain

from msgspec import Struct
from tqdm import tqdm

from verifier.classroom.decisions import Decision
from verifier.classroom.handin import Refusal, hand_in
from verifier.classroom.job import Job, judge, make_job, undecided
from verifier.classroom.marks import Standing
from verifier.classroom.pools import Pool, run_all
from verifier.classroom.roster import Student
from verifier.classroom.store import Record, Store
from verifier.settings import Settings


class Entry(Struct):
    """A student, and where their findings are stored or else why there are none."""

    student: Student
    decision: Decision
    key: str | None = None
    refusal: tuple[Standing, str] = ("undecided", "The stored findings could not be read.")


class Findings:
    """Identical submissions are run once. Files are read just before they are needed, and then let go."""

    def __init__(self, store: Store, settings: Settings, allow_unprotected: bool) -> None:
        self.store = store
        self.settings = settings
        self.allow_unprotected = allow_unprotected
        self.parts: dict[str, tuple[str, ...]] = {}  # what each submission holds, by key
        self.ran = 0

    def complete(self, entries: list[Entry], open_pool: Callable[[], Pool]) -> None:
        """Give each entry its key. The pool is opened only if something has to run."""
        with tqdm(total=len(entries), unit=" students", leave=False, disable=None, delay=0.3) as progress:
            jobs = self._jobs(entries, progress.update)
            if (first := next(jobs, None)) is None:
                return
            with closing(open_pool()) as pool:
                for job, answer in run_all(pool, judge, chain([first], jobs)):
                    record = answer if isinstance(answer, Record) else undecided(job, answer)
                    self.store.save(job.key, record)
                    self.parts[job.key] = record.report.parts
                    self.ran += 1
                    progress.update()

    def _jobs(self, entries: list[Entry], count_done: Callable[[], object]) -> Iterator[Job]:
        for entry in entries:
            try:
                submission = hand_in(entry.student, entry.decision, self.store.folder)
            except Refusal as refusal:
                entry.refusal = refusal.status, str(refusal).rstrip(".") + "."
                count_done()
                continue
            job = make_job(submission, self.settings, self.allow_unprotected)
            entry.key = job.key
            if job.key not in self.parts:
                record = self.store.load(job.key)
                self.parts[job.key] = record.report.parts if record else ()
                if not (record and record.is_final):
                    yield job
                    continue
            count_done()
