"""Make a failing input as small as it can be, and see that it fails in a process that has seen nothing else."""

from __future__ import annotations

from verifier.engine.hearing import Hearing, Ruling

CALLS = 60
APPEALS = 3


def shrink(hearing: Hearing, guilty: Ruling) -> list[Ruling]:
    """Ever simpler misses of the same kind, beginning with `guilty`. The last has survived its appeal."""
    path, calls = [guilty], 0
    while calls < CALLS and not guilty.final:
        for case in path[-1].case.simpler():
            if not (hearing.check.when(case) and hearing.subject.binding.part.accepts(case)):
                continue
            ruling = hearing.hear(case)
            calls += CALLS if ruling.final else 1
            if ruling.violation and _kind(ruling) == _kind(guilty):
                path.append(ruling)
                break
            if calls >= CALLS:
                break
        else:
            break
    for _ in range(APPEALS):
        if len(path) == 1 or hearing.appeal(path[-1]).violation:
            return path
        del path[(len(path) + 1) // 2 :]
    return [guilty]


def _kind(ruling: Ruling) -> tuple[object, ...]:
    return type(ruling.reply), ruling.trouble and (ruling.trouble.kind, ruling.trouble.where)


def alone(hearing: Hearing, miss: Ruling) -> Ruling | None:
    """The miss as a fresh process gives it, so that what is shown can be replayed and owes nothing to other inputs."""
    if miss.final:
        return miss
    hearing.subject.runner.restart()
    again = hearing.hear(miss.case)
    return again if again.violation else None
