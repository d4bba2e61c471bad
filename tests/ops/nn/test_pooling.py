"""Pooling."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import numbatensor as nt

from ...forms import check_op

F = nt.nn.functional


@pytest.mark.parametrize("dims", [1, 2, 3])
def test_each_pool(dims):
    ones, size = (None,) * dims, (1,) * (dims - 1)

    def check(name, how, *expected, **keywords):
        signal, results = np.float32([3, 1, 5, 9, 4])[ones], [np.array(x)[ones] for x in expected]
        gives = tuple(x.tolist() for x in results) if keywords else results[0].tolist()
        check_op(f"nn.functional.{name}_pool{dims}d", signal, (*size, how), gives=gives, **keywords)

    check("avg", 2, [2, 7])
    check("max", 2, [3, 9])
    check("max", 2, [3, 9, 4], [0, 3, 4], ceil_mode=True, return_indices=True)
    check("adaptive_avg", 2, [3, 6])
    check("adaptive_max", 2, [5, 9])
    check("adaptive_max", 2, [5, 9], [2, 3], return_indices=True)


def test_padding_is_never_the_maximum_and_need_not_count(on):
    image = on.tensor(-np.float32([[[1, 2, 3], [4, 5, 6]]]))
    assert_array_equal(F.max_pool2d(image, 2, 2, 1).cpu(), [[[-1, -2], [-4, -5]]])
    _, places = F.max_pool2d(image * nt.inf, 2, 2, 1, return_indices=True)
    assert_array_equal(places.cpu(), [[[0, 1], [3, 4]]])
    means = F.avg_pool2d(image, 2, 2, 1, count_include_pad=False)
    assert_allclose(means.cpu(), [[[-1, -2.5], [-4, -5.5]]])
    assert_allclose(F.adaptive_avg_pool2d(image, (1, 2)).cpu(), [[[-3, -4]]])


def test_the_mean_of_equal_bytes_is_exact():
    assert F.avg_pool2d(nt.full((1, 30, 90), 255.0), 7, 1).eq(255).all()


def test_a_window_that_misses_the_input_has_no_index():
    with pytest.raises(RuntimeError, match="misses the input"):
        F.max_pool1d(nt.ones(1, 1), 2, 1, 1, 2, return_indices=True)
