"""The kernels that a build ships."""

import shutil
import zipfile
from pathlib import Path

import pytest

from numbatensor._jit import levels

from ..support import ROOT, run_python, without
from .conftest import FIRST_RUNS, copy_of_project, pip

EMPTY_CACHE = {"NUMBATENSOR_CACHE_DIR": "cache", "NUMBATENSOR_PRECOMPILED": 1}
RUN = """
    import runpy, sys
    sys.argv.pop(0)
    runpy.run_path(sys.argv[0], run_name="__main__")
    print("llvmlite" in sys.modules, sys.modules["numbatensor"].__file__)
"""
ONE_KERNEL = """
    import sys
    from numbatensor._backends.cpu import kernel
    kernel("movement.where", "where", 4).address
    print(*[name for name in ("llvmlite", "numba") if name in sys.modules])
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    pip("install", "--no-deps", "--target", folder, ROOT)
    return folder


@pytest.fixture
def clone(tmp_path):
    """A copy of the project, whose build ships just one kernel."""
    folder = copy_of_project(tmp_path / "clone")
    ship(folder, '[Kernel("numbatensor._backends.cpu.movement.where", "where", (4,))]')
    return folder


def ship(clone, expression):
    with open(clone / "numbatensor/_packaging/everyday.py", "a") as file:
        file.write(f"kernels = lambda: {expression}\n")


def build(clone, **environment):
    """The wheel's name, and the suffixes of the kernels' files in it. It is unpacked in `site`."""
    pip("wheel", "--no-deps", "--no-build-isolation", clone, **environment)
    (wheel,) = Path().glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall("site")
    wheel.unlink()
    return wheel.name, {path.suffix for path in Path("site").glob("*/_precompiled/*/*")}


def needed_for_a_kernel(start="", **environment):
    shutil.rmtree("cache", ignore_errors=True)
    variables = {"PYTHONPATH": "site", **EMPTY_CACHE, **environment}
    return run_python(start + ONE_KERNEL, **variables).split()


@pytest.mark.parametrize("level", [each for each in levels.COMMON if each in levels.runnable()])
@pytest.mark.parametrize("script", FIRST_RUNS, ids=lambda script: script.stem)
def test_after_a_plain_install_everyday_code_needs_no_compiler(installed, script, level):
    variables = {"PYTHONPATH": installed, **EMPTY_CACHE, "NUMBA_CPU_NAME": level}
    last = run_python(RUN, script, **variables).splitlines()[-1]
    assert [path.name for path in Path("cache").rglob("*.o")] == []
    assert last == f"False {installed / 'numbatensor/__init__.py'}"


def test_the_command_and_the_type_marker_are_installed(installed):
    assert (installed / "numbatensor/py.typed").exists()
    shown = run_python("", installed / "bin/numbatensor", "info", PYTHONPATH=installed)
    assert "precompiled  the everyday kernels" in shown


def test_shipped_code_is_run_only_where_it_is_right(clone):
    name, suffixes = build(clone)
    assert ("-py3-none-linux_" in name, suffixes) == (True, {".so"})
    assert needed_for_a_kernel() == needed_for_a_kernel(without("AVX512F")) == []
    assert "numba" in needed_for_a_kernel(NUMBATENSOR_PRECOMPILED=0)
    assert ("numba" in needed_for_a_kernel(without("AVX2"))) == levels.IS_X86
    with open("site/numbatensor/_jit/codegen/machine.py", "a") as file:
        file.write("# edited\n")
    assert "numba" in needed_for_a_kernel()


def test_a_build_without_a_linker_ships_object_files(clone):
    assert build(clone, CC="false")[1] == {".o"}
    assert needed_for_a_kernel() == ["llvmlite"]


def test_a_build_that_cannot_or_may_not_compile_gives_a_plain_wheel(clone):
    name, suffixes = build(clone, NUMBATENSOR_PRECOMPILED="0")
    assert (name.endswith("-any.whl"), suffixes) == (True, set())
    ship(clone, "1 / 0")
    assert build(clone) == (name, set())
