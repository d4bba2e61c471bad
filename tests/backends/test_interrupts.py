"""An interrupt, an error or a fork at any instant leaves no state that changes a later result."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import numbatensor as nt

from ..support import run_python

pytestmark = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="it needs POSIX signals")

_PRELUDE = """
        import os, random, signal, sys, threading
        import numbatensor as nt
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        sys.unraisablehook = lambda lost: (print("lost", lost, flush=True), os._exit(1))
        random.seed(0)

        def interrupted(work, longest):
            try:
                signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-5, longest))
                while True:
                    work()
            except KeyboardInterrupt:
                pass

        def in_child(check):
            if (child := os.fork()) == 0:
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                signal.alarm(60)
                try:
                    os._exit(not check())
                finally:
                    os._exit(2)
            return os.waitpid(child, 0)[1] == 0

        def forever(work):
            def loop():
                while True:
                    work()
            threading.Thread(target=loop, daemon=True).start()

        def is_eager():
            return type(nt.empty(200_000) + 1) is nt.Tensor
"""


def run(code):
    return run_python(_PRELUDE + code, NUMBATENSOR_NUM_THREADS=1).strip()


def test_ctrl_c_is_never_lost_while_memory_is_freed():
    code = """
        x = nt.ones(10_000)
        x * 2 + 1
        for _ in range(1000):
            interrupted(lambda: x * 2 + 1, 3e-4)
        held = [x + k for k in range(100)]
        print([each[0].item() for each in held] == list(range(1, 101)))
    """
    assert run(code) == "True"


def test_ctrl_c_among_compiled_calls():
    code = """
        x, kept = nt.zeros(400_000), {}
        @nt.compile
        def step():
            kept["y"] = x + 1
            return x * 2 + 1
        step(), is_eager()
        outcomes = set()
        for _ in range(1000):
            x.zero_()
            interrupted(step, 1e-3)
            x.fill_(100)
            try:
                outcomes.add((is_eager(), kept["y"][-1].item()))
            except RuntimeError as error:
                assert "cut short" in str(error)
        print(outcomes)
    """
    assert run(code) == "{(True, 1.0)}"


def test_ctrl_c_in_the_first_draw_keeps_the_seed():
    code = """
        stream = nt.rand(50_000, generator=nt.Generator().manual_seed(7)).tolist()
        for _ in range(1000):
            generator = nt.Generator().manual_seed(7)
            interrupted(lambda: nt.rand(1, generator=generator), 3e-4)
            assert nt.rand(1, generator=generator).item() in stream[:1000]
    """
    run(code)


@pytest.mark.slow
def test_fork_during_another_threads_compiled_call_or_draw():
    code = """
        x, generator = nt.ones(400_000), nt.Generator()
        step = nt.compile(lambda: (x * 2 + 1)[0].item())
        def draw():
            return nt.rand(20_000, generator=generator)
        def check():
            results = []
            threads = [threading.Thread(target=lambda: results.append(is_eager())) for _ in "ab"]
            [thread.start() for thread in threads]
            [thread.join() for thread in threads]
            return all(results) and step() == 3 and draw()[0].item() < 1
        assert check()
        sys.setswitchinterval(1e-4)
        forever(step), forever(draw)
        print(all(in_child(check) for _ in range(1000)), flush=True)
        os._exit(0)
    """
    assert run(code) == "True"


def test_a_compiled_call_that_runs_out_of_memory_loses_no_other_tensor():
    x, kept = nt.zeros(400_000), {}

    @nt.compile
    def function():
        kept["huge"] = x[:1].expand(1 << 58) + 1
        kept["y"] = x + 1

    with pytest.raises(MemoryError):
        function()
    x.fill_(100)
    assert kept["y"][0].item() == 1
    with pytest.raises(RuntimeError, match="cut short"):
        kept["huge"][0].item()


def test_a_write_does_not_wait_for_another_threads_kernels():
    """A kernel's witness runs while the recorder is busy, so it stands in for a slow kernel."""
    busy, written = threading.Event(), threading.Event()

    def stall(*_):
        busy.set()
        assert written.wait(60)

    with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor(1) as pool:
        patch.setattr(nt.Explanation, "_note", stall)
        call = pool.submit(nt.explain, lambda x: x * 2 + 1, nt.ones(400_000))
        assert busy.wait(600)
        assert nt.ones(4).add_(1).tolist() == [2] * 4
        assert nt.compile(lambda x: x * 2 + 1)(nt.ones(400_000))[0].item() == 3
        written.set()
        assert call.result().result[0].item() == 3
