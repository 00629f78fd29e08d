"""The warm parent: it has imported numpy, never sees a submission, and forks one confined worker on each request."""

from __future__ import annotations

import gc
import importlib
import json
import os
import signal
import socket
import tempfile
from contextlib import suppress
from typing import NoReturn

from verifier.sandbox import python
from verifier.sandbox.confine import Confinement
from verifier.worker.messages import PRELOADABLE, Ready, frame
from verifier.worker.serve import Worker

_exit = os._exit


class Parent:
    def __init__(self, folder: str, mechanisms: list[str]) -> None:
        self.folder = folder
        self.confinement = Confinement(folder, mechanisms)
        self.worker = Worker()
        self.preloadable = list(PRELOADABLE)
        self.scratch: dict[int, str] = {}  # by process id
        gc.freeze()

    def serve(self, control: socket.socket) -> None:
        """Return when the judge is gone."""
        while True:
            request, descriptors, _, _ = socket.recv_fds(control, 4096, 1)
            if not request:
                return
            match json.loads(request):
                case ["protection"]:
                    control.send(json.dumps(self.confinement.protection()).encode())
                case ["start", memory_mb, packages]:
                    self.preload(packages)
                    with socket.socket(fileno=descriptors[0]) as channel:
                        control.send(json.dumps(self.start(channel, control, memory_mb)).encode())
                case ["end", pid]:
                    self.end(pid)

    def preload(self, packages: list[str]) -> None:
        for name in filter(self.preloadable.__contains__, packages):
            self.preloadable.remove(name)
            with suppress(Exception):  # the worker will meet the same error, and report it
                importlib.import_module("matplotlib.pyplot" if name == "matplotlib" else name)
            gc.freeze()

    def start(self, channel: socket.socket, control: socket.socket, memory_mb: int) -> int:
        scratch = tempfile.mkdtemp(prefix="worker-", dir=self.folder)
        parent = os.getpid()
        pid = os.fork()
        if pid == 0:
            control.close()
            self._be_worker(channel, scratch, memory_mb, parent)
        self.scratch[pid] = scratch
        return pid

    def _be_worker(self, channel: socket.socket, scratch: str, memory_mb: int, parent: int) -> NoReturn:
        try:
            channel.setblocking(True)
            try:
                self.confinement.apply(scratch, memory_mb, parent)
            except Exception as error:
                channel.sendall(frame(Ready(f"the worker could not be confined: {error}")))
            else:
                self.worker.serve(channel, scratch, self.preloadable)
        finally:
            _exit(0)

    def end(self, pid: int) -> None:
        if pid in self.scratch:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
            python.remove(self.scratch.pop(pid))


def main(control: str, folder: str, mechanisms: str) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.close(python.detach())
    parent = None
    try:
        os.mkdir(folder, 0o700)
        parent = Parent(folder, mechanisms.split(","))
        parent.serve(socket.socket(fileno=int(control)))
    finally:
        for pid in list(parent.scratch) if parent else ():
            parent.end(pid)  # type: ignore[union-attr]
        python.remove(folder)
        _exit(0)
