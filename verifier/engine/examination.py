"""Run the catalogue on one submission, so that a root cause is reported once."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from checks.catalogue import PARTS, catalogue, for_parts
from checks.claim import Check
from checks.part import Fit
from checks.sampling import cases_for
from verifier import sandbox
from verifier.binding import Binding
from verifier.discovery import Discovery, discover
from verifier.engine import trial
from verifier.engine.hearing import Hearing
from verifier.engine.replay import Replay, cases_from
from verifier.engine.results import NO_VERDICT, NOT_APPLICABLE, conclude, result
from verifier.engine.subject import Subject
from verifier.errors import InputError
from verifier.protocol import Inventory, Runner, Trouble
from verifier.report import Report, Result
from verifier.settings import Settings
from verifier.source import Submission


def examine(submission: Submission, settings: Settings, replay: Replay | None = None) -> Report:
    """The findings, not yet scored, with the code in a confined process."""
    with sandbox.open_runner(submission, settings, list(PARTS)) as runner:
        return examine_loaded(runner, submission.name, settings, sandbox.protection().description, replay)


def examine_loaded(
    runner: Runner, name: str, settings: Settings, protection: str, replay: Replay | None = None
) -> Report:
    deadline = time.monotonic() + settings.wall_seconds
    checks = catalogue(settings.custom_checks)
    if replay and (unknown := replay.keys() - {check.id for check in checks}):
        raise InputError(f"the saved counterexample is for {min(unknown)}, which is not a check here")
    with np.errstate(all="ignore"):
        found = _discover(runner, settings)
        subjects = {part: _subject(runner, binding, settings, deadline) for part, binding in found.bindings.items()}
        if not all(binding.style.template for binding in found.bindings.values()):
            checks = for_parts(checks, subjects)
        results = list(
            _replay(checks, subjects, replay) if replay else _run(checks, subjects, runner.inventory, settings)
        )
    results = [*_loading(runner.inventory, found, subjects), *results]
    return Report(
        submission=name,
        seed=settings.seed,
        checks=tuple(results),
        parts=tuple(part for part in PARTS if part in subjects or part in runner.inventory.unloaded),
        bindings=tuple(filter(None, (subject.binding.describe() for subject in subjects.values()))),
        problem=found.problem or _nothing_checked(runner.inventory, results),
        adapter=found.adapter,
        protection=protection,
    )


def _discover(runner: Runner, settings: Settings) -> Discovery:
    try:
        return discover(runner, settings)
    except Exception as error:  # probing reads whatever the code shows, and no surprise there may cost a grade
        problem = f"There is no verdict: the code's shape was not understood ({type(error).__name__}: {error})."
        return Discovery(problem=problem, adapter="import submission\n")


def _subject(runner: Runner, binding: Binding, settings: Settings, deadline: float) -> Subject:
    subject = Subject(runner, binding, settings.cpu_seconds, deadline)
    if binding.part.calibrate:

        def solve(cases: Sequence) -> list[Fit]:
            return [reply for reply in subject.ask(cases) if isinstance(reply, Fit)] if cases else []

        subject.binding = replace(binding, style=binding.part.calibrate(binding.style, solve))
    return subject


def _run(
    checks: Sequence[Check], subjects: dict[str, Subject], inventory: Inventory, settings: Settings
) -> Iterator[Result]:
    for subject in subjects.values():
        subject.cases = cases_for(subject.binding.part, subject.binding.style, settings.seed, settings.effort)
    roots: dict[str, Check] = {}  # for each check that failed or was blocked, the failure behind it
    lost: dict[str, Check] = {}  # for each part that could not be loaded, the check that says so
    for check in checks:
        missing = [part for part in check.parts if part not in subjects]
        blockers = [roots[id] for id in check.after if id in roots] + [lost[part] for part in missing if part in lost]
        # A prerequisite that was only blocked by another part's failure does not hold this one up.
        blocker = next((root for root in blockers if set(root.parts) & set(check.parts)), None)
        if absent := [part for part in missing if part not in inventory.unloaded]:
            yield result(check, "skipped", absent=True, message=f"there is no {absent[0]}")
        elif not missing and not any(map(check.when, subjects[check.parts[-1]].cases)):
            # With no points either, it is about something that the code does not have, such as a predictor.
            yield result(check, "skipped", absent=not check.points, message=NOT_APPLICABLE)
        elif blocker:
            roots[check.id] = blocker
            yield result(check, "skipped", blocked_by=blocker.id, message=f"it depends on {blocker.id}")
        elif missing:
            lost[missing[0]] = check
            yield _troubled(check.id, check.title, inventory.unloaded[missing[0]], check.parts)
        else:
            outcome = _judge(Hearing(check, [subjects[part] for part in check.parts]), checks)
            if outcome.status in ("failed", "error"):
                roots[check.id] = check
            yield outcome


def _judge(hearing: Hearing, checks: Sequence[Check], *, replaying: bool = False) -> Result:
    try:
        return conclude(hearing, trial.run(hearing, checks, replaying=replaying), replaying=replaying)
    except Exception as error:  # a fault in a check, perhaps an instructor's own, is never the student's
        return result(hearing.check, "error", message=f"the check itself failed: {type(error).__name__}: {error}")


def _replay(checks: Sequence[Check], subjects: dict[str, Subject], replay: Replay) -> Iterator[Result]:
    for check in (check for check in checks if check.id in replay):
        if missing := [part for part in check.parts if part not in subjects]:
            yield result(check, "error", message=f"there is no {missing[0]} to replay it on")
            continue
        hearing = Hearing(replace(check, needs_answer=True), [subjects[part] for part in check.parts])
        binding = hearing.subject.binding
        cases = [case.under(binding.style) for case in cases_from(binding.part, replay[check.id])]
        if not (cases[-1].valid() and check.when(cases[-1])):
            raise InputError(f"the saved counterexample is not one of the problems that {check.id} asks")
        hearing.subject.runner.restart()
        for subject in hearing.subjects:
            subject.start_over(cases[-1:], after=cases[:-1])
        yield _judge(hearing, checks, replaying=True)


def _troubled(id: str, title: str, trouble: Trouble, parts: tuple[str, ...] = ()) -> Result:
    return Result(
        id=id,
        title=title,
        parts=parts,
        status="error" if trouble.kind in NO_VERDICT else "failed",
        message=trouble.message,
        cause=trouble.cause,
        where=trouble.where,
        code=trouble.code,
    )


def _loading(inventory: Inventory, found: Discovery, subjects: dict[str, Subject]) -> Iterator[Result]:
    notices = [*inventory.notices, *found.notices]
    if (fault := inventory.fault) and subjects:
        notices.append(f"{fault.where or 'a file'} could not be loaded: {fault.message}")
    elif fault:
        yield _troubled("load.script", "The file can be loaded.", fault)
    if notices:
        title = "Only the definitions, and what they need, are run."
        yield Result(id="load.top_level", title=title, status="advisory", message="\n".join(notices))
    changes = [
        f"{part} changes {subject.binding.order[position]} in place"
        for part, subject in subjects.items()
        for position in sorted(subject.changed & set(range(len(subject.binding.order))))
    ]
    if changes:
        title = "A caller does not expect its arrays to change."
        yield Result(id="load.arguments", title=title, status="advisory", message="\n".join(changes))


def _nothing_checked(inventory: Inventory, results: Sequence[Result]) -> str | None:
    if any(each.cases or each.status in ("failed", "error") for each in results):
        return None
    if inventory.stubs:
        return "Nothing is implemented yet: every function is still the template's stub."
    problem = "There is nothing to check: no template function, perceptron or SVM was found."
    if names := [f"`{each.name}`" for each in inventory.definitions if not each.imported]:
        problem += f" Other algorithms are not checked, and other names, such as {names[-1]}, need an adapter."
    return problem
