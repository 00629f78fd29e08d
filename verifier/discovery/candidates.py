"""Pick out the functions and classes that look like trainers, and plan how to call them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

from verifier.discovery import vocabulary as words
from verifier.protocol import Definition, Parameter, Plan, Step, Target

# An optional parameter with one of these roles is given a value. The rest keep their defaults.
_ALWAYS = {"X", "y", "d", "n", "kernel", "gamma", "sigma", "degree", "coef0", "budget", "intercept"}
SET_WHEN_OPTIONAL = {"perceptron": _ALWAYS | {"eta"}, "svm": _ALWAYS | {"C", "lambda", "tol"}}


@dataclass(frozen=True)
class Candidate:
    definition: Definition
    algorithm: str  # "perceptron" or "svm"
    named: bool  # it says which it is, so that failing every probe makes it wrong rather than something else
    steps: tuple[tuple[str, tuple[Parameter, ...]], ...]  # the function, or the constructor and a method
    roles: tuple[dict[str, str], ...]  # for each step, the role of each parameter that has one
    unknown: tuple[str, ...]  # what keeps it from being called, worded to follow "it is unclear"

    @property
    def name(self) -> str:
        return ".".join(name for name, _ in self.steps)

    def parameter(self, role: str) -> Parameter | None:
        pairs = zip(self.steps, self.roles, strict=True)
        return next((p for (_, parameters), roles in pairs for p in parameters if roles.get(p.name) == role), None)

    def has(self, *roles: str) -> bool:
        return any(map(self.parameter, roles))

    @property
    def takes_lambda(self) -> bool:
        return self.has("lambda") and not self.has("C")

    def target(self, withheld: Set[str] = frozenset()) -> Target:
        """Optional parameters whose role is `withheld` keep their defaults."""
        given = SET_WHEN_OPTIONAL[self.algorithm] - withheld
        train = tuple(
            Step(name, {p.name: roles[p.name] for p in parameters if p.required or roles.get(p.name) in given}, i > 0)
            for i, ((name, parameters), roles) in enumerate(zip(self.steps, self.roles, strict=True))
        )
        return Target(self.definition.file, self.definition.name, Plan(train))


def candidates(definitions: Sequence[Definition]) -> Iterator[Candidate]:
    for definition in definitions:
        kind = words.mentions(words.KINDS, definition.name)
        if kind != "other" and not definition.imported:
            shapes = [each for steps in _shapes(definition) if (each := _candidate(definition, kind, steps))]
            yield from sorted(shapes, key=lambda each: bool(each.unknown))[:1]


def _role(parameter: Parameter) -> str | None:
    """A default that is text, such as `penalty="l2"`, rules out most numeric roles."""
    role = words.role(parameter.name)
    if parameter.default is False and words.output(parameter.name) == "b":
        return "intercept"
    return None if isinstance(parameter.default, str) and role not in ("kernel", "gamma") else role


def _shapes(definition: Definition) -> Iterator[tuple[tuple[str, tuple[Parameter, ...]], ...]]:
    first = (definition.name, definition.parameters)
    methods = definition.methods or {}
    trainers = words.preferred(words.TRAINING_METHODS, list(methods))
    yield from ((first, (name, methods[name])) for name in trainers)
    if not trainers and (definition.methods is None or words.preferred(words.PREDICTORS, list(methods))):
        yield (first,)


def _candidate(
    definition: Definition, kind: str | None, steps: tuple[tuple[str, tuple[Parameter, ...]], ...]
) -> Candidate | None:
    roles = tuple({p.name: role for p in parameters if (role := _role(p))} for _, parameters in steps)
    named = kind in SET_WHEN_OPTIONAL
    for wanted in ("X", "y"):  # data under unusual names: the first unexplained parameters of the last step
        spare = [p.name for p in steps[-1][1] if p.required and p.name not in roles[-1]]
        if named and spare and not any(wanted in each.values() or "gram" in each.values() for each in roles):
            roles[-1][spare[0]] = wanted
    for each in roles:
        for name in [name for name, role in each.items() if role == "queries"]:
            del each[name]
    present = {role for each in roles for role in each.values()}
    pairs = zip(steps, roles, strict=True)
    unknown = [
        f"what to give its parameter `{p.name}`"
        for (_, parameters), each in pairs
        for p in parameters
        if (p.required and p.name not in each) or p.name == "nu"  # a nu-SVM solves another problem
    ]
    if "y" not in present or not present & {"X", "gram"}:
        unknown.append("where the data and the labels go")
    hints = [kind, present & {"C", "eta", "budget"}]
    if not named and not (all(hints) if unknown else any(hints) or len(steps) > 1):
        return None
    algorithm = kind if kind and named else "svm" if present & {"C", "lambda"} else "perceptron"
    return Candidate(definition, algorithm, named or ("C" in present and not unknown), steps, roles, tuple(unknown))
