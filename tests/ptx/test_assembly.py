"""Every kind of kernel compiles to PTX, and assembles without spills."""

import re
import subprocess
from importlib import metadata

import pytest

from numbatensor import _warmup
from numbatensor._backends.cuda import kernel as named
from numbatensor._backends.cuda.elementwise.plan import map_kernel, tiled_kernel
from numbatensor._backends.cuda.loops.sweeps import FLAT, NARROW, WIDE
from numbatensor._backends.cuda.reduction.plan import reduction_kernel
from numbatensor._backends.cuda.runtime import loader, toolkit
from numbatensor._core import dtypes
from numbatensor._scalar.graph import Graph, Node, fused
from numbatensor._scalar.op import OPS
from numbatensor._scalar.reductions import CUMSUM, SUM, TypedReduction
from numbatensor._scalar.rules import Signature
from numbatensor._scalar.table import typed_copy

from ..support import run_python

PTXAS = next(file.locate() for file in metadata.files("nvidia-cuda-nvcc") if file.name == "ptxas")
FROM_TABLES = ("table_op", "tiled_op", "reduce", "scan", "scatter_with")
EVERY_KERNEL = _warmup.kernels("cuda", [(_warmup.op_names(), dtypes.ALL)])
FLOAT8_CASTS = [
    map_kernel(typed_copy(*pair), FLAT)
    for of in dtypes.FLOAT8
    for pair in ((of, dtypes.float32), (dtypes.float32, of))
]
TWO_TILES = [
    tiled_kernel(next(OPS["mul"].variants(of)), NARROW, 256, [1, 2])
    for of in (dtypes.bool_, dtypes.float16, dtypes.complex128)
]


def widened(kernel):
    return kernel._replace(constants=tuple(WIDE if c == NARROW else c for c in kernel.constants))


def pytest_generate_tests(metafunc):
    """All that move data, and every 23rd of the tables' kernels; all with `--every-kernel`."""
    if "kernel" in metafunc.fixturenames:
        step = 1 if metafunc.config.getoption("--every-kernel") else 23
        kernels = [each for each in EVERY_KERNEL if each.function not in FROM_TABLES]
        kernels += [each for each in EVERY_KERNEL if each.function in FROM_TABLES][::step]
        kernels += FLOAT8_CASTS + TWO_TILES
        kernels = dict.fromkeys(kernels + list(map(widened, kernels[:: step // 2 + 1])))
        metafunc.parametrize("kernel", kernels, ids=lambda kernel: kernel.symbol)


def ptx_of(kernel):
    function, signature = loader.build(kernel)
    return toolkit.load().compile_ptx(function.py_func, signature, cc=(8, 0))[0]


def test_it_assembles_without_spills(kernel, tmp_path):
    source = tmp_path / "kernel.ptx"
    source.write_text(ptx := ptx_of(kernel))
    for architecture in ("sm_80", "sm_90"):
        command = [PTXAS, "-v", "-arch", architecture, source, "-o", tmp_path / "kernel.cubin"]
        log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        assert set(re.findall(r"(\d+) bytes (?:spill stores|spill loads)", log)) == {"0"}, log
        # libdevice reduces a huge angle in an array of a few words.
        assert max(map(int, re.findall(r"(\d+) bytes stack frame", log))) <= 64 * (
            "i2opi" in ptx
        ), log
        assert int(re.search(r"Used (\d+) registers", log)[1]) * 256 <= 65536
        assert int((re.search(r"(\d+) bytes smem", log) or [0, 0])[1]) <= 48 << 10


def chain(of, *nodes):
    """Rows on two inputs. Each node is a row's name, and the positions of its operands."""
    graph = [
        Node(OPS[name], Signature(of, (of,) * len(args)), tuple(args)) for name, *args in nodes
    ]
    return fused(Graph((of, of), tuple(graph)))


def kernels_of(typed):
    """Each kind of kernel that computes a row or a chain."""
    of = typed.signature.result
    yield map_kernel(typed, FLAT)
    yield tiled_kernel(typed, NARROW, 256, [2])
    for reduction in SUM, CUMSUM:
        yield reduction_kernel(TypedReduction(reduction, typed, of), NARROW)


def float_arithmetic(ptx):
    return set(re.findall(r"\b((?:add|sub|mul|mad|fma)(?:\.r\w)?)(?:\.\w+)*\.f(?:32|64)\b", ptx))


@pytest.mark.parametrize("of", [dtypes.float32, dtypes.float64, dtypes.complex64], ids=str)
def test_a_chain_rounds_its_products_before_it_adds_them(of):
    """Nor can ptxas join them later: it may do so only to instructions that name no rounding."""
    for kernel in kernels_of(chain(of, ("mul", 0, 1), ("add", 2, 0))):
        found = float_arithmetic(ptx_of(kernel))
        assert {"mul.rn", "add.rn"} <= found <= {"mul.rn", "add.rn", "sub.rn"}, kernel.symbol


@pytest.mark.parametrize("name", ["exp", "sin", "lerp_each", "gelu"])
def test_a_row_keeps_its_own_multiply_adds_and_gains_none_in_a_chain(name):
    operands = [0, 1, 0][: OPS[name].arity]
    alone = ptx_of(map_kernel(chain(dtypes.float32, (name, *operands)), FLAT))
    nodes = ("mul", 0, 1), (name, 2, *operands[1:]), ("mul", 3, 1), ("add", 4, 0)
    among_others = ptx_of(map_kernel(chain(dtypes.float32, *nodes), FLAT))
    assert among_others.count("fma.rn") == alone.count("fma.rn") > 0
    assert float_arithmetic(alone + among_others) <= {"add.rn", "sub.rn", "mul.rn", "fma.rn"}


@pytest.mark.parametrize(
    ("name", "of", "bits", "sums"),
    [("gemm", "bfloat16", 32, 16), ("gemm", "float64", 64, 16), ("gemv", "float16", 32, 4)],
)
def test_a_product_sums_in_registers_by_multiply_adds(name, of, bits, sums):
    ptx = ptx_of(named(f"gemm.{name}", name, of, of, 256))
    assert ".local" not in ptx
    assert ptx.count(f"fma.rn.f{bits}") >= sums
    assert "mul" not in float_arithmetic(ptx)
    assert (".f64" in ptx) == (bits == 64)


def test_the_copy_moves_sixteen_bytes_at_once():
    ptx = ptx_of(named("movement.contiguous_copy", "contiguous_copy", 16))
    assert "ld.global.v2.f64" in ptx
    assert "st.global.v2.f64" in ptx


@pytest.mark.parametrize(("indexing", "divisions"), [(NARROW, False), (WIDE, True)])
def test_only_wide_indexing_divides_in_64_bits(indexing, divisions):
    ptx = ptx_of(named("movement.strided_gather", "strided_gather", 4, indexing))
    assert bool(re.search(r"(div|rem)\.[su]64", ptx)) == divisions


def test_it_compiles_with_a_numpy_that_has_no_row_stack():
    """NumPy 2.5 removed the name, and numba-cuda 0.30 looks it up on its first compilation."""
    code = """
        import types, numpy
        vars(numpy).pop("row_stack", None)
        from numbatensor._backends.cuda import kernel
        from numbatensor._backends.cuda.runtime import loader, toolkit
        cuda = toolkit.load()
        from numba.cuda import dispatcher
        dispatcher.get_current_device = lambda: types.SimpleNamespace(compute_capability=(8, 0))
        function, signature = loader.build(kernel("movement.where", "where", 4, "flat"))
        print(cuda.compile_ptx(function.py_func, signature, cc=(8, 0))[0])
    """
    assert ".entry" in run_python(code)
