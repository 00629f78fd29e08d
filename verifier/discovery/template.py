"""Recognise functions that have the template's name and signature. For them its conventions are binding."""

from __future__ import annotations

from checks.catalogue import PARTS
from checks.part import Part
from checks.style import TEMPLATE, Style
from verifier.binding import Binding
from verifier.discovery.vocabulary import role
from verifier.protocol import Definition, Routine, Target
from verifier.settings import Settings


def template_style(settings: Settings, part: str) -> Style:
    if part in ("primal_perceptron", "dual_perceptron"):
        return Style(order=settings.perceptron_order, ties=settings.perceptron_ties)
    return TEMPLATE


def bind_template(definition: Definition, settings: Settings) -> Binding | None:
    part = PARTS[definition.name]
    if (order := _order(part, definition)) is None:
        return None
    target = Target(definition.file, definition.name, routine=Routine(part.routine, order) if part.routine else None)
    return Binding(part, target, template_style(settings, part.name), order)


def is_verbatim(definition: Definition) -> bool:
    wanted = PARTS[definition.name].parameters
    return tuple(parameter.name for parameter in definition.parameters[: len(wanted)]) == wanted


def _order(part: Part, definition: Definition) -> tuple[str, ...] | None:
    """Parameters may be renamed or reordered, and optional ones may follow, as long as no name means something else."""
    wanted, count = part.parameters, len(part.parameters)
    names = [parameter.name for parameter in definition.parameters[:count]]
    if any(parameter.required for parameter in definition.parameters[count:]):
        return None
    if len(names) < count:
        return wanted if definition.open_ended else None
    by_role = {role(name): name for name in wanted if role(name)}
    meant = [name if name in wanted else by_role.get(role(name)) for name in names]
    if set(meant) == set(wanted):
        return tuple(filter(None, meant))
    for name, other, expected in zip(names, meant, wanted, strict=True):
        if other not in (None, expected) or (role(name) in ("sigma", "lambda", "gram") and other is None):
            return None
    return wanted
