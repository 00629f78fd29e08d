"""What one implementation can be asked, and which conventions it follows."""

from __future__ import annotations

from dataclasses import dataclass

from reference.kernels import Kernel


@dataclass(frozen=True)
class Style:
    """The defaults describe the template. Code of another shape gets its style once, for all cases."""

    template: bool = True  # the template's promises about budgets and C = inf hold
    kernels: tuple[str | Kernel, ...] | None = None  # a name stands for that kernel with any parameters; None is all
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
        if self.kernels is None or wanted.name in self.kernels:
            return wanted
        same = (kernel for kernel in self.kernels if isinstance(kernel, Kernel) and kernel.name == wanted.name)
        other = next(same, self.kernels[0])
        return Kernel(other) if isinstance(other, str) else other


TEMPLATE = Style()
