"""The results folder. Every file appears whole or not at all, so a run may die at any moment."""

from __future__ import annotations

import os
import secrets
from pathlib import Path

import msgspec
from msgspec import Struct

from verifier.classroom.similarity import Shape
from verifier.errors import InputError
from verifier.report import Report

FORMAT = 1
OUTPUTS = ("gradebook.csv", "review.csv", "upload.csv", "class.html", "reports")


class Secret(Struct, frozen=True):
    format: int
    seed: int
    earlier_seeds: tuple[int, ...] = ()


class Record(Struct, frozen=True, kw_only=True):
    """What running one submission found, before any points are given."""

    format: int = FORMAT
    report: Report
    shapes: tuple[Shape, ...] = ()
    fault: str = ""  # how the toolkit failed, if it did

    @property
    def is_final(self) -> bool:
        """False when another try may decide more."""
        return all(result.status != "error" for result in self.report.checks)


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.private = folder / "store"
        if not self.private.is_dir() and (taken := [name for name in OUTPUTS if (folder / name).exists()]):
            raise InputError(f"{folder} holds a {taken[0]} that grading would overwrite; choose another --out")
        self.private.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.scratch = self.private / f"writing-{os.getpid()}"

    def seed(self, wanted: int | None) -> int:
        """The seed of these results. It is drawn once, and one that `wanted` replaces is still kept."""
        path = self.private / "seed.json"
        old = self._read_secret(path) if path.exists() else None
        if old and wanted in (None, old.seed):
            return old.seed
        seed = secrets.randbits(53) if wanted is None else wanted
        secret = Secret(FORMAT, seed, (*old.earlier_seeds, old.seed) if old else ())
        self.write(path, msgspec.json.encode(secret), durable=True)
        return seed

    def _read_secret(self, path: Path) -> Secret:
        try:
            secret = msgspec.json.decode(path.read_bytes(), type=Secret)
        except msgspec.DecodeError as error:
            raise InputError(f"{path} is damaged ({error}); restore it, or delete it to draw a new seed") from None
        if secret.format > FORMAT:
            raise InputError(f"{self.folder} was written by a newer release of svm-verifier; upgrade to open it")
        return secret

    def load(self, key: str) -> Record | None:
        """None when the record is missing or damaged: either way, the submission is graded again."""
        try:
            return msgspec.json.decode((self.private / f"{key}.json").read_bytes(), type=Record)
        except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
            return None

    def save(self, key: str, record: Record) -> None:
        self.write(self.private / f"{key}.json", msgspec.json.encode(record))

    def read(self, name: str) -> bytes | None:
        try:
            return (self.folder / name).read_bytes()
        except FileNotFoundError:
            return None

    def publish(self, name: str, content: bytes) -> None:
        """Write an output, unless it is already there as it should be."""
        if self.read(name) != content:
            self.write(self.folder / name, content)

    def offer(self, name: str, content: bytes) -> None:
        """Write a file for the instructor to edit, once."""
        if not (self.folder / name).exists():
            self.write(self.folder / name, content, durable=True)

    def write(self, path: Path, content: bytes, durable: bool = False) -> None:
        """`durable` also outlasts a power cut. Other files are checked when read, and made again."""
        path.parent.mkdir(exist_ok=True)
        try:
            with self.scratch.open("wb") as file:
                file.write(content)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            self.scratch.replace(path)
        except OSError:
            self.scratch.unlink(missing_ok=True)
            raise
