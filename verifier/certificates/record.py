"""A certificate. Text, JSON and HTML only render this record."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, fields
from typing import Any

import msgspec

from reference.kernels import Array

FORMAT = 1


@dataclass(frozen=True)
class Condition:
    id: str
    claim: str
    value: float
    limit: float

    @property
    def ok(self) -> bool:
        return self.value <= self.limit


@dataclass(frozen=True)
class Row:
    """A row whose margin y f(x) misses what its alpha demands. Rows count from 0."""

    row: int
    label: str
    alpha: float
    C: float
    margin: float
    should_be: str
    miss: float


@dataclass(frozen=True, eq=False)
class Pair:
    """The SVM of two classes. The arrays have an entry for each of `rows`."""

    positive: str
    negative: str
    support_vectors: int
    free_vectors: int
    b: float
    primal: float
    dual: float
    conditions: tuple[Condition, ...]
    worst_rows: tuple[Row, ...]
    rows: Array = field(repr=False)
    alpha: Array = field(repr=False)
    C: Array = field(repr=False)
    margins: Array = field(repr=False)
    misses: Array = field(repr=False)

    @property
    def ok(self) -> bool:
        return all(condition.ok for condition in self.conditions)

    @property
    def feasible(self) -> bool:
        return self.condition("box").ok and self.condition("equality").ok

    @property
    def gap(self) -> float:
        return self.primal - self.dual

    @property
    def relative_gap(self) -> float:
        """The gap as a share of the primal objective."""
        return self.gap / abs(self.primal) if 0 < abs(self.primal) < math.inf else math.inf

    @property
    def severity(self) -> tuple[bool, float]:
        """Greatest for the pair that is furthest from its optimum."""
        kkt = self.condition("kkt")
        return not self.ok, kkt.value / kkt.limit

    def condition(self, id: str) -> Condition:
        return next(condition for condition in self.conditions if condition.id == id)


@dataclass(frozen=True, repr=False)
class Certificate:
    """Whether a model is optimal for its data. Under an indefinite kernel, `ok` shows only a stationary point."""

    model: str
    kernel: str
    rows: int
    C: float
    tol: float
    indefinite: bool
    pairs: tuple[Pair, ...]
    faults: tuple[str, ...]
    hints: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def ok(self) -> bool:
        return not self.faults and all(pair.ok for pair in self.pairs)

    @property
    def verdict(self) -> str:
        if not self.ok:
            return "faulty" if self.faults else "not optimal"
        return "stationary" if self.indefinite else "optimal"

    def to_json(self) -> bytes:
        """Everything but the arrays. An infinite number is written as null."""
        pairs = [
            _summary(pair)
            | {"ok": pair.ok, "gap": pair.gap, "conditions": [_summary(c) | {"ok": c.ok} for c in pair.conditions]}
            for pair in self.pairs
        ]
        record = {"format": FORMAT, "ok": self.ok, "verdict": self.verdict} | _summary(self) | {"pairs": pairs}
        return msgspec.json.format(msgspec.json.encode(record))

    def to_html(self) -> str:
        """A page that stands alone, with the margins plotted against alpha."""
        from verifier.certificates.page import page

        return page(self, "certificate.html")

    def _repr_html_(self) -> str:
        from verifier.certificates.page import page

        return page(self, "certificate_cell.html")

    def __repr__(self) -> str:
        from verifier.certificates.text import describe

        return describe(self)

    def __bool__(self) -> bool:
        """So that `assert certify(...)` cannot pass by accident."""
        return self.ok


def _summary(record: Any) -> dict[str, Any]:
    return {item.name: getattr(record, item.name) for item in fields(record) if item.repr}
