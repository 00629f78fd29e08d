"""Deciding, from outside, that a worker has had its share. Nothing is measured until a call has taken a while."""

from __future__ import annotations

import time
from contextlib import suppress
from functools import cache

import psutil

from verifier.protocol import Trouble
from verifier.worker import causes
from verifier.worker.troubles import OUT_OF_MEMORY, OUT_OF_TIME

TICK = 0.025  # seconds between two looks at a busy worker
IMPORT_SECONDS = 60.0
MIN_WALL_SECONDS = 120.0
_WALL_FACTOR = 30
_MIN_SLEEP_SECONDS = 1.0
_MAX_WRITTEN_BYTES = 2**30
_REFERENCE_SECONDS = 0.006  # the loop below, on the machine for which budgets are stated
_WAITING = (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED)


@cache
def slowness() -> float:
    """How much slower this machine is than the reference machine, and at least 1."""
    return max(1.0, min(_reference_loop() for _ in range(3)) / _REFERENCE_SECONDS)


def _reference_loop() -> float:
    start, total = time.thread_time(), 0.0
    for number in range(100_000):
        total += number * 0.5 % 3
    return time.thread_time() - start


class Watch:
    def __init__(self, pid: int, memory_mb: int) -> None:
        self._pid, self._memory = pid, memory_mb * 2**20
        self._process: psutil.Process | None = None
        self.total = 0.0  # CPU seconds, as of the latest look
        self.allow(IMPORT_SECONDS)

    def allow(self, cpu_seconds: float) -> None:
        """A new call or step begins."""
        self._budget = cpu_seconds
        self._cpu: float | None = None
        self._spent = self._asleep = self._waited = 0.0

    def look(self) -> Trouble | None:
        """Call once a tick. Ticks are counted, not timed, so that a judge that was suspended blames nobody."""
        self._waited += TICK
        with suppress(psutil.Error):  # a worker that died shows on its channel
            self._process = self._process or psutil.Process(self._pid)
            with self._process.oneshot():
                if trouble := self._time(self._process) or self._space(self._process):
                    return trouble
        if self._waited > max(MIN_WALL_SECONDS, _WALL_FACTOR * self._budget):
            return Trouble("undecided", "The machine was too busy to run the code", cause="Try again.")
        return None

    def _time(self, process: psutil.Process) -> Trouble | None:
        cpu = sum(process.cpu_times()[:2])
        if cpu == self._cpu and process.status() in _WAITING and not _has_running_thread(process):
            self._asleep += TICK
        self._spent += 0.0 if self._cpu is None else cpu - self._cpu
        self._cpu = self.total = cpu
        if self._spent > self._budget and self._spent > self._budget * slowness():
            return Trouble("timeout", OUT_OF_TIME)
        if self._asleep > max(self._budget, _MIN_SLEEP_SECONDS):
            return Trouble("timeout", OUT_OF_TIME, cause="It sleeps, or waits for something that never comes.")
        return None

    def _space(self, process: psutil.Process) -> Trouble | None:
        """Linux refuses private memory beyond the limit itself. This catches the rest, past a margin for libraries."""
        if process.memory_info().rss > self._memory + 2**29:
            return Trouble("memory", OUT_OF_MEMORY, cause=causes.MEMORY)
        with suppress(psutil.Error, OSError, ValueError, RuntimeError):  # not every kernel keeps these counts
            if psutil.LINUX and process.io_counters().write_bytes > _MAX_WRITTEN_BYTES:
                return Trouble("memory", "The code wrote more to disk than is allowed")
        return None


def _has_running_thread(process: psutil.Process) -> bool:
    """On a busy machine, the main thread may be waiting for another that gets no turn."""
    if not psutil.LINUX or process.num_threads() == 1:
        return False
    return any(psutil.Process(thread.id).status() == psutil.STATUS_RUNNING for thread in process.threads())
