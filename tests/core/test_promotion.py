"""Tensor types, conversions, promotion and strict mode."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import numbatensor as nt

from ..support import run_python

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


def test_default_dtype():
    assert nt.Tensor(2, 3).dtype is nt.rand(1).dtype is nt.randn(1).dtype is nt.float32
    counts = nt.arange(3)
    assert (counts * 0.5).dtype is (counts / counts).dtype is nt.float32
    nt.set_default_tensor_type(nt.DoubleTensor)
    assert (counts * 0.5).dtype is (counts / counts).dtype is nt.Tensor(1).dtype is nt.float64
    assert repr(nt.ones(1).float()) == "tensor([1.], dtype=torch.float32)"


def test_a_cast_keeps_permuted_strides():
    assert nt.zeros(2, 3, 4, dtype=nt.uint8).permute(2, 0, 1).float().stride() == (1, 12, 4)


def test_promotion():
    longs, halves = nt.tensor([3]), nt.tensor([2.0]).half()
    assert (longs * halves).dtype is nt.float16
    assert (longs / longs).dtype is nt.float32
    assert (longs.byte() + longs.char()).dtype is nt.int16
    assert (halves + nt.tensor(1.0, dtype=nt.float64)).dtype is nt.float16
    assert nt.result_type(halves, 1j) is nt.complex64


MIXED = [
    lambda a, b: a + b,
    lambda a, b: b.clone().mul_(a),
    lambda a, b: a[:1] < b,
    lambda a, b: nt.add(a, b, alpha=2),
    lambda a, b: nt.cat([a, b]),
    lambda a, b: nt.where(a > 0, a, b),
]


@pytest.mark.parametrize("combine", MIXED)
def test_strict_mode_names_both_dtypes_and_the_cast(combine):
    a, b = nt.tensor([1, 2]), nt.tensor([1.0, 2.0])
    combine(a, b)
    message = r"torch.int64 and torch.float32|torch.float32 and torch.int64"
    with nt.strict_dtypes(), pytest.raises(RuntimeError, match=message) as caught:
        combine(a, b)
    assert ".to(torch.float32)" in str(caught.value)
    combine(a, b)


def test_strict_mode_exempts_numbers_masks_indices_and_conversions():
    nt.set_strict_dtypes(True)
    x, index = nt.tensor([1.0, 2.0]), nt.tensor([1, 0])
    assert nt.where(x > 1, x * 2, 0).gather(0, index).tolist() == [4, 0]
    assert (x + index.float()).copy_(index).tolist() == [1, 0]
    with nt.strict_dtypes(False):
        assert (x + index).tolist() == [2, 2]


@pytest.mark.portable
def test_a_strict_block_leaves_other_threads_alone():
    with ThreadPoolExecutor(1) as other:
        other.submit(int)  # on free-threaded Python, a new thread inherits its starter's context
        with nt.strict_dtypes():
            assert other.submit(nt.add, nt.ones(1), nt.arange(1)).result().tolist() == [1]


def test_strict_mode_from_the_environment():
    code = """
        import numbatensor as nt, pytest
        with pytest.raises(RuntimeError, match="strict"):
            nt.ones(1) + nt.arange(1)
    """
    run_python(code, NUMBATENSOR_STRICT_DTYPES=1)


@pytest.mark.portable
def test_random_numbers_are_pytorchs():
    nt.manual_seed(3)
    assert repr(nt.rand(3)) == "tensor([0.0043, 0.1056, 0.2858])"
    nt.manual_seed(3)
    assert repr(nt.randn(3)) == "tensor([0.8033, 0.1748, 0.0890])"
    nt.manual_seed(3)
    assert repr(nt.randn(20)[-3:]) == "tensor([0.2052, 0.3384, 1.3528])"
    assert nt.randint(2**28, (2,), generator=nt.Generator().manual_seed(3)).tolist() == [
        35325592,
        117892739,
    ]


def test_sixteen_bit_floats_on_a_cpu_without_the_instructions():
    code = (
        "from tests import devices, test_values as t; t.check_sixteen_bit_floats(devices.Device())"
    )
    run_python(code, NUMBA_CPU_NAME="generic")


def test_strict_mode_never_advises_converting_the_destination():
    with nt.strict_dtypes(), pytest.raises(RuntimeError, match=r"int64 with .to\(torch.int32\)"):
        nt.arange(2).int().add_(nt.arange(2))
