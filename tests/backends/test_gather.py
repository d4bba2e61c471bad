"""Each step of the CPU's large gathers, between guard pages, with good and with bad indices."""

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._backends.cpu.indexing import gather_plan

from ..support import WIDTHS, forget_shapes, guarded
from .test_kernels import same

pytestmark = pytest.mark.usefixtures("on")  # with streaming stores too
every_width = pytest.mark.parametrize("dtype", WIDTHS)


@pytest.fixture
def steps(monkeypatch):
    """The names of the steps that the test's gathers have chosen."""
    used, choose = set(), gather_plan._choose_blocks

    def noting(*args):
        blocks = choose(*args)
        used.add(blocks and blocks.step.function)
        return blocks

    monkeypatch.setattr(gather_plan, "_choose_blocks", noting)
    forget_shapes()
    return used


def check(rng, source, dim, shape, index_dtype=np.int64):
    """An index of one dimension selects slices, and any other gathers elements."""
    size = source.shape[dim]
    index = guarded(rng, shape, index_dtype, unaligned=rng.random() < 0.2)
    index[...] = np.random.default_rng(rng.getrandbits(32)).integers(0, size, shape)
    index.flat[rng.randrange(index.size)] = size - 1
    call, reference = (
        (nt.index_select, np.take) if len(shape) == 1 else (nt.gather, np.take_along_axis)
    )
    expected = reference(source, index, dim)
    tensors = nt.from_numpy(source), dim, nt.from_numpy(index)
    same(call(*tensors).numpy(), expected, source, index)
    out = guarded(rng, expected.shape, source.dtype, unaligned=rng.random() < 0.3)
    call(*tensors, out=nt.from_numpy(out))
    same(out, expected, out, source, index)

    bad = rng.choice([-1, size, np.iinfo(index_dtype).max, np.iinfo(index_dtype).min])
    index.flat[rng.choice([0, index.size - 1, rng.randrange(index.size)])] = bad
    for keywords in ({}, {"out": nt.from_numpy(out)}):
        with pytest.raises(RuntimeError, match=f"index {bad} is out of bounds"):
            call(*tensors, **keywords)
    same(out, expected)


@pytest.mark.parametrize("index_dtype", [np.int64, np.int32])
def test_runs(steps, rng, index_dtype):
    for run in (3, 7, 9, 12, 17, 32, 33, 64, 100, 192, 1000, 1023, 1025, 3072, 40_001):
        for table_bytes in (4000, 700_000):
            source = guarded(rng, (table_bytes // run + 2, run + rng.choice([0, 5])), np.uint8)
            check(rng, source[:, :run], 0, (300_000 // run + rng.randint(1, 9),), index_dtype)
    check(rng, guarded(rng, (7, 50, 24), np.float32)[::-1, ::-1], 1, (900,), index_dtype)
    assert "gather_runs" in steps


@every_width
def test_elements_along_rows(steps, rng, dtype):
    for columns in (1, 3, 5, 16, 20, 31, 32, 100, 256, 1025, 70_001):
        rows, size = 70_001 // columns + rng.randint(0, 3), rng.choice([1, 9, columns, 300])
        source = guarded(rng, (rows, min(size, 3_000_000 // rows)), dtype)
        check(rng, source, 1, (rows, columns), rng.choice([np.int64, np.int32]))
        check(rng, source[::-1], 1, (columns,))
    assert "gather_along_rows" in steps


def test_elements_of_a_huge_vector(steps, rng):
    source = guarded(rng, (2_200_000,), np.float64)
    check(rng, source, 0, (50_003,))
    index = np.arange(-20_000, 20_000) * 100
    same(nt.from_numpy(source)[nt.from_numpy(index)].numpy(), source[index])
    assert steps == {"gather_along_rows"}


@every_width
def test_elements_down_columns(steps, rng, dtype):
    for size, rows, columns in (1, 300, 16), (40, 2000, 37), (300, 100, 512), (1000, 300, 301):
        source = guarded(rng, (2, size, columns + 3), dtype)[..., rng.choice([0, 3]) :]
        source = source[:, :: rng.choice([1, -1]), :columns]
        check(rng, source, 1, (2, rows, columns), rng.choice([np.int64, np.int32]))
    assert "gather_down_columns" in steps


@pytest.mark.parametrize(
    "dtype", [pytest.param(np.uint8, marks=pytest.mark.portable), *WIDTHS[1:4]]
)
def test_channels(steps, rng, dtype):
    most = 16 // np.dtype(dtype).itemsize
    for _ in range(20):
        channels, picked = rng.randint(2, most), rng.randint(2, most)
        source = guarded(rng, (rng.randint(3000, 40_000), channels), dtype)
        check(rng, source[:, rng.choice([0, 0, 1]) :], 1, (picked,))
    assert "shuffle_rows" in steps


def test_channels_whose_last_reaches_into_the_next_pixel(rng):
    """Pairs of bytes move as one element, and here one starts on a pixel's last byte."""
    pixels = 90_000
    signal = guarded(rng, (4 * pixels + 1,), np.uint8)
    source = np.lib.stride_tricks.as_strided(signal, (pixels, 4, 2), (4, 1, 1))
    found = nt.from_numpy(source).index_select(1, nt.tensor([3, 0]))
    same(found.numpy(), source[:, [3, 0]])
