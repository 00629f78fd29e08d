"""Wall time, CPU time and peak memory of commands and of every process that they start. Linux only."""

from __future__ import annotations

import ctypes
import os
import resource
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(sys.executable).parent
CORES = len(os.sched_getaffinity(0))
PR_SET_CHILD_SUBREAPER = 36


class Command(NamedTuple):
    words: Sequence[object]
    folder: Path = ROOT
    exit_codes: tuple[int, ...] = (0,)


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    outputs: list[str]


def run(command: Command) -> str:
    """What the command prints. Its own folder of programs comes first on the path, and bytecode is cached."""
    words = [str(word) for word in command.words]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    environment["PATH"] = os.pathsep.join([str(Path(words[0]).parent), os.environ["PATH"]])
    done = subprocess.run(words, cwd=command.folder, env=environment, capture_output=True, text=True, check=False)
    if done.returncode not in command.exit_codes:
        raise RuntimeError(f"{' '.join(words)} exited with {done.returncode}:\n{(done.stdout + done.stderr)[-3000:]}")
    return done.stdout


def once(*commands: Command, memory: bool = True) -> Cost:
    """Run the commands, one on each core at a time."""
    if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):  # so that orphans are counted too
        raise OSError("this system cannot account for a whole process tree")
    finished = threading.Event()
    with ThreadPoolExecutor(1) as watcher, ThreadPoolExecutor(CORES) as pool:
        peak = watcher.submit(_peak_memory, finished) if memory else None
        cpu, start = _cpu_of_children(), time.perf_counter()
        try:
            outputs = list(pool.map(run, commands))
            wall = time.perf_counter() - start
        finally:
            finished.set()
    psutil.wait_procs(psutil.Process().children(recursive=True), timeout=5)
    return Cost(wall, _cpu_of_children() - cpu, peak.result() if peak else 0.0, outputs)


def typical(command: Command, repeats: int) -> Cost:
    """Median times. Memory comes from a first run, which also warms the disk, since sampling slows a short command."""
    first = once(command)
    runs = [once(command, memory=False) for _ in range(repeats)]
    wall, cpu = statistics.median(each.wall for each in runs), statistics.median(each.cpu for each in runs)
    return first._replace(wall=wall, cpu=cpu)


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _peak_memory(finished: threading.Event) -> float:
    """The largest sampled sum of proportional set sizes, in which a page that forked workers share counts once."""
    peak, start = 0, time.perf_counter()
    while not finished.wait(min(0.5, 0.005 + (time.perf_counter() - start) / 20)):
        total = 0
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
        peak = max(peak, total)
    return peak / 2**20
