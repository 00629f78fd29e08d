"""Where jobs run: in processes on this machine, or on a Dask cluster."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from typing import Any, Protocol, TypeVar

from verifier.errors import InputError

Job = TypeVar("Job")
Answer = TypeVar("Answer")

TRIES = 3
CLUSTER_TIMEOUT = 30  # seconds to wait for the scheduler, and for its first worker


class Pool(Protocol):
    width: int  # how many jobs to have under way

    def submit(self, function: Callable[[Job], Answer], job: Job) -> Future[Answer]: ...

    def close(self) -> None: ...


def run_all(
    pool: Pool, function: Callable[[Job], Answer], jobs: Iterable[Job]
) -> Iterator[tuple[Job, Answer | BaseException]]:
    """Yield each job with its answer, or with the exception that ended its last try. Only a few are held at a time."""
    running: dict[Future[Answer], tuple[Job, int]] = {}

    def collect() -> list[tuple[Job, Answer | BaseException]]:
        finished: list[tuple[Job, Answer | BaseException]] = []
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            job, tries = running.pop(future)
            if future.cancelled():
                raise InputError("the cluster is gone. What was graded is kept; run the command again to go on")
            error = future.exception()
            if isinstance(error, InputError):
                raise error
            if error and tries < TRIES:
                running[pool.submit(function, job)] = job, tries + 1
            else:
                finished.append((job, error or future.result()))
        return finished

    for job in jobs:
        finished = []
        while len(running) >= pool.width:
            finished += collect()
        running[pool.submit(function, job)] = job, 1
        yield from finished
    while running:
        yield from collect()


class LocalPool:
    """An executor for each process, because one death breaks a whole executor and every job in it."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.latest: dict[ProcessPoolExecutor, Future[Any]] = {}

    def submit(self, function: Callable[[Job], Answer], job: Job) -> Future[Answer]:
        executor = next((executor for executor, future in self.latest.items() if future.done()), None)
        executor = executor or ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _follow_parent)
        try:
            self.latest[executor] = executor.submit(function, job)
        except BrokenProcessPool:
            self.latest.pop(executor)
            executor.shutdown()
            return self.submit(function, job)
        return self.latest[executor]

    def close(self) -> None:
        for executor in self.latest:
            executor.shutdown()


def _follow_parent() -> None:
    """End this process with the run, whether that is interrupted or killed."""
    parent = multiprocessing.parent_process()
    assert parent

    def watch() -> None:
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()


class DaskPool:
    """Jobs carry their own files, so the cluster needs no shared disk. Dask reruns the jobs of a worker that dies."""

    def __init__(self, address: str) -> None:
        import asyncio

        try:
            from distributed import Client
        except ImportError:
            raise InputError('--scheduler needs Dask: in the toolkit\'s folder, run pip install ".[dask]"') from None
        try:
            self.client = Client(address, timeout=CLUSTER_TIMEOUT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
        try:
            self.client.wait_for_workers(1, timeout=CLUSTER_TIMEOUT)
        except (TimeoutError, asyncio.TimeoutError):  # they differ in Python 3.10
            self.client.close()
            raise InputError(f"the Dask scheduler at {address} has no workers") from None
        self.executor = self.client.get_executor(pure=False)
        self.width = 2 * max(4, sum(self.client.nthreads().values()))

    def submit(self, function: Callable[[Job], Answer], job: Job) -> Future[Answer]:
        future: Future[Answer] = self.executor.submit(function, job)
        return future

    def close(self) -> None:
        self.executor.shutdown(wait=False)
        self.client.close()
