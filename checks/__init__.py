"""One claim per check, and the Hypothesis strategies that make its problems. Start at `checks.catalogue`."""

from checks.claim import Check, Violation, check
from checks.part import Fit

__all__ = ["Check", "Fit", "Violation", "check"]
