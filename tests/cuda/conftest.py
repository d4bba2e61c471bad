"""These tests need a GPU or `NUMBA_ENABLE_CUDASIM=1`. With neither they fail; they never skip."""

import zlib
from collections import Counter

import pytest

from numbatensor._backends.cuda.runtime import toolkit
from numbatensor._backends.cuda.runtime.driver import SimulatedDriver

from ..devices import Gpu, Simulated
from ..support import forget_shapes

toolkit.require()
WAYS = ["simulated", "compiled"] if toolkit.simulated() else ["gpu"]


def pytest_collection_modifyitems(config, items):
    """With `--one-way`, the cases of each test take turns, from a start that its name fixes."""
    turns = Counter()

    def has_turn(item):
        way = item.callspec.params.get("on") if hasattr(item, "callspec") else None
        if way not in WAYS:
            return True
        turns[item.originalname, way] += 1
        turn = zlib.crc32(item.originalname.encode()) + turns[item.originalname, way]
        return way == WAYS[turn % len(WAYS)]

    if config.getoption("--one-way"):
        items[:] = filter(has_turn, items)


@pytest.fixture(params=WAYS)
def on(request, monkeypatch):
    if request.param == "compiled":
        from .on_cpu import launch_compiled

        monkeypatch.setattr(SimulatedDriver, "launch", launch_compiled)
        monkeypatch.setattr(SimulatedDriver, "threads", 1)
    forget_shapes()  # a prepared transposition knows its block's size
    yield {"gpu": Gpu(), "simulated": Simulated(150, 0.1), "compiled": Simulated(70_000, 0.3)}[
        request.param
    ]
    forget_shapes()
