"""The engine's own process: one request in, as JSON on stdin, and one report out, as a line on stdout."""

from __future__ import annotations

import json
import sys

from verifier import sandbox
from verifier.errors import InputError


def main() -> None:
    sandbox.warm_up()

    import msgspec

    from verifier.api import verify

    try:
        report = verify(**json.load(sys.stdin))
    except InputError as error:
        sys.exit(str(error))
    print(msgspec.json.encode(report).decode(), flush=True)
