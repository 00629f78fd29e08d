"""A slip is a known mistake, recognised by what it makes code return. Its hint leaves the fix to the reader."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from checks.part import Fit, Part

ENOUGH = 3  # wrong answers that a slip must explain before it is named


@dataclass(frozen=True, eq=False)
class Slip:
    cause: str
    on: tuple[Part, ...]
    explains: Callable[[Any], bool]  # would the slip give this answer?
    always: bool  # it predicts the right answers too, not only the wrong ones
    checks: tuple[str, ...]  # the checks or families whose failure it can explain; any, if empty


def slip(*on: Part, always: bool = True, checks: Iterable[str] = ()) -> Callable[[Callable[[Any], bool]], Slip]:
    """Make a predicate on a fit a slip. Its docstring is the cause."""
    return lambda explains: Slip(
        " ".join((inspect.getdoc(explains) or "").split()), on, explains, always, tuple(checks)
    )


def likely_cause(slips: Iterable[Slip], check_id: str, wrong: Sequence[Fit], right: Sequence[Fit]) -> str | None:
    """The first slip that explains all the evidence, if there is enough of it."""
    if len(wrong) < ENOUGH:
        return None
    with np.errstate(all="ignore"):
        for known in slips:
            evidence = [*wrong, *right] if known.always else wrong
            if (not known.checks or {check_id, check_id.partition(".")[0]} & set(known.checks)) and all(
                map(known.explains, evidence)
            ):
                return known.cause
    return None
