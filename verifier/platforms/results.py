"""A scored report in the results formats of Gradescope and PrairieLearn."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from verifier.render.html import replay_file
from verifier.render.pages import points
from verifier.render.terminal import describe
from verifier.report import Report, Result
from verifier.scoring import for_student

LONGEST_OUTPUT = 2000  # characters for each check, so that a file stays under PrairieLearn's 1 MiB
LONGEST_REPLAY = 4000
NO_VERDICT = (
    "The grader reached no verdict, so this is not your grade. Submit again; if it recurs, tell your instructor."
)


def gradescope(report: Report) -> dict[str, Any]:
    """Gradescope has no blank score, so a submission without a verdict keeps what it has earned, and says so."""
    shown = for_student(report)
    hidden = [result for result in report.checks if result.visibility == "hidden"]
    tests = [
        {
            "name": f"{result.id}: {result.title}",
            "score": result.points,
            "max_score": result.max_points,
            "status": "passed" if _is_fine(result) else "failed",
            "output": _output(result),
            "output_format": "text",
            "visibility": result.visibility,
        }
        for result in _listed((*shown.checks, *hidden))
    ]
    return {
        "score": round(sum(result.points for result in report.checks), 6),
        "output": _summary(report, shown),
        "output_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"needs_review": report.score is None},
        "tests": tests,
    }


def prairielearn(report: Report) -> dict[str, Any]:
    """Students see all of this file, so hidden checks count in the score and are not listed."""
    shown = for_student(report)
    tests = [
        {
            "name": result.id,
            "description": result.title,
            "points": result.points,
            "max_points": result.max_points,
            "output": _output(result),
        }
        for result in _listed(shown.checks)
    ]
    summary = _summary(report, shown)
    if report.score is None or report.problem:  # no attempt is spent
        return {"gradable": False, "format_errors": [summary], "score": 0.0, "tests": tests}
    share = report.score / report.max_score if report.max_score else float(report.ok)
    return {"gradable": True, "score": share, "message": summary, "tests": tests}


@dataclass(frozen=True)
class Platform:
    root: str
    grader: str  # the folders under the root
    submission: str
    timeout: int  # its default limit, in seconds
    results: Callable[[Report], dict[str, Any]]


PLATFORMS = {
    "gradescope": Platform("/autograder", "source", "submission", 600, gradescope),
    "prairielearn": Platform("/grade", "tests", "student", 30, prairielearn),
}


def _listed(results: tuple[Result, ...]) -> list[Result]:
    """A test is either green or red there, and a skipped check without points is neither."""
    return [result for result in results if result.max_points or result.status != "skipped"]


def _is_fine(result: Result) -> bool:
    return result.points == result.max_points and result.status not in ("failed", "error")


def _summary(report: Report, shown: Report) -> str:
    lines = [NO_VERDICT if report.score is None else None, shown.problem and shown.problem[:LONGEST_OUTPUT]]
    if report.score is not None and shown.score is not None:
        visible = " on the visible checks" if shown.hidden else ""
        lines.append(f"{points(shown.score)} of {points(shown.max_score)} points{visible}.")
    if shown.hidden:
        lines.append(f"Your grade also includes {shown.hidden} hidden {'check' if shown.hidden == 1 else 'checks'}.")
    return "\n".join(filter(None, lines))


def _output(result: Result) -> str:
    output = describe(result)
    if len(output) > LONGEST_OUTPUT:
        output = f"{output[:LONGEST_OUTPUT]} ..."
    if result.counterexample is not None and len(replay := replay_file(result)) <= LONGEST_REPLAY:
        output += "\n\nTo run this input again, save the next line as input.json and run"
        output += f" verifier check YOUR_FILE --replay input.json\n{replay.decode()}"
    return output
