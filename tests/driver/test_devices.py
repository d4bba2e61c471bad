"""Contexts, memory and transfers, on two devices."""

import random
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import numbatensor as nt
from numbatensor._backends.cuda.runtime import toolkit

from ..cuda.test_api import (  # noqa: F401
    test_blocks_are_reused_and_counted,
    test_freeing_runs_no_python_code,
    test_memory_from_a_collected_cycle_is_still_allocated,
)


def test_set_device_keeps_one_context(driver):
    for index in [0, 1, 1, 0, 1] * 20:
        nt.cuda.set_device(index)
        assert nt.cuda.current_device() == toolkit.load().get_current_device().id == index
        assert nt.empty(1, device="cuda").device.index == index
        assert driver.context_depth() == 1


@pytest.mark.parametrize(("current", "other"), [(0, 1), (1, 0)])
def test_work_on_another_device_leaves_the_current_one(driver, current, other):
    nt.cuda.set_device(current)
    nt.empty(8, device=other).clone()
    assert driver.calls() == [f"launch stream=0 device={other}"]
    assert (nt.cuda.current_device(), driver.context_depth()) == (current, 1)


def test_a_device_describes_itself():
    assert (nt.cuda.get_device_name(), nt.cuda.get_device_capability(1)) == ("Stand-in 80", (9, 0))
    found = nt.cuda.get_device_properties("cuda:1")
    assert (found.major, found.total_memory, found.multi_processor_count) == (9, 4 << 30, 108)
    assert nt.cuda.is_bf16_supported(including_emulation=False) and nt.cuda.is_initialized()


def test_reserved_memory_counts_cached_blocks_and_free_memory_does_not():
    nt.cuda.empty_cache()
    (free, total), reserved = nt.cuda.mem_get_info(), nt.cuda.memory_reserved()
    nt.empty(1 << 20, dtype=nt.uint8, device="cuda")
    assert nt.cuda.memory_reserved() == reserved + (1 << 20)
    assert nt.cuda.mem_get_info() == (free - (1 << 20), total)


def test_a_block_has_its_own_current_device_even_if_it_raises():
    side = nt.cuda.Stream(1)
    for context in nt.cuda.device(1), nt.cuda.stream(side), side:
        with pytest.raises(KeyError, match="1"), context:
            raise KeyError(nt.empty(1, device="cuda").device.index)
        assert nt.cuda.current_device() == 0


def test_streams_of_one_device_are_one(driver):
    side = nt.cuda.Stream()
    assert side == nt.cuda.current_stream() == nt.cuda.default_stream(0) != nt.cuda.Stream(1)
    side.wait_stream(nt.cuda.current_stream())
    assert driver.calls() == []
    side.wait_stream(nt.cuda.current_stream(1))
    side.synchronize()
    assert driver.calls() == ["synchronize device=1", "synchronize device=0"]


def test_each_thread_has_its_own_current_device(driver):
    def visit():
        nt.empty(8, device=1).clone()
        return nt.cuda.current_device(), driver.context_depth()

    nt.cuda.set_device(1)
    assert ThreadPoolExecutor(1).submit(visit).result() == (0, 0)


def test_transfers(driver):
    x = nt.arange(5).to("cuda:1")
    x[2] = 7
    moved = x.to("cuda:0")
    assert driver.calls() == ["synchronize device=1", "synchronize device=0"]
    assert (moved.device.index, moved.tolist(), moved[2].item()) == (0, [0, 1, 7, 3, 4], 7)


def test_the_drivers_memory_comes_back_before_it_runs_out(driver):
    nt.cuda.empty_cache()
    before = driver.allocated_bytes()
    nt.empty(3 << 30, dtype=nt.uint8, device="cuda")
    assert driver.allocated_bytes() == before + (3 << 30)
    held = nt.empty(2 << 30, dtype=nt.uint8, device="cuda")
    with pytest.raises(nt.cuda.OutOfMemoryError, match="CUDA out of memory"):
        nt.empty(3 << 30, dtype=nt.uint8, device="cuda")
    del held
    nt.cuda.empty_cache()
    assert driver.allocated_bytes() <= before


def test_threads_never_share_a_block():
    def work(seed):
        for _ in range(300):
            x = nt.tensor([seed] * 9).to(seed % 2)
            nt.cuda.empty_cache()
            assert x.tolist() == [seed] * 9

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, range(4)))


def test_an_interrupt_is_never_lost_and_leaves_the_current_device(driver, monkeypatch):
    lost, moments, x = [], random.Random(0), nt.arange(4)
    monkeypatch.setattr(sys, "unraisablehook", lost.append)
    nt.cuda.set_device(0)
    x.to("cuda:1").cpu()
    usual = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        for _ in range(1000):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, moments.uniform(1e-5, 5e-4))
                while not lost:
                    x.to("cuda:1").cpu()
            assert (nt.cuda.current_device(), driver.context_depth()) == (0, 1)
    finally:
        signal.signal(signal.SIGALRM, usual)
