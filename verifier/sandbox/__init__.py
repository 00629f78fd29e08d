"""Running a submission in a confined process. This file imports little, so that `warm_up` can come first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from verifier.sandbox.launch import Protection, launcher

if TYPE_CHECKING:
    from verifier.protocol import Runner
    from verifier.settings import Settings
    from verifier.source import Submission

__all__ = ["Protection", "open_runner", "protection", "warm_up"]


def warm_up() -> None:
    """Start this process's warm parent, without waiting for it."""
    launcher().warm_up()


def protection() -> Protection:
    """What holds on this machine."""
    return launcher().protection()


@contextmanager
def open_runner(submission: Submission, settings: Settings, wanted: Sequence[str] = ()) -> Iterator[Runner]:
    """Load a submission. `wanted` are the names of the template's functions."""
    warm_up()
    from verifier.sandbox.runner import SandboxRunner

    with closing(SandboxRunner(submission, settings, wanted)) as runner:
        runner.load()
        yield runner
