"""Draws and ranges: between guard pages, and against their decompositions."""

import random

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import numbatensor as nt
from numbatensor._dispatch.planning import prefer_decompositions

from ..support import WIDTHS, guarded

FILLS = {
    "uniform_": (2, 3),
    "normal_": (),
    "exponential_": (),
    "random_": (7,),
    "bernoulli_": (0.5,),
}


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", FILLS)
def test_a_draw_fills_its_target_and_no_more(rng, name, dtype):
    for count in 1, 15, 16, 17, 511, 512, 513, 1030, rng.randint(30_000, 40_000):
        target = nt.from_numpy(guarded(rng, (count,), dtype, True))
        roomy = target.new_full((count + 1,), -9)
        for each in target, roomy[:-1]:
            getattr(each, name)(*FILLS[name], generator=nt.manual_seed(count))
        assert [*target.tolist(), -9] == roomy.tolist()
        assert target.amin() > -9


def test_chances_may_overlap_their_target(rng):
    x = nt.from_numpy(guarded(rng, (3001,), np.float32)).uniform_()
    expected = nt.bernoulli(x[:-1], generator=nt.manual_seed(1))
    assert_array_equal(x[1:].bernoulli_(x[:-1], generator=nt.manual_seed(1)), expected)


def test_the_stream_is_the_mersenne_twister():
    """Python's own generator is another, which starts here from the same words."""
    nt.manual_seed(2**40 + 3)
    words = nt.get_rng_state()[24 : 24 + 8 * 624].view(nt.int64).tolist()
    twister = random.Random()
    twister.setstate((3, (*words, 624), None))
    for count in 1, 623, 1, 2000:
        expected = [(twister.getrandbits(32) & 0xFFFFFF) / 2**24 for _ in range(count)]
        assert nt.rand(count).tolist() == expected


def test_ranges_have_the_bits_of_their_decompositions():
    def make_ranges(decomposed):
        before = prefer_decompositions(decomposed)
        try:
            ranges = [nt.arange(70_001), nt.arange(2**62, -(2**62), -(2**55))]
            for of in nt.float32, nt.float64:
                for count in 2, 3, 70_001:
                    ranges.append(nt.linspace(0.1, -7.3, count, dtype=of))
                    ranges.append(nt.arange(0.3, 0.7 * count, 0.7, dtype=of))
            return [each.tolist() for each in ranges]
        finally:
            prefer_decompositions(before)

    assert make_ranges(False) == make_ranges(True)


@pytest.mark.parametrize("dtype", WIDTHS)
def test_a_fill_reaches_both_ends(rng, dtype):
    value = 3 + 5j if dtype is np.complex128 else np.iinfo(dtype).max // 7 * 5
    for count in (*range(2, 140), 300_001):
        array = guarded(rng, (count + 2,), dtype, True)
        expected = [array[0], *[value] * count, array[-1]]
        nt.from_numpy(array)[1:-1].fill_(value)
        assert array.tolist() == expected
        assert set(nt.from_numpy(array).zero_().tolist()) == {0}


def test_triangles():
    for rows, columns in (0, 3), (3, 0), (1, 1), (4, 9), (9, 4), (700, 500):
        for offset in -1000, -4, -1, 0, 2, 8, 1000:
            for name in "tril_indices", "triu_indices":
                expected = np.stack(getattr(np, name)(rows, offset, columns))
                assert_array_equal(getattr(nt, name)(rows, columns, offset), expected)
