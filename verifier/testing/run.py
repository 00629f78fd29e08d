"""One run of the engine on one implementation.

A path is checked from a process that has none of the project's folders on its import path. So the project may have
modules named `checks` and `reference`, and pytest goes on starting up meanwhile.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import verifier
from verifier.errors import InputError
from verifier.sandbox import python

if TYPE_CHECKING:
    from verifier.api import File
    from verifier.engine.replay import Replay
    from verifier.report import Report
    from verifier.settings import Effort

START = "import sys; sys.path[:] = sys.argv[1:]; from verifier.testing.child import main; main()"
ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "PYTHONIOENCODING": "utf-8"}


@dataclass(frozen=True)
class Request:
    """Arguments of `verifier.verify`."""

    code: Any
    adapter: File | None = None
    in_process: bool = False
    seed: int = 0
    effort: Effort | None = None
    replay: Replay | None = None

    @property
    def is_path(self) -> bool:
        return isinstance(self.code, str | os.PathLike)


class Run:
    def __init__(self, request: Request) -> None:
        self.request = request
        self._child: subprocess.Popen[bytes] | None = None
        self._answered = False

    def start(self) -> None:
        """Begin without waiting, where the engine has a process of its own."""
        if self._child or self.request.in_process or not self.request.is_path:
            return
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        with tempfile.TemporaryFile() as question:
            question.write(json.dumps(vars(self.request), default=os.fspath).encode())
            question.seek(0)
            self._child = subprocess.Popen(
                [sys.executable, "-c", START, *python.libraries(), python.ROOT],
                env=os.environ | ENVIRONMENT,
                stdin=question,
                stdout=subprocess.PIPE,
                stderr=self._errors,
            )

    def report(self) -> Report:
        """Wait for the report. Whatever prevents one becomes its `problem`."""
        self.start()
        if self._child:
            return self._receive(self._child)
        try:
            return verifier.verify(**vars(self.request))
        except (InputError, ImportError) as error:
            return self._no_verdict(str(error))

    def close(self) -> None:
        if self._child:
            if not self._answered:
                self._child.kill()
            self._child.communicate()
            self._errors.close()

    def _receive(self, child: subprocess.Popen[bytes]) -> Report:
        import msgspec

        from verifier.report import Report

        assert child.stdout
        line = child.stdout.readline()
        self._answered = True
        if line.endswith(b"\n"):
            return msgspec.json.decode(line, type=Report)
        status = child.wait()
        self._errors.seek(0)
        complaint = self._errors.read().decode(errors="replace").strip()
        return self._no_verdict(complaint or f"The verifier's process ended with status {status}.")

    def _no_verdict(self, problem: str) -> Report:
        from verifier.report import Report

        code = self.request.code
        name = os.fspath(code) if self.request.is_path else getattr(code, "__name__", type(code).__name__)
        return Report(submission=name, seed=self.request.seed, problem=problem)
