"""An adapter for code that discovery is unsure of, ready to fill in."""

from __future__ import annotations

from checks.catalogue import PARTS
from verifier.discovery.candidates import Candidate
from verifier.discovery.trainer import PART_NAMES

# What the template offers for each role.
EXPRESSIONS = {
    "X": "X",
    "y": "y",
    "kernel": "kernel",
    "gram": "kernel(X, X)",
    "n": "len(X)",
    "d": "X.shape[1]",
    "intercept": "True",
}


def draft_adapter(candidate: Candidate) -> str:
    primal, dual = PART_NAMES[candidate.algorithm]
    kernelised = candidate.has("kernel", "gram", "tol") or "dual" in candidate.name.lower()
    part = PARTS[dual if kernelised else primal]
    offered = EXPRESSIONS | {name: name for name in part.parameters}
    offered["budget"] = next((name for name in part.parameters if name.startswith("max_")), "...")
    calls = []
    for (name, parameters), roles in zip(candidate.steps, candidate.roles, strict=True):
        wanted = [p.name for p in parameters if p.required or roles.get(p.name) in offered]
        calls.append(f"{name}({', '.join(f'{p}=' + offered.get(roles.get(p, ''), '...') for p in wanted)})")
    body = [f"model = submission.{calls[0]}", *(f"model.{call}" for call in calls[1:])]
    score = "sum(alpha y kernel) + b" if kernelised else "w . x + b"
    body.append(f"return {', '.join('model.' + name for name in part.returns)}  # so that the score is {score}")
    lines = ["import submission", "", "", f"def {part.name}({', '.join(part.parameters)}):"]
    return "\n".join(lines + [f"    {line}" for line in body]) + "\n"
