"""Work that NumPy does: shared among threads, and tried again if memory runs out."""

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._backends.cpu.runtime import threads

from ..support import run_python


def test_rows_are_shared_after_a_fork():
    code = """
        import os, numbatensor as nt
        nt.set_num_threads(2)
        x = nt.rand(300, 2000)
        order = x.argsort()
        if not os.fork():
            os._exit(7 * nt.equal(x.argsort(), order))
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """
    assert run_python(code) == "7\n"


def test_an_error_in_any_share_of_the_rows_is_raised():
    def fail_on_the_last(rows):
        if rows[-1, 0]:
            raise MemoryError

    array = np.zeros((64, 1 << 14), np.uint8)
    array[-1] = 1
    nt.set_num_threads(4)
    with pytest.raises(MemoryError):
        threads.over_rows(fail_on_the_last, array)


SHORT_OF_MEMORY = """
    import resource, sys, numpy as np, numbatensor as nt

    def mapped_bytes():
        with open("/proc/self/statm") as file:
            return int(file.read().split()[0]) * resource.getpagesize()

    def draw(prepare):
        generator = nt.Generator().manual_seed(7)
        nt.rand(1, generator=generator)
        prepare()
        return [nt.randperm(n, generator=generator)[:5].tolist() for n in (count, 10)]

    def leave_room_only_in_the_pool():
        [nt.empty(60 << 20, dtype=nt.uint8) for _ in range(8)]
        limit = mapped_bytes() + count * int(sys.argv[1])
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
        try:
            np.empty(count * 16, np.uint8)
        except MemoryError:
            print("short")

    count = 5_000_000
    print(draw(nt.empty_cache) == draw(leave_room_only_in_the_pool))
"""


@pytest.mark.only_on("linux")
@pytest.mark.parametrize("spare", [2, 14], ids=["before the draw", "after the draw"])
def test_the_pool_makes_room_for_a_numpy_temporary_and_the_stream_goes_on(spare):
    """Drawing takes 12 bytes for each element, and what follows more than 16."""
    assert run_python(SHORT_OF_MEMORY, spare, NUMBATENSOR_NUM_THREADS=1) == "short\nTrue\n"
