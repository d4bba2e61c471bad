"""The kernel cache, in real processes."""

import os
import shutil
import signal

import pytest

from ..support import ROOT, finish, run_python, start_python

USE = """
    import sys, numbatensor as nt
    x = nt.arange(4.0)
    assert (x + x).tolist() == [0, 2, 4, 6] and (x.long() + 1).tolist() == [1, 2, 3, 4]
    print("compiled" if "numba" in sys.modules else "loaded")
"""
ONE_KERNEL = """
    import sys
    from numbatensor._backends.cpu.kernels import kernel
    kernel("where", "where", 4).address
    print("compiled" if "numba" in sys.modules else "loaded")
"""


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
def test_after_a_race_the_cache_is_whole(tmp_path):
    cache = tmp_path / "cache"
    for process in [start_python(USE, NUMBATENSOR_CACHE_DIR=cache) for _ in range(8)]:
        assert finish(process)[1] == ""
    assert use(cache, USE) == "loaded"
    assert not list(cache.rglob("*.tmp"))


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
    assert [path.suffix for path in tmp_path.glob("*/*")] == [".tmp"]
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


def test_another_cpu_gets_its_own_code(tmp_path):
    assert [use(tmp_path), use(tmp_path, NUMBA_CPU_NAME="generic")] == ["compiled"] * 2
    assert use(tmp_path) == "loaded"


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


def test_an_upgrade_under_a_running_process_does_not_poison_the_cache(tmp_path, own_copy):
    code = """
        from numbatensor._backends.cpu import abi
        from numbatensor._backends.cpu.kernels import kernel
        with open(abi.__file__, "a") as file:
            file.write("# upgraded")
        kernel("where", "where", 4).address
    """
    _, err = finish(start_python(code, NUMBATENSOR_CACHE_DIR=tmp_path / "cache", **own_copy))
    assert "have changed" in err
    assert not list(tmp_path.rglob("*.o"))


def test_with_the_jit_disabled(filled, tmp_path):
    assert use(filled, USE, NUMBA_DISABLE_JIT=1) == "loaded"
    process = start_python(USE, NUMBATENSOR_CACHE_DIR=tmp_path / "empty", NUMBA_DISABLE_JIT=1)
    assert "unset NUMBA_DISABLE_JIT" in finish(process, 1)[1].splitlines()[-1]
