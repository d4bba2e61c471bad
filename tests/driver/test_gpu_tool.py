"""`tools/gpu.py` prepares without a GPU, resumes, and survives a test that crashes."""

import json
from types import SimpleNamespace

from numbatensor._jit import journal

from ..support import ROOT, finish, start_python

CHOSEN = "test_transposition_of_several_ragged_tiles[uint8]"
"""It passes in a rehearsal, and fails where its kernel is not executed."""


def test_a_run_resumes_and_loads_the_prepared_kernel(tmp_path):
    def tool(*args, status=0, **variables):
        common = "--kit", tmp_path, "--jobs", 1, "-k", CHOSEN
        return finish(start_python("", ROOT / "tools/gpu.py", *args, *common, **variables), status)[
            0
        ]

    assert "1 passed, 0 failed" in tool("prepare", "--capability", 80)
    assert "Unfinished" in tool("run", "--minutes", 0.001, status=3)
    printed = tool("run", status=1, **{journal.VARIABLE: tmp_path / "loaded"})
    assert f"FAILED tests/cuda/test_api.py::{CHOSEN}\n0 passed, 1 failed" in printed
    assert "no kernels" not in printed
    assert (tmp_path / "loaded").read_text().splitlines()[0].endswith(" cached")


def test_a_crash_costs_one_test(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    import gpu

    (tmp_path / "test_three.py").write_text(
        "import os\n"
        "def test_before(record_property): record_property('seconds', 2)\n"
        "def test_crash(): os.kill(os.getpid(), 9)\n"
        "def test_after(): pass\n"
    )
    options = SimpleNamespace(kit=tmp_path, minutes=None, k="")
    session = gpu.Session(options, tmp_path / "journal", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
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
