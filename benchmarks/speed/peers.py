"""nbgrader and Otter, in an environment of their own, on the same notebooks with three asserts.

Neither grades in parallel without containers, so a class is dealt out to one process for each core.
"""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.speed.measure import CORES, Command, Cost, once, run, typical
from benchmarks.speed.students import Student, cell, notebook, write_class

ENVIRONMENT = Path(__file__).with_name(".venv")
PYTHON, NBGRADER, OTTER = (ENVIRONMENT / "bin" / name for name in ("python", "nbgrader", "otter"))
PACKAGES = ("nbgrader", "otter-grader", "ipykernel", "numpy")

ASSERTS = """\
X, y = np.array([[0.0], [1.0]]), np.array([-1.0, 1.0])
assert np.allclose(rbf_kernel(X, X, 1.0), np.exp([[0, -1], [-1, 0]]))
alpha, b = dual_perceptron(X, y, linear_kernel, 1.0, 100)
assert np.all(y * (X @ X.T @ (alpha * y) + b) >= 0)
assert np.allclose(svm_dual(X, y, linear_kernel, 10.0, 1e-4, 200)[0], 2, atol=0.01)
"""
OTTER_TEST = f"""\
from otter.test_files import test_case

OK_FORMAT = False
name = "asserts"

@test_case(points=1)
def test_three(env):
    exec({ASSERTS!r}, dict(env))
"""
OTTER_LOOP = """\
import sys
from otter.api import grade_submission
for path in sys.argv[1:]:
    print(grade_submission(path, "autograder.zip", quiet=True).total)
"""


def install() -> str:
    """Install the peers unless they are there, and name their versions."""
    versions = ENVIRONMENT / "versions.txt"
    if not versions.exists():
        print(f"Installing {', '.join(PACKAGES)} into {ENVIRONMENT}", flush=True)
        run(Command([sys.executable, "-m", "venv", ENVIRONMENT]))
        run(Command([PYTHON, "-m", "pip", "install", *PACKAGES]))
        pins = run(Command([PYTHON, "-m", "pip", "freeze"])).split()
        versions.write_text(", ".join(pin.replace("==", " ") for pin in pins if pin.split("==")[0] in PACKAGES))
    return versions.read_text()


def nbgrader_batch(students: Sequence[Student], folder: Path) -> tuple[Cost, dict[Student, bool]]:
    """The cost, and who passed. Each process has its own course, so that none waits for a database."""
    shares = {folder / f"course{number}": share for number, share in enumerate(_deal(students))}
    cost = once(*[_course(share, course) for course, share in shares.items()])
    return cost, {student: _passed(student, course) for course, share in shares.items() for student in share}


def nbgrader_alone(student: Student, course: Path, repeats: int) -> Cost:
    cost = typical(_course([student], course), repeats)
    assert _passed(student, course), f"nbgrader failed {student}"
    return cost


def otter_api(students: Sequence[Student], folder: Path) -> tuple[Cost, dict[Student, bool]]:
    (folder / "tests").mkdir(parents=True)
    (folder / "tests" / "asserts.py").write_text(OTTER_TEST)
    run(Command([OTTER, "generate"], folder))
    write_class(students, folder / "class")
    shares = _deal(students)
    cost = once(
        *[Command([PYTHON, "-c", OTTER_LOOP, *(f"class/{each.file}" for each in share)], folder) for share in shares]
    )
    scores = [float(score) for output in cost.outputs for score in output.split()]
    graded = [student for share in shares for student in share]
    return cost, {student: score == 1 for student, score in zip(graded, scores, strict=True)}


def _deal(students: Sequence[Student]) -> list[Sequence[Student]]:
    size = math.ceil(len(students) / CORES)
    return [students[start : start + size] for start in range(0, len(students), size)]


def _course(students: Sequence[Student], course: Path) -> Command:
    """Release the assignment, hand the notebooks in, and return the command that grades them."""
    marks = {"schema_version": 3, "grade": True, "locked": True, "solution": False, "grade_id": "asserts", "points": 1}
    _save(course / "source/hw/hw.ipynb", [cell("code", ASSERTS, nbgrader=marks)])
    run(Command([NBGRADER, "generate_assignment", "hw"], course))
    tests = json.loads((course / "release/hw/hw.ipynb").read_text())["cells"]
    for student in students:
        _save(course / "submitted" / student.name / "hw/hw.ipynb", [*student.cells(), *tests])
    return Command([NBGRADER, "autograde", "hw", "--force"], course)


def _save(path: Path, cells: list[dict]) -> None:
    path.parent.mkdir(parents=True)
    path.write_text(notebook(cells))


def _passed(student: Student, course: Path) -> bool:
    tests = json.loads((course / "autograded" / student.name / "hw/hw.ipynb").read_text())["cells"][-1]
    assert tests["execution_count"], f"nbgrader did not run {student}"
    return all(output["output_type"] != "error" for output in tests["outputs"])
