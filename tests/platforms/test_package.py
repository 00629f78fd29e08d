"""The packages, run by their own scripts. This environment stands in for the one that setup.sh makes."""

import base64
import csv
import hashlib
import io
import json
import os
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest

from verifier.assignment import load_assignment
from verifier.errors import InputError
from verifier.platforms.package import write_package
from verifier.platforms.results import PLATFORMS
from verifier.platforms.wheel import build_wheel

SEED = 8675309123
THIS_PYTHON = f'exec {shlex.quote(sys.executable)} "$@"'
ASSIGNMENT = """
parts = ["linear_kernel", "polynomial_kernel"]
hidden = ["kernel.polynomial"]
[points]
"kernel.linear" = 3
"kernel.polynomial" = 1
[limits]
cpu_seconds = 0.2
"""
LINEAR = "def linear_kernel(A, B):\n    return A @ B.T\n"
POLYNOMIAL = "def polynomial_kernel(A, B, degree, coef0):\n    return (A @ B.T + coef0) ** degree\n"

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="both platforms run Linux")


@pytest.fixture
def assignment(tmp_path):
    (tmp_path / "assignment.toml").write_text(ASSIGNMENT)
    return load_assignment(tmp_path)


@pytest.fixture
def run(assignment, tmp_path):
    def run(name, code, python=THIS_PYTHON):
        root = tmp_path / "root"
        out = write_package(name, assignment, tmp_path / "out", SEED, None)
        if name == "gradescope":
            shutil.unpack_archive(out, root / "source", "zip")
            script = shutil.copy(root / "source/run_autograder", root)
        else:
            script = shutil.copytree(out / "tests", root / "tests") / "run.sh"
        (root / "venv/bin").mkdir(parents=True)
        (root / "venv/bin/python").write_text(f"#!/bin/sh\n{python}\n")
        (root / "venv/bin/python").chmod(0o755)
        (root / PLATFORMS[name].submission).mkdir()
        if code is not None:
            (root / PLATFORMS[name].submission / "solution.py").write_text(code)
        subprocess.run(["bash", script], env={**os.environ, "VERIFIER_ROOT": str(root)}, check=True)
        assert (root / PLATFORMS[name].grader).stat().st_mode & 0o077 == 0
        text = (root / "results/results.json").read_text()
        assert str(SEED) not in text
        return json.loads(text)

    return run


@needs_linux
@pytest.mark.parametrize(
    ("code", "earned"),
    [
        (LINEAR + POLYNOMIAL, [3, 1]),
        (LINEAR + POLYNOMIAL.replace("+", "-"), [3, 0]),
        (LINEAR.replace("return A @ B.T", "while True: A = A + 0") + POLYNOMIAL, [0, 1]),
        (None, [0, 0]),
    ],
    ids=["right", "wrong", "hanging", "empty"],
)
def test_gradescope(run, code, earned):
    results = run("gradescope", code)
    assert (results["score"], results["extra_data"]) == (sum(earned), {"needs_review": False})
    tests = [(test["score"], test["max_score"], test["visibility"]) for test in results["tests"] if test["max_score"]]
    assert tests == [(earned[0], 3, "visible"), (earned[1], 1, "hidden")]
    assert f"{earned[0]} of 3 points" in results["output"] and "1 hidden check" in results["output"]


@needs_linux
def test_prairielearn_counts_a_hidden_check_without_showing_it(run):
    results = run("prairielearn", LINEAR + POLYNOMIAL.replace("+", "-"))
    assert (results["gradable"], results["score"]) == (True, 0.75)
    assert "polynomial" not in json.dumps(results)


@needs_linux
def test_an_empty_submission_costs_no_attempt_on_prairielearn(run):
    results = run("prairielearn", None)
    assert results["gradable"] is False and results["format_errors"]


@needs_linux
@pytest.mark.parametrize("name", PLATFORMS)
def test_a_grader_that_dies_leaves_results_that_say_so(run, name):
    results = run(name, LINEAR, python="exit 137")
    assert "this is not your grade" in json.dumps(results)
    assert results.get("gradable") is False or results["extra_data"]["needs_review"]


def test_the_zip_has_executable_scripts_and_a_seed_of_its_own(assignment, tmp_path):
    seeds = set()
    for name in ("a.zip", "b.zip"):
        with zipfile.ZipFile(write_package("gradescope", assignment, tmp_path / name, None, None)) as archive:
            modes = [archive.getinfo(script).external_attr >> 16 & 0o777 for script in ("setup.sh", "run_autograder")]
            seeds.add(json.loads(archive.read("grading.json"))["settings"]["seed"])
        assert modes == [0o755, 0o755]
    assert len(seeds) == 2
    with pytest.raises(InputError, match="already there"):
        write_package("gradescope", assignment, tmp_path / "a.zip", None, None)


def test_the_image_for_prairielearn_holds_no_seed(assignment, tmp_path):
    out = write_package("prairielearn", assignment, tmp_path / "out", SEED, None)
    holders = [path for path in out.rglob("*") if path.is_file() and str(SEED).encode() in path.read_bytes()]
    assert holders == [out / "tests/grading.json"]


def test_the_wheel_is_complete_and_its_record_is_true():
    with zipfile.ZipFile(io.BytesIO(build_wheel()[1])) as wheel:
        files = {name: wheel.read(name) for name in wheel.namelist()}
    assert {"reference/smo.py", "verifier/render/templates/base.html", "student_template/template.py"} <= set(files)
    [record] = [name for name in files if name.endswith("/RECORD")]
    assert b"verifier.cli:main" in files[record.replace("RECORD", "entry_points.txt")]
    listed = {name: digest for name, digest, _ in csv.reader(files.pop(record).decode().splitlines()) if digest}
    assert set(listed) == set(files)
    for name, digest in listed.items():
        assert base64.urlsafe_b64decode(digest.removeprefix("sha256=") + "=") == hashlib.sha256(files[name]).digest()
