"""Calls go through Numba's real launcher, as far as the driver."""

import itertools

import pytest

import numbatensor as nt
from numbatensor import _kinds
from numbatensor._cpu.jit import cache
from numbatensor._cpu.jit.kernel import Kernel
from numbatensor._cuda import backend, loader, toolkit
from numbatensor._cuda.driver import Driver


class AddressesOnly(Driver):
    """Its memory is only numbers, so tensors can be as large as a real GPU's."""

    addresses = itertools.count(1 << 40, 1 << 40)

    def allocate(self, nbytes):
        return next(self.addresses), None

    def send(self, *_):
        pass

    upload = download = send


@pytest.fixture
def device(monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBATENSOR_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(toolkit, "problem", lambda: None)
    monkeypatch.setattr(toolkit, "device_count", lambda: 1)
    stand_in = backend.CudaBackend(AddressesOnly(0))
    monkeypatch.setattr(backend, "backend", lambda index: stand_in)
    yield stand_in
    _kinds._KINDS.pop(stand_in, None)


def test_launch_configurations_and_arguments(gpu, device):
    for rows, columns in [(0, 5), (1, 1), (7, 9), (4096, 4096), (70_000, 70_000), (5, 1 << 32)]:
        x = nt.empty(rows, columns, device="cuda")
        index = nt.zeros(3, dtype=nt.int64, device="cuda")
        mask = (x > 1).t()
        results = x.clone(), x.t().contiguous(), nt.where(mask, x.t(), 0), nt.cat([x, x], 1)
        assert all(each.is_cuda for each in (*results, x.index_select(1, index)))
    nt.where(nt.empty(10**6, dtype=nt.bool, device="cuda"))

    assert len(gpu.launches) > 30
    for stream, config, cubin, *arguments in gpu.launches:
        assert stream == 0
        assert bytes(cubin.code).startswith(b"\x7fELF")
        assert all(type(size) is int for size in (*config.grid, *config.block))
        assert 128 <= config.grid[0] < 1 << 31  # Numba warns of fewer
        assert config.grid[1:] == (1, 1)
        assert config.block == (256, 1, 1)
        assert 8 * len(arguments) <= 4096
        assert all(-(1 << 63) <= int(getattr(each, "value", each)) < 1 << 63 for each in arguments)


def test_kernels_come_back_from_the_disk_cache(device, monkeypatch):
    from numba.cuda import dispatcher

    kernel = Kernel("where", "where", (4, "flat"))
    name, load = loader.cache_name(kernel, device.driver), loader.launchable.__wrapped__
    assert ".sm_80." in name
    load(kernel, device.driver)
    (cache.folder() / f"{name}.o").write_bytes(b"damaged")
    load(kernel, device.driver)

    monkeypatch.setattr(dispatcher._Kernel, "__init__", None)  # so that compiling would fail
    device.driver.launch(load(kernel, device.driver), 1, 1, (1,), ((0, 0),) * 4)
