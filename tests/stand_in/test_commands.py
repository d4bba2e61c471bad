"""`run`, `check`, `stand-in` and `warmup --as-torch`."""

import json
import os
import re
import subprocess
import sys

import pytest

from ..cli.test_command import command
from ..support import run_python

FAMILY = """
import multiprocessing, subprocess, sys
from safetensors.torch import load, save
import torch

def total(count):
    return load(save({"a": torch.arange(count)}))["a"].tolist()

if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(torch.__version__, sys.argv[1:], pool.map(total, [2]), flush=True)
    subprocess.run([sys.executable, "-c", "import torch.nn; print(torch.__version__)"])
    sys.exit(3)
"""


@pytest.mark.parametrize("program", [["family.py"], ["-m", "family"]])
def test_run_covers_a_program_and_its_children(tmp_path, monkeypatch, program):
    (tmp_path / "family.py").write_text(FAMILY)
    monkeypatch.chdir(tmp_path)
    out, _ = command("run", *program, "--json", "-m", "x", status=3)
    assert out == "2.13.0+numbatensor ['--json', '-m', 'x'] [[0, 1]]\n2.13.0+numbatensor\n"


@pytest.mark.parametrize("name", ["run", "check"])
def test_a_missing_script_is_named(name):
    assert "needs a Python script that exists" in command(name, "nothing.py", status=2)[1]


def check(tmp_path, text, *flags, status):
    (script := tmp_path / "script.py").write_text(text)
    return command(*flags, "check", script, status=status)[0].replace(f"{tmp_path}{os.sep}", "")


def test_check_reports_what_was_needed_even_if_caught_and_what_comes_later(tmp_path):
    text = (
        "import torch, torch.fx\nfrom torch import nn\n"
        "try: torch.fx.symbolic_trace('a')\nexcept Exception: print('caught')\n"
        "torch.special.airy_ai(1)\nnn.Softmax(0), torch.ones(1).sum(), torch.jit.trace(abs)\n"
    )
    assert json.loads(check(tmp_path, text, "--json", status=1)) == {
        "ok": False,
        "status": 1,
        "needed": {
            "torch.fx.symbolic_trace": ["script.py, line 3"],
            "torch.special.airy_ai": ["script.py, line 5"],
        },
        "failed": {},
        "not_reached": {"torch.jit.trace": ["script.py, line 6"]},
    }
    assert "needed and missing: torch.special.airy_ai (script.py, line 5)" in check(
        tmp_path, text, status=1
    )


@pytest.mark.parametrize(
    ("call", "cause", "handling"),
    [
        ("torch.ones(1, device='mps')", "no tensor can be on the device 'mps'", "raise"),
        ("torch.ones(1).backward()", "does not train", "raise OSError('no model') from None"),
        ("torch.ones(1).backward()", "does not train", "sys.exit('no model')"),
        ("torch.ones(1)._fix_weakref", "'Tensor' object has no attribute '_fix_weakref'", "raise"),
        ("torch.relu(torch.ones(1), new=1)", "unexpected keyword argument 'new'", "raise"),
        ("torch.ones(-1)", "negative", "text = traceback.format_exc()\nraise ValueError(text)"),
    ],
)
def test_check_names_a_failure_that_is_ours_behind_a_packages_own(tmp_path, call, cause, handling):
    text = f"import sys, torch, traceback\ntry: {call}\nexcept Exception: {handling}"
    first, last = check(tmp_path, text, status=1).splitlines()
    assert first.startswith("failed in numbatensor: ")
    assert cause in first
    assert "for an error that numbatensor raised" in last


@pytest.mark.portable
@pytest.mark.skipif(sys.version_info < (3, 12), reason="it takes sys.monitoring")
@pytest.mark.parametrize("leaving", ["raise SystemExit(2)", "raise SystemExit('no') from None"])
def test_check_sees_behind_a_bare_exit(tmp_path, leaving):
    text = f"import torch\ndef main():\n try: torch.ones(-1)\n except Exception: {leaving}\nmain()"
    first, _ = check(tmp_path, text, status=1).splitlines()
    assert re.fullmatch(r"failed in numbatensor: .*negative.*\(script.py, line 3\)", first)


def test_check_sees_behind_an_exit_without_monitoring(tmp_path):
    text = "import sys\nvars(sys).pop('monitoring', 0)\nimport torch\n"
    text += "try: torch.ones(-1)\nexcept Exception: sys.exit(2)"
    assert "failed in numbatensor: " in check(tmp_path, text, status=1)


def test_check_tells_success_from_another_failure(tmp_path):
    assert "ran to its end" in check(tmp_path, "import torch.fx; torch.ones(1)", status=0)
    assert "No error of numbatensor's" in check(tmp_path, "import torch; 1 / 0", status=1)


def test_the_wheel_installs_and_stands_in(tmp_path):
    wheel = command("stand-in", "--out", tmp_path / "new")[0].strip()
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--target"]
    subprocess.run([*pip, tmp_path / "site", wheel], check=True, capture_output=True)
    run_python(f"""
        import sys
        sys.path.insert(0, {str(tmp_path / "site")!r})
        from torch.nn import functional
        import numbatensor
        assert functional.pad is numbatensor.nn.functional.pad
    """)


@pytest.mark.parametrize("flags", [["--as-torch", "--run"], ["--run", "--as-torch"]])
def test_a_warmup_can_stand_in(tmp_path, flags):
    (script := tmp_path / "script.py").write_text("import torch; torch.ones(3) + 1")
    report = json.loads(command("warmup", "--json", *flags, script)[0])
    assert any("add" in name for name in report["cached"] + report["compiled"])
