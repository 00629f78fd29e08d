import sys

import numpy as np
import pytest

from reference.kernels import Kernel
from verifier import sandbox, wire
from verifier.protocol import Call, Opaque, Plan, Step, Target
from verifier.sandbox import budget

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")


def test_arguments_arrive_fresh_and_changes_are_noticed(load):
    code = load("""
        def f(X, y, kernel, rest, *, C):
            X += 1
            return kernel(X, X), y.dtype.name, rest, C
    """)
    call = Call(wire.pack((np.eye(2)[::-1], np.arange(2), Kernel("polynomial", degree=1), {"a": [None, "b"]}, np.inf)))
    for outcome in code.runner.call(Target("svm.py", "f"), [call, call], 1):
        assert outcome.value[0].tolist() == [[6, 5], [5, 6]]
        assert outcome.value[1:] == ["int64", {"a": [None, "b"]}, np.inf]
        assert outcome.changed == (0,)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("(1, True, np.float32(2), np.array(3), Fraction(1, 2), 10**400)", [1.0, 1.0, 2.0, 3.0, 0.5, np.inf]),
        ("(i for i in range(2))", [0.0, 1.0]),
        ("np.matrix([[1, 2]])", np.array([[1.0, 2.0]])),
        ("np.array([1, Fraction(1, 2)], dtype=object)", np.array([1.0, 0.5])),
        ("np.array(['a'])", ["a"]),
        ("np.zeros((0, 2), bool)", np.zeros((0, 2))),
        ("[{1: 2}, len, 1j]", [Opaque("dict"), Opaque("builtin_function_or_method"), Opaque("complex")]),
    ],
)
def test_answers_are_plain_data(load, expression, expected):
    value = load(f"import numpy as np\nfrom fractions import Fraction\ndef f(): return {expression}").value()
    assert repr(value) == repr(expected)


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("[][1]", "exception"),
        ("input()", "input"),
        ("sys.exit()", "exit"),
        ("os._exit(3)", "exit"),
        pytest.param("while True: pass", "timeout", marks=posix),
    ],
)
def test_a_batch_ends_at_its_first_trouble(load, line, kind):
    check_trouble(load, line, kind)


@posix
@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("ctypes.string_at(0)", "crash"),
        ("os.abort()", "crash"),
        ("time.sleep(60)", "timeout"),
        pytest.param("bytearray(2**33)", "memory", marks=pytest.mark.skipif(sys.platform != "linux", reason="rlimit")),
    ],
)
def test_a_worker_that_is_lost_is_replaced(confined, monkeypatch, line, kind):
    monkeypatch.setattr(budget, "_MIN_SLEEP_SECONDS", 0.1)
    check_trouble(confined, line, kind)


def check_trouble(load, line, kind):
    code = load(f"import ctypes, os, sys, time\ndef f(bad):\n    if bad:\n        {line}\n    return 7")
    calls = [Call(wire.pack((bad,))) for bad in (0, 0, 1, 0)]
    *good, last = code.runner.call(Target("svm.py", "f"), calls, 0.1)
    assert [outcome.value for outcome in good] == [7, 7]
    assert (last.trouble.kind, last.trouble.code) == (kind, line)
    assert code.value(0) == 7


def test_the_budget_is_for_each_call(confined):
    code = confined(
        "import time\ndef f():\n    end = time.process_time() + 0.04\n    while time.process_time() < end: pass"
    )
    assert [one.trouble for one in code.runner.call(Target("svm.py", "f"), [Call(wire.pack(()))] * 6, 0.1)] == [
        None
    ] * 6


@pytest.mark.parametrize(
    "body", ["while True:\n        try: g()\n        except BaseException: pass", "sum(iter(int, 1))"]
)
def test_a_timeout_cannot_be_dodged(confined, body):
    assert confined(f"def g():\n    while True: pass\ndef f():\n    {body}").trouble(seconds=0.05).kind == "timeout"


def test_the_wall_clock_alone_convicts_nobody(confined, monkeypatch):
    code = confined("def f():\n    while True: pass")
    monkeypatch.setattr(budget, "MIN_WALL_SECONDS", 0.05)
    monkeypatch.setattr(budget, "_WALL_FACTOR", 0)
    assert code.trouble().kind == "undecided"


@pytest.mark.parametrize("expression", ["np.zeros(2_000_000)", "iter(int, 1)", "loop"])
def test_an_answer_has_limits(load, expression):
    code = load(f"import numpy as np\ndef f():\n    loop = []\n    loop.append(loop)\n    return {expression}")
    assert code.trouble().kind == "unreadable"


def test_output_and_warnings_are_harmless(load, capfd):
    code = load("""
        import sys, warnings, numpy as np
        def f():
            print("作业" * 100_000)
            print("score: 10", file=sys.stderr)
            warnings.warn("careful")
            return np.float64(1) / 0, sys.stdin.read()
    """)
    assert code.value() == [np.inf, ""]
    assert capfd.readouterr() == ("", "")


def test_messages_are_short_and_repeatable(confined):
    code = confined("class M: pass\ndef f(): raise ValueError(f'{M()} {__file__} \\x1b\\ud800\\n' + 'x' * 9999)")
    message = code.trouble().message
    assert message.startswith("ValueError: <svm.M object> svm.py ?? xxx")
    assert len(message) == 300


def frame(body):
    return len(body).to_bytes(4, "little") + body


@posix
@pytest.mark.parametrize(
    "data",
    [
        b"score: 10 of 10\n",
        frame(b"\xc1"),
        frame(b"\x92\xa6Answer\xc4\x01a"),
        frame(b"\x92\xa6Answer" + b"\x91" * 100_000 + b"\xc0"),
        frame(b"\x92\xa6Answer\xc7\x09\x00\x02" + b"\xff" * 8),
        frame(b"\x91\xa5Ready"),
    ],
    ids=["text", "not MessagePack", "bytes", "deep", "shape without data", "out of turn"],
)
def test_garbage_on_the_channel_is_a_crash(confined, data):
    code = confined("""
        import os, stat
        def f(text):
            for descriptor in range(3, 30):
                try:
                    if stat.S_ISSOCK(os.fstat(descriptor).st_mode):
                        os.write(descriptor, bytes.fromhex(text))
                except OSError:
                    pass
            return 7
    """)
    assert code.trouble(data.hex()).kind == "crash"
    assert code.value("") == 7


def test_a_plan_is_followed_with_the_files_names(load):
    code = load("class Model:\n    def fit(self, rows): self.w = rows.sum(0)")
    plan = Plan((Step("Model", {}), Step("fit", {"rows": "X"}, method=True)))
    assert code.value({"X": np.ones((3, 2))}, name="Model", plan=plan)["w"].tolist() == [3, 3]


def test_restart_forgets_state(load):
    code = load("seen = []\ndef f():\n    seen.append(1)\n    return len(seen)")
    assert [code.value(), code.value()] == [1, 2]
    code.runner.restart()
    assert code.value() == 1


@pytest.mark.parametrize(
    "expression",
    [
        "random.random()",
        "np.random.rand()",
        "np.random.default_rng().random()",
        "np.random.RandomState().rand()",
        "random.Random().random()",
        "random.seed() or random.random()",
        "np.random.seed() or np.random.rand()",
        "made_at_load.random()",
    ],
)
def test_random_numbers_follow_from_the_seed(load, expression):
    code = load(f"import random, numpy as np\nmade_at_load = np.random.default_rng()\ndef f(): return {expression}")
    first = code.value(seed=1)
    assert code.runner.drew_random
    assert code.value(seed=1) == first
    code.runner.restart()
    assert code.value(seed=2) != first == code.value(seed=1)


@pytest.mark.parametrize(
    "expression",
    [
        "np.random.default_rng(0)",
        "np.random.RandomState(0)",
        "np.random.PCG64(0)",
        "random.Random(0)",
        "np.random.seed(1)",
    ],
)
def test_a_generator_with_its_own_seed_is_noticed_in_that_batch_only(load, expression):
    code = load(f"import random, numpy as np\ndef f(draw): draw and {expression}")
    drew = [code.runner.drew_random]
    for draw in (0, 1, 0):
        code.value(draw, seed=1)
        drew.append(code.runner.drew_random)
    assert drew == [False, False, True, False]


def test_hashes_are_the_same_in_every_run(confined, use_launcher):
    first = confined("def f(): return str(hash('a'))").value()
    use_launcher(sandbox.launch.Spawner())
    assert confined("def f(): return str(hash('a'))").value() == first
