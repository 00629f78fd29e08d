"""Turn a live module, function, class or estimator into named definitions."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

from checks.catalogue import PARTS
from verifier.errors import InputError

Definitions = dict[str, Callable[..., Any]]


def definitions_of(code: Any) -> tuple[str, Definitions]:
    """A name for the report, and the definitions by name."""
    if isinstance(code, Mapping):
        if strays := [name for name, value in code.items() if not (isinstance(name, str) and callable(value))]:
            raise InputError(f"a dict to verify holds functions or classes by name, and {strays[0]!r} is not one")
        return ", ".join(code), dict(code)
    if isinstance(code, ModuleType):
        return code.__name__, _of_module(code)
    if not isinstance(code, type) and (hasattr(code, "fit") or hasattr(code, "train")):
        return type(code).__name__, {type(code).__name__: _configured_class(code)}
    if callable(code):
        name = getattr(getattr(code, "func", code), "__name__", type(code).__name__)
        return name, {name: code}
    raise InputError(f"cannot verify a {type(code).__name__}: give a path, module, function, class or estimator")


def _of_module(module: ModuleType) -> Definitions:
    """What its own package defines, and whatever else bears a template name."""
    package = module.__name__.partition(".")[0]
    return {
        name: value
        for name, value in vars(module).items()
        if callable(value) and (name in PARTS or str(getattr(value, "__module__", "")).partition(".")[0] == package)
    }


def _configured_class(estimator: Any) -> type:
    """A class that makes untrained estimators of this kind, with this one's parameters as their defaults."""
    kind, parameters = type(estimator), _parameters(estimator)

    def new(cls: type, **changes: Any) -> Any:
        return kind(**copy.deepcopy(parameters) | changes)

    keyword = inspect.Parameter.KEYWORD_ONLY
    signature = inspect.Signature(
        [inspect.Parameter(name, keyword, default=value) for name, value in parameters.items()]
    )
    methods = {name: method for name, method in inspect.getmembers(kind, inspect.isfunction) if name[0] != "_"}
    return type(kind.__name__, (), methods | {"__new__": new, "__signature__": signature})


def _parameters(estimator: Any) -> dict[str, Any]:
    name = type(estimator).__name__
    if not hasattr(estimator, "get_params"):
        raise InputError(f"this {name} has no get_params, so untrained copies cannot be made: verify its class")
    if any(hasattr(value, "fit") for value in estimator.get_params(deep=True).values()):
        inner = "pipeline[-1]" if hasattr(estimator, "steps") else "its `estimator`"
        raise InputError(
            f"a {name} wraps other estimators, and the checks must know the very data that the solver is given:"
            f" verify the perceptron or SVM inside it, such as {inner}"
        )
    return estimator.get_params(deep=False)
