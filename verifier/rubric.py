"""What each check is worth, and who may see it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from msgspec import Struct

from verifier.errors import InputError

if TYPE_CHECKING:
    from checks.claim import Check


class Criterion(Struct, frozen=True, kw_only=True):
    """One check, as it is graded."""

    id: str
    title: str
    parts: tuple[str, ...]
    earns_with: tuple[str, ...]
    points: float
    hidden: bool = False
    advisory: bool = False


def checks_of(parts: Collection[str], checks: Iterable[Check]) -> list[Check]:
    """The checks that read no function besides `parts`."""
    return [check for check in checks if set(check.parts) <= set(parts)]


def make_rubric(
    checks: Collection[Check],
    points: Mapping[str, float] | None = None,
    hidden: Collection[str] = (),
    advisory: Collection[str] = (),
) -> tuple[Criterion, ...]:
    """Grade `checks`. The other arguments name checks by id or by family."""
    free = {check.id for check in checks if check.severity == "advisory" or {check.id, check.family} & {*advisory}}
    worth = _worth([check for check in checks if check.id not in free], points or {})
    return tuple(
        Criterion(
            id=check.id,
            title=check.title,
            parts=tuple(check.parts),
            earns_with=tuple(check.earns_with),
            points=worth.get(check.id, 0.0),
            hidden=check.id in hidden or check.family in hidden,
            advisory=check.id in free,
        )
        for check in checks
    )


def _worth(graded: list[Check], points: Mapping[str, float]) -> dict[str, float]:
    """Points by id. What a family has left, after its checks that are named, goes to the rest by their weights."""
    worth = {check.id: float(points.get(check.id, check.points)) for check in graded}
    for name, total in points.items():
        if name in worth:
            continue
        family = [check.id for check in graded if check.family == name]
        rest = [id for id in family if id not in points]
        named = sum(worth[id] for id in family if id in points)
        left = round(total - named, 2)
        if not family and left:
            raise InputError(f"[points] gives {total:g} to {name}, which is advisory or needs a function not in parts")
        if left < 0 or (left and not any(worth[id] for id in rest)):
            raise InputError(f"[points] gives {total:g} to the family {name}, but {named:g} to its checks")
        worth.update(zip(rest, shares(left, [worth[id] for id in rest]), strict=True))
    return worth


def shares(total: float, weights: list[float], decimals: int = 2) -> list[float]:
    """Divide `total` by `weights` into rounded shares that add up to it."""
    whole = sum(weights) or 1
    marks = [round(total * reached / whole, decimals) for reached in accumulate(weights, initial=0.0)]
    return [round(high - low, decimals) for low, high in pairwise(marks)]
