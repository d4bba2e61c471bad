"""These tests need a GPU or `NUMBA_ENABLE_CUDASIM=1`. With neither they fail; they never skip."""

import pytest

from numbatensor._backends.cuda.runtime import toolkit
from numbatensor._backends.cuda.runtime.driver import SimulatedDriver

from ..devices import Gpu, Simulated
from ..support import forget_shapes

toolkit.require()


@pytest.fixture(params=["simulated", "compiled"] if toolkit.simulated() else ["gpu"])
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
