"""Users' text, made fit for a report."""

from __future__ import annotations

import re

MAX_CHARACTERS = 300
MAX_NOTICES = 10
MODULE_PREFIX = "_submission_"  # users' modules bear it in `sys.modules`, so that they shadow nothing

_VARYING = re.compile(rf" at 0x[0-9a-fA-F]+|\b0x[0-9a-fA-F]{{9,}}|{MODULE_PREFIX}")


def one_line(text: str) -> str:
    """Short, printable, and free of addresses, which differ from run to run."""
    text = " ".join(_VARYING.sub("", text[: 10 * MAX_CHARACTERS]).split())
    if not text.isprintable():
        text = "".join(character if character.isprintable() else "?" for character in text)
    return text if len(text) <= MAX_CHARACTERS else text[: MAX_CHARACTERS - 3] + "..."
