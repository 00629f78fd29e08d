"""Describing live functions and classes as plain data."""

from __future__ import annotations

import hashlib
import inspect
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from verifier.protocol import Definition, Parameter

_Kind = inspect.Parameter
_UNEVALUATED: dict[str, Any] = {}
if sys.version_info >= (3, 14):  # an annotation may name what only a type checker imports
    import annotationlib

    _UNEVALUATED["annotation_format"] = annotationlib.Format.FORWARDREF


def describe(file: str, name: str, value: Callable[..., Any], text: str, imported: bool = False) -> Definition:
    """`text` is the source of the definition."""
    parameters, open_ended = parameters_of(value)
    digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
    methods = _methods(value) if isinstance(value, type) else None
    return Definition(file, name, parameters, methods, digest, imported, open_ended)


def parameters_of(function: Callable[..., Any], skip: int = 0) -> tuple[tuple[Parameter, ...], bool]:
    """The named parameters, and whether any number of arguments is taken."""
    try:
        found = list(inspect.signature(function, **_UNEVALUATED).parameters.values())
    except (TypeError, ValueError):
        return (), True
    named = tuple(
        Parameter(
            one.name,
            one.default is _Kind.empty,
            _plain(one.default),
            one.kind is _Kind.KEYWORD_ONLY,
            one.kind is _Kind.POSITIONAL_ONLY,
            one.default is not _Kind.empty and callable(one.default),
        )
        for one in found[skip:]
        if one.kind not in (_Kind.VAR_POSITIONAL, _Kind.VAR_KEYWORD)
    )
    return named, any(one.kind is _Kind.VAR_POSITIONAL for one in found)


def _methods(owner: type) -> dict[str, tuple[Parameter, ...]]:
    members = {name: member for base in owner.__mro__[-2::-1] for name, member in vars(base).items()}
    methods = {}
    for name, member in members.items():
        if name.startswith("__") and name != "__call__":
            continue
        if isinstance(member, staticmethod | classmethod):
            methods[name] = parameters_of(getattr(owner, name))[0]
        elif callable(member) and not isinstance(member, type):
            methods[name] = parameters_of(member, skip=int(hasattr(member, "__get__")))[0]
    return methods


def _plain(default: Any) -> bool | int | float | str | None:
    if isinstance(default, np.generic):
        default = default.item()
    if type(default) is int and abs(default) >= 2**63:
        return None
    if type(default) is str:
        return default if len(default) <= 100 and default.isprintable() else None
    return default if type(default) in (bool, int, float) else None
