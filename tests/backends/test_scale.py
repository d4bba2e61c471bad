"""Very large tensors, very many inputs, and how much memory a call takes."""

import gc
import tracemalloc

import pytest

import numbatensor as nt
from numbatensor._jit import loader

from ..support import run_python

MIB = 1 << 20


@pytest.mark.slow
def test_more_than_two_to_the_31_elements():
    tail = nt.tensor([7, 8, 9], dtype=nt.uint8)
    x = nt.cat([nt.zeros(2**31 - 1, dtype=nt.uint8), tail])
    assert (len(x), x[-4:].tolist()) == (2147483650, [0, 7, 8, 9])
    assert x.add_(1)[-4:].tolist() == [1, 8, 9, 10]
    assert x.index_select(0, nt.tensor([2**31 + 1, 0])).tolist() == [10, 1]
    assert nt.where(x.view(nt.bool), x, 0)[-2:].tolist() == [9, 10]
    for rows in (25, 2):  # tiled, and interleaved
        assert x.view(rows, -1).t().contiguous()[-3:, -1].tolist() == [8, 9, 10]


def test_thirty_thousand_inputs_need_no_new_kernel():
    pieces = nt.arange(30_000).split(1)
    nt.cat(pieces[:2])
    loaded = len(loader.loaded)
    assert nt.cat(pieces).tolist() == list(range(30_000))
    assert len(loader.loaded) == loaded


CALLS = {
    "transpose": lambda x, index: x.t().contiguous(),
    "transposed cast": lambda x, index: x.t().to(nt.int32, memory_format=nt.contiguous_format),
    "mixed arithmetic": lambda x, index: index + x.t(),
    "where": lambda x, index: nt.where(index.view(nt.bool)[:, ::4], x, index),
    "mixed cat": lambda x, index: nt.cat([x.t(), index], 1),
    "gather": lambda x, index: x.t().gather(0, index),
    "random": lambda x, index: nt.randn(x.shape),
    "range": lambda x, index: nt.arange(x.numel(), dtype=nt.bfloat16),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_call_takes_its_result_and_at_most_a_mebibyte_a_thread(call):
    nt.set_num_threads(1)
    operands = nt.ones(2001, 2001), nt.ones(2001, 2001, dtype=nt.int32)
    call(*operands)
    nt.empty_cache()
    tracemalloc.start()
    try:
        result = call(*operands)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert result.nbytes <= peak <= result.nbytes + MIB


@pytest.mark.slow
def test_caches_stop_growing():
    def objects_after(sizes):
        for size in sorted([*sizes] * 2):  # a replayed plan is kept only when its shapes come again
            x = nt.ones(size, 2)
            nt.cat([x.t().contiguous().view(-1, 2) + x[0], x[1:]])
        for _ in range(4):  # each pass stops tracking one more level of nested tuples
            gc.collect()
        return len(gc.get_objects())

    full = objects_after(range(1, 10_000))
    assert objects_after(range(10_000, 13_000)) < full + 2000


def test_the_pool_is_bounded_and_can_be_emptied():
    code = """
        import tracemalloc, numbatensor as nt
        tracemalloc.start()
        for mebibytes in range(1, 30):
            nt.empty(mebibytes << 20, dtype=nt.uint8)
        print(tracemalloc.get_traced_memory()[0] >> 20)
        nt.empty_cache()
        print(tracemalloc.get_traced_memory()[0] >> 20)
    """
    kept, left = map(int, run_python(code, NUMBATENSOR_POOL_MIB=64).split())
    assert 29 <= kept <= 64
    assert left == 0
