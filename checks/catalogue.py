"""Every check, part and slip, gathered from the modules that define them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from checks import budget, derivation, features, gram, kernel, mercer, multiclass, predict, roc, smo
from checks.claim import Check
from checks.perceptron import claims as perceptron
from checks.perceptron import slips as perceptron_slips
from checks.slip import Slip
from checks.svm import dual, primal
from checks.svm import slips as svm_slips

T = TypeVar("T")

# In the order in which checks run and slips are tried.
MODULES = (
    kernel,
    gram,
    perceptron,
    perceptron_slips,
    dual,
    primal,
    svm_slips,
    predict,
    smo,
    derivation,
    features,
    mercer,
    roc,
    multiclass,
    budget,
)


def _gather(kind: type[T], namespaces: Iterable[Mapping[str, Any]]) -> tuple[T, ...]:
    values = (value for namespace in namespaces for value in namespace.values())
    members = (member for value in values for member in (value if isinstance(value, tuple) else [value]))
    return tuple(dict.fromkeys(member for member in members if isinstance(member, kind)))


_VARIANTS = _gather(Check, map(vars, MODULES))  # a claim may be stated again, under its id, for another part
CHECKS = tuple(check for i, check in enumerate(_VARIANTS) if all(check.id != other.id for other in _VARIANTS[:i]))
SLIPS = _gather(Slip, map(vars, MODULES))
PARTS = {part.name: part for check in CHECKS for part in check.on}


def catalogue(custom: Mapping[str, str]) -> tuple[Check, ...]:
    """The built-in checks, and those of an instructor's own files, given by name and source."""
    checks = CHECKS + tuple(check for name, source in custom.items() for check in _custom(name, source))
    ids = [check.id for check in checks]
    if repeated := sorted({id for id in ids if ids.count(id) > 1}):
        raise ValueError(f"more than one check has the id {repeated[0]}")
    return checks


def for_parts(checks: Sequence[Check], present: Collection[str]) -> tuple[Check, ...]:
    """Where a check's own part is absent, its variant for a part that is present takes its place."""
    unusable = {check.id for check in checks if not all(part in present for part in check.parts)}
    variants = {
        each.id: each for each in _VARIANTS if each.id in unusable and all(part in present for part in each.parts)
    }
    return (*(check for check in checks if check.id not in variants), *variants.values())


@lru_cache(maxsize=64)
def _custom(name: str, source: str) -> tuple[Check, ...]:
    namespace: dict[str, Any] = {"__name__": name}
    exec(compile(source, name, "exec"), namespace)
    return tuple(check for check in _gather(Check, [namespace]) if check not in CHECKS)
