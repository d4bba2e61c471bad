"""Casts, element by element."""

import math

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import numbatensor as nt

from ...support import DTYPES, run_python

CASTS = {
    "bool": nt.bool,
    "byte": nt.uint8,
    "char": nt.int8,
    "short": nt.int16,
    "int": nt.int32,
    "long": nt.int64,
    "half": nt.float16,
    "bfloat16": nt.bfloat16,
    "float": nt.float32,
    "double": nt.float64,
    "cfloat": nt.complex64,
    "cdouble": nt.complex128,
}


@pytest.mark.parametrize("name", CASTS)
def test_the_method_for_each_dtype(name):
    x = getattr(nt.tensor([0.0, 1.0]), name)()
    assert (x.dtype, x.tolist()) == (CASTS[name], [0, 1])


def test_a_cast_keeps_permuted_strides():
    assert nt.zeros(2, 3, 4, dtype=nt.uint8).permute(2, 0, 1).float().stride() == (1, 12, 4)


@pytest.mark.filterwarnings("ignore:Casting complex")
@pytest.mark.parametrize("source", DTYPES)
def test_every_cast(on, source):
    numbers = [0, 1, 1, 0] if source == "bool" else [0, 1, 100, 27]
    x = nt.tensor(numbers * 25, dtype=getattr(nt, source), device=on.name)
    for target in DTYPES:
        expected = [bool(n) for n in numbers] if target == "bool" else numbers
        assert x.to(getattr(nt, target)).tolist() == expected * 25, target


def check_sixteen_bit_floats(on):
    """Every pattern widens exactly, and every tie and its two neighbours round the right way."""
    bits = np.arange(1 << 16).astype(np.uint16)
    exact = {
        nt.float16: bits.view(np.float16).astype(np.float32),
        nt.bfloat16: (bits.astype(np.uint32) << 16).view(np.float32),
    }
    for dtype, values in exact.items():
        wide = on.tensor(bits.view(np.int16)).view(dtype).float()
        assert_array_equal(wide.cpu().numpy(), values)
        assert_array_equal(np.signbit(wide.cpu().numpy()), np.signbit(values))
        assert_array_equal(wide.to(dtype).float().cpu().numpy(), values)

        finite = np.isfinite(values[: 1 << 15]).sum()
        low = values[:finite].astype(np.float64)
        gaps = np.diff(low, append=2 * low[-1] - low[-2])
        ties, codes = (low + gaps / 2).astype(np.float32), np.arange(finite)
        for sign, sign_bit in ((1, 0), (-1, 0x8000)):
            for numbers, expected in (
                (np.nextafter(ties, np.float32(0)), codes),
                (ties, codes + codes % 2),
                (np.nextafter(ties, np.float32(np.inf)), codes + 1),
            ):
                rounded = on.tensor(sign * numbers).to(dtype).view(nt.int16).cpu().numpy()
                assert_array_equal(rounded.view(np.uint16), expected + sign_bit)


@pytest.mark.portable
@pytest.mark.filterwarnings("ignore:invalid value")
def test_sixteen_bit_floats(on):
    if on.large < 1 << 16:
        pytest.skip("too many for the simulator; the same kernels take them compiled")
    check_sixteen_bit_floats(on)


@pytest.mark.parametrize(
    ("value", "dtype", "expected"),
    [
        (2.0**-25, nt.float16, 0),
        (2.0**-25 * (1 + 2.0**-23), nt.float16, 2.0**-24),
        (65519.0, nt.float16, 65504),
        (65520.0, nt.float16, math.inf),
        (1 + 2.0**-11 + 2.0**-40, nt.float16, 1),  # float32 comes between, and makes it a tie
        (1 + 2.0**-8, nt.bfloat16, 1),
        (1 + 3 * 2.0**-8, nt.bfloat16, 1.015625),
    ],
)
def test_kernels_factories_and_numbers_round_alike(on, value, dtype, expected):
    assert (
        nt.full((40,), value, dtype=nt.float64, device=on.name).to(dtype).tolist()
        == [expected] * 40
    )
    assert nt.tensor([value], dtype=dtype).item() == expected
    assert (nt.zeros(1, dtype=dtype, device=on.name) + value).item() == expected


@pytest.mark.portable
def test_floats_that_an_integer_cannot_hold(on):
    x = nt.tensor([-3.7, 260.0, math.nan, math.inf, -1e30] * 9, device=on.name)
    assert x.byte().tolist() == [253, 4, 0, 0, 0] * 9
    assert x.int().tolist() == [-3, 260, *[-(2**31)] * 3] * 9
    assert x.long().tolist() == [-3, 260, *[-(2**63)] * 3] * 9


def test_any_nonzero_byte_is_true(on):
    mask = nt.tensor([0, 2, 255], dtype=nt.uint8, device=on.name).view(nt.bool)
    assert mask.int().tolist() == nt.where(mask, 1, 0).tolist() == [0, 1, 1]


@pytest.mark.slow
def test_sixteen_bit_floats_on_a_cpu_without_the_instructions():
    code = """
        from tests.devices import Device
        from tests.ops.tensor.test_conversion import check_sixteen_bit_floats
        check_sixteen_bit_floats(Device())
    """
    run_python(code, NUMBA_CPU_NAME="generic")


def test_what_programs_call_on_the_way_to_a_gpu_needs_none():
    x = nt.arange(6.0).view(2, 3).T
    with nt.cuda.device(-1), nt.cuda.stream(None):
        pinned = x.pin_memory()
    assert pinned.record_stream(None) is None
    assert (pinned.tolist(), pinned.stride()) == (x.tolist(), x.stride())
    assert pinned.data_ptr() != x.data_ptr()
    with pytest.raises(RuntimeError, match="only CPU tensors"):
        x.to("meta").pin_memory()
    assert nt.cuda.is_bf16_supported() == nt.cuda.is_available()
    assert nt.cuda.is_initialized() or nt.cuda.memory_reserved() == 0
