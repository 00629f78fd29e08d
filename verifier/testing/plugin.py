"""The pytest plug-in. It is loaded in every run, so all that it needs to do a job is imported when there is one."""

from __future__ import annotations

from collections.abc import Generator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from argparse import Namespace

    from verifier.testing.session import Verification

VERIFICATION = pytest.StashKey["Verification"]()


def pytest_addoption(parser: pytest.Parser, pluginmanager: pytest.PytestPluginManager) -> None:
    _keep_assertions(pluginmanager)
    add = parser.getgroup("svm-verifier").addoption
    add("--verify", action="append", metavar="PATH", help="Check a script, notebook or folder. May be repeated.")
    add("--verify-adapter", action="append", metavar="FILE", help="An adapter: one for all paths, or one for each.")
    add("--verify-seed", type=int, metavar="N", help="Chooses the cases (default: 0).")
    add("--verify-effort", choices=("quick", "default", "thorough"), help="A quarter, or five times, the cases.")
    add("--verify-in-process", action="store_true", help="Run the code unconfined, for coverage and debuggers.")
    expectation = "A check that is expected to fail, as 'ID: reason' or 'PATH::ID: reason'."
    add("--verify-xfail", action="append", metavar="'ID: REASON'", help=expectation)
    parser.addini("verify_xfail", f"{expectation} One on each line.", type="linelist")


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None]:
    """The first hook that knows the options. A session that hands its tests to xdist's workers collects none."""
    options = early_config.known_args_namespace
    if options.verify and not getattr(options, "numprocesses", None):
        _verification(early_config, options).start()
    return (yield)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "verify: a check of svm-verifier's")
    if config.option.verify:
        _verification(config, config.option)
    elif config.option.verify_adapter:
        raise pytest.UsageError("--verify-adapter goes with --verify PATH")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "verifier_outcome" in metafunc.fixturenames:
        _verification(metafunc.config, metafunc.config.option).parametrize(metafunc)


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    """Notes travel in the tests' reports, as those are all that comes back from xdist's workers."""
    passed = [report for status in ("passed", "xpassed") for report in terminalreporter.stats.get(status, ())]
    reports = [report for report in passed if "verify" in report.keywords]
    notes = [(each.nodeid, text) for each in reports for key, text in each.user_properties if key == "svm-verifier"]
    if notes:
        terminalreporter.section("svm-verifier notes")
    for test, text in notes:
        terminalreporter.line(f"{test}\n{text}\n")


def _keep_assertions(pluginmanager: pytest.PytestPluginManager) -> None:
    """pytest rewrites the asserts of every module named like a package of a plug-in's, and so a user's `checks.py`.

    It has no public way to take that back.
    """
    marked: set[str] = getattr(pluginmanager.rewrite_hook, "_must_rewrite", set())
    marked -= {"checks", "reference", "student_template", "verifier"}


def _verification(config: pytest.Config, options: Namespace) -> Verification:
    if VERIFICATION not in config.stash:
        from verifier.testing.session import Verification

        config.stash[VERIFICATION] = Verification(config, options)
        config.pluginmanager.register(config.stash[VERIFICATION])
    return config.stash[VERIFICATION]
