"""A small SVG plot. Colours are attributes, so that a picture needs no style sheet."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup, escape
from numpy.typing import ArrayLike

from reference.kernels import Array

BLUE, ORANGE, GREEN, RED, INK, GREY = "#1f5fbf", "#d9730d", "#17703a", "#d1001f", "#1c2330", "#6b7585"
LEFT, TOP, SIDE, WIDTH, HEIGHT = 48, 6, 240, 300, 284

Span = tuple[float, float]


@dataclass(frozen=True)
class Picture:
    panels: dict[str, Markup]  # SVG by title
    caption: str


def span(values: ArrayLike, padding: float = 0.1) -> Span:
    """An interval that holds `values` with room to spare."""
    numbers = np.asarray(values, dtype=float)
    low, high = float(numbers.min()), float(numbers.max())
    room = padding * (high - low) if high - low > 1e-9 * abs(high) + 1e-100 else max(abs(high) / 2, 1)
    return low - room, high + room


def svg(content: str, height: int = HEIGHT) -> Markup:
    return Markup(
        f'<svg viewBox="0 0 {WIDTH} {height}" role="img" font-size="10" font-family="sans-serif" fill="{INK}">'
        f"{content}</svg>"
    )


def text(x: float, y: float, words: str, anchor: str = "middle", colour: str = INK) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}">{escape(words)}</text>'


class Plot:
    """Square axes. Whatever lies outside them is cut off."""

    def __init__(self, xs: Span, ys: Span, x_name: str, y_name: str, x_ticks: Iterable[float] | None = None) -> None:
        self.xs, self.ys, self.x_name, self.y_name = xs, ys, x_name, y_name
        self.x_ticks = _ticks(xs) if x_ticks is None else x_ticks
        self.marks: list[str] = []

    def line(self, points: ArrayLike, colour: str = INK, width: float = 1.8, dashed: bool = False) -> None:
        dashes = ' stroke-dasharray="4 3"' if dashed else ""
        self.marks.append(
            f'<path d="{self._path(points)}" fill="none" stroke="{colour}" stroke-width="{width}"{dashes}/>'
        )

    def area(self, outlines: Iterable[ArrayLike], colour: str) -> None:
        path = "".join(f"{self._path(outline)}Z" for outline in outlines)
        self.marks.append(f'<path d="{path}" fill="{colour}" fill-opacity=".11" fill-rule="evenodd"/>')

    def dot(self, point: ArrayLike, colour: str, radius: float = 4.5) -> None:
        x, y = self._pixels(point)
        self.marks.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{colour}" stroke="#fff"/>')

    def square(self, point: ArrayLike, colour: str) -> None:
        x, y = self._pixels(point) - 5
        self.marks.append(f'<rect x="{x:.1f}" y="{y:.1f}" width="10" height="10" fill="{colour}" stroke="#fff"/>')

    def ring(self, point: ArrayLike, colour: str, radius: float = 10) -> None:
        x, y = self._pixels(point)
        self.marks.append(
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="none" stroke="{colour}" stroke-width="2"/>'
        )

    def label(self, point: ArrayLike, words: str, colour: str = INK, below: bool = False) -> None:
        x, y = self._pixels(point)
        written = text(x, y + (20 if below else -13), words, colour=colour)
        self.marks.append(f'<g stroke="#fff" stroke-width="3" paint-order="stroke">{written}</g>')

    def finish(self) -> Markup:
        frame = f'x="{LEFT}" y="{TOP}" width="{SIDE}" height="{SIDE}"'
        pieces = [f'<svg {frame} overflow="hidden">{"".join(self.marks)}</svg>']
        pieces.append(f'<rect {frame} fill="none" stroke="#b9c1cd"/>')
        for tick in self.x_ticks:
            pieces.append(text(LEFT + self._pixels((tick, 0))[0], TOP + SIDE + 14, f"{tick:.4g}", colour=GREY))
        for tick in _ticks(self.ys):
            pieces.append(text(LEFT - 4, TOP + 3 + self._pixels((0, tick))[1], f"{tick:.4g}", "end", GREY))
        pieces.append(text(LEFT + SIDE / 2, HEIGHT - 8, self.x_name))
        pieces.append(f'<g transform="rotate(-90)">{text(-TOP - SIDE / 2, 10, self.y_name)}</g>')
        return svg("".join(pieces))

    def _pixels(self, points: ArrayLike) -> Array:
        (left, right), (bottom, top) = self.xs, self.ys
        return ((np.asarray(points, dtype=float) - (left, top)) / (right - left, bottom - top) * SIDE).clip(-1e6, 1e6)

    def _path(self, points: ArrayLike) -> str:
        return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in self._pixels(points).tolist())


def _ticks(limits: Span) -> list[float]:
    """Round numbers within `limits`, six at most."""
    low, high = limits
    power = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) < 6)
    return [count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)]
