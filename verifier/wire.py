"""Arguments and answers as bytes. Arguments come from the judge and are trusted; answers are not."""

from __future__ import annotations

import importlib.util
import math
import struct
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from msgspec import msgpack
from numpy.typing import NDArray

from verifier.protocol import Opaque
from verifier.worker.text import one_line

MAX_DEPTH = 16
_FLOATS, _INTEGERS, _OPAQUE, _STAND_IN = range(4)
_SHAPES = [struct.Struct(f"<{dimensions}I") for dimensions in range(33)]


class StandIn(NamedTuple):
    """An argument that is not data: it travels as plain data, and is made anew for each call."""

    flatten: Callable[[Any], Any]
    rebuild: Callable[[Any], Any]


@cache
def kernels() -> ModuleType:
    """The kernel formulas, under a private name so that the solvers beside them stay out of reach."""
    path = Path(__file__).parents[1] / "reference" / "kernels.py"
    spec = importlib.util.spec_from_file_location("_verifier_kernels", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)  # dataclasses looks for it there
    spec.loader.exec_module(module)
    del sys.modules[spec.name]
    return module


# By the name of the argument's class.
STAND_INS = {
    "Kernel": StandIn(lambda k: (k.name, k.gamma, k.degree, k.coef0), lambda fields: kernels().Kernel(*fields)),
}


def pack(arguments: tuple[Any, ...]) -> bytes:
    """Encode the arguments of one call."""
    return msgpack.encode(_flatten(arguments))


def _flatten(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return array_to_wire(value, _INTEGERS if value.dtype.kind in "iu" else _FLOATS)
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, list | tuple):
        return [_flatten(item) for item in value]
    if isinstance(value, dict):
        return {key: _flatten(item) for key, item in value.items()}
    if value is None or isinstance(value, int | float | str):
        return value
    name = type(value).__name__
    if name not in STAND_INS:
        raise TypeError(f"a {name} cannot be sent as an argument")
    return msgpack.Ext(_STAND_IN, pack((name, STAND_INS[name].flatten(value))))


def array_to_wire(array: NDArray[Any], code: int = _FLOATS) -> msgpack.Ext:
    numbers = array.astype(np.float64 if code == _FLOATS else np.int64, copy=False)
    return msgpack.Ext(code, bytes((array.ndim,)) + _SHAPES[array.ndim].pack(*array.shape) + numbers.tobytes())


def opaque_to_wire(type_name: str) -> msgpack.Ext:
    return msgpack.Ext(_OPAQUE, one_line(type_name).encode())


def _argument(code: int, data: memoryview) -> Any:
    if code == _STAND_IN:
        name, fields = unpack(data)
        return STAND_INS[name].rebuild(fields)
    header = _SHAPES[data[0]]
    dtype = np.float64 if code == _FLOATS else np.int64
    return np.ndarray(header.unpack_from(data, 1), dtype, data, 1 + header.size).copy()


unpack: Callable[[bytes | memoryview], list[Any]] = msgpack.Decoder(ext_hook=_argument).decode


def answer_from_wire(code: int, data: memoryview) -> NDArray[np.float64] | Opaque:
    """Decode an array or an opaque object from a worker, or raise ValueError."""
    if code == _OPAQUE:
        return Opaque(one_line(str(data, "utf-8")))
    length = data.nbytes  # msgspec 0.19 leaves `len` at that of the whole message
    if code != _FLOATS or not length or not 0 < data[0] < len(_SHAPES) or length <= 4 * data[0]:
        raise ValueError("not an array")
    header = _SHAPES[data[0]]
    shape = header.unpack_from(data, 1)
    size = math.prod(shape)
    if 8 * size != length - 1 - header.size or (not size and math.prod(filter(None, shape)) > 2**20):
        raise ValueError("the shape does not fit the data")
    return np.ndarray(shape, np.float64, data, 1 + header.size).copy()


def check_answer(value: Any, depth: int = 0) -> None:
    """Raise ValueError unless a decoded answer holds only what an honest worker sends."""
    kind = type(value)
    if kind in (np.ndarray, float, str, Opaque) or value is None:
        return
    if kind is dict and all(type(key) is str for key in value):
        value = value.values()
    elif kind is not list:
        raise ValueError("not plain data")
    if depth > MAX_DEPTH:
        raise ValueError("nested too deeply")
    for item in value:
        check_answer(item, depth + 1)
