"""What isolation costs, in CPU time of the judge, the warm parent and the workers together. Linux only."""

from __future__ import annotations

import inspect
import time
from collections.abc import Callable

import numpy as np
import psutil

from reference import kernels
from verifier import sandbox, wire
from verifier.protocol import Call, Target
from verifier.settings import Settings
from verifier.source import from_files

ROUNDS = 200
BATCH = 100


def cpu_seconds() -> float:
    sandbox.protection()  # by the time it answers, the parent has reaped the workers that were closed
    [parent] = psutil.Process().children()
    return time.process_time() + sum(parent.cpu_times()[:4])


def cost(work: Callable[[], None]) -> float:
    start = cpu_seconds()
    work()
    return cpu_seconds() - start


def load(code: str) -> None:
    for _ in range(ROUNDS):
        with sandbox.open_runner(from_files("a", {"a.py": code.encode()}), Settings()):
            pass


def call(seeded: bool) -> None:
    arguments = wire.pack((np.ones((20, 3)), np.ones(20), kernels.LINEAR, 1.0))
    calls = [Call(arguments, seed if seeded else None) for seed in range(BATCH)]
    with sandbox.open_runner(from_files("a", {"a.py": b"def f(X, y, k, C): return y, 0.0"}), Settings()) as runner:
        for _ in range(ROUNDS):
            runner.call(Target("a.py", "f"), calls, 1.0)


if __name__ == "__main__":
    functions = [function for function, _ in kernels.FORMULAS.values()]
    script = "\n".join(["import numpy as np", *map(inspect.getsource, functions)])
    print(f"start, load and end a worker: {cost(lambda: load(script)) / ROUNDS * 1e3:.1f} ms")
    print(f"a call: {cost(lambda: call(seeded=False)) / ROUNDS / BATCH * 1e6:.0f} microseconds")
    print(f"a call with a new seed: {cost(lambda: call(seeded=True)) / ROUNDS / BATCH * 1e6:.0f} microseconds")
