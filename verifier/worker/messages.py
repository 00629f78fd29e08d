"""The frames on a worker's channel: four bytes of length, then MessagePack."""

from __future__ import annotations

import struct
from typing import Any

from msgspec import Struct, msgpack

from verifier.protocol import Call, Inventory, Target, Trouble
from verifier.source import Submission

LENGTH = struct.Struct("<I")
MAX_FRAME = 9 * 2**20

# What a warm parent imports for its workers on request. Nothing else is ever imported outside the confinement.
PRELOADABLE = (
    "cvxopt",
    "cvxpy",
    "matplotlib",
    "pandas",
    "scipy",
    *(f"scipy.{name}" for name in ("integrate", "interpolate", "linalg", "optimize", "sparse", "spatial", "special")),
    "scipy.stats",
    "sklearn",
    *(f"sklearn.{name}" for name in ("datasets", "linear_model", "metrics", "model_selection", "multiclass", "svm")),
    "sklearn.preprocessing",
    "sympy",
)


class Job(Struct, frozen=True):
    submission: Submission
    wanted: tuple[str, ...]
    allowed_imports: tuple[str, ...] | None
    fatal: dict[str, Trouble] = {}  # the steps that ended earlier workers, and are not tried again


class Batch(Struct, array_like=True):
    target: Target
    calls: list[Call]


class Message(Struct, array_like=True, tag=True):
    """From a worker."""


class Ready(Message):
    """The first message, sent before the worker has seen the user's code."""

    problem: str | None = None


class Began(Message):
    step: str
    allowance: int
    importing: bool = False


class Needs(Message):
    """The worker would rather be forked anew from a parent that has imported these."""

    packages: tuple[str, ...]


class Loaded(Message):
    inventory: Inventory
    drew_random: bool
    allowance: int


class Answer(Message):
    value: Any = None
    changed: tuple[int, ...] = ()
    trouble: Trouble | None = None
    drew_random: bool = False
    frame: bytes = b""  # filled in by the judge


_encode = msgpack.Encoder().encode


def frame(message: Struct) -> bytes:
    body = _encode(message)
    return LENGTH.pack(len(body)) + body
