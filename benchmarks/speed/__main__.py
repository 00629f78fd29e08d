"""Run us and the peers side by side, and print each ratio beside its target. Exits 1 if a target is missed.

It needs Linux, the `test` extra and an idle machine. The peers are installed into benchmarks/speed/.venv on first use.
"""

from __future__ import annotations

import argparse
import compileall
import platform
import tempfile
from pathlib import Path

import psutil

from benchmarks.speed import rows
from benchmarks.speed.bench import Bench
from benchmarks.speed.measure import CORES, ROOT
from benchmarks.speed.scaling import scaling

ROWS = {
    "grade": rows.grading,
    "pytest": rows.plain_pytest,
    "bare": rows.bare_loop,
    "check": rows.cold_check,
    "help": rows.start_up,
    "rescore": rows.rescoring,
    "smo": rows.smo,
    "scaling": scaling,
}


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS)[:-1], help="default: all but scaling")
    parser.add_argument("--students", type=positive, default=200, metavar="N", help="default: 200")
    parser.add_argument("--peer-sample", type=positive, metavar="N", help="time the peers on the first N notebooks")
    parser.add_argument("--repeats", type=positive, default=5, metavar="N", help="runs of a short command; default: 5")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="of the class and of the cases; default: 0")
    options = parser.parse_args()

    memory = psutil.virtual_memory().total / 2**30
    print(f"{CORES} cores ({platform.machine()}), {memory:.0f} GB, Python {platform.python_version()}")
    print("CPU time and memory are those of the whole process tree, with shared pages counted once.")
    if options.peer_sample:
        print(f"The peers get only the first {options.peer_sample} notebooks and are compared per submission,")
        print("so their start-up weighs more than it would in the whole class.")
    for package in ("reference", "checks", "verifier"):
        compileall.compile_dir(ROOT / package, quiet=1)

    targets = []
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.students, options.peer_sample, options.seed, options.repeats)
        try:
            for row in options.rows:
                targets.extend(ROWS[row](bench))
        finally:
            print(f"\n{'Targets':<64} {'measured':>8}  wanted", *targets, sep="\n")
    return 0 if all(target.met for target in targets) else 1


if __name__ == "__main__":
    raise SystemExit(main())
