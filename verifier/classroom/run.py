"""`verifier grade` from start to end: read the download, run what is new, score everything, write the outputs."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from checks.catalogue import PARTS
from verifier.assignment import Assignment, load_assignment
from verifier.classroom import decisions
from verifier.classroom.archive import open_download
from verifier.classroom.decisions import Decision, Late, read_decisions
from verifier.classroom.exports import read_export
from verifier.classroom.findings import Entry, Findings
from verifier.classroom.handin import choose_attempt
from verifier.classroom.marks import Mark, make_mark, settle, standing
from verifier.classroom.outputs import Outcome, write_outputs
from verifier.classroom.overview import Overview
from verifier.classroom.pages import file_stems, write_page
from verifier.classroom.pools import DaskPool, LocalPool, Pool
from verifier.classroom.roster import PLAIN, Roster, read_roster
from verifier.classroom.store import Record, Store
from verifier.errors import InputError
from verifier.report import Report
from verifier.scoring import score
from verifier.settings import Settings


@dataclass(frozen=True)
class Options:
    download: Path
    out: Path
    assignment: Path | None = None
    export: Path | None = None
    column: str | None = None
    seed: int | None = None
    jobs: int | None = None
    scheduler: str | None = None
    allow_unprotected: bool = False

    def open_pool(self) -> Pool:
        if self.scheduler:
            return DaskPool(self.scheduler)
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return LocalPool(self.jobs or cores or 1)


def grade(options: Options) -> Outcome:
    try:
        return _grade(options)
    except OSError as error:
        place = error.filename or options.out
        raise InputError(
            f"{place}: {error.strerror}. What was graded is kept; run the command again to go on"
        ) from None


def _grade(options: Options) -> Outcome:
    if options.download.resolve() == options.out.resolve():
        raise InputError("--out must not be the folder of submissions itself")
    if options.column and not options.export:
        raise InputError("--column names a column of the file given with --export")
    assignment = load_assignment(options.assignment) if options.assignment else None
    if assignment:
        assignment.require_complete()
    export = read_export(options.export, options.column) if options.export else None

    with open_download(options.download, _own_files(options, assignment)) as members:
        roster = read_roster(members, zipped=options.download.is_file())
        if not roster.students:
            raise InputError(f"{options.download} holds no submissions")
        store = Store(options.out)
        seed = store.seed(options.seed)
        store.offer(decisions.NAME, decisions.BLANK.read_bytes())
        decided = read_decisions(store.folder / decisions.NAME, roster.students)
        entries = [Entry(student, decided.students.get(student.label, Decision())) for student in roster.students]
        findings = Findings(
            store, assignment.settings(seed) if assignment else Settings(seed=seed), options.allow_unprotected
        )
        findings.complete(entries, options.open_pool)

    required = None if assignment else _usual_parts(findings.parts[entry.key] for entry in entries if entry.key)
    overview = Overview()
    for entry, stem in zip(entries, file_stems(roster.students), strict=True):
        record = (entry.key and store.load(entry.key)) or None
        report = score(record.report if record else _no_report(entry), assignment, required=required)
        mark = _mark(entry, stem, record, report, decided.late)
        if report.adapter and mark.review:
            store.offer(f"adapters/{stem}.py", report.adapter.encode())
        write_page(store, report, mark)
        overview.add(mark, report, entry.student.team, record.shapes if record else ())

    notes = _notes(roster, required, decided.late)
    title = assignment.title if assignment else options.download.resolve().name
    return write_outputs(store, overview, title, notes, export, roster.layout, findings.ran)


def _own_files(options: Options, assignment: Assignment | None) -> list[Path]:
    own = [path for path in (options.out, options.assignment, options.export) if path]
    if assignment and options.assignment:
        own += [options.assignment.parent / name for name in assignment.custom_checks]
    return own


def _usual_parts(holdings: Iterable[tuple[str, ...]]) -> list[str]:
    """What most of the readable submissions hold; failing that, what is held most often."""
    readable = [parts for parts in holdings if parts]
    counts = Counter(part for parts in readable for part in parts)
    enough = min(len(readable) // 2 + 1, max(counts.values(), default=1))
    return [part for part in PARTS if counts[part] >= enough]


def _no_report(entry: Entry) -> Report:
    return Report(submission=entry.student.label, seed=None, problem=entry.refusal[1])


def _mark(entry: Entry, stem: str, record: Record | None, report: Report, late: Late) -> Mark:
    status, reason = standing(report) if record else entry.refusal
    if record and record.fault:
        reason += f" {record.fault}"
    if report.adapter:
        reason += f" There is an adapter to fill in at adapters/{stem}.py."
    mark = make_mark(entry.student, f"reports/{stem}.html", report, status, reason)
    attempt, days = choose_attempt(entry.student, entry.decision), entry.decision.days_late
    if days is None:
        days = late.days(attempt)
        if doubt := late.doubt(attempt):
            mark = replace(mark, review=(*mark.review, doubt))
    return settle(mark, entry.decision, days, late.share(days))


def _notes(roster: Roster, required: list[str] | None, late: Late) -> list[str]:
    notes = [] if roster.layout == PLAIN else [f"This is a {roster.layout} download."]
    if required:
        notes.append(f"With no --assignment, everyone is asked for what most handed in: {', '.join(required)}.")
    attempts = [attempt for student in roster.students for attempt in student.attempts]
    if late.share(1) and all(attempt.late is None for attempt in attempts):
        if not any(attempt.submitted for attempt in attempts):
            notes.append(f"This download does not say who was late: set days_late for them in {decisions.NAME}.")
        elif not late.due:
            notes.append(f"No late penalty can be taken from the download until due is set in {decisions.NAME}.")
    return notes
