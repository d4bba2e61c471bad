"""`testing.assert_close`."""

import pytest

import numbatensor as nt


def test_the_tolerance_follows_the_dtype():
    x, near = nt.tensor([1.0, 100.0]), nt.tensor([1.0, 100.0001])
    nt.testing.assert_close({"a": [x]}, {"a": [near]})
    with pytest.raises(AssertionError, match=r"(?s)1 / 2 .* at index \(1,\).* at \['a'\]\[0\]"):
        nt.testing.assert_close({"a": [x.double()]}, {"a": [near.double()]})


@pytest.mark.parametrize(("other", "what"), [([[1.0]], "shape"), ([1], "dtype")])
def test_equal_values_are_not_enough(other, what):
    with pytest.raises(AssertionError, match=f"attribute '{what}' do not match"):
        nt.testing.assert_close(nt.ones(1), nt.tensor(other))
