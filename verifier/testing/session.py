"""The hooks of a pytest session that has something to verify."""

from __future__ import annotations

import os
import re
from argparse import Namespace
from collections.abc import Generator, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from verifier.testing.run import Request, Run

if TYPE_CHECKING:
    from verifier.testing.outcomes import Outcome

EXPECTATION = re.compile(r"(?:(?P<place>.+?)::)?(?P<id>[\w.]+)\s*:(?!:)\s*(?P<reason>\S.*)")


class Verification:
    def __init__(self, config: pytest.Config, options: Namespace) -> None:
        self.config, self.options = config, options
        if (self.options.verify_seed or 0) < 0:
            raise pytest.UsageError("--verify-seed cannot be negative")
        lines = [*config.getini("verify_xfail"), *(self.options.verify_xfail or ())]
        self.expectations = [_expectation(line) for line in lines]
        self.runs = [self._run(request) for request in self._requests()]

    def start(self, first: int = 0) -> None:
        """Get as many runs going as there are cores."""
        for run in self.runs[first : first + (os.cpu_count() or 1)]:
            run.start()

    def outcomes(
        self, run: Run, place: str, expected: Mapping[str, str], test: pytest.Function | None = None
    ) -> list[Outcome]:
        """`place` is the node id under which the checks are collected."""
        from verifier.testing.outcomes import outcomes_of
        from verifier.testing.regression import regression_test

        configured = {each["id"]: each["reason"] for each in self.expectations if each["place"] in (None, place)}
        return outcomes_of(run.report(), {**configured, **expected}, partial(regression_test, run.request, test=test))

    def parametrize(self, metafunc: pytest.Metafunc) -> None:
        function, test = metafunc.function, metafunc.definition
        outcomes = self.outcomes(self._run(function.request), test.nodeid, function.expected, test)
        metafunc.parametrize("verifier_outcome", [pytest.param(o, id=o.id, marks=o.marks) for o in outcomes])

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, Any]:
        """Put the paths before the project's own tests."""
        if not isinstance(collector, pytest.Session):
            return (yield)
        self.start()
        report = yield
        report.result[:0] = [self._collector(collector, run) for run in self.runs]
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """Selecting a blocked check alone must not hide the failure that blocks it."""
        pairs = [(outcome, item) for item in session.items if (outcome := _outcome(item))]
        selected = {outcome for outcome, _ in pairs}
        for outcome, item in pairs:
            if (blocker := outcome.blocker) and not (blocker in selected or blocker.expected):
                outcome.failure = f"{outcome.id} was not run, as {outcome.skip}.\n\n{blocker.failure}"
            elif outcome.skip:
                item.add_marker(pytest.mark.skip(reason=outcome.skip))
            if outcome.note:
                item.user_properties.append(("svm-verifier", outcome.note))

    def _requests(self) -> list[Request]:
        paths, adapters = self.options.verify or [], self.options.verify_adapter or [None]
        if len(adapters) not in (1, len(paths)):
            raise pytest.UsageError("give --verify-adapter once, or once for each --verify")
        pairs = zip(paths, adapters * len(paths), strict=False)
        found: dict[Path, Request] = {}
        for path, adapter in pairs:
            request = Request(self._existing(path), adapter and self._existing(adapter))
            if found.setdefault(request.code, request) != request:
                raise pytest.UsageError(f"--verify {path} is given with two adapters; use parametrize_with_checks")
        return list(found.values())

    def _existing(self, typed: str) -> Path:
        """From the working folder or, for `addopts` in a run from elsewhere, from the root of the project."""
        for folder in (self.config.invocation_params.dir, self.config.rootpath):
            if typed and (path := Path(os.path.abspath(folder / os.path.expanduser(typed)))).exists():
                return path
        raise pytest.UsageError(f"svm-verifier: file or folder not found: {typed!r}")

    def _run(self, request: Request) -> Run:
        options = self.options
        request = replace(
            request,
            seed=request.seed if options.verify_seed is None else options.verify_seed,
            effort=options.verify_effort or request.effort,
            in_process=options.verify_in_process or request.in_process,
        )
        run = Run(request)
        self.config.add_cleanup(run.close)
        return run

    def _collector(self, session: pytest.Session, run: Run) -> Implementation:
        path, root = run.request.code, self.config.rootpath
        place = (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
        return Implementation.from_parent(session, name=place, nodeid=place, path=path, verification=self, run=run)


class Implementation(pytest.Collector):
    def __init__(self, *, verification: Verification, run: Run, **node: Any) -> None:
        super().__init__(**node)
        self.verification, self.run = verification, run

    def collect(self) -> Iterator[CheckItem]:
        self.verification.start(self.verification.runs.index(self.run))
        for outcome in self.verification.outcomes(self.run, self.nodeid, {}):
            yield CheckItem.from_parent(self, name=outcome.id, outcome=outcome)


class CheckItem(pytest.Item):
    def __init__(self, *, outcome: Outcome, **node: Any) -> None:
        super().__init__(**node)
        self.outcome = outcome
        for mark in (pytest.mark.verify, *outcome.marks):
            self.add_marker(mark)

    def runtest(self) -> None:
        self.outcome.conclude()

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.name}: {self.name}"


def _outcome(item: pytest.Item) -> Outcome | None:
    if isinstance(item, CheckItem):
        return item.outcome
    return item.callspec.params.get("verifier_outcome") if hasattr(item, "callspec") else None


def _expectation(line: str) -> re.Match[str]:
    if match := EXPECTATION.fullmatch(line.strip()):
        return match
    raise pytest.UsageError(f"svm-verifier: write an expected failure as 'ID: reason', not {line!r}")
