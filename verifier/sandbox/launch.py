"""How the judge gets workers: forked from a warm parent on Linux, and started afresh elsewhere."""

from __future__ import annotations

import atexit
import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any, NamedTuple

from verifier.sandbox import python

MECHANISMS = ("landlock", "user", "seccomp")
_PATIENCE = 300  # seconds, for a parent that is importing on a busy machine


class Protection(NamedTuple):
    files: bool  # whether the user's other files and the reference solvers are out of the code's reach
    description: str


class Process(NamedTuple):
    """A worker. Its id stays its own until `end` is called."""

    pid: int
    channel: socket.socket
    end: Callable[[], None]
    orphaned: Callable[[float], bool]  # whether its parent is dead, or dies within so many seconds


class Spawner:
    """A fresh Python for each worker."""

    def warm_up(self) -> None:
        """There is nothing to keep warm."""

    def close(self) -> None:
        """Each worker is ended by its runner, or ends when the judge does."""

    def disown(self) -> None:
        """A forked judge has nothing to let go of."""

    def protection(self) -> Protection:
        return Protection(
            False,
            "The code runs in a separate process with limits on time and memory. "
            "It can read and change your files, start programs and use the network.",
        )

    def start(self, memory_mb: int, preload: Collection[str]) -> Process:
        channel, theirs = socket.socketpair()
        scratch = _new_folder_name()
        with theirs:
            child = python.start("spawned", theirs, scratch, str(memory_mb))

        def end() -> None:
            child.kill()
            child.communicate()
            python.remove(scratch)

        return Process(child.pid, channel, end, lambda seconds: False)


class Forker:
    """The judge's end of a warm parent."""

    def __init__(self, mechanisms: Collection[str] = MECHANISMS) -> None:
        self._mechanisms = mechanisms
        self._lock = threading.RLock()
        self._parent: subprocess.Popen[bytes] | None = None
        self._preload: set[str] = set()
        self._asked = False

    def warm_up(self) -> None:
        with self._lock:
            if self._parent and self._parent.poll() is None:
                return
            self.close()
            self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            self._control.settimeout(_PATIENCE)
            theirs.setblocking(True)
            self._folder, self._asked = _new_folder_name(), False
            with theirs:
                self._parent = python.start("parent", theirs, self._folder, ",".join(self._mechanisms))

    def close(self) -> None:
        with self._lock:
            if parent := self._parent:
                self.disown()
                with suppress(subprocess.TimeoutExpired):
                    parent.wait(2 if self._asked else 0)
                parent.kill()
                parent.wait()
                python.remove(self._folder)

    def disown(self) -> None:
        """The parent ends once every copy of this socket is closed."""
        if self._parent and self._parent.stdin:
            self._control.close()
            self._parent.stdin.close()
            self._parent = None

    def protection(self) -> Protection:
        return Protection(*self._ask(["protection"], []))

    def start(self, memory_mb: int, preload: Collection[str]) -> Process:
        channel, theirs = socket.socketpair()
        with self._lock, theirs:
            self._preload.update(preload)
            pid = self._ask(["start", memory_mb, sorted(self._preload)], [theirs.fileno()])
            parent, control = self._parent, self._control

        def end() -> None:
            with self._lock, suppress(OSError):
                control.send(json.dumps(["end", pid]).encode())

        def orphaned(seconds: float) -> bool:
            assert parent
            with suppress(subprocess.TimeoutExpired):
                parent.wait(seconds)
            return parent.returncode is not None

        return Process(pid, channel, end, orphaned)

    def _ask(self, request: list[Any], descriptors: list[int]) -> Any:
        with self._lock:
            for _ in range(2):
                self.warm_up()
                self._asked, reply = True, b""
                try:
                    with suppress(OSError):
                        socket.send_fds(self._control, [json.dumps(request).encode()], descriptors)
                        reply = self._control.recv(4096)
                finally:
                    if not reply:  # after an interrupt too, or the reply would be taken for the next one
                        self.close()
                if reply:
                    return json.loads(reply)
        raise OSError("the process that starts workers does not answer")


def _new_folder_name() -> str:
    """The new process makes the folder, so that none is ever without a process to remove it."""
    return os.path.join(os.path.realpath(tempfile.gettempdir()), f"svm-verifier-{os.urandom(8).hex()}")


def _new_launcher() -> Forker | Spawner:
    return Forker() if sys.platform == "linux" else Spawner()


_launcher = _new_launcher()


def launcher() -> Forker | Spawner:
    return _launcher


def _after_fork() -> None:
    global _launcher
    _launcher.disown()
    _launcher = _new_launcher()


atexit.register(lambda: _launcher.close())
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_after_fork)
