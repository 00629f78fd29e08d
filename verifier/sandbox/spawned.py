"""A worker that is a fresh Python, for systems where forking is absent or unsafe."""

from __future__ import annotations

import os
import socket
import threading

from verifier.sandbox import python
from verifier.sandbox.limits import set_limits
from verifier.worker.serve import Worker

_exit = os._exit


def main(channel: str, scratch: str, memory_mb: str) -> None:
    def leave() -> None:
        os.chdir(os.sep)
        python.remove(scratch)
        _exit(0)

    def leave_with_the_judge(lifeline: int) -> None:
        os.read(lifeline, 1)
        leave()

    os.mkdir(scratch, 0o700)
    try:
        threading.Thread(target=leave_with_the_judge, args=[python.detach()], daemon=True).start()
        worker = Worker()
        set_limits(int(memory_mb))
        connection = socket.socket(fileno=int(channel))
        connection.setblocking(True)
        worker.serve(connection, scratch)
    finally:
        leave()
