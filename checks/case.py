"""A case is one input, with whatever is known about its answer cached on it."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from checks.style import TEMPLATE, Style
from reference.kernels import LINEAR, Array, Kernel

C = TypeVar("C", bound="Case")
L = TypeVar("L", bound="Labelled")


def array(*axes: str, labels: bool = False, dtype: type = float) -> Any:
    """An array argument. Arguments that share an axis name shrink together; labels keep their values."""
    return field(metadata={"axes": axes, "labels": labels, "dtype": dtype})


def number(*simplest: Any) -> Any:
    """An argument that shrinks to one of the given values. The first is its default."""
    return field(default=simplest[0], metadata={"simplest": simplest})


@dataclass(frozen=True, eq=False)
class Case:
    """Subclasses declare their fields with `array` and `number`, under the template's argument names."""

    style: Style = field(default=TEMPLATE, kw_only=True, repr=False)

    def valid(self) -> bool:
        """Whether it is fair to ask this."""
        return True

    def more_patient(self: C) -> C | None:
        """The same problem with a larger budget, where an answer may be short for want of one."""
        return None

    def under(self: C, style: Style) -> C:
        """The nearest case that code of this style can be given."""
        changes: dict[str, Any] = {"style": style, **dict(style.fixed)}
        if hasattr(self, "kernel"):
            changes["kernel"] = style.kernel_for(self.kernel)
        unchanged = all(getattr(self, name) == value for name, value in changes.items())
        return self if unchanged else replace(self, **changes)

    @cached_property
    def axes(self) -> dict[str, tuple[str, ...]]:
        return {f.name: f.metadata["axes"] for f in fields(self) if "axes" in f.metadata}

    @cached_property
    def sizes(self) -> dict[str, int]:
        """The length of each axis."""
        return {
            axis: length
            for name, axes in self.axes.items()
            for axis, length in zip(axes, getattr(self, name).shape, strict=True)
        }

    @cached_property
    def fingerprint(self) -> int:
        """A number that depends on the arrays alone."""
        return zlib.crc32(b"".join(getattr(self, name).tobytes() for name in self.axes))

    def take(self: C, axis: str, indices: Any) -> C:
        """Keep, or reorder, the given rows or columns in every argument."""
        changes: dict[str, Any] = {name: getattr(self, name) for name in self.axes}
        for name, axes in self.axes.items():
            for position in (position for position, other in enumerate(axes) if other == axis):
                changes[name] = changes[name].take(indices, position)
        return replace(self, **changes)

    @cached_property
    def complexity(self) -> tuple[float, ...]:
        """Orders cases from the easiest to work through by hand."""
        values = np.concatenate([getattr(self, name).ravel() for name in self.axes])
        unusual = sum(getattr(self, f.name) != f.default for f in fields(self) if "simplest" in f.metadata)
        awkward = np.abs(values).sum() + 10 * np.count_nonzero(values % 1) + np.count_nonzero(values < 0) / 2
        return self.sizes.get("n", 0), values.size, unusual, awkward

    def simpler(self: C) -> Iterator[C]:
        """Fair cases that are one edit simpler, the boldest edits first."""
        for edited in self._edits():
            case = edited.under(self.style)
            if case.complexity < self.complexity and case.valid():
                yield case

    def _edits(self: C) -> Iterator[C]:
        for axis, length in self.sizes.items():
            if length > 5:
                yield from (self.take(axis, half) for half in np.array_split(range(length), 2))
            if length > 1:
                yield from (self.take(axis, np.delete(range(length), i)) for i in reversed(range(length)))
        for f in fields(self):
            value = getattr(self, f.name)
            if "simplest" in f.metadata and value not in f.metadata["simplest"]:
                yield from (replace(self, **{f.name: simple}) for simple in f.metadata["simplest"])
            elif "axes" in f.metadata and not f.metadata["labels"]:
                yield from (replace(self, **{f.name: plain}) for plain in _plainer(value))


def _plainer(values: Array) -> Iterator[Any]:
    yield np.round(values)
    yield np.sign(values)
    yield values - values[0]
    yield values * 2
    yield np.trunc(values / 2)
    for index in list(np.ndindex(values.shape))[:12]:
        value = values[index]
        for plain in dict.fromkeys((0, 1, np.trunc(value / 2), np.trunc(value - np.sign(value)), abs(value))):
            edited = values.copy()
            edited[index] = plain
            yield edited


@dataclass(frozen=True, eq=False)
class Labelled(Case):
    """Points with labels +1 and -1, and a kernel."""

    X: Array = array("n", "d")
    y: Array = array("n", labels=True)
    kernel: Kernel = number(LINEAR)

    def valid(self) -> bool:
        return set(self.y.tolist()) == {-1, 1}

    def under(self: L, style: Style) -> L:
        case = super().under(style)
        if style.columns in (None, case.X.shape[1]):
            return case
        return replace(case, X=np.pad(case.X, ((0, 0), (0, style.columns or 0)))[:, : style.columns])

    @cached_property
    def K(self) -> Array:
        return self.kernel(self.X, self.X)

    @property
    def linear(self) -> bool:
        return self.kernel.name == "linear"

    @cached_property
    def queries(self) -> Array:
        """Where a model's own predictor is asked: at the data, between them and beyond them."""
        others = np.roll(self.X, 1, axis=0)
        return np.vstack([self.X, (3 * self.X + others) / 4, 2 * self.X - others, -self.X / 2])
