import sys

import pytest

DEMO = "\nraise SystemExit('the demo ran')\n"

NEEDED = {
    "constant": "A = 3\nB = A + 4\ndef f(): return B",
    "constant after use": "def f(): return B\nB = 7",
    "try": "try:\n    import no_such_package as m\nexcept ImportError:\n    m = 7\ndef f(): return m",
    "if": "import sys\nif sys.maxsize:\n    def f(): return 7\nelse:\n    def f(): return 0",
    "item": "T = {}\nT['a'] = 7\ndef f(): return T['a']",
    "method": "T = []\nfor i in range(7):\n    T.append(1)\ndef f(): return len(T)",
    "augmented": "N = 3\nN += 4\ndef f(): return N",
    "patched method": "class M: pass\ndef g(self): return 7\nM.g = g\ndef f(): return M().g()",
    "setattr": "class M: pass\nsetattr(M, 'a', 7)\ndef f(): return M.a",
    "lambda": "f = lambda: 7",
    "partial": "from functools import partial\nimport operator\nf = partial(operator.add, 3, 4)",
    "alias": "def mine(): return 7\nf = mine",
    "bound method": "class M:\n    def g(self): return 7\nm = M()\nf = m.g",
    "initialiser": "def init():\n    global N\n    N = 7\ninit()\ndef f(): return N",
    "registry": "T = {}\ndef note(k, v): T[k] = v\nnote('a', 7)\ndef f(): return T['a']",
    "decorator": "T = []\ndef keep(g):\n    T.append(g)\n    return g\n@keep\ndef g(): return 7\nf = lambda: T[0]()",
    "guard binds": "def f(): return N\nif __name__ == '__main__':\n    N = 7\n    input()",
    "guard rebinds": "N = 7\ndef f(): return N\nif __name__ == '__main__':\n    N = 0",
    "guard defines": "if __name__ == '__main__':\n    def f(): return 7",
    "star": "from numpy import *\ndef f(): return sum(ones((7, 1)))",
    "two in one import": "import math, no_such_package\ndef f(): return math.sqrt(49)",
    "dataclass": "from dataclasses import dataclass\n@dataclass\nclass M:\n    a: int = 7\ndef f(): return M().a",
    "annotation": "import no_such_package as p\ndef f(a: p.Table = 7) -> p.Table: return a",
    "future": "'''Doc.'''\nfrom __future__ import annotations, division\ndef f(): return 14 / 2",
    "default": "N = 7\ndef f(a=N): return a\nN = 0",
    "local of the same name": "X = input()\ndef f():\n    X = [7 for X in 'a']\n    return X[0]",
    "demo changes state": "w = 7\ndef train():\n    global w\n    w = 0\ntrain()\ndef f(): return w",
    "used demo name": "N = 7\ndef test_margin(): return N\ndef f(): return test_margin()",
    "used drawing method": "N = 7\nclass M:\n    def show(self): return N\ndef f(): return M().show()",
    "recursion limit": "import sys\nsys.setrecursionlimit(4321)\ndef f(): return sys.getrecursionlimit() - 4314",
    "pickle": "import pickle\nclass M: a = 7\ndef f(): return pickle.loads(pickle.dumps(M())).a",
    "globals": "import math\nN = 49\ndef f(): return eval('math.sqrt')(globals()['N'])",
    "name reused for a result": "def f(): return 7\nf = f()",
    "name reused in a failed statement": "def f(): return 7\nf = f(1 / 0)",
    "name reused for a library's version": "def f(): return 7\nfrom math import sqrt as f",
    "wrapped": "def f(): return 3\nf = (lambda g: lambda: g() + 4)(f)",
    "deleted": "t = 3\nN = t + 4\ndel t\ndef f(): return N",
}


@pytest.mark.parametrize("text", NEEDED.values(), ids=NEEDED)
def test_definitions_get_what_they_need_and_the_demo_is_not_run(here, text):
    code = here(text + DEMO)
    assert code.value() == 7
    assert not any("ended the program" in notice or "asked for input" in notice for notice in code.inventory.notices)
    assert "was not run" in code.inventory.notices[0]


def test_unused_demo_functions_and_drawing_methods_pull_in_nothing(load):
    code = load("""
        import no_such_package as plt
        DATA = input()
        class Model:
            def fit(self, X, y=None, *, C=1.0): pass
            def plot_margin(self): plt.plot(DATA)
        def plot_it(): plt.plot(DATA)
        def main(): print(DATA)
        def test_model(): print(DATA)
        def f(): return 1
    """)
    assert code.names == ["Model", "f"]
    assert len(code.inventory.notices) == 1


@pytest.mark.parametrize(
    ("statement", "kind"),
    [
        ("N = 1 / 0", "exception"),
        ("N = exit()", "exit"),
        ("N = input()", "input"),
        ("N = [0 for _ in iter(int, 1) if 0]", "timeout"),
        ("import no_such_package as N", "missing"),
        ("from no_such_package import *", "missing"),
    ],
)
def test_a_failed_statement_costs_only_what_depends_on_it(load, statement, kind):
    code = load(f"{statement}\nM = N\ndef f(): return M\ndef g(): return 7", cpu_seconds=0.05)
    trouble = code.trouble()
    assert (trouble.kind, trouble.where, trouble.code) == (kind, "svm.py, line 1", statement)
    assert code.value(name="g") == 7


def test_a_crash_while_loading_costs_only_what_depends_on_it(confined):
    code = confined("import ctypes\nN = ctypes.string_at(0)\ndef f(): return N\ndef g(): return 7")
    assert (code.trouble().kind, code.trouble().where) == ("crash", "svm.py, line 2")
    assert code.value(name="g") == 7


def test_magics_are_harmless(load):
    code = load([
        "!pip install \\\n  something\n%matplotlib inline\nfiles = !ls\nlen?\npip install numpy",
        "%%bash\nls -l |",
        "# timed\n%%time\nA = (13\n% 10)",
        "  %time B = 4",
        "def f():\n    %env A=1\n    display(A)\n    return A + B",
    ])  # fmt: skip
    assert code.value() == 7
    assert not any("parse" in notice for notice in code.inventory.notices)


def test_a_broken_cell_loses_only_itself_and_the_last_definition_wins(load):
    code = load([
        "def f(): return 1\ndef svm_dual(): return 1",
        "def f(:\n    pass\ndef svm_dual():\n    return 2",
        "def f():\n    return 1 / 0",
    ])  # fmt: skip
    assert (code.names, code.inventory.fault) == (["f"], None)
    assert {name: trouble.where for name, trouble in code.inventory.unloaded.items()} == {
        "svm_dual": "hw.ipynb, cell 2, line 1"
    }
    assert (code.trouble().where, code.trouble().code) == ("hw.ipynb, cell 3, line 2", "return 1 / 0")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.py", b"print 'x'", "Python 2"),
        ("a.py", b"raise OSError, 'gone'", "Python 2"),
        pytest.param(
            "a.py",
            b"try: pass\nexcept OSError, e: pass",
            "Python 2",
            marks=pytest.mark.skipif(sys.version_info >= (3, 14), reason="this parses from Python 3.14"),
        ),
        ("a.py", b"\n\n\n# \xd7\xf7\xd2\xb5", "UTF-8"),
        ("a.py", "x = 1".encode("utf-16"), "UTF-8"),
        ("a.py", "x =\N{NO-BREAK SPACE}1".encode(), "look-alike"),
        ("a.py", b"!pip install numpy", "notebook"),
        ("a.ipynb", b'{"cells": [', "Jupyter"),
    ],
)
def test_a_broken_file_is_a_fault_and_the_others_still_load(here, name, content, cause):
    code = here({name: content, "b.py": "# coding: gbk\ndef f(): return '作业'".encode("gbk")})
    assert code.inventory.fault.kind == "syntax"
    assert cause in code.inventory.fault.cause
    assert code.value() == "作业"


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("np.float(1)", "Write float"),
        ("xrange(3)", "range"),
        ("{}.iteritems()", "items"),
        ("open('iris.csv')", "files"),
    ],
)
def test_known_causes_are_named(here, expression, cause):
    assert cause in here(f"import numpy as np\ndef f(): return {expression}").trouble().cause


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "from reference import N\ndef f(): return N", "reference.py": "N = 7" + DEMO},
        {"a.py": "import random\ndef f(): return random.N", "random.py": "N = 7" + DEMO},
        {"a.py": "from h import *\ndef f(): return N", "h.py": "from g import N", "g.py": "N = 7" + DEMO},
        {"a.py": "import p.q.h\ndef f(): return p.q.h.N", "p/q/h.py": "N = 7" + DEMO},
        {"a.py": "def f():\n    from p import h\n    return h.N", "p/h.py": "N = 7" + DEMO},
        {"p/a.py": "from . import h\nf = lambda: h.N", "p/h.py": "N = 7", "p/__init__.py": "from .a import f"},
        {"p/q/a.py": "from ..h import N\ndef f(): return N", "p/h.py": "N = 7"},
        {"a.py": "from hw.h import N\ndef f(): return N", "h.py": "N = 7"},
        {"a.py": "import sys\nsys.path.append('src')\nimport h\ndef f(): return h.N", "src/h.py": "N = 7"},
        {"a.py": "import importlib\ndef f(): return importlib.import_module('h').N", "h.py": "N = 7"},
        {"math.py": "import math\ndef f(): return math.sqrt(49)"},
        {"a.ipynb": ["import h\nh.N = 7", "def f(): return h.g()"], "h.py": "N = 0\ndef g(): return N"},
    ],
)
def test_helper_modules(load, files):
    assert load(files).value() == 7


def test_a_helper_may_be_imported_by_a_computed_name(load):
    main = "import importlib\ndef f(): return importlib.import_module('x'.replace('x', 'h')).g()"
    assert load({"a.py": main, "lib/__init__.py": "", "h.py": "def g(): return 7"}).value() == 7


@pytest.mark.skipif(sys.version_info < (3, 15), reason="lazy imports are new in Python 3.15")
def test_lazy_imports(load):
    main = "lazy import missing\nlazy import numpy as np\nlazy from h import g\ndef f(): return np.abs(g())"
    assert load({"a.py": main, "h.py": "def g(): return -7"}).value() == 7


def test_entries_have_namespaces_of_their_own_and_copies_share_a_digest(here):
    text = "def f():\n    return N\n"
    code = here(
        {"a.py": text + "N = 1", "b.ipynb": [text, "N = 2"], "c.py": "from a import f", "d.py": "f = lambda: 0"}
    )
    a, b, c, d = code.inventory.definitions
    assert a.digest == b.digest == c.digest != d.digest
    assert [one.imported for one in (a, b, c, d)] == [False, False, True, False]
    assert code.value() == 1


def test_stubs_are_not_definitions(load):
    code = load(
        "def f():\n    'Doc.'\n    raise NotImplementedError('todo')\ndef g(): ...\ndef h(): pass\ndef k(): return"
    )
    assert (code.inventory.stubs, code.names) == (("f", "g", "h"), ["k"])


def test_classes_list_their_inherited_methods(load):
    code = load("""
        class Base:
            def fit(self, X, y): return self
        class Model(Base):
            def __init__(self, C=1.0, *rest, kernel=len, **more): self.C = C
            @staticmethod
            def score(X): return X
    """)
    model = code.inventory.definitions[1]
    assert [(p.name, p.default, p.keyword_only) for p in model.parameters] == [
        ("C", 1.0, False),
        ("kernel", None, True),
    ]
    assert {name: [p.name for p in found] for name, found in model.methods.items()} == {
        "fit": ["X", "y"],
        "score": ["X"],
    }
    assert model.open_ended


def test_an_adapter_reaches_all_entries_and_takes_precedence(load):
    code = load(
        {
            "a.py": "STEP = 4\nw = 0\ndef main():\n    global w\n    w += 1\ndef f(): return 0" + DEMO,
            "b.py": "def rbf_kernel(): return 1\ndef other(): return 2",
        },
        adapter="import submission\ndef f():\n    submission.w = 2\n    submission.main()\n"
        "    return submission.w + submission.STEP",
    )
    assert [(one.file, one.name) for one in code.inventory.definitions] == [("adapter.py", "f"), ("b.py", "rbf_kernel")]
    assert code.value() == 7


@pytest.mark.parametrize(
    "text",
    [
        "import msgspec\ndef f(): return msgspec",
        "def f():\n    from msgspec import json",
        "import importlib\ndef f(): return importlib.import_module('msg' + 'spec')",
        "from importlib import import_module\ndef f(): return import_module('msgspec')",
        "def f(): return __import__('msgspec')",
    ],
)
def test_a_forbidden_import_costs_only_what_depends_on_it(load, text):
    code = load(text + "\nimport numpy.linalg, json\ndef g(): return numpy.linalg.norm([7])", allowed_imports=())
    assert code.trouble().kind == "forbidden"
    assert code.value(name="g") == 7


def test_top_level_data_can_be_hidden(load):
    code = load("import numpy as np\nX = np.ones(3)\nY = [[1, 2]]\nN = 2\ndef f(): return len(X)\ndef g(): return N")
    assert "name 'X' is not defined" in code.trouble(without_data=True).message
    assert (code.value(name="g", without_data=True), code.value()) == (2, 3)
