"""A frozen wheel, in an environment of its own."""

import json
import os
import subprocess
import sys
import textwrap
import venv
from pathlib import Path

import pytest

from numbatensor._jit import levels

from ..support import finish, run_python, start_python, without
from .conftest import EXAMPLES, pip

TRIAL = Path(__file__).with_name("trial_script.py")
FEW = "--ops", "add,mul", "--dtypes", "float32"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("frozen")
    freeze = "-m", "numbatensor", "freeze", "--json", "--out", folder, *FEW, "--as-torch"
    made = json.loads(run_python("", *freeze, "--run", TRIAL, *EXAMPLES))
    venv.create(folder / "venv")
    pip("--python", folder / "venv/bin/python", "install", made["wheel"], made["stand_in"])
    return folder / "venv"


@pytest.fixture
def frozen(home, tmp_path):
    """It runs Python there, and gives the output, or the last line of an expected error."""

    def run(code, *args, status=0):
        command = [home / "bin/python", *(["-c", textwrap.dedent(code)] if code else []), *args]
        variables = {"HOME": str(tmp_path), "PYTHONPATH": str(TRIAL.parent)}
        variables |= {"PYTHONDONTWRITEBYTECODE": "1"}
        done = subprocess.run(command, env=variables, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stderr.splitlines()[-1] if status else done.stdout.strip()

    return run


def test_it_needs_only_numpy_and_is_small(frozen, home):
    code = """
        from importlib import metadata, util
        print(*sorted(each.name for each in metadata.distributions()), util.find_spec("numba"))
        print(util.find_spec("llvmlite"), metadata.version("torch"))
    """
    assert frozen(code) == "numbatensor numpy torch None\nNone 2.13.0+numbatensor"
    assert sum(path.stat().st_size for path in home.glob("lib/**/*") if path.is_file()) < 90e6


def test_the_examples_give_the_same_and_write_nothing(frozen, home, tmp_path):
    before = {path: path.lstat().st_mtime_ns for path in home.rglob("*")}
    frozen("", TRIAL, EXAMPLES[0])  # it prints timings
    for example in EXAMPLES[1:]:
        assert frozen("", example) == run_python("", example).strip()
    assert {path: path.lstat().st_mtime_ns for path in home.rglob("*")} == before
    assert not list(tmp_path.iterdir())


def test_the_ops_of_the_script_run_on_other_shapes(frozen):
    code = """
        import torch
        from trial_script import chain
        frames = torch.conv1d(torch.ones(1, 1, 9000), torch.ones(16, 1, 400), stride=160)
        print(frames[0, -1, -1].item(), chain(torch.ones(2, 3).t())[0].tolist())
    """
    assert frozen(code) == "400.0 [3.0, 3.0]"


def test_threads_a_fork_and_blas(frozen):
    code = """
        import os, numpy, numbatensor as nt
        from concurrent.futures import ThreadPoolExecutor
        from numbatensor._backends.cpu.runtime import blas_threads
        x = nt.from_numpy(numpy.ones(1 << 20, "float32"))
        work = lambda k: (x * k + x)[-1].item()
        assert work(1) == 2 and blas_threads.can_limit()
        if not os.fork():
            os._exit(int(work(6)))
        with ThreadPoolExecutor(4) as threads:
            print(os.waitstatus_to_exitcode(os.wait()[1]), *threads.map(work, range(3)))
    """
    assert frozen(code) == "7 1.0 2.0 3.0"


def test_a_chain_is_fused_if_it_was_frozen_and_otherwise_runs_all_the_same(frozen):
    code = """
        import torch
        from numbatensor._jit import loader
        from trial_script import chain
        x, other = torch.rand(300_000), lambda x: (x * 3 + x) * x
        for function in (chain, other, lambda x: other(x).amax()):
            known = set(loader.loaded)
            result = torch.compile(function)(x)
            print(any("fused" in each.symbol for each in loader.loaded.keys() - known))
            assert result.tolist() == function(x).tolist()
    """
    assert frozen(code).split() == ["True", "False", "False"]


@pytest.mark.parametrize(
    ("call", "op", "dtype", "flags"),
    [
        ("x.erf()", "erf", "float32", "--ops add,mul,erf --dtypes float32"),
        ("nt.from_numpy(a.astype('int16')) + 1", "add", "int16", "--dtypes float32,int16"),
        ("nt.elementwise(lambda a: -a)(x)", "<lambda>", "float32", "--run script.py"),
    ],
)
def test_a_missing_kernel_names_the_op_the_dtype_and_the_flag(frozen, call, op, dtype, flags):
    start = "import numpy, numbatensor as nt; a = numpy.ones(3, 'float32'); x = nt.from_numpy(a)"
    error = frozen(f"{start}; {call}", status=1)
    assert error.startswith(f"RuntimeError: {op}(): this frozen numbatensor has no kernel")
    assert (f"on {dtype};" in error, error.endswith(f"{flags}`")) == (True, True)


def test_the_wrong_cpu_or_python(frozen):
    add = "\n    import numbatensor as nt; nt.ones(2) + 1"
    error = frozen("\n    import sys, numpy; sys.version_info = 3, 99" + add, status=1)
    assert f"frozen for Python 3.{sys.version_info.minor} on" in error
    assert "this is Python 3.99" in error
    if levels.AVX2 in levels.runnable():
        assert frozen(without("AVX2") + add, status=1).endswith("with `--cpu x86-64-v2`")


def test_the_commands(frozen):
    assert "frozen for Python" in frozen("", "-m", "numbatensor", "info")
    assert " 0 failed" in frozen("", "-m", "numbatensor", "warmup", *FEW)
    assert "frozen already" in frozen("", "-m", "numbatensor", "freeze", "--out", ".", status=1)
    assert frozen("import numbatensor as nt; print(nt.warmup('erf').ok)") == "False"


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("raise SystemExit(3)", "the script ended with status 3"),
        (
            "import numpy, numbatensor as nt\ntable = numpy.ones(2)\n"
            "def looked_up(a): return a + table[0]\nnt.elementwise(looked_up)(nt.ones(2))",
            "looked_up cannot be frozen",
        ),
    ],
)
def test_a_trial_that_fails_freezes_nothing(script, message):
    Path("script.py").write_text(script)
    freeze = "-m", "numbatensor", "freeze", "--out", "out", *FEW, "--run", "script.py"
    assert message in finish(start_python("", *freeze), 1)[1]
    assert os.listdir("out") == []
