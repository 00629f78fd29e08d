"""Who handed in what, from the metadata file of a Gradescope export."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from msgspec import Struct

from verifier.classroom.archive import Member
from verifier.errors import InputError

METADATA = "submission_metadata.yml"


class Submitter(Struct, frozen=True):
    folder: str
    name: str
    sid: str
    email: str
    submitted: datetime | None


def submitters(metadata: Member) -> Iterator[Submitter]:
    import yaml

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # reads all as text, so that an id keeps its zeros
    with io.TextIOWrapper(metadata.open(), encoding="utf-8-sig", errors="replace") as lines:
        try:
            for entry in _entries(lines):
                for folder, about in (yaml.load(entry, loader) or {}).items():
                    time = yaml.safe_load(about.get(":created_at", ""))
                    yield from _people(folder, about, time if isinstance(time, datetime) else None)
        except (yaml.YAMLError, AttributeError, ValueError) as error:
            raise InputError(f"{METADATA} is not as Gradescope writes it: {error}") from None


def _people(folder: str, about: dict[str, Any], time: datetime | None) -> Iterator[Submitter]:
    for person in about.get(":submitters") or ():
        yield Submitter(folder, person.get(":name") or folder, person.get(":sid", ""), person.get(":email", ""), time)


def _entries(lines: Iterable[str]) -> Iterator[str]:
    """The file one submission at a time: it holds every past autograder result, and can be very large."""
    entry: list[str] = []
    for line in lines:
        if line[0].isalnum():
            yield "".join(entry)
            entry = []
        entry.append(line)
    yield "".join(entry)
