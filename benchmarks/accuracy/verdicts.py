"""What the verifier says of each subject on each seed."""

from __future__ import annotations

import multiprocessing
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Literal

from tqdm import tqdm

from benchmarks.accuracy.subjects import Subject
from verifier.settings import Settings

BATCH = 20  # subjects that a process takes at a time


@dataclass(frozen=True)
class Verdict:
    seed: int
    outcome: Literal["passed", "failed", "undecided"]
    reason: str = ""
    rows: int | None = None  # the size of the first counterexample


def verdicts(subjects: Sequence[Subject], settings: Sequence[Settings], jobs: int) -> dict[str, list[Verdict]]:
    """Work is handed out seed by seed, because a process makes its cases once for each seed."""
    tasks = [(subject, setting) for setting in settings for subject in subjects]
    found: dict[str, list[Verdict]] = {subject.name: [] for subject in subjects}
    batch = len(subjects) if len(settings) >= 4 * jobs else min(BATCH, len(subjects) // jobs + 1)
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as pool:
        results = pool.map(_verdict, *zip(*tasks, strict=True), chunksize=batch)
        for (subject, _), verdict in zip(tasks, tqdm(results, "verifier", len(tasks), disable=None), strict=True):
            found[subject.name].append(verdict)
    return found


def _verdict(subject: Subject, settings: Settings) -> Verdict:
    from verifier.engine import examine
    from verifier.source import from_files

    report = examine(from_files(subject.name, {"solution.py": subject.source.encode()}), settings)
    verdict = partial(Verdict, settings.seed)
    failed = [result for result in report.checks if result.status == "failed" and result.id not in subject.excused]
    if failed:
        example = failed[0].counterexample or {}
        sizes = [len(example[name]) for name in ("X", "A", "B", "y") if isinstance(example.get(name), list)]
        return verdict("failed", f"{failed[0].id}: {failed[0].message}", max(sizes, default=None))
    errors = [f"{result.id}: {result.message}" for result in report.checks if result.status == "error"]
    if report.problem or errors:
        return verdict("undecided", report.problem or errors[0])
    return verdict("passed")
