"""What one implementation can be asked, and which conventions it follows."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from reference.kernels import Kernel


@dataclass(frozen=True)
class Style:
    """The defaults describe the template. Code of another shape gets its style once, for all cases."""

    template: bool = True  # the template's promises about budgets and C = inf hold
    kernels: tuple[str, ...] | None = None  # the names of those that it offers; None is all
    constants: tuple[tuple[str, str, Any], ...] = ()  # a kernel, a parameter of it that cannot be set, and its value
    fixed: tuple[tuple[str, float], ...] = ()  # arguments that the code does not take, and their values inside it
    columns: int | None = None  # it is written for this many features only
    predicts: bool = False  # it has a predictor of its own
    weights: bool = False  # it shows w beside alpha

    bias: float = 1.0  # perceptron: b is stepped by this times eta y, so 0 is no bias
    textbook: bool = True  # perceptron: it starts at zero and takes plain steps, so its mistakes can be retraced
    short: bool = False  # perceptron: it runs a small, fixed number of epochs
    order: str = "any"  # perceptron: the visiting order that a course requires
    ties: str = "any"  # perceptron: the tie rule that a course requires

    approximate: bool = False  # SVM: it is held to the standard of sub-gradient descent

    def kernel_for(self, wanted: Kernel) -> Kernel:
        """The kernel nearest to `wanted` that the code offers."""
        kernel = wanted if self.kernels is None or wanted.name in self.kernels else Kernel(self.kernels[0])
        constants = {parameter: value for name, parameter, value in self.constants if name == kernel.name}
        return replace(kernel, **constants) if constants else kernel


TEMPLATE = Style()
