"""Tensors in users' kernels and in other libraries, and the order of their streams."""

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._backends.cuda.runtime import toolkit

from ..cuda.test_dlpack import *  # noqa: F403
from ..cuda.test_dlpack import Producer


@pytest.fixture(scope="module")
def touch():
    @toolkit.load().jit
    def touch(array):
        array[0, 0] = array[1, 1]

    return touch


@pytest.mark.parametrize("dtype", [nt.float32, nt.float16, nt.int64, nt.bool, nt.complex64])
def test_a_users_kernel_gets_the_tensors_own_memory(driver, touch, dtype):
    x = nt.empty(4, 6, dtype=dtype, device="cuda")
    for view in (x, x.t(), x[1:, ::2]) if dtype is nt.float32 else (x,):
        words = driver.arguments(9, lambda view=view: touch[128, 32](view))
        steps = [stride * view.itemsize for stride in view.stride()]
        assert words[2:] == [view.numel(), view.itemsize, view.data_ptr(), *view.shape, *steps]


def test_a_users_kernel_is_never_given_a_copy(driver, touch):
    with pytest.raises(BufferError, match="negative"):
        touch[128, 32](nt.empty(4, 6, device="cuda")[::-1])
    assert driver.calls() == []


def test_a_users_kernel_waits_for_ours_on_its_own_stream(driver, touch):
    stream = toolkit.load().stream()
    touch[128, 32, stream](nt.empty(4, 6, device="cuda").clone())
    assert driver.calls() == [
        "launch stream=0 device=0",
        "record stream=1 device=0",
        f"wait stream={int(stream.handle)}",
        f"launch stream={int(stream.handle)} device=0",
    ]


def test_only_another_stream_is_made_to_wait(driver):
    x, events = nt.empty(4, device="cuda:1"), driver.live_events()
    for stream in (None, 1, -1):
        x.__dlpack__(stream=stream)
    assert driver.calls() == []
    x.__dlpack__(stream=2, copy=True)
    assert driver.calls() == [
        "launch stream=0 device=1",
        "record stream=1 device=1",
        "wait stream=2",
    ]
    with pytest.raises(RuntimeError, match="CUDA_ERROR_INVALID_HANDLE"):
        x.__dlpack__(stream=3)
    assert driver.live_events() == events


def test_a_producer_is_asked_on_its_own_device():
    producer = Producer(nt.arange(2).to("cuda:1"))
    assert nt.from_dlpack(producer).device == nt.device("cuda:1")
    assert (producer.asked["current"], nt.cuda.current_device()) == (1, 0)
    assert nt.from_dlpack(producer, device="cuda:0").tolist() == [0, 1]


def test_numbas_arrays_come_in_from_their_device_and_stream(driver):
    cuda = toolkit.load()
    nt.cuda.set_device(1)
    stream = cuda.stream()
    array = cuda.to_device(np.arange(3), stream)
    nt.cuda.set_device(0)
    driver.calls()
    x = nt.as_tensor(array)
    assert driver.calls() == [f"synchronize stream={int(stream.handle)}"]
    assert (x.device.index, x.tolist()) == (1, [0, 1, 2])


def test_host_memory_under_the_cuda_interface_is_refused():
    class Mislabelled:
        array = np.arange(3)
        __cuda_array_interface__ = array.__array_interface__

    with pytest.raises(ValueError, match="is not CUDA memory"):
        nt.as_tensor(Mislabelled())
