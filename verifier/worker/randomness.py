"""Making a user's random numbers repeatable, and noticing whether there were any."""

from __future__ import annotations

import ctypes
import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.random import bit_generator

Patch = tuple[Any, str, Any]  # object, attribute, new value

_seed_python = random.Random.seed
_seed_numpy = np.random.seed
_python: random.Random = random.random.__self__  # type: ignore[attr-defined]
_MERSENNE_TWISTER_BYTES = 625 * 4


class Randomness:
    def __init__(self) -> None:
        self._used = False
        self._seed = 0
        self._untouched = False  # whether the mark is the state that the seed gives
        self._made = 0  # unseeded generators since the last seeding
        self._generators: list[Any] = []
        self._twister = np.random.mtrand._rand._bit_generator
        # Comparing the generators' memory takes a small part of the time that asking for their states does.
        self._numpy_state = (ctypes.c_char * _MERSENNE_TWISTER_BYTES).from_address(self._twister.ctypes.state_address)
        self._python_state = (ctypes.c_char * _MERSENNE_TWISTER_BYTES).from_address(id(_python) + object.__basicsize__)
        self._mark = self._state()

    def patches(self) -> list[Patch]:
        """Every new numpy generator goes through one of the first two, whatever its class."""

        def seed_python(generator: random.Random, a: Any = None, version: int = 2) -> None:
            self._used = True
            _seed_python(generator, self._entropy(128) if a is None else a, version)

        return [
            (bit_generator, "randbits", self._entropy),
            (bit_generator, "_coerce_to_uint32_array", self._noticed(vars(bit_generator)["_coerce_to_uint32_array"])),
            (np.random, "seed", self._noticed(_seed_numpy)),
            (random.Random, "seed", seed_python),
            (random, "seed", lambda a=None, version=2: seed_python(_python, a, version)),
        ]

    def adopt(self, values: Iterable[Any]) -> None:
        """Generators made while loading are seeded with the rest, or each fresh worker would repeat one stream."""
        kinds = (np.random.Generator, np.random.RandomState, random.Random)
        self._generators = [value for value in values if type(value) in kinds]

    def reset(self) -> None:
        self.seed(0)
        self._used = False

    def seed(self, seed: int) -> None:
        if not self.used() and self._untouched and seed == self._seed and not self._generators:
            return
        self._seed, self._made, self._untouched = seed, 0, True
        _seed_numpy(seed % 2**32)
        _seed_python(_python, seed)
        for generator in self._generators:
            if isinstance(generator, np.random.Generator):
                generator.bit_generator.state = type(generator.bit_generator)().state
            else:
                generator.seed()
        self._mark = self._state()

    def used(self) -> bool:
        """Whether a generator was drawn from, made or seeded since `forget`."""
        self._used = self._used or self._state() != self._mark
        return self._used

    def forget(self) -> None:
        if self.used():
            self._used, self._untouched, self._mark = False, False, self._state()

    @contextmanager
    def unnoticed(self) -> Iterator[None]:
        """What happens inside leaves no trace in the generators."""
        before = self._used, self._made, self._numpy_state.raw, _python.getstate()
        try:
            yield
        finally:
            self._used, self._made, self._numpy_state.raw, python_state = before
            _python.setstate(python_state)

    def _state(self) -> tuple[bytes, bytes]:
        return self._numpy_state.raw, self._python_state.raw

    def _entropy(self, bits: int) -> int:
        self._used = True
        self._made += 1
        return (self._seed % 2**64 << 64 | self._made) % 2**bits

    def _noticed(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def noticed(*arguments: Any, **options: Any) -> Any:
            self._used = True
            return function(*arguments, **options)

        return noticed
