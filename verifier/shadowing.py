"""`checks` and `reference` are common names. A user's own modules of those names stay theirs."""

from __future__ import annotations

import importlib.util
from pathlib import Path


def require_own_packages() -> None:
    for name in ("checks", "reference"):
        spec = importlib.util.find_spec(name)
        origin = Path(spec.origin).resolve() if spec and spec.origin else None
        if origin != Path(__file__).resolve().parents[1] / name / "__init__.py":
            raise ImportError(
                f"your own `{name}` ({origin}) hides the package of that name that svm-verifier needs in this process."
                " Use `verifier check PATH` or `pytest --verify PATH`, which run elsewhere, or rename it."
            )
