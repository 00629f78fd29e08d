"""The one line that puts the checks into a test file."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import pytest

from verifier.testing.outcomes import Outcome
from verifier.testing.run import Request

if TYPE_CHECKING:
    from verifier.api import File
    from verifier.settings import Effort


def parametrize_with_checks(
    code: Any,
    *,
    expected_failures: Mapping[str, str] | None = None,
    seed: int = 0,
    effort: Effort | None = None,
    adapter: File | None = None,
    in_process: bool = False,
) -> Callable[..., None]:
    """Make a test with one case for each check that applies: `test_svm = parametrize_with_checks(svm_dual)`.

    `expected_failures` gives reasons by check id. The rest is as for `verifier.verify`; `--verify-seed` and
    `--verify-effort` take precedence.
    """

    @pytest.mark.verify
    def test(verifier_outcome: Outcome) -> None:
        if not isinstance(verifier_outcome, Outcome):
            raise TypeError("this is not a decorator: write `test_name = verifier.parametrize_with_checks(code)`")
        verifier_outcome.conclude()

    vars(test).update(request=Request(code, adapter, in_process, seed, effort), expected=expected_failures or {})
    return test
