"""`tools/gpu.py` needs little of its machine, resumes, and survives a test that crashes."""

import json
from types import SimpleNamespace

from ..support import ROOT, finish, start_python

CHOSEN = "test_transposition_of_several_ragged_tiles[uint8]"
"""It passes in the simulator, and fails where its kernel is not executed."""
ABSENT = "hypothesis", "ml_dtypes", "pytest_benchmark", "safetensors", "threadpoolctl", "xdist"
"""What a machine with only Numba, numba-cuda, pytest, PyTorch and CuPy does not have."""


def run_tool(folder, *args, status=0, **variables):
    site = folder / "site"
    site.mkdir(exist_ok=True)
    hide = f"import sys; sys.modules.update(dict.fromkeys({ABSENT}))"
    (site / "sitecustomize.py").write_text(hide)
    command = ROOT / "tools/gpu.py", "run", "--out", folder / "out", *args
    return finish(start_python("", *command, PYTHONPATH=site, **variables), status)[0]


def test_it_runs_tests_and_benchmarks_on_a_bare_machine(tmp_path):
    chosen = f"{CHOSEN} or cat-4096x4096"
    printed = run_tool(tmp_path, "--jobs", 1, "-k", chosen, NUMBA_ENABLE_CUDASIM=1)
    assert "3 passed, 0 failed" in printed


def test_a_run_resumes_and_names_what_failed(tmp_path):
    flags = "--jobs", 1, "-k", CHOSEN
    assert "Unfinished" in run_tool(tmp_path, *flags, "--minutes", 0.001, status=3)
    printed = run_tool(tmp_path, *flags, status=1)
    assert f"FAILED tests/cuda/test_api.py::{CHOSEN}\n0 passed, 1 failed" in printed


def test_a_crash_costs_one_test(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    import gpu

    (tmp_path / "test_three.py").write_text(
        "import os\n"
        "def test_before(record_property): record_property('seconds', 2)\n"
        "def test_crash(): os.kill(os.getpid(), 9)\n"
        "def test_after(): pass\n"
    )
    options = SimpleNamespace(minutes=10, k="")
    session = gpu.Session(options, tmp_path / "journal")
    assert session.finish(tmp_path, 1)
    over = gpu.gpu_journal.outcomes(session.journal)
    assert {
        test.split("::")[1]: (each["outcome"], each["figures"]) for test, each in over.items()
    } == {
        "test_before": ("passed", {"seconds": 2}),
        "test_crash": ("failed", {}),
        "test_after": ("passed", {}),
    }
    begun = [json.loads(line) for line in session.journal.read_text().splitlines()]
    assert sum(entry["test"].endswith("before") for entry in begun) == 2  # its start and its end
