"""`verifier.verify`: from a path or a live object to a scored report."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from checks.catalogue import PARTS
from checks.sampling import EFFORTS
from verifier import engine
from verifier.assignment import load_assignment
from verifier.engine.replay import Replay, read_replay
from verifier.errors import InputError
from verifier.report import Report
from verifier.scoring import for_student, score
from verifier.settings import Effort, Settings
from verifier.source import read_submission

File = str | os.PathLike[str]
UNCONFINED = "none: the code ran in this process"


def verify(
    code: Any,
    *,
    seed: int = 0,
    effort: Effort | None = None,
    adapter: File | None = None,
    assignment: File | None = None,
    replay: File | Replay | None = None,
    in_process: bool = False,
    hidden: bool = False,
) -> Report:
    """Check an implementation, and return a report whose `.ok` is true if nothing failed.

    `code` is a path, or a live module, function, class, estimator, or dict of functions by template name. A path runs
    in a confined process unless `in_process` is set; a live object always runs in this one. `replay` is a saved report,
    or counterexamples by check id. `hidden` includes an assignment's hidden checks.
    """
    if effort not in (None, *EFFORTS):
        raise InputError(f"effort must be one of {', '.join(EFFORTS)}, not {effort!r}")
    homework = load_assignment(Path(assignment)) if assignment else None
    settings = homework.settings(seed) if homework else Settings(seed=seed)
    settings = replace(settings, effort=effort or settings.effort)
    counterexamples = read_replay(Path(replay)) if isinstance(replay, str | os.PathLike) else replay

    if isinstance(code, str | os.PathLike):
        submission = read_submission(Path(code), Path(adapter) if adapter else None)
        if in_process:
            report = _examine_here(submission.name, submission, settings, counterexamples)
        else:
            report = engine.examine(submission, settings, counterexamples)
    elif adapter:
        raise InputError("an adapter goes with a path; for a live object, pass a dict of template functions instead")
    else:
        from verifier.live import definitions_of

        report = _examine_here(*definitions_of(code), settings, counterexamples)

    if counterexamples:
        return report  # one input earns no score
    report = score(report, homework)
    return replace(for_student(report), seed=seed) if homework and not hidden else report


def _examine_here(name: str, source: Any, settings: Settings, replay: Replay | None) -> Report:
    from verifier import inprocess

    with inprocess.open_runner(source, settings, list(PARTS)) as runner:
        return engine.examine_loaded(runner, name, settings, UNCONFINED, replay)
