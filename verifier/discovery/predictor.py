"""Find a trainer's own predictor, and plan how to call it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from verifier.discovery import vocabulary as words
from verifier.discovery.candidates import Candidate
from verifier.protocol import Definition, Parameter, Step

KERNEL_ROLES = {"kernel", "gamma", "sigma", "degree", "coef0"}


def offered(candidate: Candidate, definitions: Sequence[Definition]) -> dict[str, Sequence[Parameter]]:
    """What is named like a predictor among its methods or, for a function, beside it. The likeliest comes first."""
    beside = {each.name: each.parameters for each in definitions if each.file == candidate.definition.file}
    named = candidate.definition.methods or beside
    return {name: named[name] for name in words.preferred(words.PREDICTORS, list(named))}


def steps(
    candidate: Candidate, definitions: Sequence[Definition], outputs: Mapping[str, str], given: set[str]
) -> Iterator[Step]:
    """Calls in which every parameter is accounted for.

    `outputs` says where alpha, w and b are, and `given` holds the roles that are passed as they were in training.
    """
    method = bool(candidate.definition.methods)
    for name, parameters in offered(candidate, definitions).items():
        arguments = {p.name: key for p in parameters if (key := _source(p, outputs, given, method))}
        rest = [p.name for p in parameters if p.required and p.name not in arguments]
        if len(rest) == 2 and "X" in given and outputs.get("alpha") in arguments.values():
            rest.sort(key=_likeness_to_training_rows)
            if _likeness_to_training_rows(rest[0]) < _likeness_to_training_rows(rest[1]):
                arguments[rest.pop()] = "X"
        if len(rest) == 1 and (method or _holds_the_model(set(arguments.values()), outputs)):
            yield Step(name, arguments | {rest[0]: "queries"}, method=method)


def _source(parameter: Parameter, outputs: Mapping[str, str], given: set[str], method: bool) -> str | None:
    """A function must be told again what a method's object remembers."""
    kind, role = words.output(parameter.name), words.role(parameter.name)
    if kind and kind in outputs and (parameter.required or not method):
        return outputs[kind]
    if method:
        return None
    if role in given & KERNEL_ROLES or (role == "y" and role in given and parameter.required and "alpha" in outputs):
        return role
    return "<model>" if re.fullmatch(words.MODEL, words.squash(parameter.name)) else None


def _likeness_to_training_rows(name: str) -> tuple[bool, bool, bool]:
    """`X_train` beside `X`, `X` beside `X_new`, and `X` beside `x`."""
    return words.role(name) == "X", "train" in name.lower(), name == "X"


def _holds_the_model(passed: set[str], outputs: Mapping[str, str]) -> bool:
    kinds = {kind for kind, key in outputs.items() if key in passed}
    weights = "w" in kinds or ("alpha" in kinds and "X" in passed)
    return "<model>" in passed or (weights and ("b" in kinds or "b" not in outputs))
