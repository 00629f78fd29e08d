"""The guide's examples, run in a copy of examples/."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

import verifier

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs" / "engineers.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)


@pytest.fixture(autouse=True)
def examples(project):
    shutil.copytree(ROOT / "examples", project.folder, dirs_exist_ok=True)


@pytest.mark.parametrize("block", blocks("sh"), ids=lambda block: block.split("\n")[0])
def test_commands(project, block):
    if block.startswith("cc ") and not shutil.which("cc"):
        pytest.skip("there is no C compiler")
    for line in block.splitlines():
        run = project.run(*shlex.split(line))
        assert run.returncode == 0, run.stdout + run.stderr
    assert " passed" in run.stdout


def test_python_and_configuration(project):
    test_file, script = blocks("python")
    project.write("test_guide.py", test_file)
    project.write("test_script.py", script)
    project.write("pytest.ini", *blocks("ini"))
    run = project.pytest("test_guide.py", "test_script.py", "--verify=wrong_c.py", "-s")
    assert run.returncode == 0, run.stdout
    assert "Something is wrong in StrictSVC" in run.stdout
    assert run.tests["wrong_c::svm.feasible"] == "xfail"
    assert run.tests["test_guide::test_svc[svm.strong_duality]"] == "passed"
    assert run.tests["test_guide::test_script[perceptron.primal_separates]"] == "passed"


def test_the_perceptron_passes(project):
    assert verifier.verify(project.folder / "sklearn_perceptron.py").ok


def test_ten_times_c_fails_on_a_few_points(project):
    assert project.run("verifier", "check", "wrong_c.py", "--json", "report.json").returncode == 1
    checks = json.loads((project.folder / "report.json").read_text())["checks"]
    failed = [check for check in checks if check["status"] == "failed"]
    assert failed and all(len(check["counterexample"]["X"]) <= 5 for check in failed)
    assert "ten times C" in failed[0]["cause"]
