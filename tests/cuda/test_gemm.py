"""The matrix products' two kernels. Small integers make every order of summation exact."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import numbatensor as nt
from numbatensor._backends.cuda.runtime.context import Context

from ..support import guarded, strided


@pytest.fixture
def launched(monkeypatch):
    """The names of the kernels that run."""
    names, run = [], Context.run
    monkeypatch.setattr(Context, "run", lambda *args: names.append(args[1].function) or run(*args))
    return names


def integers(rng, shape):
    array = guarded(rng, shape, np.float32)
    array %= 5
    return array


@pytest.mark.parametrize(
    ("m", "n", "k", "kernel"),
    [(9, 17, 19, "gemm"), (1, 7, 21, "gemv"), (6, 9, 5, "gemv"), (11, 2, 7, "gemv")],
)
def test_each_transposition_is_one_launch(on, rng, launched, m, n, k, kernel):
    bias = integers(rng, (n,))
    for a in integers(rng, (m, k)), integers(rng, (k, m)).T:
        for b in integers(rng, (k, n)), integers(rng, (n, k)).T:
            found = nt.addmm(*map(on.tensor, (bias, a, b)))
            assert_array_equal(found.cpu().numpy(), a @ b + bias, strict=True)
    assert launched == [kernel] * 4


@pytest.mark.parametrize(
    "shapes",
    [
        [(2, 1, 9, 3), (2, 3, 10)],
        [(2, 3, 2, 4), (4, 9)],
        [(5,), (2, 5, 3)],
        [(2, 3, 5), (5,)],
        [(6,), (6,)],
        [(2, 1, 2, 1, 2, 1, 2), (2, 1, 2, 1, 2, 1)],
    ],
    ids=str,
)
def test_batches_broadcast_with_any_strides(on, rng, shapes):
    for _ in on.rounds(10):
        arrays = []
        for shape in shapes:
            array, base = strided(rng, shape, np.float32, broadcast=True)
            base %= 5
            arrays.append(np.broadcast_to(array, shape))
        found = nt.matmul(*map(on.tensor, arrays))
        assert_array_equal(found.cpu().numpy(), np.matmul(*arrays))


@pytest.mark.parametrize("bias_shape", [(), (9, 1), (2, 1, 10), (2, 9, 10)], ids=str)
def test_a_bias_broadcasts(on, rng, bias_shape):
    arrays = bias, a, b = [integers(rng, shape) for shape in (bias_shape, (2, 9, 3), (2, 3, 10))]
    bias_there, a_there, b_there = map(on.tensor, arrays)
    assert_array_equal(nt.baddbmm(bias_there, a_there, b_there).cpu().numpy(), a @ b + bias)
    found = nt.nn.functional.linear(a_there, b_there[0].T, bias_there)
    assert_array_equal(found.cpu().numpy(), a @ b[0] + bias)


@pytest.mark.parametrize(
    ("dtype", "rows", "large"),
    [(nt.float16, 9, 2048), (nt.bfloat16, 1, 256), (nt.float64, 1, 1 << 40)],
    ids=str,
)
def test_a_sum_is_rounded_only_once(on, dtype, rows, large):
    a = nt.tensor([[large, 1, 1, 1]] * rows, dtype=dtype).cuda()
    b, bias = nt.ones(4, 9, dtype=dtype).cuda(), nt.tensor(-large, dtype=dtype).cuda()
    assert nt.addmm(bias, a, b).tolist() == [[3] * 9] * rows
    assert nt.addmm(bias, a, b, alpha=2, beta=2).tolist() == [[6] * 9] * rows


def test_an_infinity_stays_in_its_row_and_an_empty_sum_is_the_bias(on):
    a, b = nt.ones(9, 3), nt.ones(3, 9).cuda()
    a[8, 2] = nt.inf
    assert (a.cuda() @ b).tolist() == [[3] * 9] * 8 + [[nt.inf] * 9]
    assert nt.addmm(b[0], b.T[:, :0], b[:0]).tolist() == [[1] * 9] * 9


def test_integers_and_long_lone_sums_stay_on_the_device(on, launched):
    square, line = nt.arange(4).view(2, 2).cuda(), nt.ones(1, device="cuda").expand(16_400)
    assert ((square @ square).tolist(), (line @ line).item()) == ([[2, 3], [6, 11]], 16_400)
    assert "reduce" in launched
    assert not {"gemm", "gemv"} & {*launched}
