"""Draws and ranges: between guard pages, and against the way that takes no kernel."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import numbatensor as nt

from ..support import WIDTHS, guarded, run_python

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


def test_kernels_give_what_a_program_without_them_gets():
    code = """
        import sys, numbatensor as nt
        def made():
            nt.manual_seed(2**40 + 3)
            tensors = [nt.rand(count) for count in (1, 623, 1, 2000)] + [nt.get_rng_state()]
            for of in nt.float32, nt.float64:
                for count in 2, 3, 70_001:
                    tensors.append(nt.linspace(0.1, -7.3, count, dtype=of))
                    tensors.append(nt.arange(0.3, 0.7 * count, 0.7, dtype=of))
            tensors += nt.arange(70_001), nt.arange(2**62, -(2**62), -(2**55)), nt.ones(70_001)
            return [each.tolist() for each in tensors]
        before = made()
        assert "llvmlite" not in sys.modules
        nt.ones(3) + 1
        assert made() == before
    """
    run_python(code, NUMBATENSOR_PRECOMPILED=0)


def test_a_program_that_keeps_making_tensors_turns_to_kernels():
    code = """
        import sys, numbatensor as nt
        for _ in range(200):
            nt.arange(9)
        print("llvmlite" in sys.modules)
    """
    assert run_python(code, NUMBATENSOR_PRECOMPILED=0) == "True\n"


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
