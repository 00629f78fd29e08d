"""The C solver as a Python library would offer it, with the solver's own conventions."""

from ctypes import CDLL, c_double, c_int
from pathlib import Path

import numpy as np

_array = np.ctypeslib.ndpointer(np.float64, flags="C_CONTIGUOUS")
_library = CDLL(str(Path(__file__).with_name("libsmo.so")))
_library.smo.argtypes = [c_int, _array, _array, c_double, c_double, _array]
_library.smo.restype = c_double


def solve(gram, labels, cost, tolerance):
    """Return (coef, rho)."""
    coef = np.zeros(len(labels))
    rho = _library.smo(len(labels), np.ascontiguousarray(gram), np.ascontiguousarray(labels), cost, tolerance, coef)
    return coef, rho
