"""Printing."""

import pytest

import numbatensor as nt


@pytest.mark.portable
def test_printing():
    assert repr(nt.zeros(2, 6).shape) == "torch.Size([2, 6])"
    assert repr(nt.tensor([[1.5, -2], [30, 4]]).half()) == (
        "tensor([[ 1.5000, -2.0000],\n        [30.0000,  4.0000]], dtype=torch.float16)"
    )
    assert repr(nt.ones(1).expand(2**50)) == "tensor([1., 1., 1.,  ..., 1., 1., 1.])"


def test_options():
    x = nt.tensor([0.125, 1, 2, 3, 4])
    try:
        nt.set_printoptions(precision=1, threshold=4, edgeitems=1)
        assert repr(x) == "tensor([0.1,  ..., 4.0])"
    finally:
        nt.set_printoptions(profile="default")
    assert repr(x) == "tensor([0.1250, 1.0000, 2.0000, 3.0000, 4.0000])"


def test_a_0_d_tensor_formats_as_its_number():
    assert f"{nt.tensor(2.5):.2f} {nt.tensor([2])}" == "2.50 tensor([2])"
