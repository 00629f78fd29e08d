"""The one record of a verdict. The terminal, JSON, HTML, pytest and the platforms only render it."""

from __future__ import annotations

from typing import Any, Literal

from msgspec import Struct

FORMAT = 1

Status = Literal["passed", "failed", "advisory", "skipped", "error"]
Visibility = Literal["visible", "hidden"]


class Result(Struct, frozen=True, kw_only=True):
    """What became of one check."""

    id: str
    title: str  # the claim
    status: Status
    parts: tuple[str, ...] = ()  # the template functions that it reads
    cases: int = 0
    message: str = ""
    cause: str | None = None
    # The failing call's arguments by template name, as JSON: arrays are lists, a kernel is {"name": "rbf",
    # "gamma": 0.5}, and numbers that JSON lacks are "inf", "-inf" and "nan".
    counterexample: dict[str, Any] | None = None
    returned: dict[str, Any] | None = None  # what came back, likewise: {"alpha": [...], "b": 0.5}
    rows: tuple[int, ...] = ()  # the rows of X that break the claim
    where: str | None = None  # the user's own line, for a crash
    code: str | None = None
    blocked_by: str | None = None  # the failed prerequisite, when that is why it was skipped
    absent: bool = False  # skipped because the submission lacks a part
    points: float = 0.0
    max_points: float = 0.0
    visibility: Visibility = "visible"


class Report(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    submission: str
    seed: int | None  # None where it is secret
    score: float | None = None  # None when there is no verdict
    max_score: float = 0.0
    checks: tuple[Result, ...] = ()
    parts: tuple[str, ...] = ()  # the template functions that the submission holds, in any shape
    bindings: tuple[str, ...] = ()  # how code of another shape was understood
    problem: str | None = None  # why there is no verdict
    adapter: str | None = None  # an adapter to fill in, when the binding is uncertain
    protection: str = ""  # which confinement held
    hidden: int = 0  # how many hidden checks are left out of this report

    @property
    def exit_code(self) -> int:
        """0 nothing failed, 1 something failed, 2 no verdict."""
        statuses = {result.status for result in self.checks}
        if "failed" in statuses:
            return 1
        return 2 if self.problem or "error" in statuses else 0

    @property
    def ok(self) -> bool:
        return self.exit_code == 0

    def __str__(self) -> str:
        from verifier.render.terminal import render

        return render(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        from verifier.render.html import report_fragment

        return report_fragment(self)
