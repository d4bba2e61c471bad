"""Views, against NumPy and against their own promises."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, basic_indices
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_array_equal

import numbatensor as nt

from ...forms import assert_gives, check_op, member
from ...support import run_python

A = np.arange(6).reshape(2, 1, 3)
VIEWS = [
    ("detach", (), A),
    ("transpose", (0, 2), A.swapaxes(0, 2)),
    ("swapaxes", (0, -2), A.swapaxes(0, 1)),
    ("permute", (2, 0, 1), A.transpose(2, 0, 1)),
    ("movedim", (0, 2), np.moveaxis(A, 0, 2)),
    ("unsqueeze", (-1,), A[..., None]),
    ("broadcast_to", ((2, 4, 3),), A.repeat(4, 1)),
    ("narrow", (2, 1, 2), A[..., 1:]),
    ("select", (2, -1), A[..., -1]),
    ("diagonal", (1, 0, 2), A.diagonal(1, 0, 2)),
    ("as_strided", ((2, 2), (1, 2), 1), np.int64([[1, 3], [2, 4]])),
    ("reshape", ((3, -1),), A.reshape(3, 2)),
    ("flatten", (1,), A[:, 0]),
    ("unflatten", (0, (1, 2)), A[None]),
    ("ravel", (), A.ravel()),
    ("Tensor.expand", (-1, 4, -1), A.repeat(4, 1)),
    ("Tensor.expand_as", (nt.empty(2, 4, 3),), A.repeat(4, 1)),
    ("Tensor.unfold", (2, 2, 1), sliding_window_view(A, 2, 2)),
    ("Tensor.view", (3, 2), A.reshape(3, 2)),
    ("Tensor.view_as", (nt.empty(6),), A.ravel()),
    ("Tensor.reshape_as", (nt.empty(3, 2),), A.reshape(3, 2)),
]


@pytest.mark.parametrize(("path", "args", "expected"), VIEWS, ids=[row[0] for row in VIEWS])
def test_a_view_has_these_values_in_the_same_memory(path, args, expected):
    check_op(path, A, *args, gives=expected)
    assert np.shares_memory(member(path)(nt.from_numpy(A), *args).numpy(), A)


def test_squeeze():
    check_op("squeeze", A[None], gives=A[:, 0])
    check_op("squeeze", A[None], dim=2, gives=A[None, :, 0])


def test_transposes():
    check_op("t", A[:, 0], gives=A[:, 0].T)
    x = nt.from_numpy(A)
    assert_gives((x.T, x.mT, x.data), (A.T, A.mT, A))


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


def test_viewing_tensors_imports_no_compiler(tmp_path):
    code = """
        import sys, numpy as np, numbatensor as nt
        made = nt.empty(4, 6), nt.from_numpy(np.ones((400, 600)))
        for x in *made, nt.tensor([[1, 2]]):
            y = x.transpose(0, 1).narrow(0, 0, 1)[None].expand(2, -1, -1).permute(2, 0, 1)
            x[0, 0] = 233
            assert y[0, 0, 0].item() == 233 and repr(y) and x.reshape(-1).split(2)
        print({"numba", "llvmlite", "torch"} & set(sys.modules))
    """
    assert run_python(code, NUMBATENSOR_CACHE_DIR=tmp_path) == "set()\n"


def test_a_view_knows_its_base(torch):
    x = torch.arange(8.0)
    grid = x.view(4, 2)
    views = grid, grid.t()[1:], x.split(2)[1], x.as_strided([2], [3]), torch.view_as_complex(grid)
    assert all(view._base is x and view._is_view() for view in views)
    others = x, grid + 1, grid.t().contiguous(), grid.detach(), grid.data, grid.view(torch.int32)
    others += grid.t().reshape(8), grid.t().flatten(), x.repeat(2)
    assert all(other._base is None and not other._is_view() for other in others)
    assert torch.nn.Parameter(grid)._base is None
    assert torch.arange(6).view(2, 3)._base.tolist() == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    "code",
    [
        *("x.rot90()", "x.rot90(3)", "x.roll(1)", "x.t().roll(1)", "torch.view_copy(x, [-1])"),
        *("x.kron(x)", "x.quantile(0.5, 1)"),
        *("F.unfold(x[None, None], 2)", "F.embedding_bag(x[:1].long(), x)"),
        "x[0].stft(4, window=x[1], return_complex=True)",
    ],
)
def test_a_copy_has_no_base(torch, code):
    x = torch.arange(16.0).view(4, 4)
    assert eval(code, {"torch": torch, "F": torch.nn.functional, "x": x})._base is None


def test_kron_of_a_transposed_matrix_has_no_base():
    """PyTorch raises for this layout."""
    x = nt.arange(16.0).view(4, 4)
    assert x.t().contiguous().t().kron(x)._base is None


def test_pythons_types_stand_for_dtypes_in_a_view(torch):
    pairs = torch.tensor([1 + 2j], dtype=torch.complex128).view(float)
    assert (pairs.dtype, pairs.tolist()) == (torch.float64, [1, 2])
