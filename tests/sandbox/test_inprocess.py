import builtins
import os
import random
import sys

import numpy as np

from verifier import inprocess, wire
from verifier.protocol import Call, Target
from verifier.settings import Settings
from verifier.source import read_submission

NO_ARGUMENTS = [Call(wire.pack(()), seed=1)]


def surroundings():
    own = [name for name in sys.modules if "submission" in name]
    patched = builtins.input, os._exit, sys.stdout, sys.stdin, random.seed, random.Random.seed, np.random.seed
    return own, patched, sys.path[:], random.getstate(), np.random.get_state()[1].tolist(), np.geterr()


def test_the_process_is_left_as_it_was(here):
    before = surroundings()
    code = here("""
        import random, sys, numpy as np
        sys.path.append("elsewhere")
        def f():
            np.seterr(all="raise")
            return random.random() + np.random.rand()
    """)
    assert surroundings() == before
    assert code.value(seed=1) != code.value()
    assert surroundings() == before


def test_code_runs_under_its_real_file_name(tmp_path):
    (tmp_path / "a.py").write_text("def f(): return f.__code__.co_filename\ndef g(): 1 / 0")
    with inprocess.open_runner(read_submission(tmp_path / "a.py"), Settings()) as runner:
        assert runner.call(Target("a.py", "f"), NO_ARGUMENTS, 1)[0].value == str(tmp_path / "a.py")
        assert runner.call(Target("a.py", "g"), NO_ARGUMENTS, 1)[0].trouble.where == "a.py, line 2"


def test_live_objects():
    def endless():
        while True:
            pass

    def stub():
        raise NotImplementedError

    class Model:
        def fit(self, X):
            return X

    with inprocess.open_runner({"f": endless, "g": stub, "Model": Model}, Settings()) as runner:
        function, model = runner.inventory.definitions
        assert (runner.inventory.stubs, list(model.methods)) == (("g",), ["fit"])
        trouble = runner.call(Target(function.file, "f"), NO_ARGUMENTS, 0.02)[0].trouble
    assert (trouble.kind, trouble.code) == ("timeout", "while True:")
