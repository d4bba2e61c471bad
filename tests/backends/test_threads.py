"""Python threads that share work or caches, as free-threaded Python runs them all at once."""

import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import numbatensor as nt
from numbatensor._backends.cpu.runtime import blas_threads, threads
from numbatensor._backends.cpu.runtime.threads import share

from ..support import run_python

pytestmark = pytest.mark.portable


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="there is a GIL")
def test_free_threaded_python_stays_so():
    nt.ones(2).clone()
    assert not sys._is_gil_enabled()


def test_every_shared_task_runs_once():
    for _ in range(100):
        done = []
        share([partial(done.append, k) for k in range(2000)], 4)
        assert sorted(done) == list(range(2000))


def test_tasks_run_although_no_thread_can_start(monkeypatch):
    def refuse(*args):
        raise RuntimeError("can't create new thread at interpreter shutdown")

    monkeypatch.setattr(threads, "_helpers", [])
    monkeypatch.setattr(threads, "start_new_thread", refuse)
    done = []
    share([partial(done.append, k) for k in range(20)], 3)
    assert done == list(range(20))


@pytest.mark.only_on("linux", "darwin")
def test_no_task_outlives_a_ctrl_c():
    code = """
        import random, signal, time
        from numbatensor._backends.cpu.runtime.threads import share
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        random.seed(0)
        def task():
            begun = turn
            time.sleep(1e-4)
            if turn != begun:
                print("late")
        for turn in range(1000):
            try:
                signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-5, 1e-3))
                for _ in range(10_000):
                    share([task] * 4, 3)
                print("lost")
            except KeyboardInterrupt:
                pass
    """
    assert run_python(code) == ""


def blas_counts():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


@pytest.mark.skipif(not blas_threads.can_limit(), reason="this BLAS takes no limit")
def test_blas_keeps_to_its_limit_on_every_thread_until_the_last_call_ends():
    blas_threads._libraries.cache_clear()  # Numba may have loaded SciPy's BLAS, which counts too
    started, may_end = threading.Event(), threading.Event()

    def outlast_the_first_call():
        started.set()
        assert may_end.wait(60)
        return blas_counts()

    def start_another(pool):
        second = pool.submit(blas_threads.call, 2, outlast_the_first_call)
        assert started.wait(60)
        return second, blas_counts()

    with threadpool_limits(3), ThreadPoolExecutor(1) as pool:
        assert pool.submit(blas_threads.call, 1, blas_counts).result() == {1}
        second, during_both = blas_threads.call(1, start_another, pool)
        may_end.set()
        assert (during_both, second.result(), blas_counts()) == ({1}, {2}, {3})


def test_threads_share_memory_layouts_and_a_generator():
    generator, base = nt.Generator().manual_seed(0), np.arange(90_000.0).reshape(300, 300)
    x = nt.from_numpy(base)

    def work(k):
        key = slice(k % 250, None), slice(k % 7, None)
        np.testing.assert_array_equal((x[key].t().contiguous() + k).numpy(), base[key].T + k)
        assert nt.from_numpy(base)[k % 300, 1].item() == base[k % 300, 1]
        return nt.rand(1, dtype=nt.float64, generator=generator).item()

    with ThreadPoolExecutor(4) as pool:
        drawn = sorted(pool.map(work, range(1000)))
    expected = nt.rand(1000, dtype=nt.float64, generator=generator.manual_seed(0))
    assert drawn == sorted(expected.tolist())
