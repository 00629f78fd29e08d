"""A binding ties one template function to the user's code: how to call it, and how to read what comes back."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from checks.case import Case
from checks.part import Part
from checks.style import Style
from verifier import wire
from verifier.protocol import Target


@dataclass(frozen=True)
class Binding:
    """A function of the template's shape. Discovery subclasses it for other shapes."""

    part: Part
    target: Target
    style: Style
    order: tuple[str, ...] = ()  # the template's parameters, in the order in which the function takes them

    def pack(self, case: Case) -> bytes:
        return _packed(case, self.order)

    def values(self, case: Case, returned: Any) -> dict[str, Any]:
        """What came back, by the template's names and in its conventions."""
        if self.target.routine and isinstance(returned, list) and len(returned) == 2:
            return self.part.name_values(returned[0]) | {"seen": returned[1]}
        return self.part.name_values(returned)

    def describe(self) -> str | None:
        """What was inferred, if anything."""
        return None


@lru_cache(maxsize=16384)
def _packed(case: Case, names: tuple[str, ...]) -> bytes:
    return wire.pack(tuple(getattr(case, name) for name in names))
