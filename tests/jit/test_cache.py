"""The kernel cache, in real processes."""

import os
import shutil
import signal

import pytest

from numbatensor._jit import journal, levels

from ..support import ROOT, finish, run_python, start_python, without

USE = """
    import sys, numbatensor as nt
    x = nt.arange(4.0)
    assert (x + x).tolist() == [0, 2, 4, 6] and (x.long() + 1).tolist() == [1, 2, 3, 4]
    print("compiled" if "numba" in sys.modules else "loaded")
"""
ONE_KERNEL = """
    import sys
    from numbatensor._backends.cpu import kernel
    kernel("movement.where", "where", 4).address
    print("compiled" if "numba" in sys.modules else "loaded")
"""


@pytest.fixture(scope="module", autouse=True)
def _nothing_precompiled():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NUMBATENSOR_PRECOMPILED", "0")
        yield


def use(cache, code=ONE_KERNEL, **environment):
    return run_python(code, NUMBATENSOR_CACHE_DIR=cache, **environment).strip()


@pytest.fixture(scope="module")
def used(tmp_path_factory):
    cache = tmp_path_factory.mktemp("used") / "cache"
    assert use(cache, USE) == "compiled"
    return cache


@pytest.fixture
def filled(used, tmp_path):
    return shutil.copytree(used, tmp_path / "cache")


@pytest.mark.slow
def test_processes_that_start_together_compile_each_kernel_once(tmp_path):
    cache, notes = tmp_path / "cache", tmp_path / "journal"
    variables = {"NUMBATENSOR_CACHE_DIR": cache, journal.VARIABLE: notes}
    for process in [start_python(USE, **variables) for _ in range(6)]:
        assert finish(process)[1] == ""
    lines = notes.read_text().splitlines()
    compiled = [line for line in lines if line.endswith("compiled")]
    assert len(compiled) == len(set(compiled)) == len(lines) / 6
    assert use(cache, USE) == "loaded"
    assert not list(cache.rglob("*.tmp"))


@pytest.mark.portable
def test_a_claim_makes_others_wait_until_its_process_is_killed(tmp_path):
    holding = """
        import time
        from numbatensor._jit import cache
        with cache.claimed("one"):
            print(flush=True)
            time.sleep(600)
    """
    waiting = """
        import time
        from numbatensor._jit import cache
        cache._LONGEST_WAIT, sleep, said = 600, time.sleep, []
        time.sleep = lambda seconds: said or said.append(print("waits", flush=True)) or sleep(0.01)
        for name in ("other", "one"):
            with cache.claimed(name):
                print(name, flush=True)
    """
    with start_python(holding, NUMBATENSOR_CACHE_DIR=tmp_path) as holder:
        try:
            holder.stdout.readline()
            waiter = start_python(waiting, NUMBATENSOR_CACHE_DIR=tmp_path)
            assert [waiter.stdout.readline() for _ in range(2)] == ["other\n", "waits\n"]
        finally:
            holder.kill()
    assert finish(waiter)[0] == "one\n"


@pytest.mark.only_on("linux", "darwin")
def test_a_long_pause_is_explained_once_and_only_on_a_terminal():
    code = """
        import os, sys, time
        from numbatensor._jit import notice
        notice._PATIENCE, notice._RESPITE = 0.3, 100
        reader, terminal = os.openpty()
        for sys.stderr in (sys.stdout, open(terminal, "w", buffering=1)):
            for name in range(8):
                with notice.compiling(f"kernel.number{name}"):
                    time.sleep(0.1)
        print("end", file=sys.stderr)
        shown = b""
        while b"end" not in shown:
            shown += os.read(reader, 4096)
        print(shown.decode())
    """
    (told, _) = run_python(code).strip().split("\n")
    assert told.startswith("numbatensor is compiling number")
    assert "`numbatensor warmup --run script.py`" in told


def test_damaged_files_are_replaced(filled):
    first, second, third = sorted(filled.rglob("*.table_loop.*.o"))
    first.write_bytes(second.read_bytes())  # sound code, of the wrong kernel
    second.write_bytes(second.read_bytes()[:-100])
    third.write_bytes(b"")
    assert use(filled, USE) == "compiled"
    assert use(filled, USE) == "loaded"


def test_a_kill_in_mid_write(tmp_path):
    code = "\n    import os; os.chmod = lambda *_: os.kill(os.getpid(), 9)" + ONE_KERNEL
    finish(start_python(code, NUMBATENSOR_CACHE_DIR=tmp_path), -signal.SIGKILL)
    assert [path.suffix for path in tmp_path.glob("*/kernel.*")] == [".tmp"]
    assert [use(tmp_path), use(tmp_path)] == ["compiled", "loaded"]


def test_without_a_writable_folder_it_warns_once(tmp_path):
    (tmp_path / "file").touch()
    process = start_python(
        USE, NUMBATENSOR_CACHE_DIR=tmp_path / "file/cache", PYTHONWARNINGS="always"
    )
    out, err = finish(process)
    assert (out, err.count("cannot cache its kernels")) == ("compiled\n", 1)


def test_a_read_only_cache_is_used(filled):
    for path in (*filled.rglob("*"), filled):
        path.chmod(0o555)
    before = [path.stat().st_mtime_ns for path in sorted(filled.rglob("*"))]
    assert finish(start_python(USE, NUMBATENSOR_CACHE_DIR=filled)) == ("loaded\n", "")
    assert [path.stat().st_mtime_ns for path in sorted(filled.rglob("*"))] == before


def test_a_folder_that_others_can_write_is_not_used(tmp_path):
    use(tmp_path)
    tmp_path.chmod(0o777)
    out, err = finish(start_python(ONE_KERNEL, NUMBATENSOR_CACHE_DIR=tmp_path))
    assert out == "compiled\n"
    assert "other users can write" in err


def test_a_lax_umask_still_gives_a_private_cache(tmp_path):
    cache = tmp_path / "cache"
    usual = os.umask(0)
    try:
        assert [use(cache), use(cache)] == ["compiled", "loaded"]
    finally:
        os.umask(usual)


def test_a_cpu_with_avx2_does_not_settle_for_less(tmp_path):
    assert use(tmp_path, NUMBA_CPU_NAME="generic") == "compiled"
    assert use(tmp_path) == ("compiled" if levels.AVX2 in levels.runnable() else "loaded")


@pytest.mark.skipif(levels.AVX2 not in levels.runnable(), reason="it runs code for AVX2")
def test_code_is_chosen_by_features(tmp_path):
    def levels_in_cache():
        return sorted(path.name.split(".")[-2] for path in tmp_path.rglob("*.o"))

    newer = {"NUMBA_CPU_NAME": "x86-64-v4", "NUMBA_CPU_FEATURES": ""}
    assert use(tmp_path, without("AVX512F") + ONE_KERNEL, **newer) == "compiled"
    assert levels_in_cache() == ["x86-64-v3"]
    for model in ("znver2", "skylake", "icelake-server"):
        assert use(tmp_path, NUMBA_CPU_NAME=model) == "loaded"
    assert use(tmp_path, without("FMA3") + ONE_KERNEL) == "compiled"
    assert levels_in_cache() == ["x86-64-v2", "x86-64-v3"]


@pytest.fixture
def own_copy(tmp_path):
    """The environment for a copy of the package that a test may edit."""
    shutil.copytree(ROOT / "numbatensor", tmp_path / "numbatensor")
    return {"PYTHONPATH": tmp_path, "PYTHONSAFEPATH": 1}


def test_an_edit_to_a_callee_is_noticed(tmp_path, own_copy):
    cache = tmp_path / "cache"
    assert [use(cache), use(cache, **own_copy)] == ["compiled", "loaded"]
    with open(tmp_path / "numbatensor/_jit/codegen/machine.py", "a") as file:
        file.write("# edited\n")
    assert use(cache, **own_copy) == "compiled"


def test_of_the_ops_only_the_scalar_functions_count(tmp_path, own_copy):
    def edit(name, old, new):
        path = tmp_path / "numbatensor/_ops" / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
        return run_python(
            "from numbatensor._jit.sources import digest; print(digest())", **own_copy
        )

    before = edit("nn/padding.py", "\nfrom ", "\n# a comment\nfrom ")
    assert edit("reduction/reductions.py", "NaN counts as zero", "NaN is nothing") == before
    assert edit("elementwise/arithmetic.py", "with the sign of", "signed like") == before
    assert edit("reduction/reductions.py", "else type(a)(0)", "else type(a)(1)") != before


def test_an_upgrade_under_a_running_process_does_not_poison_the_cache(tmp_path, own_copy):
    code = """
        from numbatensor._backends.cpu.runtime import abi
        from numbatensor._backends.cpu import kernel
        with open(abi.__file__, "a") as file:
            file.write("# upgraded")
        kernel("movement.where", "where", 4).address
    """
    _, err = finish(start_python(code, NUMBATENSOR_CACHE_DIR=tmp_path / "cache", **own_copy))
    assert "have changed" in err
    assert not list(tmp_path.rglob("*.o"))


def test_with_the_jit_disabled(filled, tmp_path):
    assert use(filled, USE, NUMBA_DISABLE_JIT=1) == "loaded"
    process = start_python(USE, NUMBATENSOR_CACHE_DIR=tmp_path / "empty", NUMBA_DISABLE_JIT=1)
    assert "unset NUMBA_DISABLE_JIT" in finish(process, 1)[1].splitlines()[-1]
