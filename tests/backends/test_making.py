"""Draws and ranges: between guard pages, and against the way that takes no kernel."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import numbatensor as nt

from ..support import guarded, run_python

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
                for count in 2, 3, 1000, 70_001:
                    tensors.append(nt.linspace(0.1, -7.3, count, dtype=of))
                    tensors.append(nt.arange(0.3, 0.7 * count, 0.7, dtype=of))
            tensors += nt.arange(70_001), nt.arange(2**62, -(2**62), -(2**55)), nt.ones(70_001)
            return [each.tolist() for each in tensors]
        before = made()
        assert "llvmlite" not in sys.modules
        nt.ones(3) + 1
        assert made() == before
    """
    run_python(code)
