"""A test that puts one counterexample to the code again: its text, and the function that it calls."""

from __future__ import annotations

import os
import pprint
import re
import sys
import textwrap
from contextlib import closing
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import pytest

from verifier.testing.run import Request, Run

if TYPE_CHECKING:
    from verifier.api import File
    from verifier.report import Result


def assert_holds(
    code: Any, check: str, counterexample: dict[str, Any], *, adapter: File | None = None, in_process: bool = False
) -> None:
    """Fail the calling test unless the check with this id holds on this one input."""
    __tracebackhide__ = True
    with closing(Run(Request(code, adapter, in_process, replay={check: counterexample}))) as run:
        report = run.report()
    if any(result.status == "skipped" for result in report.checks):
        reason = "the code gives no answer there, or one that this check is not about"
        pytest.fail(f"{check} cannot be judged on this input: {reason}. Run all the checks.", pytrace=False)
    if not report.ok:
        pytest.fail(str(report), pytrace=False)


def regression_test(request: Request, result: Result, test: pytest.Function | None = None) -> str:
    """`test` is the one that `parametrize_with_checks` made, if any."""
    imports, code = _naming(request, test)
    options = f", adapter={_literal(request.adapter)}" if request.adapter else ""
    options += ", in_process=True" * request.in_process
    entries = [
        f"{name!r}: " + pprint.pformat(value, width=90, compact=True, sort_dicts=False).replace("\n", "\n    ") + ","
        for name, value in (result.counterexample or {}).items()
    ]
    body = [
        "import verifier",
        *imports,
        "",
        "counterexample = {",
        textwrap.indent("\n".join(entries), "    "),
        "}",
        f"verifier.assert_holds({code}, {result.id!r}, counterexample{options})",
    ]
    stem = test.name if test else f"test_{Path(request.code).resolve().stem}"
    name = re.sub(r"\W", "_", f"{stem}_{result.id}", flags=re.ASCII)
    heading = f"# A regression test, to paste into {test.path.name if test else 'a test file'}:"
    return "\n".join([heading, f"def {name}():", textwrap.indent("\n".join(body), "    ")])


def _naming(request: Request, test: pytest.Function | None) -> tuple[list[str], str]:
    """The imports and the expression by which a test reaches the code."""
    code = request.code
    if request.is_path:
        return [], _literal(code)
    assert test
    if isinstance(code, ModuleType) and sys.modules.get(code.__name__) is code:
        return [f"import {code.__name__}"], code.__name__
    home, name = getattr(code, "__module__", ""), getattr(code, "__name__", "")
    if getattr(sys.modules.get(home), name, None) is code:
        return [f"from {home} import {name}"] * (home != test.module.__name__), name
    return [], f"{test.name}.request.code"


def _literal(path: File) -> str:
    """From the working folder where it lies inside, so that the test also runs in another checkout."""
    full = Path(os.path.abspath(path))
    return repr((full.relative_to(Path.cwd()) if full.is_relative_to(Path.cwd()) else full).as_posix())
