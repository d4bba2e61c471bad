"""Selecting an op, for a warm-up or a frozen wheel, selects every route of it.

Besides these tests, `conftest.py` checks the kernels of every call that any other test makes.
"""

from fnmatch import fnmatchcase

import pytest

import numbatensor as nt
import numbatensor.nn.functional as F
from numbatensor import _warmup
from numbatensor._core import dtypes
from numbatensor._jit.journal import VARIABLE as KERNEL_JOURNAL
from numbatensor._routes import call_graph, needs, tracing
from numbatensor._scalar.op import ROWS
from numbatensor._scalar.reductions import REDUCTIONS

from . import routes
from .support import forget_shapes, run_python


def selected(ops, of="float32"):
    report = nt.warmup(ops, of, check=True)
    return {*report.cached, *report.missing}


def test_every_kernel_and_row_is_found_from_some_public_function():
    """One whose name the source never spells out would be missing from a frozen wheel."""
    ops = *needs.public_functions(), *needs.FAMILIES
    starts = [each for op in ops for each in needs.definitions_of(op)]
    names = call_graph.reach(starts).strings
    every = _warmup.kernels("cpu", _warmup.selection(None, None, True))
    shared = _warmup.kernels("cpu", [([], dtypes.ALL)])
    modules = {each.module.rpartition(".")[2] for each in {*every} - {*shared}}
    assert {*modules, *ROWS, *REDUCTIONS} - names == set()


@pytest.mark.parametrize("family", needs.FAMILIES)
def test_a_family_names_functions_that_exist(family):
    patterns = needs.FAMILIES[family]
    assert patterns or family in needs.public_functions()
    for pattern in patterns:
        assert any(fnmatchcase(each, pattern) for each in call_graph.definitions()), pattern


# fmt: off
CALLS = [
    ("conv", F.conv1d, [(1, 1, 9000), (16, 1, 400)], {"stride": 160}),
    ("conv", F.conv2d, [(1, 8, 3, 3), (16, 8, 3, 3), (16,)], {"padding": 1}),
    ("conv", F.conv_transpose1d, [(1, 2, 5), (2, 16, 100)], {"stride": 80}),
    ("pool", F.max_pool1d, [(1, 2, 300)], {"kernel_size": 51, "return_indices": True}),
    ("pool", F.adaptive_avg_pool2d, [(1, 4, 9, 7)], {"output_size": (4, 3)}),
    ("interpolate", F.interpolate, [(1, 3, 9, 7)], {"size": (20, 5), "mode": "nearest"}),
    ("matmul", nt.matmul, [(5, 1), (1, 7)], {}),
    ("layer_norm", F.layer_norm, [(6, 5, 4)], {"normalized_shape": (5, 4)}),
    ("softmax", nt.softmax, [(3, 5, 7)], {"dim": 1}),
    ("cummax", nt.cummax, [(1, 1)], {"dim": 0}),
    ("sort", nt.topk, [(3, 900)], {"k": 2}),
    ("fft", nt.fft.irfft, [(2, 5004)], {}),
    ("solve", nt.linalg.eigvals, [(3, 3)], {}),
    ("pow", nt.pow, [(3, 5)], {"exponent": 2}),
    ("add", nt.add, [(3, 5), (5,)], {"alpha": 2}),
    ("var", nt.var, [(3, 5)], {"dim": 0}),
]
# fmt: on


@pytest.mark.parametrize(("op", "function", "shapes", "options"), CALLS, ids=[x[0] for x in CALLS])
def test_an_op_is_selected_with_its_rare_routes(op, function, shapes, options):
    rows = [nt.rand(shape) for shape in shapes]
    columns = [each.permute(*reversed(range(each.ndim))).contiguous() for each in rows]
    columns = [each.permute(*reversed(range(each.ndim))) for each in columns]
    forget_shapes()
    with routes.watch() as used:
        for operands in rows, columns:
            function(*operands, **options)
    assert {each.symbol for kernels in used.values() for each in kernels} <= selected(op)


@pytest.mark.parametrize("op", ["sparse_coo_tensor", "to_sparse"])
def test_what_makes_a_sparse_tensor_is_selected_with_all_that_it_can_do(op):
    dense = nt.rand(3, 2)
    forget_shapes()
    with routes.watch() as used:
        made = nt.sparse_coo_tensor([[1, 0, 1]], dense) if op != "to_sparse" else dense.to_sparse()
        made.to_dense(), made.coalesce().to_dense(), made.sum(1)
    assert {each.symbol for kernels in used.values() for each in kernels} <= selected(op)


def test_a_dense_op_does_not_lead_to_a_sparse_tensors_methods():
    reached = call_graph.reach(needs.definitions_of("solve")).definitions
    assert not any("SparseTensor" in each for each in reached)


def test_a_selection_leaves_out_what_its_ops_cannot_reach():
    assert not any(".erf." in name or ".int16" in name for name in selected("conv"))
    assert not any(".sum." in name or ".float64" in name for name in selected("add"))
    assert not any(".int16" in name for name in selected("cat", "float16"))
    assert any(".int16" in name for name in selected("nextafter", "float16"))


def test_the_calls_of_a_script_select_the_routes_that_it_did_not_take(tmp_path):
    code = """
        import threading, numbatensor as nt
        nt.install_as_torch()
        x = nt.ones(1, 1, 30, dtype=nt.float16)
        nt.nn.functional.conv1d(x, x[..., :3])
        threading.Thread(target=nt.ones(2, dtype=nt.int16).fmod, args=[1]).start()
    """
    calls, kernels = tmp_path / "calls", tmp_path / "kernels"
    run_python(code, **{tracing.VARIABLE: calls, KERNEL_JOURNAL: kernels})
    found = {each.symbol for each in _warmup.kernels_of_routes("cpu", tracing.read(calls))}
    assert {line.split()[0] for line in kernels.read_text().splitlines()} <= found
    assert selected("conv1d", "float16") | selected("fmod", "int16") <= found
    assert not any(".erf." in name or ".int8" in name for name in found)
