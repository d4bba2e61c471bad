"""The runner, on a primitive of the tests' own."""

import ctypes
import sys
from typing import NamedTuple

import pytest

import numbatensor as nt
from numbatensor._backends import cpu
from numbatensor._backends.registry import Staged
from numbatensor._core import caches
from numbatensor._dispatch import planning
from numbatensor._dispatch.runner import has_kernel, run, run_flat, run_into
from numbatensor._primitives import spec
from numbatensor._primitives.errors import UnusableValue

from ..support import run_python


class Twice(NamedTuple):
    """Two copies of a tensor."""

    fails: bool = False

    def results(self, input):
        return (input.contiguous(),) * 2


def copy_bytes(primitive, first, second, input):
    """An implementation for contiguous float32."""
    if input.dtype is not nt.float32 or not input.layout.is_contiguous:
        return None

    def launch(count, *addresses):
        for out in first, second:
            ctypes.memmove(addresses[out.slot], addresses[input.slot], 4 * count)
        return not primitive.fails

    return launch


@pytest.fixture
def register(monkeypatch):
    """It gives `Twice` some implementations. The list that it returns has each that is asked."""
    asked = []

    def noted(plan):
        return lambda *arguments: asked.append(plan) or plan(*arguments)

    def register(*plans, decomposition=None):
        monkeypatch.setitem(cpu.implementations._registered, Twice, list(map(noted, plans)))
        caches.forget_plans()
        if decomposition:
            monkeypatch.setitem(spec.DECOMPOSITIONS, Twice, decomposition)
        return asked

    preferred = planning.prefer_decompositions(False)
    yield register
    planning.prefer_decompositions(preferred)


def negate(primitive, input):
    """A decomposition that can be told from the kernel, and has the wrong dtype and strides."""
    return (-input.double().t().contiguous().t(),) * 2


def test_the_first_implementation_that_accepts_is_remembered(register):
    def decline(*arguments):
        return None

    asked = register(decline, copy_bytes, decline)
    for _ in range(3):
        assert [each.tolist() for each in run(Twice(), nt.arange(3.0))] == [[0, 1, 2]] * 2
    assert asked == [decline, copy_bytes]


def test_a_plan_is_for_one_number_of_threads(register):
    asked = register(copy_bytes)
    for threads in 1, 2, 1, 2:
        nt.set_num_threads(threads)
        run(Twice(), nt.ones(3))
    assert len(asked) == 2


def test_the_decomposition_serves_the_rest_in_the_declared_form(register):
    register(copy_bytes, decomposition=negate)
    x = nt.ones(2, 3, dtype=nt.int16)
    first, _ = run(Twice(), x)
    assert (first.dtype, first.stride(), first[1, 2].item()) == (nt.int16, (3, 1), -1)
    assert (has_kernel(Twice(), x), has_kernel(Twice(), x.float())) == (False, True)


def test_the_switch_prefers_decompositions(register):
    register(copy_bytes, decomposition=negate)
    assert run(Twice(), nt.ones(1, 1))[0].item() == 1
    planning.prefer_decompositions(True)
    assert run(Twice(), nt.ones(1, 1))[0].item() == -1


def test_with_neither_the_error_names_the_primitive(register):
    register(copy_bytes)
    with pytest.raises(NotImplementedError, match=r"Twice has no CPU kernel for torch\.int64"):
        run(Twice(), nt.arange(3))


def test_staged_operands_and_results_are_copied(register):
    def stage(primitive, *specs):
        wanted = tuple([each.cast(nt.float32).contiguous() for each in specs])
        return Staged(copy_bytes(primitive, *wanted), wanted)

    register(stage)
    for x in nt.arange(6).view(2, 3).t(), nt.arange(6.0):
        assert all(nt.equal(each, x) and each.dtype is x.dtype for each in run(Twice(), x))


def test_an_empty_result_asks_no_implementation(register):
    asked = register(copy_bytes)
    assert run(Twice(), nt.ones(0, 3))[1].shape == (0, 3)
    assert not asked


def test_a_failed_launch_raises_and_leaks_nothing(register):
    register(copy_bytes)
    x, failing = nt.ones(5000), Twice(fails=True)
    counts = []
    for _ in range(3):
        with pytest.raises(UnusableValue):
            run(failing, x)
        run(Twice(), x)
        counts.append([sys.getrefcount(each) for each in (x, x._address, x._layout)])
    assert counts[1] == counts[2]


def test_a_flat_plan_serves_every_size(register):
    def fill_bytes(primitive, out, value):
        return lambda count, address, value: ctypes.memset(address, value, count)

    asked = register(fill_bytes)
    for runner, plans in (run_flat, 1), (run_into, 3):
        caches.forget_plans()
        asked.clear()
        for size in 1, 2, 3:
            out = nt.zeros(size, dtype=nt.uint8)
            assert runner(Twice(), out, size) is out
            assert out.tolist() == [size] * size
        assert len(asked) == plans


@pytest.mark.parametrize(
    ("setting", "kind"), [("0", "partial"), ("", "builtin_function_or_method")]
)
def test_the_compiled_dispatcher_has_an_off_switch(setting, kind):
    code = "from numbatensor._dispatch.runner import run; print(type(run).__name__)"
    assert run_python(code, NUMBATENSOR_NATIVE_DISPATCH=setting).strip() == kind


def test_a_parameter_runs_no_more_python_than_a_tensor():
    def functions_called(x):
        def work():
            return x + x, nt.mul(x, 2), x.sum(), nt.nn.functional.rms_norm(x, (3,), x)

        work()
        called = []
        sys.setprofile(lambda frame, event, _: event == "call" and called.append(frame.f_code))
        work()
        sys.setprofile(None)
        return called

    assert functions_called(nt.nn.Parameter(nt.ones(3))) == functions_called(nt.ones(3))


def test_an_op_that_computes_in_numpy_refuses_meta_tensors():
    x = nt.ones(2, 3, device="meta")
    assert (x.topk(1).indices.shape, (x @ x.T).inverse().device.type) == ((2, 1), "meta")
    with pytest.raises(NotImplementedError, match=r"linalg\.svd\(\) needs its tensors' values"):
        nt.linalg.svd(x)
