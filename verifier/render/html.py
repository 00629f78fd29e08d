"""One report as a self-contained page, or as a fragment for a notebook."""

from __future__ import annotations

import base64
import shlex
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import msgspec

from verifier.render.pages import render_page
from verifier.render.terminal import assignments
from verifier.report import FORMAT, Report, Result

if TYPE_CHECKING:
    from verifier.render.pictures.canvas import Picture

URGENCY = ("failed", "error", "advisory")


@dataclass(frozen=True)
class Finding:
    """A result that is shown in full."""

    result: Result
    given: str
    returned: str
    picture: Picture | None
    replay: str | None  # the replay file, in base64


def report_page(report: Report, student: str | None = None) -> str:
    """A page that needs no other file and runs no script. It shows all of `report`: see `scoring.for_student`."""
    return render_page("report.html", **_values(report, student))


def report_fragment(report: Report) -> str:
    """The same for `_repr_html_`. Its styles reach nothing outside it."""
    return render_page("fragment.html", **_values(report, None))


def replay_file(result: Result) -> bytes:
    """What `verifier check --replay` needs to make the failing call again. It holds no seed."""
    check = {"id": result.id, "counterexample": result.counterexample}
    return msgspec.json.encode({"format": FORMAT, "checks": [check]})


def _values(report: Report, student: str | None) -> dict[str, Any]:
    is_file = report.submission.endswith((".py", ".ipynb"))
    listed = [result for result in report.checks if result.max_points or not result.absent]
    return {
        "report": report,
        "name": student or report.submission,
        "path": shlex.quote(report.submission) if is_file else "YOUR_FILE",
        "findings": [_finding(result) for status in URGENCY for result in report.checks if result.status == status],
        "listed": listed,
        "counts": Counter(result.status for result in listed),
    }


def _finding(result: Result) -> Finding:
    if result.counterexample is None:
        return Finding(result, "", assignments(result.returned), None, None)
    from verifier.render.pictures import draw

    replay = base64.b64encode(replay_file(result)).decode()
    return Finding(result, assignments(result.counterexample), assignments(result.returned), draw(result), replay)
