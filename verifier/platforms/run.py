"""Grade one submission on a platform: `python -m verifier.platforms.run PLATFORM ROOT`."""

from __future__ import annotations

import json
import sys
from pathlib import Path

import msgspec

from verifier.assignment import Assignment
from verifier.engine import examine
from verifier.errors import InputError
from verifier.platforms.results import PLATFORMS
from verifier.report import Report
from verifier.scoring import score
from verifier.settings import Settings
from verifier.source import read_submission

GRADING_FILE = "grading.json"


class Grading(msgspec.Struct, frozen=True):
    """The secret part of a package. Only the wheel that it was packed with reads it."""

    assignment: Assignment
    settings: Settings


def grade(name: str, root: Path) -> None:
    platform = PLATFORMS[name]
    grading = msgspec.json.decode((root / platform.grader / GRADING_FILE).read_bytes(), type=Grading)
    try:
        submission = read_submission(root / platform.submission)
    except InputError as error:
        findings = Report(submission=platform.submission, seed=None, problem=str(error))
    else:
        findings = examine(submission, grading.settings)
    print(f"Protection: {findings.protection}")
    draft = root / "results" / "draft.json"
    draft.write_text(json.dumps(platform.results(score(findings, grading.assignment)), allow_nan=False))
    draft.replace(draft.with_name("results.json"))


if __name__ == "__main__":
    grade(sys.argv[1], Path(sys.argv[2]))
