"""Find out how a trainer is told which kernel to use, and which kernels it offers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from reference.kernels import Kernel
from verifier.discovery import probes
from verifier.discovery.calling import KernelCall, kernel_calls
from verifier.discovery.evidence import CONVINCING, fits, outcomes, weigh
from verifier.discovery.probes import Prober
from verifier.discovery.trainer import Trainer, Uncertain, seen_in
from verifier.discovery.vocabulary import KERNEL_STRINGS, KERNELS, mentions, output

KNOBS = {"rbf": ("gamma", "sigma"), "polynomial": ("degree",)}  # a parameter that shows that a kernel is on offer
MEANINGLESS = "no such kernel"
OTHER_WORDS = (MEANINGLESS, "rbf")


def plainest_kernels(prober: Prober, trainer: Trainer) -> Iterator[Trainer]:
    """Ways to get the code to use the linear kernel or, failing that, the one that it has built in."""
    candidate, parameter = trainer.candidate, trainer.candidate.parameter("kernel")
    if candidate.has("gram") or _takes_callable(prober, trainer):
        # A class often takes a path of its own when the kernel is its default, linear one.
        own = trainer.called(default_is_linear=True)
        is_svm_class = candidate.algorithm == "svm" and candidate.definition.methods
        has_default = parameter and not parameter.required
        yield own if is_svm_class and has_default and _alike(prober, trainer, own) else trainer
        return
    spelt = (trainer.offering(KernelCall("linear", spelling)) for spelling in KERNEL_STRINGS["linear"] if parameter)
    if accepted := next((each for each in spelt if not outcomes(prober, each, "origin")[0][1].trouble), None):
        yield accepted
        if not all(_alike(prober, accepted, trainer.offering(KernelCall("linear", word))) for word in OTHER_WORDS):
            return  # the string does select something, so a fault there must not be passed over for another kernel
    if parameter and parameter.required:
        return
    untouched = candidate.target(withheld={"kernel", "gamma", "sigma", "degree", "coef0"})
    yield replace(trainer, target=untouched).offering(KernelCall("linear"))
    tuned = replace(trainer, target=candidate.target(withheld={"kernel"}))
    for name, knobs in KNOBS.items():
        if candidate.has(*knobs):
            yield from map(tuned.offering, kernel_calls(name, candidate.has))


def _alike(prober: Prober, one: Trainer, other: Trainer) -> bool:
    """Whether two ways of calling give the same alpha and b on the linear probes."""
    shown = ([seen_in(each.value) for _, each in outcomes(prober, way, "origin", "linear")] for way in (one, other))
    for first, second in zip(*shown, strict=False):
        keys = [key for key in first if key.isdecimal() or output(key) in ("alpha", "b")]
        if bool(first) != bool(second) or not all(_close(first[key], second.get(key)) for key in keys):
            return False
    return True


def _close(one: Any, other: Any) -> bool:
    same_shape = other is not None and np.shape(one) == np.shape(other)
    return same_shape and np.allclose(one, other, rtol=1e-3, atol=1e-3, equal_nan=True)


def _takes_callable(prober: Prober, trainer: Trainer) -> bool:
    parameter = trainer.candidate.parameter("kernel")
    if parameter is None or isinstance(parameter.default, str | int):
        return False
    outcome = outcomes(prober, trainer, "origin")[0][1]
    return bool(seen_in(outcome.value).get("<kernel used>") or (parameter.takes_function and not outcome.trouble))


def with_named_kernels(prober: Prober, trainer: Trainer) -> Trainer:
    """Add the other kernels that a string selects. One that has its parameter and fits no formula will fail."""
    candidate, calls = trainer.candidate, list(trainer.calling.kernels)
    if not (calls and calls[0].spelling and trainer.reading.alpha):
        return trainer
    spellings = _spellings(prober, trainer)
    unknown = []
    for name, spelling in spellings.items():
        options = [weigh(prober, trainer.offering(call), name) for call in kernel_calls(name, candidate.has, spelling)]
        options.sort(key=lambda option: option.trained + option.agrees, reverse=True)
        likely = [
            each.trainer
            for each in options
            if each.trained >= CONVINCING and (each.agrees == 1 or candidate.algorithm == "svm")
        ]
        if certain := next((each for each in likely if constants_hold(prober, each)), None):
            calls += certain.calling.kernels
        elif candidate.has(*KNOBS[name]) and not likely:
            calls.append(next(kernel_calls(name, candidate.has, spelling)))
        else:
            unknown.append(f"its {name} kernel, whose constants are unknown,")
    if _alphas(prober, trainer, "rbf", "sigmoid") != _alphas(prober, trainer, "rbf", MEANINGLESS):
        unknown.append("its sigmoid kernel")
    used = {knob for name in spellings for knob in (*KNOBS[name], *Kernel(name).parameters)}
    for name, knobs in KNOBS.items():
        if idle := next(filter(None, (candidate.parameter(knob) for knob in knobs if knob not in used)), None):
            raise Uncertain(f"it takes `{idle.name}`, but {_why_not(prober, trainer, name)}")
    return replace(trainer, unchecked=(*trainer.unchecked, *unknown)).offering(*calls)


def constants_hold(prober: Prober, trainer: Trainer) -> bool:
    """Whether the guess at a kernel's built-in constants is exact. They may be near it, or be 1 / d."""
    guessed = next((call for call in trainer.calling.kernels if call.built_in), None)
    if guessed is None:
        return True
    if trainer.candidate.algorithm == "perceptron" and "gamma" in dict(guessed.built_in):
        return False  # a count of mistakes is too coarse to measure a width by
    tried = [fit for fit in fits(prober, trainer, f"exacting {guessed.name}") if fit]
    return bool(tried) and all(probes.holds(probes.trained, fit) for fit in tried)


def with_unreached_named(trainer: Trainer) -> Trainer:
    """Code that is handed our gamma or our kernels never runs its rule for gamma, or the kernels among its methods."""
    if (gamma := trainer.candidate.parameter("gamma")) and isinstance(gamma.default, str):
        trainer = replace(trainer, unchecked=(*trainer.unchecked, f'{gamma.name}="{gamma.default}"'))
    if trainer.calling.kernels:
        return trainer
    own = [name for name in trainer.candidate.definition.methods or () if mentions(KERNELS, name)]
    return replace(trainer, unchecked=(*trainer.unchecked, *(f"`{name}`" for name in own)))


def _alphas(prober: Prober, trainer: Trainer, name: str, word: str | None) -> list[Any]:
    """What the code makes of a kernel's probes when it is given this string."""
    asked = trainer.offering(KernelCall(name, word))
    return [fit and fit.alpha.round(6).tolist() for fit in fits(prober, asked, name)]


def _spellings(prober: Prober, trainer: Trainer) -> dict[str, str]:
    """The string that selects each kernel. One kernel may be what any unknown string gives, most often RBF."""

    alphas = partial(_alphas, prober, trainer)
    spellings, fallbacks = {}, []
    for name in KNOBS:
        linear, meaningless = alphas(name, trainer.calling.kernels[0].spelling), alphas(name, MEANINGLESS)
        for word in KERNEL_STRINGS[name]:
            if any(chosen := alphas(name, word)) and chosen != meaningless:
                spellings[name] = word
                break
        else:
            if any(meaningless) and meaningless != linear:
                fallbacks.append(name)
    as_polynomial = (trainer.offering(call) for call in kernel_calls("polynomial", trainer.candidate.has, MEANINGLESS))
    if "polynomial" in fallbacks and any(weigh(prober, each, "polynomial").trained == 1 for each in as_polynomial):
        spellings["polynomial"] = KERNEL_STRINGS["polynomial"][0]
    elif "rbf" in fallbacks:
        spellings["rbf"] = KERNEL_STRINGS["rbf"][0]
    return {name: spellings[name] for name in KNOBS if name in spellings}


def _why_not(prober: Prober, trainer: Trainer, name: str) -> str:
    """Why no string selects that kernel. An error says so only if an unknown string does not end on the same line."""
    refusal, *troubles = (
        outcomes(prober, trainer.offering(KernelCall(name, word)), name)[0][1].trouble
        for word in (MEANINGLESS, *KERNEL_STRINGS[name])
    )
    for word, trouble in zip(KERNEL_STRINGS[name], troubles, strict=True):
        if trouble and trouble.where != (refusal and refusal.where):
            return f'the kernel "{word}" gave {trouble.message} ({trouble.where})'
    return f"none of the usual names selects a {name} kernel"


def hides_a_kernel(prober: Prober, trainer: Trainer) -> bool:
    """Whether code that was taken for linear copes with XOR, as only a kernel can."""
    if trainer.style.kernels != ("linear",) or trainer.calling.kernels[0].spelling or trainer.reading.w:
        return False
    first, second = (*fits(prober, trainer, "xor"), None)[:2]
    if first and trainer.style.predicts and not isinstance(first.predicted, str):
        return probes.predicts_its_labels(first)
    # Under a linear kernel alpha grows with C, or with the budget.
    return bool(first and second and first.alpha.min() > 0 and np.allclose(first.alpha, second.alpha, rtol=0.01))
