"""Reports as JSON files."""

from __future__ import annotations

from pathlib import Path

import msgspec

from verifier.report import Report

FOLDER = Path(".verifier")


def as_json(report: Report) -> bytes:
    return msgspec.json.format(msgspec.json.encode(report)) + b"\n"


def save_counterexamples(report: Report, source: Path) -> Path | None:
    """Keep a failing report where `--replay` can find it. A read-only folder only costs that convenience."""
    if not any(result.status == "failed" and result.counterexample for result in report.checks):
        return None
    path = FOLDER / f"{source.resolve().name}.json"
    try:
        FOLDER.mkdir(exist_ok=True)
        (FOLDER / ".gitignore").write_text("*\n")
        path.write_bytes(as_json(report))
    except OSError:
        return None
    return path
