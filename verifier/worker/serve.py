"""The life of a confined worker: receive the files, load them, answer batches of calls."""

from __future__ import annotations

import faulthandler
import os
import signal
import socket
import sys
import tempfile
import traceback
import warnings
from collections.abc import Collection, Sequence
from contextlib import suppress
from types import FrameType
from typing import NoReturn

from msgspec import msgpack

from verifier import wire
from verifier.protocol import Trouble
from verifier.worker.messages import LENGTH, Answer, Batch, Began, Job, Loaded, Message, Needs, Ready, frame
from verifier.worker.session import PATCHES, Session, allowance
from verifier.worker.troubles import OUT_OF_TIME, located

_exit = os._exit
_decode_job = msgpack.Decoder(Job).decode
_decode_batch = msgpack.Decoder(Batch).decode


class Worker(Session):
    """Made before the fork, so that each worker has less to do."""

    channel: socket.socket

    def __init__(self) -> None:
        super().__init__()
        self._step: str | None = None
        self._loaded = False
        self._preloadable: Collection[str] = ()
        wire.kernels()
        warnings.simplefilter("ignore")

    def serve(self, channel: socket.socket, scratch: str, preloadable: Collection[str] = ()) -> None:
        """Return when the judge hangs up."""
        self.channel, self._preloadable = channel, preloadable
        self._settle(scratch)
        self._send(Ready())
        job = _decode_job(self._receive())
        _write_files(job.submission.files)
        inventory = self.load(job)
        self._step, self._loaded = None, True
        self._send(Loaded(inventory, self.randomness.used(), allowance()))
        while request := self._receive():
            batch = _decode_batch(request)
            for answer in self.answers(batch.target, batch.calls):
                self._send(answer)

    def _settle(self, scratch: str) -> None:
        os.chdir(scratch)
        os.environ.update(HOME=scratch, TMPDIR=scratch, MPLCONFIGDIR=scratch)
        tempfile.tempdir = scratch
        sys.argv = ["submission"]
        for owner, name, value in PATCHES + self.randomness.patches():
            setattr(owner, name, value)
        if sys.platform != "win32":
            faulthandler.enable(self.channel.fileno(), all_threads=False)
            signal.signal(signal.SIGXCPU, self._last_words)

    def _last_words(self, number: int, current: FrameType | None) -> NoReturn:
        """The judge has decided that time is up, and asks where the code was."""
        try:
            stack = reversed(list(traceback.walk_stack(current)))
            trouble = located(Trouble("timeout", OUT_OF_TIME), stack, self.places)
            self._send(Answer(trouble=trouble, drew_random=self.randomness.used()))
        finally:
            _exit(1)

    def _send(self, message: Message) -> None:
        self.channel.sendall(frame(message))

    def _receive(self) -> bytes:
        header = self._read(LENGTH.size)
        return header and self._read(*LENGTH.unpack(header))

    def _read(self, size: int) -> bytes:
        data = b""
        while len(data) < size and (more := self.channel.recv(size - len(data), socket.MSG_WAITALL)):
            data += more
        return data

    def begin_step(self, step: str) -> None:
        if not self._loaded:  # a file that is first imported during a call is part of that call
            self._step = step
            self._send(Began(step, allowance()))

    def begin_import(self, names: Sequence[str]) -> None:
        if self._step is None:
            return
        packages = tuple(one for one in self._preloadable if any(f"{name}.".startswith(f"{one}.") for name in names))
        if packages:
            self._send(Needs(packages))
            _exit(0)
        self._send(Began(self._step, 1, importing=True))

    def end_import(self) -> None:
        if self._step is not None:
            self.begin_step(self._step)


def _write_files(files: dict[str, bytes]) -> None:
    """Code is loaded from memory, so a name that this file system refuses costs nothing."""
    for name, content in files.items():
        with suppress(OSError, ValueError):
            os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
            with open(name, "wb") as file:
                file.write(content)
