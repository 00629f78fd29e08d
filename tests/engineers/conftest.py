import os
import subprocess
import sys
import textwrap
from pathlib import Path
from xml.etree import ElementTree

import pytest

SOLVER = Path(__file__).parents[2] / "examples" / "class" / "aardvark.py"


class Project:
    """A user's folder, in which commands run as they would at a terminal."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, text):
        (self.folder / name).write_text(textwrap.dedent(text), encoding="utf-8")

    def run(self, *command, typed=""):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
        environment["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
        environment |= {"OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.run(
            command, cwd=self.folder, env=environment, input=typed, capture_output=True, text=True, timeout=300
        )

    def python(self, *arguments, typed=""):
        return self.run(sys.executable, *arguments, typed=typed)

    def pytest(self, *arguments):
        """The finished process, with `tests`: each test's outcome by name, as JUnit XML has it."""
        junit = self.folder / "junit.xml"
        junit.unlink(missing_ok=True)
        done = self.python("-m", "pytest", "-W", "error", f"--junitxml={junit}", *arguments)
        cases = ElementTree.parse(junit).iter("testcase") if junit.exists() else ()
        done.tests = {f"{case.get('classname')}::{case.get('name')}": _outcome(case) for case in cases}
        return done


def _outcome(case):
    for child in case:
        if child.tag in ("failure", "error", "skipped"):
            return "xfail" if child.get("type") == "pytest.xfail" else child.tag
    return "passed"


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def right():
    """An SMO, as source."""
    text = SOLVER.read_text()
    return "import numpy as np\n\n" + text[text.index("def svm_dual") :]


@pytest.fixture
def wrong(right):
    """The same with the sign of b turned."""
    return right.replace("return alpha, (", "return alpha, -(")
