"""The `numbatensor` command, and `numbatensor.warmup`."""

import json
import os
import pickle
import subprocess
import sys

import pytest

import numbatensor as nt
from numbatensor import _warmup
from numbatensor._bench import movement, report
from numbatensor._cli import main
from numbatensor._scalar.op import ROWS

from ..support import ROOT, finish, run_python, start_python


def command(*args, status=0, **environment):
    return finish(start_python("", "-m", "numbatensor", *args, **environment), status)


def as_json(*args, **how):
    return json.loads(command(*args, **how)[0])


def test_version():
    assert command("--version")[0] == f"numbatensor {nt.__version__}\n"


@pytest.fixture(scope="module")
def warm():
    """The usual cache, after the default warm-up."""
    report = nt.warmup()
    assert report.ok, report.failed
    return report


@pytest.mark.slow
def test_after_the_default_warmup_the_tour_compiles_nothing(warm):
    result = as_json("warmup", "--json", "--run", ROOT / "examples/tour.py")
    assert (result["ok"], result["compiled"]) == (True, [])
    assert set(result["cached"]) < {*warm.cached, *warm.compiled}
    assert as_json("warmup", "--check", "--json")["missing"] == []


@pytest.mark.slow
def test_the_default_warmup_covers_random_layouts(warm, tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import pytest, sys; sys.exit(pytest.main(sys.argv[1:]))")
    chosen = "cached and not (scans_of or from_zero or DD)"  # those have dtypes beyond the default
    tests = ROOT / "tests/backends/test_kernels.py", "-qk", chosen, "-p", "no:cacheprovider"
    result = as_json("warmup", "--json", "--run", script, *tests)
    assert {*result["cached"], *result["compiled"]} <= {*warm.cached, *warm.compiled}


@pytest.mark.slow
def test_every_cached_kernel_loads_without_numba(warm, tmp_path):
    kernels = _warmup.kernels("cpu", _warmup.selection(None, None, False))
    (tmp_path / "kernels").write_bytes(pickle.dumps(kernels))
    code = f"""
        import pathlib, pickle, sys
        for kernel in pickle.loads(pathlib.Path({str(tmp_path)!r}, "kernels").read_bytes()):
            assert kernel.address
        assert "numba" not in sys.modules
    """
    run_python(code)


def test_the_list_follows_the_op_table():
    everything = nt.warmup(all=True, check=True)
    names = " ".join(everything.cached + everything.missing)
    assert [name for name in ROWS if f".{name}." not in names] == ["masked_fill"]  # it is a `where`
    narrow = nt.warmup("gcd", nt.int16, check=True)
    loops = [name.partition("table_loop.")[2] for name in narrow.cached + narrow.missing]
    assert "gcd.int16.int16.int16" in loops
    assert {name.partition(".")[0] for name in loops if name} == {"copy", "gcd"}


@pytest.mark.slow
@pytest.mark.only_on("linux", "darwin")
def test_check_warmup_and_clear(tmp_path):
    cache = {"NUMBATENSOR_CACHE_DIR": str(tmp_path), "NUMBATENSOR_PRECOMPILED": "0"}
    selection = "--ops", "neg", "--dtypes", "bfloat16"
    missing = as_json("warmup", *selection, "--check", "--json", status=1, **cache)["missing"]
    assert not list(tmp_path.iterdir())

    reader, terminal = os.openpty()
    arguments = [sys.executable, "-m", "numbatensor", "warmup", *selection]
    out = subprocess.check_output(arguments, stderr=terminal, env=os.environ | cache, text=True)
    assert out.startswith(f"{len(missing)} compiled, 0 already cached, 0 failed")
    os.write(terminal, b"end")
    shown = b""
    while not shown.endswith(b"end"):  # a terminal gives 4 KiB at a time
        shown += os.read(reader, 1 << 16)
    assert f"] {len(missing)}/{len(missing)}" in shown.decode()
    assert as_json("warmup", *selection, "--json", **cache)["cached"] == missing
    assert as_json("info", "--json", **cache)["cache"]["current"] == len(missing)

    strangers = [tmp_path / "notes.txt", next(tmp_path.iterdir()) / "model.o"]
    for path in strangers:
        path.touch()
    assert as_json("cache", "clear", "--json", **cache)["removed"] == len(missing)
    assert sorted(path for path in tmp_path.rglob("*") if path.is_file()) == sorted(strangers)


def test_run_passes_arguments_and_reports_failure(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import sys; print(sys.argv[1:]); sys.exit(3)")
    out, _ = command("warmup", "--run", script, "--all", "x", status=1)
    assert out.startswith("['--all', 'x']\nthe script ended with status 3")


def test_warmup_fails_where_it_cannot_write(tmp_path):
    (tmp_path / "file").touch()
    out, _ = command("warmup", status=1, NUMBATENSOR_CACHE_DIR=tmp_path / "file/cache")
    assert "the cache cannot be written" in out


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["warmup", "--ops", "addd"], "choose from abs, "),
        (["warmup", "--dtypes", "float"], "choose from bool, uint8"),
        (["warmup", "--run", "no-such-script.py"], "exists"),
        (["warmup", "--check", "--run", __file__], "no other selection"),
        (["warmup", "--device", "gpu"], "choose from cpu, cuda"),
        (["cache"], "required"),
        (["freeze"], "--out"),
        (["freeze", "--out", "unused", "--cpu", "pentium"], "choose from generic"),
        (["freeze", "--out", "unused", "--ops", "addd"], "choose from abs, "),
        (["freeze", "--out", "unused", "--run", "no-such-script.py"], "exists"),
    ],
)
def test_bad_arguments(args, message, capsys):
    with pytest.raises(SystemExit) as caught:
        main(args)
    assert caught.value.code == 2
    assert message in capsys.readouterr().err


@pytest.mark.only_on("linux")
def test_freeze_says_at_once_that_it_needs_a_linker(tmp_path):
    _, err = command("freeze", "--out", tmp_path / "out", status=1, PATH=tmp_path, CC="")
    assert "a linker is needed, and none was found" in err
    assert not list(tmp_path.iterdir())


@pytest.mark.portable
def test_info():
    out, _ = command("info", NUMBATENSOR_NUM_THREADS=3, NUMBA_CPU_NAME="generic")
    rows = dict(line.split(None, 1) for line in out.splitlines())
    assert (rows["numbatensor"], rows["threads"]) == (nt.__version__, "3")
    assert rows["cpu"].startswith("generic")
    assert "avx2" not in rows["cpu"]


def test_a_duration_is_rounded_before_its_unit_is_chosen():
    assert [*map(report.duration, (999.7e-9, 999e-9, 0.9997))] == ["1 us", "999 ns", "1 s"]


def test_bench(monkeypatch, capsys):
    case = next(case for case in movement.CASES if case.quick)
    monkeypatch.setattr("numbatensor._bench.quick.CASES", [case])
    monkeypatch.setattr("numbatensor._bench.quick.contenders", lambda: ["numbatensor", "numpy"])
    assert main(["bench", "--json"]) == 0
    (row,) = json.loads(capsys.readouterr().out)["cases"]
    assert row["speedups"]["NumPy"] == row["seconds"]["numpy"] / row["seconds"]["numbatensor"]


def test_info_says_when_the_cache_is_not_trusted(tmp_path):
    tmp_path.chmod(0o775)
    assert "other users can write" in command("info", NUMBATENSOR_CACHE_DIR=tmp_path)[0]
