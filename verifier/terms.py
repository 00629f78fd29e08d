"""The keys of assignment.toml, read with a helpful message for each slip."""

from __future__ import annotations

import difflib
import re
import sys
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_type_hints

import msgspec
from msgspec import Meta, Struct

from verifier.errors import InputError
from verifier.settings import Effort, Settings

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

FORMAT = 1
MAX_BYTES = 1 << 20
DEFAULTS = Settings()

# Lines that look right and are not TOML, each with its remedy.
SLIPS = {
    r"=\s*\d+,\d": "write decimals with a point, as in 2.5",
    "[\u2018\u2019\u201c\u201d\u201e]": 'use straight quotes, as in "svm"',
    r"^\s*\w+\.\w+\s*=": 'put a check id in quotes, as in "svm.hard_margin" = 5',
    "[\u00a0\u3000]": "this line holds a space that is not an ordinary one; type it again",
    r"\"\s*;": "separate the items of a list with commas",
}


class Limits(Struct, frozen=True):
    cpu_seconds: Annotated[float, Meta(gt=0, le=3600)] = DEFAULTS.cpu_seconds
    memory_mb: Annotated[int, Meta(ge=256, le=1 << 20)] = DEFAULTS.memory_mb


class Variant(Struct, frozen=True):
    order: Literal["any", "cyclic", "restart"] = "any"
    ties: Literal["any", "mistake", "positive", "negative"] = "any"


class Terms(Struct, frozen=True, kw_only=True):
    """The keys of the file."""

    format: int = FORMAT
    title: str = "Assignment"
    parts: Annotated[tuple[str, ...], Meta(min_length=1)]
    hidden: tuple[str, ...] = ()
    advisory: tuple[str, ...] = ()
    allowed_imports: tuple[str, ...] | None = None
    check_files: tuple[str, ...] = ()
    hidden_check_files: tuple[str, ...] = ()
    effort: Effort = DEFAULTS.effort
    points: dict[str, float] = {}
    limits: Limits = Limits()
    perceptron: Variant = Variant()


def require_known(names: Iterable[str], known: Collection[str], kind: str) -> None:
    """Refuse a name that is not known, and offer the nearest one that is."""
    for name in names:
        if name not in known:
            [nearest] = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0)
            raise InputError(f"unknown {kind} {name!r}; the nearest is {nearest!r}")


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than 1 MB")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text + "\n")  # so that an error in the last line has a line number
    except RecursionError:
        raise InputError("its lists are nested too deeply") from None
    except ValueError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1].strip()[:200] if place else ""
        remedies = [remedy for slip, remedy in SLIPS.items() if re.search(slip, line)]
        raise InputError("\n  ".join(filter(None, [f"not valid TOML: {error}", line, *remedies]))) from None


def read_terms(text: str) -> Terms:
    table = _parse(text)
    if table.get("format", FORMAT) != FORMAT:
        raise InputError(f"it has format = {table['format']!r}, and this release of svm-verifier reads format {FORMAT}")
    if "seed" in table:
        raise InputError("students can read this file, so it holds no seed; grade and package draw a secret one")
    _check_spelling(table, Terms)
    if isinstance(table.get("points"), dict):
        _check_placement(table["points"])
        table["points"] = _points(table["points"])
    try:
        return msgspec.convert(table, Terms)
    except msgspec.ValidationError as error:
        raise InputError(str(error).replace("$.", "").replace("Object missing", "missing")) from None


def _check_spelling(table: dict[str, Any], shape: type) -> None:
    fields = get_type_hints(shape)
    require_known(table, fields, "key")
    for key, value in table.items():
        choices = [choice for choice in get_args(fields[key]) if isinstance(choice, str)]
        if choices and isinstance(value, str):
            require_known([value], choices, key)
        elif fields[key] in (Limits, Variant) and isinstance(value, dict):
            _check_placement(value)
            _check_spelling(value, fields[key])


def _check_placement(table: dict[str, Any]) -> None:
    for key in table.keys() & set(Terms.__struct_fields__) - {"perceptron"}:
        raise InputError(f"{key} belongs above the first [table] of the file")


def _points(table: dict[str, Any], prefix: str = "") -> dict[str, float]:
    """Points by id or family. TOML reads an unquoted `svm.hard_margin = 5` as a table named svm."""
    points = {}
    for key, value in table.items():
        if isinstance(value, dict) and not prefix:
            points.update(_points(value, f"{key}."))
        elif type(value) in (int, float) and 0 <= value <= 1e6:
            points[prefix + key] = value
        else:
            raise InputError(f"[points] {prefix}{key} must be a number from 0 to a million, without quotes")
    return points
