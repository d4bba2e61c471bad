"""The classic tensor types, and subclasses of Tensor."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import assert_gives

CLASSIC = {
    "Float": nt.float32,
    "Double": nt.float64,
    "Half": nt.float16,
    "BFloat16": nt.bfloat16,
    "Byte": nt.uint8,
    "Char": nt.int8,
    "Short": nt.int16,
    "Int": nt.int32,
    "Long": nt.int64,
    "Bool": nt.bool,
}


@pytest.mark.parametrize(("name", "dtype"), CLASSIC.items())
def test_classic_type(name, dtype):
    cls = getattr(nt, f"{name}Tensor")
    assert cls(3, 5).shape == (3, 5)
    x = cls([0, 1])
    assert (x.tolist(), x.dtype, x.type()) == ([0, 1], dtype, f"torch.{name}Tensor")
    assert [other for other in CLASSIC if isinstance(x, getattr(nt, f"{other}Tensor"))] == [name]
    for target in (cls, dtype, x.type()):
        assert x.type(target, non_blocking=True) is x
        assert nt.tensor([0.0, 1.0]).type(target).dtype is dtype
    assert x.to(dtype) is x.type_as(x) is x.to(x) is x.cpu() is x
    assert x.to(dtype, copy=True).data_ptr() != x.data_ptr()


def test_a_subclass_can_be_made_and_used():
    class Tagged(nt.Tensor):
        __slots__ = ("tag",)

    x = Tagged([1.0, 2.0])
    assert (type(x), (x + x)[1].item(), nt.cat([x, x.t()]).shape) == (Tagged, 4, (4,))


def test_new():
    model = nt.zeros(1, dtype=nt.int16)
    assert_gives(model.new([1, 2]), np.int16([1, 2]))
    assert model.new(2, 3).shape == (2, 3)
