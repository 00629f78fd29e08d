"""Name the likely cause of a failure from what the code does. Thin evidence names none."""

from __future__ import annotations

import re
from collections.abc import Sequence

from msgspec.structs import replace

from checks.catalogue import SLIPS
from checks.part import Fit
from checks.slip import likely_cause
from verifier.engine.hearing import Hearing, Ruling
from verifier.engine.subject import Silence
from verifier.engine.trial import rulings

WITNESSES = 8
STATE_SURVIVES = "Something survives from one call to the next: this input is answered rightly when it comes first."


def diagnose(hearing: Hearing, misses: Sequence[Ruling]) -> str | None:
    """`misses` are the failures met while shrinking, the one that is shown last."""
    shown = misses[-1]
    if trouble := shown.trouble:
        if trouble.kind == "timeout":
            return hearing.check.if_endless
        cause = trouble.cause or _leaking_data(hearing, shown) or _index_past_the_end(trouble.message)
        return cause or hearing.check.if_broken
    if isinstance(shown.reply, Silence) and hearing.check.if_broken:
        return hearing.check.if_broken
    return _known_slip(hearing, misses) or _leaking_data(hearing, shown)


def _known_slip(hearing: Hearing, misses: Sequence[Ruling]) -> str | None:
    wrong: list[Fit] = []
    right: list[Fit] = []
    for ruling in rulings(hearing):
        if isinstance(ruling.reply, Fit) and ruling.applies:
            (wrong if ruling.violation else right).append(ruling.reply)
    shrunk = [miss.reply for miss in misses[1:] if isinstance(miss.reply, Fit)]
    slips = [slip for slip in SLIPS if hearing.subject.binding.part in slip.on]
    return likely_cause(slips, hearing.check.id, _spread(wrong) + shrunk[-2:], _spread(right))


def _spread(fits: list[Fit]) -> list[Fit]:
    """A few fits from small to large, since the smallest often cannot tell two slips apart."""
    return fits[:: max(1, len(fits) // WITNESSES)][:WITNESSES]


def _leaking_data(hearing: Hearing, miss: Ruling) -> str | None:
    """Hide the file's top-level data, and see whether the code misses any."""
    if miss.final:
        return None
    subject = hearing.subject
    reply = subject.ask([miss.case], target=replace(subject.binding.target, without_data=True))[0]
    trouble = reply.trouble if isinstance(reply, Silence) else None
    if trouble and trouble != miss.trouble and (name := re.match(r"NameError: name '(\w+)'", trouble.message)):
        return f"The code reads `{name[1]}`, which is data from the top level of the file, not from its arguments."
    return None


def _index_past_the_end(message: str) -> str | None:
    if re.match(r"IndexError: index ([1-9]\d*) is out of bounds for axis \d+ with size \1\b", message):
        return "An index goes one past the end of an array: with n entries, the last is n - 1."
    return None
