"""Tensors of a given size, or of another tensor's."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op

MODEL = np.int64([[1, 2, 3], [4, 5, 6]])


def test_filled_tensors():
    check_op("zeros", 2, 3, gives=np.zeros((2, 3), np.float32))
    check_op("ones", (2, 3), dtype=nt.int64, gives=np.ones((2, 3), np.int64))
    check_op("full", (2,), 7, gives=np.int64([7, 7]))
    check_op("eye", 2, 3, gives=np.eye(2, 3, dtype=np.float32))


def test_filled_tensors_after_a_model():
    check_op("zeros_like", MODEL, gives=MODEL * 0)
    check_op("ones_like", MODEL, dtype=nt.float32, gives=np.ones((2, 3), np.float32))
    check_op("full_like", MODEL, 7, gives=MODEL * 0 + 7)
    check_op("Tensor.new_zeros", MODEL, 2, gives=np.int64([0, 0]))
    check_op("Tensor.new_ones", MODEL, (1, 2), gives=np.int64([[1, 1]]))
    check_op("Tensor.new_full", MODEL, (2,), 7, gives=np.int64([7, 7]))


def test_uninitialised_tensors():
    model, out = nt.tensor(MODEL).T, nt.empty(0, dtype=nt.int16)
    assert nt.empty(2, 3, out=out) is out
    made = out, nt.empty_like(model), model.new_empty(4, 2), nt.empty_strided((2, 3), (1, 4))
    assert [(x.shape, x.stride(), x.dtype) for x in made] == [
        ((2, 3), (3, 1), nt.int16),
        ((3, 2), (1, 3), nt.int64),
        ((4, 2), (2, 1), nt.int64),
        ((2, 3), (1, 4), nt.float32),
    ]


def test_factories(on):
    device = on.name
    assert nt.arange(3, 40, 3, device=device).tolist() == list(range(3, 40, 3))
    assert nt.arange(0, 1, 0.25, dtype=nt.half, device=device).tolist() == [0, 0.25, 0.5, 0.75]
    x = nt.full((2, 3), 2.5, device=device)
    made = (
        nt.zeros_like(x),
        nt.ones_like(x.t()),
        nt.empty(0, device=device),
        nt.rand(0, device=device),
    )
    assert [each.device.type for each in made] == [device] * 4
    assert (x.tolist(), made[0].tolist(), made[1].tolist()) == (
        [[2.5] * 3] * 2,
        [[0] * 3] * 2,
        [[1] * 2] * 3,
    )
    drawn = [
        nt.randn(5, generator=nt.Generator().manual_seed(1), device=place)
        for place in (device, "cpu")
    ]
    assert drawn[0].tolist() == drawn[1].tolist()


def test_scalar_tensor():
    check_op("scalar_tensor", 3, gives=np.float32(3))


def test_new_empty_strided():
    x = nt.arange(2).new_empty_strided((2, 3), (1, 4))
    assert (x.dtype, x.shape, x.stride()) == (nt.int64, (2, 3), (1, 4))


def test_empty_permuted():
    assert nt.empty_permuted((2, 3, 5, 7), (0, 2, 3, 1)).stride() == (105, 1, 21, 3)
    check_op("empty_permuted", (2, 0), (1, 0), gives=np.empty((2, 0), np.float32))
    for order in (0, 0), (0,), (-1, 0):
        with pytest.raises(RuntimeError, match="each of the 2 dimensions once"):
            nt.empty_permuted((2, 3), order)
