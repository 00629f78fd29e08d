import textwrap
from pathlib import Path

import pytest

from verifier.engine import examine
from verifier.settings import Settings
from verifier.source import from_files

RIGHT = Path(__file__).with_name("right.py").read_text()


class Findings:
    """A report, with its results by id."""

    def __init__(self, report):
        self.report = report
        self.by_id = {result.id: result for result in report.checks}
        self.failed = {result.id for result in report.checks if result.status == "failed"}

    def __getitem__(self, id):
        return self.by_id[id]


@pytest.fixture
def judge():
    """`judge(source, **settings)` examines a script in a confined process."""

    def run(source, replay=None, **settings):
        files = {"solution.py": textwrap.dedent(source).encode()}
        return Findings(examine(from_files("solution", files), Settings(**settings), replay))

    return run


@pytest.fixture
def edited():
    """`edited(old, new, ...)` is the right solution with each text, which occurs once, replaced."""

    def edit(*changes, source=RIGHT):
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert source.count(old) == 1, old
            source = source.replace(old, new)
        return source

    return edit
