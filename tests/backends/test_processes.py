"""Threads, forks, signals and neighbours: right answers, no hang and no abort."""

import os
import platform
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import numbatensor as nt

from ..support import finish, guarded, run_python, start_python


def work(seed=0):
    """Several threaded kernels; True if all were right."""
    a = np.random.default_rng(seed).random((600, 700), np.float32)
    x = nt.from_numpy(a)
    pairs = [
        (x.t().contiguous(), a.T),
        (nt.cat([x, x], 1), np.hstack([a, a])),
        (nt.where(x > 0.5, x, 0).half(), np.where(a > 0.5, a, 0).astype(np.float16)),
    ]
    return all(np.array_equal(ours.numpy(), theirs) for ours, theirs in pairs)


def run(code, **environment):
    """Run code in a new process that has `work`, `nt` and the usual modules, on two threads."""
    prelude = "import os, signal, sys, threading, time"
    prelude += "; from tests.backends.test_processes import nt, work"
    # A background job inherits an ignored Ctrl-C.
    prelude += "; signal.signal(signal.SIGINT, signal.default_int_handler)"
    lines = "\n".join(line.removeprefix(" " * 8) for line in code.splitlines())
    return run_python(f"{prelude}\n{lines}", NUMBATENSOR_NUM_THREADS=2, **environment).strip()


@pytest.mark.portable
def test_eight_python_threads():
    with ThreadPoolExecutor(8) as threads:
        assert all(threads.map(work, range(200)))


def test_fork_while_another_thread_is_in_a_kernel():
    code = """
        work()
        x = nt.ones(2000, 2000)
        def busy():
            while True:
                x.t().contiguous()
        threading.Thread(target=busy, daemon=True).start()
        for _ in range(20):
            if (child := os.fork()) == 0:
                os._exit(not work())
            assert os.waitpid(child, 0)[1] == 0
        print("done")
    """
    assert run(code) == "done"


@pytest.mark.parametrize(
    "call", ["x @ x", "nt.linalg.inv(x)", "nt.linalg.svdvals(x.view(4, -1, 600))"]
)
def test_fork_while_another_thread_is_in_blas(call):
    code = f"""
        from threadpoolctl import threadpool_info
        x = nt.eye(600, dtype=nt.complex64)
        expected, usual = {call}, threadpool_info()
        def busy():
            while True:
                {call}
        threading.Thread(target=busy, daemon=True).start()
        signal.alarm(300)
        for _ in range(5):
            time.sleep(0.02)
            if (child := os.fork()) == 0:
                signal.alarm(300)
                os._exit(threadpool_info() != usual or not nt.allclose({call}, expected))
            assert os.waitpid(child, 0)[1] == 0
        print("done", flush=True)
        os._exit(0)
    """
    assert run(code, OPENBLAS_NUM_THREADS=2) == "done"


def test_fork_and_ctrl_c_during_compilation(tmp_path):
    code = """
        def disturb():
            while "numba" not in sys.modules:
                time.sleep(0.001)
            os.kill(os.getpid(), signal.SIGINT)
            if (child := os.fork()) == 0:
                os._exit(nt.ones(2).clone().tolist() != [1, 1])
            print(os.waitpid(child, 0)[1])
        thread = threading.Thread(target=disturb)
        try:
            thread.start()
            nt.ones(2).clone()
        except KeyboardInterrupt:
            thread.join()
            print(nt.ones(2).clone().tolist())
    """
    assert run(code, NUMBATENSOR_CACHE_DIR=tmp_path) == "0\n[1.0, 1.0]"


def test_fork_while_the_users_own_numba_code_compiles():
    code = """
        import numba
        def compile_forever():
            while True:
                numba.njit(lambda x: x + 1)(1)
        numba.njit(lambda x: x)(1)
        threading.Thread(target=compile_forever, daemon=True).start()
        for _ in range(10):
            time.sleep(0.03)
            if (child := os.fork()) == 0:
                signal.alarm(120)
                os._exit(nt.ones(2).clone().tolist() != [1, 1])
            assert os.waitpid(child, 0)[1] == 0
        print("done", flush=True)
        os._exit(0)
    """
    assert run(code) == "done"


def test_multiprocessing_keeps_its_freedom():
    code = """
        import multiprocessing
        work()
        assert multiprocessing.get_start_method(allow_none=True) is None
        for method in ("spawn", "fork"):
            with multiprocessing.get_context(method).Pool(2) as pool:
                print(pool.map(work, [1, 2]), pool.apply(nt.neg, [nt.arange(2)]))
    """
    assert run(code).splitlines() == ["[True, True] tensor([ 0, -1])"] * 2


def test_beside_a_users_prange():
    code = """
        import numba
        @numba.njit(parallel=True)
        def total(count):
            result = 0
            for k in numba.prange(count):
                result += k
            return result
        threads, settings = numba.get_num_threads(), dict(os.environ)
        nt.set_num_threads(5)
        assert all(total(1000) == 499_500 and work() for _ in range(5))
        print(numba.get_num_threads() == threads, dict(os.environ) == settings)
    """
    assert run(code) == "True True"


CPUS = ["generic", *["x86-64-v3"] * (platform.machine() == "x86_64")]  # v3 is AVX2


@pytest.mark.slow
@pytest.mark.parametrize("cpu", CPUS)
def test_older_cpus(cpu):
    assert run("print(work())", NUMBA_CPU_NAME=cpu, NUMBA_CPU_FEATURES="") == "True"


def test_a_large_kernel_releases_the_gil():
    code = """
        x, seen = nt.zeros(1 << 27, dtype=nt.uint8).fill_(0), []
        nt.set_num_threads(1)
        def watch():
            while not seen:
                if x[1 << 20].item() != x[-(1 << 20)].item():  # a fill writes its ends first
                    seen.append(True)
                time.sleep(0)
        sys.setswitchinterval(1000)  # so the watcher runs only when the GIL is given up
        threading.Thread(target=watch, daemon=True).start()
        for value in range(1, 200):
            if not seen:
                x.fill_(value)
        print(seen)
    """
    assert run(code) == "[True]"


@pytest.mark.skipif(platform.system() != "Linux", reason="it reads /proc")
def test_idle_workers_sleep():
    code = """
        def states():
            tasks = os.listdir("/proc/self/task")
            return {task: open(f"/proc/self/task/{task}/stat").read().split()[2] for task in tasks}
        before = states()
        work()
        for _ in range(1000):
            workers = [state for task, state in states().items() if task not in before]
            if "R" not in workers:
                break
            time.sleep(0.01)
        print(workers)
    """
    assert run(code) == "['S']"


def test_ctrl_c_among_kernels_leaves_the_library_usable():
    code = """
        work()
        x = nt.ones(1000, 1000)
        for _ in range(30):
            try:
                threading.Timer(0.005, os.kill, [os.getpid(), signal.SIGINT]).start()
                for _ in range(20_000):
                    x.t().contiguous()
            except KeyboardInterrupt:
                print(work())
    """
    assert set(run(code).split()) == {"True"}


@pytest.mark.portable
def test_exit_is_silent_with_tensors_alive_and_workers_spinning():
    code = """
        import sys, numbatensor as nt
        nt.empty(1 << 20)
        sys.kept = [nt.ones(500, 500).t().contiguous() for _ in range(3)]
        sys.excepthook = lambda *_: None  # it keeps this module's globals until the very end
        x = sys.kept[0] + 1
    """
    assert finish(start_python(code)) == ("", "")


def test_running_out_of_memory_is_an_exception():
    code = """
        import resource
        work()
        resource.setrlimit(resource.RLIMIT_AS, (1 << 36, 1 << 36))
        try:
            nt.ones(1).expand(1 << 36) + 1
        except MemoryError:
            print(work())
    """
    assert run(code) == "True"


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="no affinity on this system")
def test_the_default_is_the_cores_that_the_process_may_use():
    code = """
        import os
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        import numbatensor
        print(numbatensor.get_num_threads())
    """
    assert run_python(code, OMP_NUM_THREADS="", NUMBATENSOR_NUM_THREADS="") == "1\n"


@pytest.mark.parametrize("threads", [1, 3, 8])
def test_any_number_of_threads(rng, threads):
    nt.set_num_threads(threads)
    assert nt.get_num_threads() == threads
    a = guarded(rng, (701, 1003), np.int32)
    np.testing.assert_array_equal(nt.from_numpy(a).t().contiguous().numpy(), a.T)
    np.testing.assert_array_equal((nt.from_numpy(a) + 1).numpy(), a + 1)
    np.testing.assert_array_equal(nt.cat([nt.from_numpy(a)] * 3, 1).numpy(), np.hstack([a] * 3))
