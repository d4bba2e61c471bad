"""What the buffer pool gains over PyTorch's default allocator, which maps large results afresh."""

import os
from statistics import geometric_mean

import pytest

from tests.support import run_python

CALLS = "x + x", "x.clone()", "x.exp()", "x.double()", "torch.cat([x, x])", "x.softmax(1)"
_PROGRAM = """
    import sys, numbatensor, torch
    from numbatensor._bench import allocator, quick
    if sys.argv[1] == "warm":
        allocator.keep_warm()
    for call in sys.argv[2:]:
        seconds = []
        for library in (torch, numbatensor):
            library.set_num_threads(2)
            scope = {"torch": library, "x": library.ones(4096, 4096)}
            seconds.append(quick.median_seconds(eval(f"lambda: {call}", scope)))
        print(seconds[0] / seconds[1])
"""


def test_gain_from_the_pool(note, monkeypatch):
    pytest.importorskip("torch", reason="the comparison needs the extra `torch`")
    for name in [name for name in os.environ if name.startswith("MALLOC_")]:
        monkeypatch.delenv(name)
    warm, default = (
        geometric_mean(map(float, run_python(_PROGRAM, allocator, *CALLS).split()))
        for allocator in ("warm", "default")
    )
    note(
        "pool",
        f"the pool's gain is {default / warm:.1f}x: {len(CALLS)} plain calls on 64 MiB run at "
        f"{default:.1f}x PyTorch with its default allocator, and at {warm:.1f}x with a warm one",
    )
