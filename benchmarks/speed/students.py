"""A seeded class of distinct notebooks, put together from the styles and slips in styles/."""

from __future__ import annotations

import json
import random
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

ASSIGNMENT_FILE = Path(__file__).with_name("assignment.toml")
ASSIGNMENT = tomllib.loads(ASSIGNMENT_FILE.read_text())
STYLES: dict[str, list[dict[str, Any]]] = {
    part: styles
    for path in sorted(Path(__file__).with_name("styles").glob("*.toml"))
    for part, styles in tomllib.loads(path.read_text()).items()
}
PARTS = ASSIGNMENT["parts"]
ENDLESS_SHARE = 0.03
FAULT_WEIGHTS = {"dual_perceptron": 4, "svm_dual": 6}  # each kernel has 1
SYNONYMS = {"alpha": ("alpha", "alphas", "lam"), "K": ("K", "G", "gram"), "b": ("b", "bias", "b0"), "n": ("n", "N")}
DEMO = """\
rng = np.random.default_rng({seed})
y = np.repeat([-1.0, 1.0], 6)
X = rng.normal(size=(12, 2)) + 2 * y[:, None]
print(dual_perceptron(X, y, linear_kernel, 1.0, 20))
print(svm_dual(X, y, linear_kernel, 1.0, 1e-3, 50))
"""


@dataclass(frozen=True)
class Student:
    name: str
    styles: tuple[str, ...]
    fault: str | None
    endless: bool
    code: tuple[str, ...] = field(repr=False)  # one cell for each part
    demo: str = field(repr=False)

    @property
    def file(self) -> str:
        return f"{self.name}.ipynb"

    @property
    def definitions(self) -> str:
        return "\n".join(["import numpy as np", *self.code])

    def cells(self) -> list[dict]:
        cells = [cell("markdown", f"# Kernel methods\n\nBy {self.name}"), cell("code", "import numpy as np")]
        for part, style, code in zip(PARTS, self.styles, self.code, strict=True):
            cells += [cell("markdown", f"## `{part}`\n\nMy approach: {style}."), cell("code", code)]
        return [*cells, cell("markdown", "## Trying it on two clouds"), cell("code", self.demo)]


def make_class(size: int, seed: int = 0, *, all_right: bool = False) -> list[Student]:
    """Of each two students the first is right, so that the first few are a fair sample. No two have the same code."""
    rng = random.Random(seed)
    wrong = range(0) if all_right else range(1, size, 2)
    endless = rng.sample(wrong, min(len(wrong), max(1, round(ENDLESS_SHARE * size))))
    students: dict[tuple[str, ...], Student] = {}
    while (number := len(students)) < size:
        kind = "endless" if number in endless else "slips" if number in wrong else None
        student = _student(f"student{number:04}", kind, rng)
        students.setdefault(student.code, student)
    return list(students.values())


def _student(name: str, kind: str | None, rng: random.Random) -> Student:
    styles = {part: rng.choice(STYLES[part]) for part in PARTS}
    code, fault = {part: style["code"] for part, style in styles.items()}, None
    if kind:
        parts = [part for part in PARTS if kind in styles[part]]
        [part] = rng.choices(parts, [FAULT_WEIGHTS.get(part, 1) for part in parts])
        old, new = rng.choice(styles[part][kind])
        assert old in code[part], f"{part} has no {old!r}"
        code[part], fault = code[part].replace(old, new), f"{part}: {old!r} became {new!r}"
    names = {word: rng.choice(choices) for word, choices in SYNONYMS.items()}
    cells = tuple(re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text) for text in code.values())
    approaches = tuple(style["name"] for style in styles.values())
    return Student(name, approaches, fault, kind == "endless", cells, DEMO.format(seed=rng.randrange(1000)))


def cell(kind: str, source: str, **metadata: Any) -> dict:
    results = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return {"cell_type": kind, "metadata": metadata, "source": source.splitlines(keepends=True), **results}


def notebook(cells: list[dict]) -> str:
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return json.dumps({"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4})


def write_class(students: Sequence[Student], folder: Path) -> Path:
    folder.mkdir(parents=True)
    for student in students:
        (folder / student.file).write_text(notebook(student.cells()))
    return folder
