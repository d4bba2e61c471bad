"""NumPy's ufuncs on tensors."""

import numpy as np

import numbatensor as nt


def test_an_array_updated_by_a_tensor_stays_that_array():
    array = original = np.ones(2)
    array += nt.tensor([1.0, 2.0])
    assert array is original
    assert array.tolist() == [2, 3]
    assert (array * nt.tensor([2.0, 2.0])).tolist() == [4, 6]


def test_a_ufunc_of_two_results_makes_those_that_are_not_given():
    x, whole = nt.tensor([1.5, -2.25]), nt.empty(2)
    fraction, same = np.modf(x, out=(None, whole))
    assert same is whole
    assert isinstance(fraction, nt.Tensor)
    assert (fraction.tolist(), whole.tolist()) == ([0.5, -0.25], [1, -2])
