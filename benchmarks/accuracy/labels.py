"""What the oracle and the usual graders say of each subject, computed once and kept on disk."""

from __future__ import annotations

from pathlib import Path

import msgspec

from benchmarks.accuracy import graders, oracle
from benchmarks.accuracy.subjects import Subject, digest

HERE = Path(__file__).parent
CACHE = HERE / ".cache"
JUDGES = digest("".join(path.read_text("utf-8") for path in [HERE / "graders.py", *sorted(HERE.glob("oracle/*.py"))]))


class Label(msgspec.Struct):
    fault: str | None  # the oracle's reason, or None for right code
    rejected: dict[str, bool]  # by each of the usual methods that applies


def label(subject: Subject) -> Label:
    """The label is kept until the subject's source, the oracle or the graders change."""
    path = CACHE / JUDGES[:12] / f"{digest(subject.source)}.json"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(msgspec.json.encode(_compute(subject)))
    return msgspec.json.decode(path.read_bytes(), type=Label)


def _compute(subject: Subject) -> Label:
    found = Label(None, {})
    for function in subject.functions:
        found.fault = found.fault or oracle.fault(subject.source, function, corners=not subject.excused)
        for method, rejected in graders.rejections(subject.source, function).items():
            found.rejected[method] = rejected or found.rejected.get(method, False)
    return found
