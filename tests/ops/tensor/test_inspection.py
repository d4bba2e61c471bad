"""Questions about a tensor that do not read its elements."""

import numpy as np
import pytest

import numbatensor as nt

from ...forms import check_op


def test_size_and_place():
    base = nt.zeros(4, 6)
    x = base[1:, ::2]
    assert (x.shape, x.size(), x.size(-2), len(x)) == ((3, 3), (3, 3), 3, 3)
    assert (x.ndim, x.dim(), x.ndimension()) == (2, 2, 2)
    assert (nt.numel(x), x.numel(), x.nelement(), x.nbytes) == (9, 9, 9, 36)
    assert (x.stride(), x.stride(1), x.storage_offset()) == ((6, 2), 2, 6)
    assert x.data_ptr() - base.data_ptr() == 24
    assert (base.is_contiguous(), x.is_contiguous()) == (True, False)


@pytest.mark.parametrize(
    ("dtype", "width", "floating", "complex"),
    [(nt.int16, 2, False, False), (nt.float32, 4, True, False), (nt.cfloat, 8, False, True)],
    ids=str,
)
def test_type(dtype, width, floating, complex):
    x = nt.empty(2, dtype=dtype)
    assert (x.dtype, x.itemsize, x.element_size()) == (dtype, width, width)
    assert (x.device, x.is_cpu, x.is_cuda, x.layout) == (nt.device("cpu"), True, False, nt.strided)
    check_op("is_floating_point", x, gives=floating)
    check_op("is_complex", x, gives=complex)


def test_identity():
    x, y = nt.ones(2), nt.ones(2)
    assert (nt.is_tensor(x), nt.is_tensor(x.numpy())) == (True, False)
    assert len({x, y, x}) == 2


def test_every_tensor_is_plain():
    x = nt.ones(2)
    check_op("is_signed", x.byte(), gives=False)
    check_op("get_device", x, gives=-1)
    assert not any([x.is_sparse, x.is_quantized, x.is_nested, x.is_meta, x.is_mps, x.is_pinned()])
    assert (x.is_leaf, x.grad_fn, x.to_dense() is x) == (True, None, True)
    assert x.to_dense(nt.float64, masked_grad=False).dtype is nt.float64 and not x.is_pinned("cpu")


def test_flags_that_are_never_set():
    x = nt.tensor([1j]).conj()
    for name in ("is_conj", "is_neg", "is_inference"):
        check_op(name, x, gives=name == "is_inference")
    assert not (x.is_shared() or x.is_xpu or x.is_xla or x.is_mkldnn)
    assert not (x.is_ipu or x.is_maia or x.is_mtia or x.is_vulkan or x.is_sparse_csr)
    assert (x.retains_grad, x.volatile, x.output_nr, x.grad_dtype) == (False, False, 0, x.dtype)


def test_same_size_and_order_of_dimensions():
    check_op("is_same_size", np.ones(2), np.arange(2), gives=True)
    check_op("is_same_size", np.ones(2), np.ones((1, 2)), gives=False)
    assert nt.empty(2, 3, 4).permute(2, 0, 1).dim_order() == (1, 2, 0)


def test_typename(torch):
    x = torch.ones(2)
    found = x, x.to_sparse(), x.storage(), 1, len, torch.float32, torch.nn.ReLU(), torch.IntTensor
    assert [torch.typename(each) for each in found] == [
        *("torch.FloatTensor", "torch.sparse.FloatTensor", "torch.storage.TypedStorage", "int"),
        *("len", "torch.dtype", "torch.nn.modules.activation.ReLU", "torch.IntTensor"),
    ]


def test_an_ambiguous_order_of_dimensions(torch):
    formats = [torch.contiguous_format, torch.channels_last]
    assert torch.empty(2, 3).t().dim_order(ambiguity_check=True) == (1, 0)
    assert torch.empty(2, 2, 1, 2).dim_order(ambiguity_check=formats) == (0, 1, 2, 3)
    for shape, check in ((2, 2, 1, 2), True), ((2, 1, 2, 2), formats):
        with pytest.raises(RuntimeError):
            torch.empty(shape).dim_order(ambiguity_check=check)


def test_variable(torch):
    x = torch.nn.Parameter(torch.ones(2))
    wrapped = torch.autograd.Variable(x)
    assert (type(wrapped), wrapped.requires_grad) == (torch.Tensor, False)
    assert wrapped.data_ptr() == x.data_ptr()
    assert torch.autograd.Variable(wrapped, requires_grad=True).requires_grad
    assert isinstance(x, torch.autograd.Variable)
    assert torch.autograd.Variable().shape == (0,)
    with pytest.raises(TypeError):
        torch.autograd.Variable([1.0])


def test_the_module_of_a_device(torch):
    cpu = torch.get_device_module(torch.device("cpu"))
    assert (cpu, torch.get_device_module("cuda:1")) == (torch.cpu, torch.cuda)
    assert torch.get_device_module() is (torch.cuda if torch.cuda.is_available() else cpu)
    assert (cpu.is_available(), cpu.is_initialized()) == (True, True)
    assert (cpu.device_count(), cpu.current_device()) == (1, "cpu")
    assert cpu.set_device("cpu") is cpu.synchronize() is None
    for device in "meta", 0:
        with pytest.raises(RuntimeError):
            torch.get_device_module(device)
