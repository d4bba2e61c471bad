"""The real CUDA compiler. These tests need no GPU and no driver."""

from types import SimpleNamespace

import pytest

from numbatensor._backends.cuda.runtime import toolkit

assert not toolkit.simulated(), "run these without NUMBA_ENABLE_CUDASIM"


@pytest.fixture(autouse=True)
def _an_sm_80_device(monkeypatch):
    """Numba asks for the device when it compiles a function that a kernel calls."""
    from numba.cuda import api, dispatcher

    device = SimpleNamespace(compute_capability=(8, 0), id=0)
    for module in (dispatcher, api, toolkit.load()):
        monkeypatch.setattr(module, "get_current_device", lambda: device)
