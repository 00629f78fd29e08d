"""Counterexamples as JSON, and back again."""

from __future__ import annotations

import math
from dataclasses import fields
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from checks.case import Case
from checks.part import Part
from reference.kernels import Kernel
from verifier.errors import InputError
from verifier.report import FORMAT

EARLIER = "earlier_call"  # the call before, where a failure depends on state that survives it
LONGEST = 200  # entries of a returned list or row that are kept

Replay = dict[str, dict[str, Any]]  # counterexamples by check id


class _Saved(msgspec.Struct):
    id: str
    counterexample: dict[str, Any] | None = None


class _File(msgspec.Struct):
    format: int
    checks: list[_Saved]


def plain(value: Any) -> Any:
    """The value in what JSON has."""
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, Kernel):
        return {"name": value.name, **value.parameters}
    if isinstance(value, dict):
        return {name: plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value[:LONGEST]]
    if isinstance(value, float):
        return value + 0.0 if math.isfinite(value) else str(value)
    if isinstance(value, str):
        return value[:LONGEST]
    return value if value is None or isinstance(value, int) else getattr(value, "type_name", type(value).__name__)


def read_replay(path: Path) -> Replay:
    """The counterexamples in a saved report."""
    try:
        saved = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=_File)
    except (OSError, UnicodeError, msgspec.DecodeError) as error:
        raise InputError(f"{path} is not a saved report or counterexample: {error}") from None
    if saved.format > FORMAT:
        raise InputError(f"{path} has format {saved.format}, and this release reads up to {FORMAT}: upgrade it")
    if not (replay := {check.id: check.counterexample for check in saved.checks if check.counterexample}):
        raise InputError(f"{path} holds no counterexample to replay")
    return replay


def cases_from(part: Part, counterexample: dict[str, Any]) -> list[Case]:
    """The calls to make, in order."""
    calls = [counterexample[EARLIER], counterexample] if EARLIER in counterexample else [counterexample]
    try:
        return [_case(part, arguments) for arguments in calls]
    except (KeyError, TypeError, ValueError, IndexError) as error:
        raise InputError(f"the saved counterexample is not a valid input for {part.name}: {error}") from None


def _case(part: Part, arguments: dict[str, Any]) -> Case:
    values: dict[str, Any] = {}
    for field in (field for field in fields(part.case) if field.name in part.parameters):
        value = arguments[field.name]
        if "axes" in field.metadata:
            values[field.name] = np.array(value, dtype=field.metadata["dtype"])
        else:
            kind: Any = type(field.default)
            values[field.name] = kind(**value) if kind is Kernel else kind(value)
    case = part.case(**values)
    if any(getattr(case, name).shape != tuple(case.sizes[axis] for axis in axes) for name, axes in case.axes.items()):
        raise ValueError("the shapes do not match")
    return case
