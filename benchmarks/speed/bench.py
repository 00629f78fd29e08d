"""The class under test, and the measurements that several rows share. Each is made once, when first needed."""

from __future__ import annotations

import csv
import json
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from benchmarks.speed.measure import BIN, Command, Cost, once
from benchmarks.speed.students import ASSIGNMENT_FILE, Student, make_class, write_class


@dataclass
class Bench:
    folder: Path
    size: int
    peer_sample: int | None
    seed: int
    repeats: int

    def scratch(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    @cached_property
    def students(self) -> list[Student]:
        return make_class(self.size, self.seed)

    @cached_property
    def sample(self) -> list[Student]:
        """What the peers grade."""
        return [student for student in self.students if not student.endless][: self.peer_sample]

    @cached_property
    def graded(self) -> tuple[Cost, Command]:
        return self.grade(self.students)

    def grade(self, students: Sequence[Student]) -> tuple[Cost, Command]:
        """Grade from nothing, and see that the marks are right. The command, run again, rescores."""
        folder = self.scratch()
        write_class(students, folder / "class")
        options = ["--out", "results", "--assignment", ASSIGNMENT_FILE, "--seed", self.seed]
        command = Command([BIN / "verifier", "grade", "class", *options], folder)
        cost = once(command)
        confirm_marks(students, folder / "results")
        return cost, command


def confirm_marks(students: Sequence[Student], results: Path) -> None:
    with (results / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}
    for student in students:
        row = rows[student.name]
        assert row["score"] and (results / row["report"]).stat().st_size, f"{student} has no result: {row}"
        full_marks = float(row["score"]) == float(row["max_score"])
        assert full_marks == (student.fault is None), f"{student} is marked wrongly: {row}"


def probe(name: str, *arguments: int) -> tuple[Cost, Any]:
    """Run one function of probes.py."""
    cost = once(Command([sys.executable, "-m", "benchmarks.speed.probes", name, *arguments]))
    return cost, json.loads(cost.outputs[0].splitlines()[-1])
