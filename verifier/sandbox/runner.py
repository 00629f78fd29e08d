"""A Runner whose code lives in a worker process, which is replaced whenever it dies."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from verifier.protocol import Call, Inventory, Outcome, Target, Trouble
from verifier.sandbox.budget import IMPORT_SECONDS
from verifier.sandbox.connection import GARBAGE, Connection, Ended, tidy
from verifier.sandbox.launch import launcher
from verifier.settings import Settings
from verifier.source import Submission
from verifier.worker.messages import PRELOADABLE, Answer, Batch, Began, Job, Loaded, Message, Needs, Ready, frame
from verifier.worker.text import MAX_NOTICES, one_line

MAX_FATAL_STEPS = 8
_MAX_STEPS = 50_000
_MAX_LOAD_SECONDS = 120  # of CPU time
_MAX_BATCH_BYTES = 2**27
_MAX_ALLOWANCE = 10
_Expected = TypeVar("_Expected", bound=Message)


class SandboxRunner:
    def __init__(self, submission: Submission, settings: Settings, wanted: Sequence[str]) -> None:
        self.inventory = Inventory()
        self.drew_random = False
        self._settings = settings
        self._job = Job(replace(submission, origins={}), tuple(wanted), settings.allowed_imports)
        self._preload: set[str] = set()
        self._connection: Connection | None = None
        self._loaded = Loaded(self.inventory, False, 1)
        self._used = False
        self._step: str | None = None

    def load(self) -> None:
        try:
            self._connect()
        except Ended as ended:
            self.inventory = Inventory(fault=ended.trouble)
        else:
            self.inventory, self.drew_random = _tidy_inventory(self._loaded.inventory), self._loaded.drew_random

    def call(self, target: Target, calls: Sequence[Call], cpu_seconds: float) -> list[Outcome]:
        outcomes: list[Outcome] = []
        self.drew_random = self._loaded.drew_random
        try:
            if calls:
                self._call(target, calls, cpu_seconds, outcomes)
        except Ended as ended:
            self.close()
            self.drew_random |= ended.drew_random
            outcomes.append(Outcome(trouble=ended.trouble))
        except BaseException:  # an interrupt: the answers still to come would be taken for the next batch's
            self.close()
            raise
        return outcomes

    def restart(self) -> None:
        if self._used:
            self.close()

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection, self._used = None, False

    def _call(self, target: Target, calls: Sequence[Call], cpu_seconds: float, outcomes: list[Outcome]) -> None:
        if self._connection and self._connection.is_orphaned():
            self.close()
        connection = self._connection or self._connect()
        self._used = True
        budget = cpu_seconds * min(max(self._loaded.allowance, 1), _MAX_ALLOWANCE)
        connection.received = 0
        connection.send(frame(Batch(target, list(calls))))
        for expected in range(len(calls), 0, -1):
            answer = _expect(Answer, connection.receive(budget, expected))
            self.drew_random |= answer.drew_random
            if connection.received > _MAX_BATCH_BYTES:
                raise Ended(Trouble("unreadable", "The returned values are too large to be answers"))
            if answer.trouble:
                if answer.trouble.kind in ("memory", "timeout", "crash", "undecided"):
                    raise Ended(tidy(answer.trouble))
                outcomes.append(Outcome(trouble=tidy(answer.trouble)))
                return
            outcomes.append(Outcome(answer.value, None, answer.changed, answer.frame))

    def _connect(self) -> Connection:
        """Start workers until one has loaded. A step that ends a worker is left out by the next."""
        while True:
            connection = self._start()
            try:
                message = self._load(connection)
                if isinstance(message, Loaded):
                    self._loaded = message
                    return connection
                packages = set(_expect(Needs, message).packages).intersection(PRELOADABLE) - self._preload
                if not packages:
                    raise Ended(GARBAGE)
                self._preload |= packages
            except Ended as ended:
                is_lost = ended.trouble.kind == "undecided" or len(self._job.fatal) >= MAX_FATAL_STEPS
                if is_lost or self._step is None or self._step in self._job.fatal:
                    self.close()
                    raise
                self._job.fatal[self._step] = ended.trouble
            self.close()

    def _start(self) -> Connection:
        """Whatever fails here is our failure, since the worker has not seen the code yet."""
        memory_mb = self._settings.memory_mb
        try:
            self._connection = Connection(launcher().start(memory_mb, self._preload), self._job.submission, memory_mb)
            problem = _expect(Ready, self._connection.receive(IMPORT_SECONDS)).problem
            if problem is None:
                return self._connection
        except OSError as error:
            problem = str(error)
        except Ended as ended:
            problem = ended.trouble.message
        self.close()
        raise Ended(Trouble("undecided", one_line(f"No worker could be started: {problem}")))

    def _load(self, connection: Connection) -> Message:
        connection.send(frame(self._job))
        self._step, budget = None, IMPORT_SECONDS
        for _ in range(_MAX_STEPS):
            message = connection.receive(budget)
            if not isinstance(message, Began):
                return message
            if connection.watch.total > _MAX_LOAD_SECONDS or connection.received > _MAX_BATCH_BYTES:
                break
            self._step = message.step
            budget = self._settings.cpu_seconds * min(max(message.allowance, 1), _MAX_ALLOWANCE)
            budget = IMPORT_SECONDS if message.importing else budget
        self._step = None
        raise Ended(Trouble("timeout", "Loading the code took too long"))


def _expect(kind: type[_Expected], message: Message) -> _Expected:
    if not isinstance(message, kind):
        raise Ended(GARBAGE)
    return message


def _tidy_inventory(inventory: Inventory) -> Inventory:
    return Inventory(
        tuple(definition for definition in inventory.definitions if definition.name.isidentifier()),
        tuple(filter(str.isidentifier, inventory.stubs)),
        tuple(map(one_line, inventory.notices[:MAX_NOTICES])),
        {name: tidy(trouble) for name, trouble in inventory.unloaded.items() if name.isidentifier()},
        inventory.fault and tidy(inventory.fault),
    )
