"""From a report to pytest's outcomes: which tests there are, and how each ends."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import pytest
from msgspec.structs import replace

from verifier.render.terminal import blocks_of, describe, printable, render
from verifier.report import Report, Result

LOADING = "load.script"


@dataclass(eq=False)
class Outcome:
    """One check of one implementation, already decided."""

    id: str
    failure: str | None = None
    skip: str | None = None
    note: str | None = None  # worth reading although the test passes
    expected: str | None = None  # why it is expected to fail
    blocker: Outcome | None = None

    @property
    def marks(self) -> list[pytest.MarkDecorator]:
        return [pytest.mark.xfail(reason=self.expected)] if self.expected else []

    def conclude(self) -> None:
        """A skipped test never gets here: the session marks it once it knows which tests are selected."""
        if self.failure:
            pytest.fail(self.failure, pytrace=False)


def outcomes_of(report: Report, expected: Mapping[str, str], regression: Callable[[Result], str]) -> list[Outcome]:
    """One for loading, and one for each check of a function that the code holds, whatever became of that check."""
    results = [result for result in report.checks if not (result.absent or result.id.startswith("load."))]
    outcomes = {result.id: _outcome(result, report) for result in results}
    for result in results:
        outcome = outcomes[result.id]
        outcome.blocker = outcomes[result.blocked_by] if result.blocked_by else None
        if result.status in ("passed", "advisory", "failed"):  # having no verdict is never expected
            outcome.expected = expected.get(result.id)
        if result.status == "failed" and result.counterexample:
            outcome.failure = f"{outcome.failure}\n\n{regression(result)}"
    loading = _loading(report)
    if not loading.failure and (unknown := expected.keys() - {result.id for result in report.checks}):
        loading.failure = f"{min(unknown)} is expected to fail, but is not a check. `verifier explain` lists them."
    return [loading, *outcomes.values()]


def _outcome(result: Result, report: Report) -> Outcome:
    if result.status == "skipped":
        return Outcome(result.id, skip=printable(result.message))
    if result.status == "passed":
        return Outcome(result.id)
    text = describe(result, blocks_of(result, report.checks))
    if result.status == "advisory":
        return Outcome(result.id, note=text)
    return Outcome(result.id, failure="\n\n".join([text, *map(printable, report.bindings)]))


def _loading(report: Report) -> Outcome:
    """Fails unless the code was loaded and understood."""
    results = tuple(result for result in report.checks if result.id.startswith("load."))
    loading = replace(report, checks=results, score=None, protection="")
    if not loading.ok:
        return Outcome(LOADING, failure=render(loading))
    return Outcome(LOADING, note="\n".join([*map(printable, report.bindings), *map(describe, results)]))
