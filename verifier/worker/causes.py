"""Errors whose cause and remedy are known."""

from __future__ import annotations

import errno
import re
import traceback

ENCODING = "The file is not UTF-8 and declares no encoding that fits. Save it as UTF-8."
NOTEBOOK = "The file is damaged, or not in notebook format 4. Open it in Jupyter and save it again."
INPUT = "Nobody types while the code is checked. Take the value as an argument."
EXIT = "Return a value instead of ending the program."
MEMORY = "Look for a list or array that grows without end."
_PYTHON_2 = "This is Python 2. Port it to Python 3: "

_SYNTAX = {
    r"\bprint\s+[^\s(=]|\bprint[\"']": _PYTHON_2 + "write print(...).",
    r"\bexec\s+[\"'\w]": _PYTHON_2 + "write exec(...).",
    r"^except\s+[\w.]+\s*,\s*\w+\s*:": _PYTHON_2 + "write `except Error as name`.",
    r"^raise\s+\w+\s*,": _PYTHON_2 + "write `raise Error(message)`.",
    r"<>": _PYTHON_2 + "write != for <>.",
    r"\b\d+L\b": _PYTHON_2 + "drop the L after a number.",
    r"\blambda\s*\(": _PYTHON_2 + "parameters cannot be tuples.",
    r"^[%!]": "Lines that begin with % or ! work only in a notebook. Remove the line, or hand in the notebook.",
    r"^\{$|^\{\s*\"(cells|nbformat)": "This looks like a notebook. Give the file the ending .ipynb.",
}
_PYTHON_2_NAMES = {
    "xrange": "range",
    "raw_input": "input",
    "unicode": "str",
    "basestring": "str",
    "long": "int",
    "reduce": "functools.reduce",
    "iteritems": "items",
    "itervalues": "values",
    "iterkeys": "keys",
    "has_key": "`in`",
    "maxint": "maxsize",
    "cPickle": "pickle",
    "StringIO": "io",
    "urllib2": "urllib.request",
    "Tkinter": "tkinter",
}
_REMOVED_FROM_NUMPY = {
    **{name: name for name in ("float", "int", "bool", "object", "complex", "str")},
    **dict.fromkeys(("Inf", "Infinity", "infty", "PINF"), "np.inf"),
    "NINF": "-np.inf",
    "NaN": "np.nan",
    "NAN": "np.nan",
    "float_": "np.float64",
    "mat": "np.asmatrix",
    "asfarray": "np.asarray(..., dtype=float)",
    "asscalar": ".item()",
    "product": "np.prod",
    "alltrue": "np.all",
    "sometrue": "np.any",
    "round_": "np.round",
    "row_stack": "np.vstack",
    "trapz": "np.trapezoid",
    "in1d": "np.isin",
    "math": "the math module",
}
_REFUSED = {
    ("socket", "urllib", "http", "ssl"): "The network is closed to checked code. Work from the arguments alone.",
    ("subprocess", "multiprocessing", "joblib"): "Checked code cannot start processes. Use a loop or threads.",
}
_FILES = "Checked code sees only its own code files and scratch folder. Work from the arguments alone."
_SYSTEM = "Checked code cannot start processes, use the network or change anything outside its scratch folder."


def of_syntax_error(error: SyntaxError, line: str) -> str | None:
    if isinstance(error, TabError):
        return "Tabs and spaces are mixed, which only Python 2 allowed. Indent with spaces."
    if re.match("invalid (non-printable )?character", error.msg):
        return "Code copied from a page or a PDF often has look-alike spaces, quotes or dashes. Type the line anew."
    return next((cause for pattern, cause in _SYNTAX.items() if re.search(pattern, line)), None)


def of_missing_package(name: str) -> str:
    return f"{name} is not installed here. Install it beside the verifier or, if it is your own module, hand it in too."


def of_exception(error: BaseException, message: str, star_imports_numpy: bool) -> str | None:
    if isinstance(error, OSError):
        return _of_refusal(error)
    if not isinstance(error, NameError | AttributeError | ImportError):
        return None
    quoted = re.search(r"(?:attribute|name|named) '(\w+)'|`np\.(\w+)` was removed", message)
    name = (quoted[1] or quoted[2]) if quoted else ""
    in_numpy = star_imports_numpy if isinstance(error, NameError) else re.search(r"'numpy'|`np\.", message)
    if in_numpy and name in _REMOVED_FROM_NUMPY:
        return f"numpy no longer has `{name}`. Write {_REMOVED_FROM_NUMPY[name]} instead."
    if name in _PYTHON_2_NAMES:
        return f"{_PYTHON_2}write {_PYTHON_2_NAMES[name]} for {name}."
    return None


def _of_refusal(error: OSError) -> str | None:
    packages = {
        str(frame.f_globals.get("__name__")).split(".")[0] for frame, _ in traceback.walk_tb(error.__traceback__)
    }
    for sources, cause in _REFUSED.items():
        if not packages.isdisjoint(sources):
            return cause
    if error.errno == errno.EFBIG:
        return "The code wrote a file larger than is allowed. Write less, or nothing."
    if error.errno == errno.EPERM:
        return _SYSTEM
    return _FILES if isinstance(error, FileNotFoundError | PermissionError) else None
