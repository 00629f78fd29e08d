"""Is this perceptron or SVM implementation right, and if not, why?

Importing this package imports nothing else: each name below is loaded when it is first used.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from verifier.api import verify
    from verifier.certificates import Certificate, certify
    from verifier.errors import InputError
    from verifier.report import Report, Result
    from verifier.testing.parametrize import parametrize_with_checks
    from verifier.testing.regression import assert_holds

__all__ = [
    "Certificate",
    "InputError",
    "Report",
    "Result",
    "assert_holds",
    "certify",
    "parametrize_with_checks",
    "verify",
]

_HOMES = {
    "verify": "api",
    "certify": "certificates",
    "Certificate": "certificates",
    "InputError": "errors",
    "Report": "report",
    "Result": "report",
    "parametrize_with_checks": "testing.parametrize",
    "assert_holds": "testing.regression",
}


def _load(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'verifier' has no attribute {name!r}")
    if _HOMES[name] in ("api", "certificates"):
        importlib.import_module("verifier.shadowing").require_own_packages()
    return getattr(importlib.import_module(f"verifier.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


if not TYPE_CHECKING:  # or a type checker would accept any misspelt name
    __getattr__ = _load
