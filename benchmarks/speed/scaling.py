"""Every other command and public function, on a small input and on one ten times the size."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.speed.bench import Bench
from benchmarks.speed.measure import BIN, Command, Cost, once, run
from benchmarks.speed.students import ASSIGNMENT_FILE, PARTS, make_class, write_class
from benchmarks.speed.table import Target, heading, show

SLACK = 2  # for caches and noise: a wrong power of the size would show as 10
CHECK_FILE = '''\
from checks.claim import check, expect_equal
from checks.kernel import LINEAR_KERNEL


@check("own.number{number}", LINEAR_KERNEL)
def scaled(fit):
    """A multiple of the linear kernel is that multiple of the dot products."""
    expect_equal("K", {number} * fit.K, {number} * fit.case.linear)
'''
TRAIN = """\
import sys
import numpy as np
from libsvm import svmutil
from sklearn.datasets import make_classification
X, y = make_classification(int(sys.argv[1]), 10, random_state=0)
np.savetxt("data.csv", np.column_stack([X, y]), delimiter=",")
svmutil.svm_save_model("model", svmutil.svm_train(y, X, "-q"))
"""


def _init(folder: Path, parts: int) -> list[object]:
    names = [*PARTS, "gram_matrix", "primal_perceptron", "svm_primal", "decision_function"]
    return ["init", "handout", "--parts", ",".join(names[:parts])]


def _assignment(folder: Path, files: int) -> Path:
    names = [f"own{number}.py" for number in range(files)]
    for number, name in enumerate(names):
        (folder / name).write_text(CHECK_FILE.format(number=number))
    path = folder / "assignment.toml"
    path.write_text(f'format = 1\ntitle = "Kernels"\nparts = ["linear_kernel"]\ncheck_files = {json.dumps(names)}\n')
    return path


def _package(platform: str) -> Callable[[Path, int], list[object]]:
    return lambda folder, files: ["package", platform, "--assignment", _assignment(folder, files), "--out", "out.zip"]


def _check(folder: Path, lines: int) -> list[object]:
    helpers = "".join(f"\ndef helper{number}(x):\n    return x + {number}\n" for number in range(lines // 3))
    (folder / "long.py").write_text(make_class(1)[0].definitions + helpers)
    return ["check", "long.py", "--assignment", ASSIGNMENT_FILE, "--html", "report.html"]


def _check_own(folder: Path, files: int) -> list[object]:
    (folder / "code.py").write_text(make_class(1)[0].definitions)
    return ["check", "code.py", "--assignment", _assignment(folder, files)]


def _grade(folder: Path, students: int) -> list[object]:
    finite = [student for student in make_class(2 * students) if not student.endless]
    return ["grade", write_class(finite[:students], folder / "class"), "--out", "results", "--seed", 0]


def _certify(folder: Path, rows: int) -> list[object]:
    run(Command([sys.executable, "-c", TRAIN, rows], folder))
    return ["certify", "data.csv", "model", "-C", 1, "--html", "certificate.html"]


# Name, what the size counts, the small size, the power of the size that the job needs, and the command's arguments.
COMMANDS = (
    ("init", "parts", 1, 1, _init),
    ("package gradescope", "check files", 3, 1, _package("gradescope")),
    ("package prairielearn", "check files", 3, 1, _package("prairielearn")),
    ("check", "more lines", 300, 1, _check),
    ("check --assignment", "check files", 3, 1, _check_own),
    ("grade", "students", 10, 1, _grade),
    ("certify", "rows", 1000, 2, _certify),
)


def scaling(bench: Bench) -> Iterator[Target]:
    heading("Commands at two sizes")
    one = show("verifier explain, one check", once(Command([BIN / "verifier", "explain", "svm.feasible"])))
    every = show("verifier explain, every check", once(Command([BIN / "verifier", "explain", "--markdown"])))
    yield Target("growth of verifier explain", every.cpu / one.cpu, most=SLACK * 10)
    for name, unit, size, power, arguments in COMMANDS:
        small, large = (_command(bench, f"verifier {name}, {unit}: {n:,}", arguments, n) for n in (size, 10 * size))
        yield Target(f"growth of verifier {name}", large.cpu / small.cpu, most=SLACK * 10**power)

    cost = once(Command([sys.executable, "-m", "benchmarks.speed.functions"]))
    print(f"\n{'Functions at two sizes, by CPU time':<52} {'small size':>11} {'ms':>8} {'10 x, ms':>8} {'peak, MB':>9}")
    for name, unit, size, power, small, large, megabytes in map(json.loads, cost.outputs[0].splitlines()):
        print(f"  {name:<42} {f'{size:,} {unit}':>19} {1000 * small:8.2f} {1000 * large:8.2f} {megabytes:9.1f}")
        yield Target(f"growth of {name}", large / small, most=SLACK * 10**power)


def _command(bench: Bench, name: str, arguments: Callable[[Path, int], list[object]], size: int) -> Cost:
    folder = bench.scratch()
    return show(name, once(Command([BIN / "verifier", *arguments(folder, size)], folder)))
