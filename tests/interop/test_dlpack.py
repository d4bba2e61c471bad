"""DLPack with NumPy and with ourselves. `neighbours` has PyTorch and JAX."""

import ctypes
import threading
import weakref

import numpy as np
import pytest

import numbatensor as nt
from numbatensor._interop import dlpack

from ..files import EVERY_DTYPE, NUMPY_DTYPES, described, matrix, views
from ..support import finish, start_python

VERSIONS = [None, (1, 0), (2, 5)]


def watched():
    """A tensor, and a reference that dies with its memory."""
    array = np.arange(4)
    return nt.from_numpy(array), weakref.ref(array)


@pytest.mark.portable
@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("name", EVERY_DTYPE)
def test_a_capsule_shares_memory(name, version):
    for view in views(matrix(nt, name)):
        found = nt.from_dlpack(view.__dlpack__(max_version=version))
        assert (described(found), found.data_ptr()) == (described(view), view.data_ptr())
        found.fill_(1)


@pytest.mark.parametrize("name", NUMPY_DTYPES)
def test_numpy_both_ways(name):
    for view in views(matrix(nt, name)):
        array = np.from_dlpack(view)
        assert (array.dtype.name, array.tolist()) == (name, view.tolist())
        back = nt.from_dlpack(array)
        assert (described(back), back.data_ptr()) == (described(view), view.data_ptr())


def test_negative_strides_are_shared_coming_in_and_copied_going_out():
    array = np.arange(3)[::-1]
    x = nt.from_dlpack(array)
    assert (x.tolist(), x.data_ptr()) == ([2, 1, 0], array.ctypes.data)
    assert (np.from_dlpack(x).tolist(), np.from_dlpack(x).strides) == ([2, 1, 0], (8,))
    assert dlpack._inside(_held := x.__dlpack__(max_version=(1, 0)))[1].flags == 2
    assert nt.from_dlpack(x).data_ptr() == x.data_ptr()
    with pytest.raises(BufferError, match="negative"):
        x.__dlpack__(copy=False)


def test_misaligned_memory_is_copied_going_out():
    x = nt.from_numpy(np.zeros(17, np.uint8)[1:].view(np.int64))
    assert np.from_dlpack(x).flags.aligned


def test_read_only_memory_stays_read_only():
    array = np.frombuffer(b"abc", np.uint8)
    x = nt.from_dlpack(array)
    with pytest.raises(RuntimeError, match="read-only"):
        x.zero_()
    assert not np.from_dlpack(x).flags.writeable
    nt.from_dlpack(nt.to_dlpack(x)).zero_()
    nt.from_dlpack(array, copy=True).zero_()
    assert array.tobytes() == b"abc"
    with pytest.raises(BufferError, match="read-only"):
        x.__dlpack__(copy=False)


@pytest.mark.parametrize("copy", [None, False, True])
def test_copy_and_device(copy):
    x = nt.arange(3)
    for source in (x, x.numpy(), nt.to_dlpack(x)):
        found = nt.from_dlpack(source, device="cpu", copy=copy)
        assert (found.data_ptr() != x.data_ptr()) is bool(copy)
    assert (np.from_dlpack(x, device="cpu", copy=copy).ctypes.data != x.data_ptr()) is bool(copy)


def test_the_host_is_device_0_of_type_1():
    assert nt.ones(1).__dlpack_device__() == np.ones(1).__dlpack_device__() == (1, 0)


def test_a_producer_from_before_version_1():
    class Old:
        def __dlpack__(self, stream=None):
            return np.arange(3).__dlpack__()

        def __dlpack_device__(self):
            return 1, 0

    assert nt.from_dlpack(Old()).tolist() == [0, 1, 2]


def test_mistakes():
    x = nt.ones(2)
    nt.from_dlpack(capsule := nt.to_dlpack(x))
    for source in (capsule, [1, 2]):
        with pytest.raises(RuntimeError, match="not been consumed"):
            nt.from_dlpack(source)
    with pytest.raises(BufferError, match="the CPU or CUDA"):
        x.__dlpack__(dl_device=(10, 0))
    with pytest.raises(ValueError, match="stream"):
        x.__dlpack__(stream=5)


@pytest.mark.parametrize(
    ("field", "number", "phrase"),
    [("device_type", 10, "only host and CUDA"), ("lanes", 4, "no dtype"), ("major", 2, "only")],
)
def test_a_capsule_that_is_refused_is_still_released(field, number, phrase):
    x, memory = watched()
    capsule = x.__dlpack__(max_version=(1, 0))
    setattr(dlpack._inside(capsule)[field == "major"], field, number)
    with pytest.raises(BufferError, match=phrase):
        nt.from_dlpack(capsule)
    del x, capsule
    assert memory() is None


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("consume", [nt.from_dlpack, lambda capsule: capsule])
def test_memory_lives_as_long_as_its_last_user_even_as_an_exception_passes(consume, version):
    x, memory = watched()
    users = [consume(x.__dlpack__(max_version=version))]
    del x
    assert memory() is not None
    with pytest.raises(ZeroDivisionError):
        print(users.pop(), 1 / 0)
    assert memory() is None


def test_the_deleter_runs_on_another_thread_without_the_gil():
    x, memory = watched()
    capsule = x.__dlpack__(max_version=(1, 0))
    header, used = dlpack._inside(capsule)[1], b"used_dltensor_versioned"
    ctypes.pythonapi.PyCapsule_SetName(ctypes.py_object(capsule), used)
    del x, capsule
    assert memory() is not None
    deleter = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(header.deleter)
    thread = threading.Thread(target=deleter, args=(ctypes.addressof(header),))
    thread.start()
    thread.join()
    assert memory() is None


def test_capsules_that_are_alive_at_exit():
    code = """
        import sys, numpy as np, numbatensor as nt
        x = nt.empty(1 << 20)
        sys.kept = [nt.to_dlpack(x), np.from_dlpack(x), nt.from_dlpack(nt.to_dlpack(x))]
        sys.kept.append(sys.kept)
    """
    assert finish(start_python(code)) == ("", "")
