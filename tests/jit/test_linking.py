"""Kernels' machine code: the instructions that it may use, and the C functions that it needs."""

import llvmlite.binding as llvm
import numpy as np
import pytest

import numbatensor as nt
from numbatensor._jit import levels, symbols, target

from ..support import finish, run_python, start_python

pytestmark = pytest.mark.portable

CALLS = """
    declare float @absent(float)
    define float @kernel(float %x) {
        %y = call float @absent(float %x)
        %z = frem float %y, %x
        ret float %z
    }
"""


@pytest.mark.parametrize("system", ["unknown-linux-gnu", "pc-windows-msvc-elf", "apple-darwin"])
def test_an_object_files_imports_include_the_calls_that_llvm_adds(system):
    processor = target.machine().triple.split("-")[0]
    machine = llvm.Target.from_triple(f"{processor}-{system}").create_target_machine()
    code = machine.emit_object(llvm.parse_assembly(CALLS))
    assert sorted(symbols.undefined(code)) == ["absent", "fmodf"]


def test_a_cached_kernel_that_lacks_a_function_raises(tmp_path):
    code = f"""
        import llvmlite.binding as llvm
        from numbatensor._backends.cpu import kernel
        from numbatensor._jit import cache, levels, target
        code = target.machine().emit_object(llvm.parse_assembly({CALLS!r}))
        cache.write(kernel("movement.where", "where", 4).symbol, code, levels.own())
        kernel("movement.where", "where", 4).address
    """
    _, err = finish(start_python(code, NUMBATENSOR_CACHE_DIR=tmp_path), 1)
    assert "RuntimeError: a kernel needs the C function absent," in err


@pytest.mark.slow
def test_a_new_kernel_that_lacks_a_function_raises_and_others_still_compile(tmp_path):
    code = """
        import llvmlite.binding as llvm, numba, numbatensor as nt
        numba.njit(lambda: 0)()  # Numba names its own C functions
        llvm.add_symbol("fmod", 0)
        x = nt.tensor([3.0], dtype=nt.float64)
        try:
            x.fmod(x)
        except RuntimeError as error:
            print(error)
        print((x + x).item())
    """
    message, total = run_python(code, NUMBATENSOR_CACHE_DIR=tmp_path).splitlines()
    assert message.startswith("a kernel needs the C function fmod,")
    assert total == "6.0"


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_ops_that_call_the_c_library(dtype):
    a, b = np.array([[3, 0.5, 1e9], [4, 7, 2]], dtype)
    x, y = nt.from_numpy(a), nt.from_numpy(b)
    z = a + 1j * b
    ours = nt.from_numpy(z).abs(), x.fmod(y), x**y, x.sin(), x.cos()
    np.testing.assert_allclose(ours, (abs(z), np.fmod(a, b), a**b, np.sin(a), np.cos(a)), 1e-6)


@pytest.mark.only_on("win32")
def test_a_cached_kernel_calls_the_c_runtime_that_numba_would():
    code = """
        import ctypes, sys, llvmlite.binding as llvm, numbatensor as nt
        x = nt.ones(1, dtype=nt.float64)
        x.fmod(x)
        wanted = ctypes.cast(ctypes.cdll.ucrtbase.fmod, ctypes.c_void_p).value
        print("numba" in sys.modules, llvm.address_of_symbol("fmod") == wanted)
    """
    run_python(code)
    assert run_python(code) == "False True\n"


@pytest.mark.skipif(not levels.IS_X86, reason="these are x86's")
@pytest.mark.parametrize(
    ("model", "features", "level"),
    [
        ("x86-64", "", "generic"),
        ("sandybridge", "", "x86-64-v2"),
        ("haswell", "", "x86-64-v3"),
        ("haswell", "-fma", "x86-64-v2"),
        ("znver4", "", "x86-64-v4"),
    ],
)
def test_a_model_of_cpu_has_a_level(model, features, level):
    assert target.level_of(model, features) == level


@pytest.mark.slow
@pytest.mark.skipif(not levels.IS_X86, reason="AVX is x86's")
def test_avx_can_be_turned_off():
    code = """
        import numbatensor as nt
        from numbatensor._jit import levels
        tenths = nt.tensor([0.1] * 100_000)
        print(*levels.vector_features(levels.own()), tenths.half()[-1].item(), tenths.sum().item())
    """
    features, tenth, total = run_python(code, NUMBA_ENABLE_AVX=0).split()
    assert (features, float(tenth)) == ("sse2", float(np.float16(0.1)))
    assert float(total) == pytest.approx(10_000, rel=2e-7)  # narrow vectors have fewer lanes
