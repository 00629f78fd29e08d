"""Bind the template's functions first, then trainers and kernels of other shapes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from checks.catalogue import PARTS
from verifier.binding import Binding
from verifier.discovery.adapter import draft_adapter
from verifier.discovery.candidates import Candidate, candidates
from verifier.discovery.inference import Inference
from verifier.discovery.kernels import bind_kernel, kernel_kind
from verifier.discovery.probes import Prober
from verifier.discovery.template import bind_template, is_verbatim, template_style
from verifier.discovery.trainer import PART_NAMES, Uncertain
from verifier.protocol import Definition, Runner
from verifier.settings import Settings

MOST_CANDIDATES = 6  # per algorithm, the last ones in the file
Doubt = tuple[Candidate, Uncertain]


@dataclass
class Discovery:
    bindings: dict[str, Binding] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    problem: str | None = None
    adapter: str | None = None


def discover(runner: Runner, settings: Settings) -> Discovery:
    found, definitions = Discovery(), runner.inventory.definitions
    wanted = set(settings.parts or PARTS)
    prober = Prober(runner, settings.cpu_seconds)

    shaped = [each for each in definitions if each.name in PARTS and bind_template(each, settings)]
    # `linear_kernel(x, y)` in a file that owes nothing to the template may well take one pair of points.
    follows_template = any(is_verbatim(each) or not each.name.endswith("_kernel") for each in shaped)
    shaped = shaped if follows_template else []
    _bind_templates(found, [each for each in shaped if each.name in wanted], settings)

    others = [each for each in definitions if each not in shaped]
    no_kernels = [each for each in others if not (kernel_kind(each) and each.name.lower().endswith("kernel"))]
    trainers = [each for each in candidates(no_kernels) if each.named or not follows_template]
    doubts: list[Doubt] = []
    for algorithm, parts in PART_NAMES.items():
        if wanted & set(parts) and not any(each.name in parts for each in shaped):
            chosen = [each for each in trainers if each.algorithm == algorithm]
            doubts += _bind_trainers(found, chosen, definitions, prober, settings)[:1]
    # What does not say that it is a trainer matters only where there is nothing else.
    for candidate, why in sorted(doubts, key=lambda doubt: doubt[0].named):
        if candidate.named or not found.bindings:
            found.problem = f"There is no verdict on `{candidate.name}`: {why}. An adapter can say how to call it."
            found.adapter = draft_adapter(candidate)

    takes_kernel = any(each.has("kernel") for each in trainers)
    for definition in sorted(others[::-1], key=lambda each: each.name not in PARTS):
        if (part := kernel_kind(definition)) in wanted and part and part not in found.bindings:
            announced = takes_kernel or "kernel" in definition.name.lower()
            plain = definition.name == part and not trainers
            binding = bind_kernel(definition, part, prober, plain=plain) if announced else None
            if not binding and definition.name == part and all(each.required for each in definition.parameters):
                binding = bind_template(definition, settings)
            if binding:
                found.bindings[part] = binding
            elif announced and definition.name != part and not definition.imported:
                found.notices.append(f"`{definition.name}` was not checked: its parameters or constants are unknown.")

    bound = {binding.target.name for binding in found.bindings.values()}
    for definition in others:
        if definition.name in wanted and definition.name not in bound and not definition.imported:
            signature = f"{definition.name}({', '.join(PARTS[definition.name].parameters)})"
            found.notices.append(f"`{definition.name}` was not checked: the template's is {signature}.")
    found.bindings = {part: found.bindings[part] for part in PARTS if part in found.bindings and part in wanted}
    return found


def _bind_templates(found: Discovery, definitions: Sequence[Definition], settings: Settings) -> None:
    for name in dict.fromkeys(each.name for each in definitions):
        copies = [each for each in definitions if each.name == name]
        own = [each for each in copies if not each.imported] or copies
        if len({each.digest for each in own}) > 1:
            files = " and ".join(each.file for each in own)
            found.problem = f"{files} each define a different {name}. Name the file that is meant."
            found.adapter = f"from submission import {name}\n"
        elif binding := bind_template(own[-1], settings):
            found.bindings[name] = binding


def _bind_trainers(
    found: Discovery,
    trainers: Sequence[Candidate],
    definitions: Sequence[Definition],
    prober: Prober,
    settings: Settings,
) -> list[Doubt]:
    """Of several for one part, one that says what it is wins, then a class, then the last. Returns why none did."""
    doubts: list[Doubt] = []
    ranked = sorted(trainers, key=lambda each: (not each.unknown, each.named, len(each.steps)))[::-1]
    bound: list[Candidate] = []
    for candidate in ranked[:MOST_CANDIDATES]:
        if bound and bound[0].named and not candidate.named:
            break
        style = template_style(settings, PART_NAMES[candidate.algorithm][0])
        try:
            trainer = Inference(candidate, definitions, prober, style).settle()
        except Uncertain as doubt:
            doubts.append((candidate, doubt))
            continue
        bound.append(candidate)
        if found.bindings.setdefault(trainer.part.name, trainer) is not trainer:
            found.notices.append(f"`{candidate.name}` was not checked, as there is another {trainer.part.name}.")
    if bound:
        found.notices += [f"`{each.name}` was not checked: {doubt}." for each, doubt in doubts if not each.unknown]
    return [] if bound else doubts
