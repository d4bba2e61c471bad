"""Tensors in users' Numba functions, and users' scalar functions as ops."""

import cmath
import gc
import math

import numba
import numpy as np
import pytest

import numbatensor as nt

from ..files import EVERY_DTYPE
from ..support import FLOAT8, run_python, strided


@numba.njit
def doubled_in_place(x):
    for index in np.ndindex(x.shape):
        x[index] *= 2
    return x.sum(), x[::-1], x + 1


def test_a_tensor_of_any_strides_is_an_array_on_the_same_memory(rng):
    for _ in range(20):
        array, _ = strided(rng, (3, 4, 5), np.float32)
        expected = 2 * array
        total, view, new = doubled_in_place(nt.from_numpy(array))
        assert total == expected.sum()
        assert np.shares_memory(view, array)
        np.testing.assert_array_equal((array, view[::-1], new - 1), [expected] * 3)


def test_a_returned_view_keeps_the_memory():
    view = doubled_in_place(nt.ones(100_000))[1]
    gc.collect()
    nt.zeros(100_000).clone().fill_(9)
    assert (view == 2).all()


@pytest.mark.portable
def test_tensors_and_arrays_share_a_function():
    first = numba.njit(lambda x, y: (x if x[0] > y[0] else y)[0])
    assert (
        first(np.ones(2), nt.zeros(2, dtype=nt.float64))
        == first(nt.ones(2).double(), np.zeros(2))
        == 1
    )


@pytest.mark.portable
def test_what_numba_cannot_take_or_write_is_refused():
    with pytest.raises(TypeError, match=r"Numba has no torch\.bfloat16"):
        doubled_in_place(nt.ones(2, dtype=nt.bfloat16))
    with pytest.raises(numba.TypingError, match="readonly"):
        doubled_in_place(nt.frombuffer(bytes(8), dtype=nt.float32))


@pytest.mark.portable
@pytest.mark.parametrize("name", EVERY_DTYPE)
def test_a_library_may_ask_any_tensor_for_a_protocol(name):
    x = nt.empty(2, dtype=getattr(nt, name))
    found = {each for each in dir(x) if each.startswith("_") and hasattr(x, each)}
    assert ("_numba_type_" in found) == (name not in ("float16", "bfloat16", *FLOAT8))


@pytest.mark.parametrize("modules", ["numba, numbatensor", "numbatensor, numba"])
def test_either_may_be_imported_first(modules):
    call = "numba.njit(lambda x: x[1, 0])(numbatensor.arange(6).view(2, 3).T)"
    code = f"import {modules}\nprint({call})"
    assert run_python(code) == "1\n"


def test_a_scalar_function_becomes_an_op(on):
    @nt.elementwise
    def softplus(x, beta):
        return math.log1p(math.exp(beta * x)) / beta

    x = np.linspace(-3, 3, on.large // 2 * 2, dtype=np.float32).reshape(2, -1).T
    expected = np.logaddexp(0, x * [1, 2]) / [1, 2]
    result = softplus(on.tensor(x), on.tensor(np.float32([1, 2])))
    assert (result.dtype, result.stride()) == (nt.float32, on.tensor(x).stride())
    np.testing.assert_allclose(result.cpu(), expected, 1e-5)
    out = on.tensor(x).half()
    assert softplus(out, 2, out=out) is out
    np.testing.assert_allclose(out.cpu()[:, 1], expected[:, 1], 5e-3)


def test_the_result_has_the_category_of_number_that_the_function_returns():
    x = nt.tensor([1, 4], dtype=nt.uint8)
    assert nt.elementwise(lambda a: a > 2)(x).tolist() == [False, True]
    assert nt.elementwise(lambda a: a * 100)(x).tolist() == [100, 144]
    assert nt.elementwise(lambda a: a**0.5)(x).dtype is nt.float32
    assert nt.elementwise(dtype=nt.int16)(lambda a: a * 100)(x).tolist() == [100, 400]


def test_functions_that_differ_only_in_what_they_refer_to_stay_apart():
    def shifted(by):
        helper = numba.njit(lambda a: a + by)
        return nt.elementwise(lambda a: a + by), nt.elementwise(lambda a: helper(a) + math.gamma(a))

    results = [op(nt.ones(1)).item() for by in (1, 2) for op in shifted(by)]
    assert results == [2, 3, 3, 4]


def test_what_cannot_be_an_op_is_refused():
    def checks(a):
        assert a > 0
        return a

    with pytest.raises(TypeError, match="raises or asserts"):
        nt.elementwise(checks)
    with pytest.raises(TypeError, match="positional"):
        nt.elementwise(lambda *a: 1)
    with pytest.raises(TypeError, match="must return one number"):
        nt.elementwise(lambda a: (a, a))(nt.ones(1))
    with pytest.raises(TypeError, match="Numba cannot compile it"):
        nt.elementwise(lambda a: open(a))(nt.ones(1))  # noqa: SIM115
    with pytest.raises(TypeError, match="takes 1 tensors"):
        nt.elementwise(lambda a: a)(nt.ones(1), 2)


def test_functions_that_print_alike_get_their_own_kernels():
    def op_of(root):
        return nt.elementwise(lambda x: root(x))

    x = nt.tensor([4.0])
    assert [op_of(root)(x).dtype for root in (math.sqrt, cmath.sqrt)] == [nt.float32, nt.complex64]


def test_an_op_of_eight_operands_that_each_need_a_transposition_and_a_cast():
    total = nt.elementwise(lambda a, b, c, d, e, f, g, h: a + b + c + d + e + f + g + h)
    operands = [nt.full((300, 300), k, dtype=nt.int32).T for k in range(7)]
    result = total(*operands, nt.ones(300, 300).T, out=nt.empty(300, 300).double())
    assert result.unique().tolist() == [22]
