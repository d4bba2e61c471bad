"""The vector layer, through small functions that Numba compiles for this CPU."""

import numpy as np
import pytest
from numba import njit

import numbatensor as nt
from numbatensor._backends.cpu.simd import lanes, moves
from numbatensor._backends.cpu.simd.flow import Variable, loop, when
from numbatensor._backends.cpu.simd.formats import Simd
from numbatensor._backends.cpu.simd.tracing import unrolled
from numbatensor._backends.cpu.simd.value import fused_multiply_adds

rng = np.random.default_rng(0)


def call(function, *arguments):
    """Compile an unrolled function, and call it with each array as its address."""
    compiled = unrolled(function)
    passed = [each.ctypes.data if isinstance(each, np.ndarray) else each for each in arguments]
    return njit(lambda args: compiled(*args))(tuple(passed))


@pytest.mark.parametrize("of", [nt.float32, nt.float64, nt.int32, nt.int64, nt.int8], ids=str)
def test_loops_branches_and_partial_vectors(of):
    simd = Simd(of)
    source = rng.integers(-1, 2, 3 * simd.lanes + 3).astype(of._numpy)
    out = np.full(len(source) + 1, 7, of._numpy)

    def clamp_and_sum(dst, src, count):
        total = Variable(simd.zeros())
        whole = count - count % simd.lanes
        for k in loop(0, whole, simd.lanes):
            vector = lanes.maximum(simd.load(src + k * simd.width), 0)
            simd.store(dst + k * simd.width, vector)
            total.value += vector
        with when(whole < count):
            vector = lanes.maximum(simd.load_first(src + whole * simd.width, count - whole), 0)
            simd.store_first(dst + whole * simd.width, count - whole, vector)
            total.value += vector
        return lanes.sum_lanes(total.value)

    assert call(clamp_and_sum, out, source, len(source)) == source.clip(0).sum()
    assert out.tolist() == [*source.clip(0), 7]


@pytest.mark.parametrize("of", [nt.float32, nt.float64], ids=str)
@pytest.mark.parametrize("most_bytes", [32, 64])
def test_a_square_is_transposed_and_its_rows_are_summed(of, most_bytes):
    simd = Simd(of, most_bytes=most_bytes)
    square = rng.integers(-9, 9, (simd.lanes, simd.lanes)).astype(of._numpy)
    out = np.empty((simd.lanes + 1, simd.lanes), of._numpy)

    def transpose(dst, src) -> None:
        rows = [src + k * simd.nbytes for k in range(simd.lanes)]
        sums = lanes.sum_each([simd.load(row) for row in rows])
        for k, vector in enumerate([*simd.load_transposed(rows), sums]):
            simd.store(dst + k * simd.nbytes, vector)

    call(transpose, out, square)
    assert out.tolist() == [*square.T.tolist(), square.sum(1).tolist()]


@pytest.mark.parametrize("of", [nt.float32, nt.float64], ids=str)
def test_exp_has_the_bits_of_the_op(of):
    simd = Simd(of)
    source = (rng.standard_normal(simd.lanes) * 20).astype(of._numpy)
    source[:3] = -np.inf, np.inf, np.nan
    out = np.empty_like(source)
    call(lambda dst, src: (simd.store(dst, simd.exp(simd.load(src))), dst)[1], out, source)
    np.testing.assert_array_equal(out, nt.from_numpy(source).exp().numpy())


def test_a_product_is_rounded_unless_it_may_be_fused():
    simd = Simd(nt.float32)
    near_one = np.full(simd.lanes, 1 + 2**-13, np.float32)
    square = near_one * near_one

    def residue(a, b):
        return lanes.sum_lanes(simd.load(a) * simd.broadcast(a) - simd.load(b))

    def fused_residue(a, b):
        with fused_multiply_adds():
            return residue(a, b)

    assert call(residue, near_one, square) == 0
    assert call(fused_residue, near_one, square) in (0, simd.lanes * 2**-26)  # 0 without FMA


def test_njit_code_holds_vectors_and_masks():
    simd = Simd(nt.int32)
    values = rng.integers(-5, 5, simd.lanes).astype(np.int32)
    places = np.arange(simd.lanes)[::-1].copy()

    @unrolled
    def pick(src, indices):
        return simd.gather([src + moves.load_word(indices, k) * 4 for k in range(simd.lanes)])

    @njit
    def negatives(src, indices):
        return lanes.bit_mask(pick(src, indices) * 2 + 1 < simd.zeros())

    found = negatives(values.ctypes.data, places.ctypes.data)
    assert found == sum(1 << k for k, value in enumerate(values[::-1].tolist()) if value < 0)
