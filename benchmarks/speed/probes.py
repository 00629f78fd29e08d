"""What the benchmark times inside a process of its own: `python -m benchmarks.speed.probes NAME ARGUMENTS`.

The last line printed is the answer, as JSON.
"""

from __future__ import annotations

import json
import sys
import time
from typing import Any

from benchmarks.speed.students import PARTS, make_class


def cases(seed: int) -> dict[str, list[dict[str, Any]]]:
    """The arguments of each call that a right submission gets."""
    from checks import catalogue
    from checks.sampling import cases_for
    from checks.style import TEMPLATE

    parts = [catalogue.PARTS[name] for name in PARTS]
    return {part.name: [part.arguments(case) for case in cases_for(part, TEMPLATE, seed, "default")] for part in parts}


def count(seed: int) -> int:
    return sum(map(len, cases(seed).values()))


def bare_loop(size: int, seed: int) -> float:
    """The CPU time of the calls alone, for a class of right submissions."""
    calls, seconds = cases(seed), 0.0
    for student in make_class(size, seed, all_right=True):
        functions: dict[str, Any] = {}
        exec(student.definitions, functions)
        start = time.process_time()
        for name, inputs in calls.items():
            for arguments in inputs:
                functions[name](**arguments)
        seconds += time.process_time() - start
    return seconds


def smo() -> dict[str, Any]:
    from benchmarks import smo

    return {"cache_mb": smo.CACHE_MB, "sizes": [measurement._asdict() for measurement in smo.main()]}


if __name__ == "__main__":
    probe = {"count": count, "bare_loop": bare_loop, "smo": smo}[sys.argv[1]]
    print(json.dumps(probe(*map(int, sys.argv[2:]))))
