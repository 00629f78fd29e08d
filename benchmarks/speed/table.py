"""Printing a row: what each side cost, then each ratio beside its target."""

from __future__ import annotations

from typing import NamedTuple

from benchmarks.speed.measure import Cost


class Target(NamedTuple):
    name: str
    value: float
    least: float | None = None
    most: float | None = None

    @property
    def met(self) -> bool:
        return (self.least is None or self.value >= self.least) and (self.most is None or self.value <= self.most)

    def __str__(self) -> str:
        wanted = f"at most {self.most:.3g}" if self.least is None else f"at least {self.least:g}"
        return f"  {self.name:<62} {self.value:>8.4g}  {wanted:<14} {'met' if self.met else 'MISSED'}"


def heading(title: str) -> None:
    print(f"\n{title:<64} {'wall, s':>8} {'CPU, s':>8} {'peak, MB':>9}", flush=True)


def show(name: str, cost: Cost) -> Cost:
    print(f"  {name:<62} {cost.wall:8.2f} {cost.cpu:8.2f} {cost.megabytes:9.0f}", flush=True)
    return cost


def note(text: str) -> None:
    print(f"    {text}", flush=True)
