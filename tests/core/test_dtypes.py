"""The dtypes, their other names, and the default one."""

import numpy as np
import pytest

import numbatensor as nt

from ..files import NUMPY_DTYPES


@pytest.mark.parametrize("name", NUMPY_DTYPES)
def test_traits_are_numpys(name):
    ours, theirs = getattr(nt, name), np.dtype(name)
    assert isinstance(ours, nt.dtype)
    assert (str(ours), ours.itemsize) == (f"torch.{name}", theirs.itemsize)
    traits = ours.is_floating_point, ours.is_complex, ours.is_signed
    assert traits == (theirs.kind == "f", theirs.kind == "c", theirs.kind in "ifc")


def test_the_names_from_c():
    assert (nt.short, nt.int, nt.long) == (nt.int16, nt.int32, nt.int64)
    assert (nt.half, nt.float, nt.double) == (nt.float16, nt.float32, nt.float64)
    assert (nt.cfloat, nt.cdouble) == (nt.float32.to_complex(), nt.float64.to_complex())


def test_default_dtype():
    assert nt.Tensor(2, 3).dtype is nt.rand(1).dtype is nt.randn(1).dtype is nt.float32
    counts = nt.arange(3)
    assert (counts * 0.5).dtype is (counts / counts).dtype is nt.float32
    nt.set_default_tensor_type(nt.DoubleTensor)
    assert (counts * 0.5).dtype is (counts / counts).dtype is nt.Tensor(1).dtype is nt.float64
    assert repr(nt.ones(1).float()) == "tensor([1.], dtype=torch.float32)"


def test_only_a_float_can_be_the_default():
    nt.set_default_dtype(nt.float64)
    with pytest.raises(TypeError):
        nt.set_default_dtype(nt.int32)
    assert nt.get_default_dtype() is nt.zeros(1).dtype is nt.float64
