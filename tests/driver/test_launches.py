"""Calls go through Numba's real launcher, as far as the driver."""

import itertools

import pytest

import numbatensor as nt
from numbatensor._backends.cuda import backend, kernel
from numbatensor._backends.cuda.runtime import loader
from numbatensor._backends.cuda.runtime.driver import Driver
from numbatensor._jit import cache
from numbatensor._tensor import types


class AddressesOnly(Driver):
    """Its memory is only numbers, so tensors can be as large as a real GPU's."""

    addresses = itertools.count(1 << 40, 1 << 40)

    def allocate(self, nbytes):
        return next(self.addresses)

    def send(self, *_):
        pass

    upload = download = send


@pytest.fixture
def device(monkeypatch):
    made = backend.CudaBackend(AddressesOnly(0))
    monkeypatch.setitem(backend.created, 0, made)
    yield made
    types._TYPES.pop(made, None)


def test_the_driver_accepts_launches_of_every_size(driver, device):
    for rows, columns in [(0, 5), (1, 1), (7, 9), (4096, 4096), (70_000, 70_000), (5, 1 << 32)]:
        x = nt.empty(rows, columns, device="cuda")
        index = nt.zeros(3, dtype=nt.int64, device="cuda")
        mask = (x > 1).t()
        results = x.clone(), x.t().contiguous(), nt.where(mask, x.t(), 0), nt.cat([x, x], 1)
        assert all(each.is_cuda for each in (*results, x.index_select(1, index)))
    nt.where(nt.empty(10**6, dtype=nt.bool, device="cuda"))

    launches = driver.calls()
    assert len(launches) > 30
    assert set(launches) == {"launch stream=0 device=0"}


@pytest.mark.parametrize("rows", [1, 70_000])
def test_a_product_of_any_size_is_one_launch(driver, device, rows):
    x, weight, bias = (nt.empty(shape, device="cuda") for shape in [(rows, 64), (70_000, 64), 1])
    assert nt.nn.functional.linear(x, weight, bias).shape == (rows, 70_000)
    assert driver.calls() == ["launch stream=0 device=0"]


def test_a_chain_is_assembled_from_ptx_that_rounds_each_step(device, monkeypatch, tmp_path):
    """`tests/ptx` examines the PTX, which link-time optimisation would put aside."""
    from numba.cuda.cudadrv.driver import _Linker

    monkeypatch.setenv("NUMBATENSOR_CACHE_DIR", str(tmp_path))
    assembled = []
    add_ptx = _Linker.add_ptx

    def keep_and_add(linker, ptx):
        assembled.append(ptx)
        add_ptx(linker, ptx)

    monkeypatch.setattr(_Linker, "add_ptx", keep_and_add)
    a, b = (nt.empty(10_000, device="cuda") for _ in "ab")
    nt.compile(lambda a, b: a * b + a)(a, b)
    (ptx,) = assembled
    assert (b"mul.rn.f32" in ptx, b"add.rn.f32" in ptx, b"fma." in ptx) == (True, True, False)


def test_kernels_come_back_from_the_disk_cache(driver, device, monkeypatch, tmp_path):
    from numba.cuda import dispatcher

    monkeypatch.setenv("NUMBATENSOR_CACHE_DIR", str(tmp_path))
    where = kernel("movement.where", "where", 4, "flat")
    name, load = loader.cache_name(where, device.driver), loader.launchable.__wrapped__
    assert ".sm_80." in name
    load(where, device.driver)
    (cache.folder() / f"{name}.o").write_bytes(b"damaged")
    load(where, device.driver)

    monkeypatch.setattr(dispatcher._Kernel, "__init__", None)  # so that compiling would fail
    device.driver.launch(load(where, device.driver), 1, 1, (1,), ((0, 0),) * 4)
    assert driver.calls() == ["launch stream=0 device=0"]
