"""Memory outlives every finaliser that can reach it, although garbage is finalised in any order."""

import gc
import weakref

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._backends.cpu.runtime import memory

pytestmark = pytest.mark.portable


def run_as_garbage(make_tensor, use):
    """What `use(tensor)` gives in the `finally` of a generator that only a collection can end."""
    results = []

    def suspended(cycle, tensor):
        try:
            yield
        finally:
            results.append(use(tensor))

    gc.collect()
    cycle = []
    cycle.append(suspended(cycle, make_tensor()))  # the storage is older, so it comes first
    next(cycle[0])
    del cycle
    gc.collect()
    (result,) = results
    return result


def on_a_reused_block(size):
    nt.ones(size) + 1
    return nt.zeros(size).add_(0) + 1


@pytest.mark.parametrize("size", [100, 10_000, 6_000_000])
@pytest.mark.parametrize("make", [nt.ones, on_a_reused_block])
def test_a_finaliser_computes_with_a_tensor_in_its_cycle(make, size):
    assert run_as_garbage(lambda: make(size), lambda x: (x * 2 + x).mean().item()) == 3


def test_a_tensor_that_a_finaliser_revives_keeps_its_memory():
    revived = run_as_garbage(lambda: nt.ones(10_000), lambda x: x)
    others = [nt.full((10_000,), 7.0) for _ in range(40)]
    assert revived.unique().tolist() == [1] and others[0][0] == 7


def test_the_block_of_a_tensor_in_a_cycle_returns_to_the_pool():
    nt.empty_cache()
    address = run_as_garbage(lambda: nt.ones(10_000), lambda x: x._address)
    assert address in [block.address for block in memory._pool]


def test_a_result_takes_the_latest_block_that_fits_and_no_other_gets_it():
    source = nt.ones(10_000)
    nt.empty_cache()
    freed = [nt.empty(size) for size in (10_000, 10_000, 6_000_000, 5_000, 50_000)]
    addresses = [each._address for each in freed]
    while freed:
        del freed[0]
    results = [source + k for k in range(3)]
    assert [each._address for each in results[:2]] == addresses[1::-1]
    assert results[2]._address not in addresses
    assert [block.address for block in memory._pool if block] == addresses[2:]
    assert [each.unique().item() for each in results] == [1, 2, 3]


def test_a_large_new_block_displaces_as_much_of_the_oldest_but_not_the_latest():
    def pooled():
        return [block.address for block in memory._pool if block]

    nt.empty_cache()
    freed = [nt.empty(4 << 20, dtype=nt.uint8) for _ in range(12)]
    addresses = [each._address for each in freed]
    while freed:
        del freed[0]
    kept = [nt.empty(12 << 20, dtype=nt.uint8)]
    assert pooled() == addresses[3:]
    kept.append(nt.empty(40 << 20, dtype=nt.uint8))
    assert pooled() == addresses[4:]


def test_borrowed_memory_outlives_its_owners_finaliser():
    class Wiped(np.ndarray):
        def __del__(self):
            self[...] = 0

    owners = []

    def make():
        owner = Wiped(10)
        owner[...] = 1
        owners.append(weakref.ref(owner))
        return nt.from_numpy(owner)

    assert run_as_garbage(make, lambda x: x.sum().item()) == 10
    assert owners[0]() is None
