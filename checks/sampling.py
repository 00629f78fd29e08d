"""Draw cases from Hypothesis once, so that every check and every submission shares them."""

from __future__ import annotations

import tempfile
import threading
import zlib
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import hypothesis
from hypothesis import configuration
from hypothesis.strategies import SearchStrategy

from checks.case import Case
from checks.part import Part
from checks.style import Style

EFFORTS = {"quick": 0.25, "default": 1.0, "thorough": 5.0}
_ONE_AT_A_TIME = threading.Lock()  # Hypothesis's home folder is the whole process's


@dataclass(frozen=True, eq=False)
class Aim:
    """A place where code breaks, and how many cases go there at the default effort."""

    name: str
    count: int
    strategy: SearchStrategy[Any]


@lru_cache(maxsize=256)
def draw(aim: Aim, seed: int, effort: str) -> tuple[Case, ...]:
    """The same seed gives the same cases, whatever Hypothesis profile is loaded."""
    cases: list[Case] = []

    @hypothesis.seed(seed * 2**32 + zlib.crc32(aim.name.encode()))
    @hypothesis.settings(
        max_examples=max(2, round(aim.count * EFFORTS[effort])),
        phases=[hypothesis.Phase.generate],
        backend="hypothesis",
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(aim.strategy)
    def collect(case: Case) -> None:
        hypothesis.assume(case.valid())
        cases.append(case)

    with _ONE_AT_A_TIME, tempfile.TemporaryDirectory() as scratch:  # or Hypothesis writes into the working folder
        home = configuration.storage_directory(intent_to_write=False).path
        configuration.set_hypothesis_home_dir(scratch)
        try:
            collect()
        finally:
            configuration.set_hypothesis_home_dir(home)
    return tuple(cases)


@lru_cache(maxsize=256)
def _styled(aim: Aim, seed: int, effort: str, style: Style) -> tuple[Case, ...]:
    pairs = ((case, case.under(style)) for case in draw(aim, seed, effort))
    return tuple(styled for case, styled in pairs if styled is case or styled.valid())


@lru_cache(maxsize=256)
def cases_for(part: Part, style: Style, seed: int, effort: str) -> tuple[Case, ...]:
    """A part's cases, smallest first."""
    cases = (case for aim in part.aims for case in _styled(aim, seed, effort, style))
    return tuple(sorted(filter(part.accepts, cases), key=lambda case: case.complexity))
