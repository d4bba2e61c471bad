"""The real CUDA compiler and launcher, with a stand-in for the driver. These need no GPU."""

from types import SimpleNamespace

import pytest

from numbatensor._cuda import toolkit

assert not toolkit.simulated(), "run these without NUMBA_ENABLE_CUDASIM"


@pytest.fixture(autouse=True)
def gpu(monkeypatch):
    """An sm_80 device that loads any code and runs none. `gpu.launches` lists what it was given."""
    from numba.cuda import api, dispatcher
    from numba.cuda.cudadrv import devices, driver

    def load(cubin, *_):
        return SimpleNamespace(
            get_function=lambda name: SimpleNamespace(kernel=cubin, module=None, name=name)
        )

    device = SimpleNamespace(compute_capability=(8, 0), id=0, launches=[])
    context = SimpleNamespace(device=device, create_module_image=load)
    for module in (dispatcher, api, toolkit.load()):
        monkeypatch.setattr(module, "get_current_device", lambda: device)
    monkeypatch.setattr(devices, "get_context", lambda: context)
    monkeypatch.setattr(driver, "_to_core_stream", lambda stream: stream)
    monkeypatch.setattr(dispatcher._Kernel, "initialize_once", lambda *_: None)
    monkeypatch.setattr(dispatcher, "launch", lambda *args: device.launches.append(args))
    return device
