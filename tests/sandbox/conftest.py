import json
import textwrap
from contextlib import ExitStack, closing

import pytest

from verifier import inprocess, sandbox, wire
from verifier.protocol import Call, Target
from verifier.sandbox import launch
from verifier.settings import Settings
from verifier.source import from_files

WANTED = ("f", "rbf_kernel", "svm_dual")


class Code:
    """A loaded submission, with short ways to call it."""

    def __init__(self, runner):
        self.runner, self.inventory = runner, runner.inventory
        self.names = [definition.name for definition in self.inventory.definitions]

    def outcome(self, *arguments, name="f", seed=None, seconds=2.0, **options):
        file = next(definition.file for definition in self.inventory.definitions if definition.name == name)
        [outcome] = self.runner.call(Target(file, name, **options), [Call(wire.pack(arguments), seed)], seconds)
        return outcome

    def value(self, *arguments, **options):
        outcome = self.outcome(*arguments, **options)
        assert outcome.trouble is None
        return outcome.value

    def trouble(self, *arguments, **options):
        return self.outcome(*arguments, **options).trouble


def as_bytes(content):
    """Text is a script, and a list is a notebook's cells."""
    if isinstance(content, list):
        cells = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in content]
        return json.dumps({"cells": cells, "nbformat": 4}).encode()
    return textwrap.dedent(content).lstrip("\n").encode() if isinstance(content, str) else content


def loader(module):
    with ExitStack() as stack:

        def load(files, adapter=None, **settings):
            if not isinstance(files, dict):
                files = {"hw.ipynb" if isinstance(files, list) else "svm.py": files}
            submission = from_files("hw", {name: as_bytes(text) for name, text in files.items()}, as_bytes(adapter))
            return Code(stack.enter_context(module.open_runner(submission, Settings(**settings), WANTED)))

        yield load


@pytest.fixture
def confined():
    yield from loader(sandbox)


@pytest.fixture
def here():
    yield from loader(inprocess)


@pytest.fixture(params=[sandbox, inprocess], ids=["worker", "in-process"])
def load(request):
    yield from loader(request.param)


@pytest.fixture
def use_launcher(monkeypatch):
    with ExitStack() as stack:
        yield lambda launcher: monkeypatch.setattr(launch, "_launcher", stack.enter_context(closing(launcher)))
