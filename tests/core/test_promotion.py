"""Promotion and strict mode."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import numbatensor as nt

from ..support import run_python


def test_promotion():
    longs, halves = nt.tensor([3]), nt.tensor([2.0]).half()
    assert (longs * halves).dtype is nt.float16
    assert (longs / longs).dtype is nt.float32
    assert (longs.byte() + longs.char()).dtype is nt.int16
    assert (halves + nt.tensor(1.0, dtype=nt.float64)).dtype is nt.float16
    assert nt.result_type(halves, 1j) is nt.complex64


def test_promotion_of_dtypes():
    assert nt.promote_types(nt.uint8, nt.int8) is nt.int16
    assert nt.promote_types(nt.float16, nt.bfloat16) is nt.float32
    assert nt.promote_types(nt.int64, nt.float16) is nt.float16
    assert nt.can_cast(nt.float64, nt.float16)
    assert not nt.can_cast(nt.float16, nt.int64)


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


def test_strict_mode_never_advises_converting_the_destination():
    with nt.strict_dtypes(), pytest.raises(RuntimeError, match=r"int64 with .to\(torch.int32\)"):
        nt.arange(2).int().add_(nt.arange(2))
