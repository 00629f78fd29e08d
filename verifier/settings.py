"""Everything, besides the code itself, that decides what the checks find. Points are not here."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

Effort = Literal["quick", "default", "thorough"]


class Settings(Struct, frozen=True, kw_only=True):
    seed: int = 0
    effort: Effort = "default"
    parts: tuple[str, ...] | None = None  # check only these template functions
    allowed_imports: tuple[str, ...] | None = None  # besides numpy and the standard library; None allows all
    cpu_seconds: float = 2.0  # per call, on the reference machine
    wall_seconds: float = 300.0  # per submission; past it there is no verdict, never a failure
    memory_mb: int = 2048
    perceptron_order: Literal["any", "cyclic", "restart"] = "any"  # the textbook variant that a course requires
    perceptron_ties: Literal["any", "mistake", "positive", "negative"] = "any"  # what a score of 0 counts as
    custom_checks: dict[str, str] = {}  # the instructor's own check files: name and source
