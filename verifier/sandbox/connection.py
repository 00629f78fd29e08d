"""The judge's end of one worker. Every byte that arrives may have been written by the user's code."""

from __future__ import annotations

import os
import re
import signal
import sys
import time
from contextlib import suppress
from functools import lru_cache

from msgspec import MsgspecError, msgpack
from msgspec.structs import replace

from verifier import wire
from verifier.protocol import Trouble
from verifier.sandbox.budget import TICK, Watch
from verifier.sandbox.launch import Process
from verifier.source import ADAPTER, Submission
from verifier.worker.cells import Cell, Unparsed, cells_of
from verifier.worker.messages import LENGTH, MAX_FRAME, Answer, Began, Loaded, Message, Needs, Ready
from verifier.worker.text import one_line

_decode = msgpack.Decoder(Ready | Began | Needs | Loaded | Answer, ext_hook=wire.answer_from_wire).decode
_CRASH_REPORT = b"Fatal Python error: "
_SHORT = 256  # bytes
_LAST_WORDS_SECONDS = 2.0
GARBAGE = Trouble("crash", "The code wrote to the channel that carries its answers")


class Ended(Exception):
    """The worker is of no more use."""

    def __init__(self, trouble: Trouble, drew_random: bool = False) -> None:
        self.trouble, self.drew_random = trouble, drew_random


class Connection:
    def __init__(self, process: Process, submission: Submission, memory_mb: int) -> None:
        self._process, self._submission = process, submission
        self._buffer = bytearray()
        self._unsent = memoryview(b"")
        self._next_look = time.monotonic() + TICK
        self.received = 0  # bytes
        self.watch = Watch(process.pid, memory_mb)
        process.channel.settimeout(TICK)

    def close(self) -> None:
        self._process.end()
        self._process.channel.close()

    def is_orphaned(self) -> bool:
        return self._process.orphaned(0)

    def send(self, data: bytes) -> None:
        """The bytes go out while `receive` waits, so that a worker that does not read is timed like any other."""
        self._unsent = memoryview(data)

    def receive(self, cpu_seconds: float, expected: int = 1) -> Message:
        """Return the next message, or raise Ended. `expected` is how many are still to come."""
        if message := self._take():
            return message
        self.watch.allow(cpu_seconds)
        if expected > 16 and not self._unsent:
            time.sleep(0.0005)  # waking for each answer would cost more than most calls do
        while True:
            if not self._exchange():
                raise Ended(self._death())
            if message := self._take():
                return message
            if time.monotonic() >= self._next_look:
                self._next_look = time.monotonic() + TICK
                if trouble := self.watch.look():
                    raise self._stop(trouble)

    def _exchange(self) -> bool:
        """Wait for at most a tick. Return False once the worker has hung up."""
        channel = self._process.channel
        try:
            if self._unsent:
                self._unsent = self._unsent[channel.send(self._unsent) :]
                return True
            data = channel.recv(2**16)
        except TimeoutError:
            return True
        except OSError:
            return False
        self._buffer += data
        self.received += len(data)
        return bool(data)

    def _take(self) -> Message | None:
        buffer = self._buffer
        if len(buffer) < LENGTH.size:
            return None
        end = LENGTH.size + LENGTH.unpack_from(buffer)[0]
        if end > MAX_FRAME:
            if _CRASH_REPORT.startswith(buffer[: len(_CRASH_REPORT)]) and len(buffer) < 2**17:
                return None
            raise Ended(GARBAGE)
        if len(buffer) < end:
            return None
        try:
            body = bytes(buffer[LENGTH.size : end])
            message = _short_message(body) if end <= _SHORT else _message(body)
        except (MsgspecError, ValueError, TypeError, OverflowError, RecursionError):
            raise Ended(GARBAGE) from None
        del buffer[:end]
        return message

    def _stop(self, trouble: Trouble) -> Ended:
        """The verdict stands. The worker is only asked which line it was on."""
        if trouble.kind == "undecided" or sys.platform == "win32":
            return Ended(trouble)
        deadline = time.monotonic() + _LAST_WORDS_SECONDS
        with suppress(OSError, Ended):
            os.kill(self._process.pid, signal.SIGXCPU)
            self.watch.allow(2 * TICK)
            while time.monotonic() < deadline and self._exchange():
                if isinstance(message := self._take(), Answer) and message.trouble:
                    where, code = message.trouble.where, message.trouble.code
                    return Ended(tidy(replace(trouble, where=where, code=code)), message.drew_random)
                if self.watch.look():
                    break
        return Ended(trouble)

    def _death(self) -> Trouble:
        if self._buffer.startswith(_CRASH_REPORT):
            return _crash(self._buffer.decode("ascii", "replace"), self._submission)
        if self._process.orphaned(0.02):
            return Trouble("undecided", "The process that starts workers was killed", cause="Try again.")
        return GARBAGE if self._buffer else Trouble("crash", "The interpreter died, or its channel was closed")


def _message(body: bytes) -> Message:
    message: Message = _decode(body)
    if type(message) is Answer:
        wire.check_answer(message.value)
        message.frame = body if len(body) <= _SHORT else b""
    return message


_short_message = lru_cache(maxsize=8192)(_message)  # classmates often send the same bytes


def tidy(trouble: Trouble) -> Trouble:
    """A worker's trouble with its texts capped. Only the judge may say that it could not decide."""
    where, code, cause = (text and one_line(text) for text in (trouble.where, trouble.code, trouble.cause))
    kind = "crash" if trouble.kind == "undecided" else trouble.kind
    return Trouble(kind, one_line(trouble.message), where, code, cause)


def _crash(report: str, submission: Submission) -> Trouble:
    """Read what faulthandler wrote: the signal, then the frames, innermost first and in ASCII."""
    reason = report.partition("\n")[0][len(_CRASH_REPORT) :]
    trouble = Trouble("crash", one_line(f"The interpreter crashed: {reason}"))
    cells: dict[str, Cell] = {}
    for name, content in {
        **submission.files,
        ADAPTER: submission.adapter or submission.files.get(ADAPTER, b""),
    }.items():
        with suppress(Unparsed):
            cells |= {cell.label.encode("ascii", "backslashreplace").decode(): cell for cell in cells_of(name, content)}
    for label, line in re.findall(r'File "(.{1,600})", line (\d{1,9})', report):
        if label in cells:
            where, code = cells[label].place(int(line))
            return tidy(replace(trouble, where=where, code=code))
    return trouble
