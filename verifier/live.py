"""Turn a live module, function, class or estimator into named definitions."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

from verifier.errors import InputError

Definitions = dict[str, Callable[..., Any]]


def definitions_of(code: Any) -> tuple[str, Definitions]:
    """A name for the report, and the definitions by name."""
    if isinstance(code, Mapping):
        return ", ".join(code), dict(code)
    if isinstance(code, ModuleType):
        package = code.__name__.partition(".")[0]
        return code.__name__, {
            name: value
            for name, value in vars(code).items()
            if callable(value) and str(getattr(value, "__module__", "")).partition(".")[0] == package
        }
    if not isinstance(code, type) and (hasattr(code, "fit") or hasattr(code, "train")):
        return type(code).__name__, {type(code).__name__: _copier(code)}
    if callable(code):
        name = getattr(getattr(code, "func", code), "__name__", type(code).__name__)
        return name, {name: code}
    raise InputError(f"cannot verify a {type(code).__name__}: give a path, module, function, class or estimator")


def _copier(estimator: Any) -> type:
    """A class whose constructor gives a copy of the estimator, with any of its parameters set anew."""
    parameters = estimator.get_params(deep=False) if hasattr(estimator, "get_params") else {}

    def new(cls: type, **changes: Any) -> Any:
        fresh = copy.deepcopy(estimator)
        return fresh.set_params(**changes) if changes else fresh

    methods = dict(inspect.getmembers(type(estimator), inspect.isfunction))
    methods |= {name: method for name in ("fit", "predict") if (method := getattr(type(estimator), name, None))}
    signature = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=value) for name, value in parameters.items()
    ]
    members = {name: method for name, method in methods.items() if not name.startswith("_")}
    return type(type(estimator).__name__, (), members | {"__new__": new, "__signature__": inspect.Signature(signature)})
