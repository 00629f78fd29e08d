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

__all__ = ["Certificate", "InputError", "Report", "Result", "certify", "verify"]

_HOMES = {
    "verify": "api",
    "certify": "certificates",
    "Certificate": "certificates",
    "InputError": "errors",
    "Report": "report",
    "Result": "report",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'verifier' has no attribute {name!r}")
    if _HOMES[name] in ("api", "certificates"):
        importlib.import_module("verifier.shadowing").require_own_packages()
    return getattr(importlib.import_module(f"verifier.{_HOMES[name]}"), name)
