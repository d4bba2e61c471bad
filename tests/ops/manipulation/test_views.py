"""Views, against NumPy and against their own promises."""

import gc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, basic_indices
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_array_equal

import numbatensor as nt

from ...support import run_python


def draw_view(draw, x, a):
    """One random view of a tensor, and NumPy's of the matching array."""
    kind = draw(st.sampled_from(["index", "permute", "expand", "unfold", "diagonal", "merge"]))
    if kind == "index" or not a.ndim:
        key = draw(basic_indices(a.shape, allow_newaxis=True))
        key = key if isinstance(key, tuple) else (key,)
        return x[key], a[key if ... in key else (*key, ...)]
    dim = draw(st.integers(0, a.ndim - 1))
    if kind == "permute":
        order = draw(st.permutations(range(a.ndim)))
        return x.permute(order), a.transpose(order)
    if kind == "expand":
        shape = (2, *[3 if size == 1 else size for size in a.shape])
        return x.expand(shape), np.broadcast_to(a, shape)
    if kind == "unfold":
        size = draw(st.integers(0, a.shape[dim]))
        return x.unfold(dim, size, 1), sliding_window_view(a, size, dim)
    if dim == 0:
        return x.unsqueeze(-1), a[..., None]
    if kind == "diagonal":
        offset = draw(st.integers(-2, 2))
        return x.diagonal(offset, dim, 0), a.diagonal(offset, dim, 0)
    shape = (*a.shape[: dim - 1], a.shape[dim - 1] * a.shape[dim], *a.shape[dim + 1 :])
    merged = a.reshape(shape)
    if a.size and not np.shares_memory(merged, a):
        with pytest.raises(RuntimeError, match="view size is not compatible"):
            x.view(shape)
        assert_array_equal(x.reshape(shape).numpy(), merged)
        return x, a
    return x.view(shape), merged


@pytest.mark.portable
@settings(max_examples=400)
@given(array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=4), st.data())
def test_chains_of_views(shape, data):
    a = np.arange(np.prod(shape, dtype=int)).reshape(shape)
    x = nt.from_numpy(a)
    for _ in range(4):
        x, a = draw_view(data.draw, x, a)
        assert_array_equal(x.numpy(), a, strict=True)
        assert_array_equal(x.contiguous().numpy(), a, strict=True)
        assert x.is_contiguous() == a.flags.c_contiguous
        assert x.data_ptr() == (a.ctypes.data if a.size else 0)


def test_a_write_shows_in_every_view():
    x = nt.zeros(2, 3)
    y = x.transpose(0, 1)
    x[0, 0] = 233
    assert y[0, 0].item() == 233
    assert y.data_ptr() == x.data_ptr() == x.view(nt.int32).data_ptr()


def test_view_explains_its_refusal():
    with pytest.raises(RuntimeError) as caught:
        nt.zeros(2, 3).t().view(6)
    message = str(caught.value)
    assert message.startswith("view size is not compatible with input tensor's size and stride")
    for part in ("not contiguous", "[3, 2]", "[1, 3]", "[6]", ".reshape(", ".contiguous()"):
        assert part in message


def test_reshape_and_contiguous_copy_only_when_they_must():
    x = nt.arange(6).view(2, 3)
    assert x.contiguous() is x
    assert x.reshape(3, 2).data_ptr() == x.data_ptr() != x.t().reshape(6).data_ptr()
    assert x.t().reshape(6).tolist() == [0, 3, 1, 4, 2, 5]


@given(st.integers(1, 9), st.integers(0, 1))
def test_splitting_inverts_joining(size, dim):
    x = nt.arange(35).view(5, 7)
    for pieces in (x.split(size, dim), x.chunk(size, dim), x.tensor_split(size, dim)):
        assert nt.equal(nt.cat(pieces, dim), x)
    assert nt.equal(nt.stack(x.unbind(dim), dim), x)


def test_odd_but_valid_views():
    assert nt.tensor([10, 20, 30]).narrow(0, 2, 1).item() == 30
    assert nt.zeros(0, 5).view(-1, 2).shape == (0, 2)
    assert nt.ones(1).expand(2**31, 2**31)[5:, -1].fill_(2)[-1].item() == 2
    assert nt.arange(6).view(2, 3)[:: 2**70, ::2].add(1).tolist() == [[1, 3]]


def test_a_tensor_that_stands_for_an_int_is_read_on_every_call():
    x, size = nt.zeros(6), nt.tensor(2)
    assert x.view(size, -1).shape == (2, 3)
    assert x.view(size.fill_(3), -1).shape == (3, 2)


def test_negative_strides_need_no_copy():
    image = np.arange(12, dtype=np.uint8).reshape(2, 2, 3)
    x = nt.from_numpy(image[..., ::-1])
    assert (x.stride(), x.storage_offset()) == ((6, 3, -1), 2)
    x[0, 0, 0] = 99
    assert image[0, 0, 2] == 99
    assert x[..., ::-1].data_ptr() == image.ctypes.data


@pytest.mark.parametrize("size", [4, 100_000])
def test_an_array_keeps_its_tensors_memory(size):
    array = nt.full((size,), 7.0).numpy()
    gc.collect()
    others = [nt.full((size,), 1.0) for _ in range(4)]
    assert (array == 7).all()
    assert array.ctypes.data not in [other.data_ptr() for other in others]


@pytest.mark.portable
def test_printing():
    assert repr(nt.zeros(2, 6).shape) == "torch.Size([2, 6])"
    assert repr(nt.tensor([[1.5, -2], [30, 4]]).half()) == (
        "tensor([[ 1.5000, -2.0000],\n        [30.0000,  4.0000]], dtype=torch.float16)"
    )
    assert repr(nt.ones(1).expand(2**50)) == "tensor([1., 1., 1.,  ..., 1., 1., 1.])"


def test_making_and_viewing_tensors_imports_no_compiler(tmp_path):
    code = """
        import sys, numbatensor as nt
        made = nt.zeros(4, 6), nt.ones(400, 600), nt.arange(6).view(2, 3), nt.rand(4, 6)
        for x in *made, nt.tensor([[1, 2]]):
            y = x.transpose(0, 1).narrow(0, 0, 1)[None].expand(2, -1, -1).permute(2, 0, 1)
            x[0, 0] = 233
            assert y[0, 0, 0].item() == 233 and repr(y) and x.reshape(-1).split(2)
        print({"numba", "llvmlite", "torch"} & set(sys.modules))
    """
    assert run_python(code, NUMBATENSOR_CACHE_DIR=tmp_path) == "set()\n"


def test_an_array_updated_by_a_tensor_stays_that_array():
    array = original = np.ones(2)
    array += nt.tensor([1.0, 2.0])
    assert array is original
    assert array.tolist() == [2, 3]
    assert (array * nt.tensor([2.0, 2.0])).tolist() == [4, 6]


def test_a_subclass_can_be_made_and_used():
    class Tagged(nt.Tensor):
        __slots__ = ("tag",)

    x = Tagged([1.0, 2.0])
    assert (type(x), (x + x)[1].item(), nt.cat([x, x.t()]).shape) == (Tagged, 4, (4,))


def test_layout_info_draws_a_small_tensor_on_its_storage():
    assert repr(nt.zeros(2, 3)[:, ::2].expand(2, 2, 2).layout_info()).splitlines() == [
        "shape       (2, 2, 2)",
        "strides     (0, 3, 2)",
        "offset      0, in a storage of 6",
        "contiguous  no: elements share places",
        "storage     0      1      2      3      4      5",
        "index       0,0,0  .      0,0,1  0,1,0  .      0,1,1",
        "            1,0,0         1,0,1  1,1,0         1,1,1",
    ]
    assert "storage     500  501\nindex       1    0" in str(
        nt.zeros(999)[501:499:-1].layout_info()
    )


@pytest.mark.parametrize(
    ("view", "verdict"),
    [
        (lambda x: x, "yes"),
        (lambda x: x[:0], "yes"),
        (lambda x: x.permute(0, 3, 1, 2), "only as channels_last"),
        (lambda x: x.mT, "no: the dimensions are in another order"),
        (lambda x: x[::-1], "no: a dimension runs backward"),
        (lambda x: x[:, 1:], "no: it has gaps"),
        (lambda x: x.unfold(3, 3, 1), "no: elements share places"),
    ],
)
def test_layout_info_says_why_a_tensor_is_not_contiguous(view, verdict):
    info = view(nt.zeros(2, 3, 4, 5)).layout_info()
    assert (info.contiguous, str(info).splitlines()[3:]) == (
        verdict == "yes",
        [f"contiguous  {verdict}"],
    )
